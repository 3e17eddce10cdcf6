//! The implementations of a run, started together and stopped together.

use std::num::NonZeroUsize;
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use super::Sink;
use crate::config::{Config, Implementation};
use crate::host::{Context, Host, Message, StartError, Stop};
use crate::model::{Diagnostic, Event, Fault, Identity};

pub struct Pool {
    /// Those that take part, in the config's order.
    pub identities: Vec<Identity>,
    /// One for each identity; none where all answers come from a [`super::Memory`].
    pub(super) hosts: Vec<Host>,
    pub(super) messages: Receiver<Message>,
    pub(super) next_ticket: u64,
    pub(super) jobs: usize,
    pub stop: Stop,
    /// The implementations that could not be started, or were given up.
    pub errors: Vec<Diagnostic>,
    pub faults: Vec<Fault>,
}

impl Pool {
    /// Builds and starts the implementations. One that fails is listed in `errors`, and the others
    /// go on.
    pub fn start(
        config: &Config,
        implementations: &[Implementation],
        jobs: Option<NonZeroUsize>,
        stop: &Stop,
        sink: &mut Sink<'_>,
    ) -> Result<Self, Diagnostic> {
        let context = Context::new(config, jobs, stop)?;
        let (sender, messages) = channel();
        let started: Vec<Result<Host, StartError>> = thread::scope(|scope| {
            let (building, builds) = channel();
            let threads = Vec::from_iter(implementations.iter().map(|implementation| {
                let (context, sender, building) = (&context, sender.clone(), building.clone());
                scope.spawn(move || {
                    Host::start(context, implementation, sender, &|| {
                        _ = building.send(&implementation.id)
                    })
                })
            }));
            drop(building);
            builds.into_iter().for_each(|id| sink(Event::Building(id)));
            threads
                .into_iter()
                .map(|thread| {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .collect()
        });
        let mut pool = Self::remembered(Vec::new(), stop);
        (pool.messages, pool.jobs) = (messages, context.jobs);
        for outcome in started {
            match outcome {
                Ok(host) => {
                    pool.identities.push(host.identity.clone());
                    pool.hosts.push(host);
                }
                Err(_) if stop.is_set() => {}
                Err(error) if error.diagnostic.is_error() => pool.errors.push(error.diagnostic),
                Err(error) => sink(Event::Diagnostic(&error.diagnostic)),
            }
        }
        Ok(pool)
    }

    /// A pool that starts nothing.
    pub fn remembered(identities: Vec<Identity>, stop: &Stop) -> Self {
        let (hosts, errors, faults) = Default::default();
        Self {
            identities,
            hosts,
            messages: channel().1,
            next_ticket: 0,
            jobs: 1,
            stop: stop.clone(),
            errors,
            faults,
        }
    }

    /// Takes note of a message that is not answers.
    pub(super) fn note(&mut self, message: Message, sink: &mut Sink<'_>) {
        match message {
            Message::Answers(_) => {}
            Message::Fault(fault) => self.faults.push(fault),
            Message::Warning(warning) => sink(Event::Diagnostic(&warning)),
            Message::GivenUp(error) => self.errors.push(error),
        }
    }

    /// Stops every process, and passes on the last warnings. Dropping the pool does the first alone.
    pub fn shut_down(&mut self, sink: &mut Sink<'_>) {
        self.hosts.iter().for_each(Host::stop);
        self.hosts.clear();
        while let Ok(message) = self.messages.try_recv() {
            self.note(message, sink);
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shut_down(&mut |_| {});
    }
}
