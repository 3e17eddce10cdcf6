//! The one owner of a run's processes, and of all that goes wrong with them.

use std::num::NonZeroUsize;
use std::sync::mpsc::{Receiver, channel};
use std::{mem, thread};

use super::Sink;
use crate::config::{Config, Implementation};
use crate::host::{Context, Host, Message, StartError, Stop};
use crate::model::{Diagnostic, Event, Fault, Identity, Summary};

/// So many of one implementation's faults are listed. Any one of them fails the run.
const MAX_FAULTS_LISTED: usize = 100;

/// The running implementations. Cases go in through `ask`, and [`Pool::finish`] says whether the
/// answers can be trusted.
pub struct Pool {
    pub(super) identities: Vec<Identity>,
    /// One for each identity; none where all answers come from earlier runs.
    pub(super) hosts: Vec<Host>,
    pub(super) messages: Receiver<Message>,
    pub(super) next_ticket: u64,
    pub(super) jobs: usize,
    stop: Stop,
    /// The implementations that could not be started, or were given up.
    errors: Vec<Diagnostic>,
    faults: Vec<Fault>,
    unlisted_faults: usize,
    /// Those that came while nobody was listening.
    pub(super) warnings: Vec<Diagnostic>,
    /// Whether any case that was asked has no result.
    pub(super) cut_short: bool,
}

impl Pool {
    /// Builds and starts the implementations. If one fails, the others go on, and the run is not
    /// trusted.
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
        let mut pool = Self::stored(Vec::new(), Vec::new(), stop);
        (pool.messages, pool.jobs) = (messages, context.jobs);
        for outcome in started {
            match outcome {
                Ok(host) => {
                    pool.identities.push(host.identity.clone());
                    pool.hosts.push(host);
                }
                Err(_) if stop.is_set() => {}
                Err(error) if pool.errors.iter().any(|old| old.cause == error.diagnostic.cause) => {
                }
                Err(error) if error.diagnostic.is_error() => pool.errors.push(error.diagnostic),
                Err(error) => sink(Event::Diagnostic(&error.diagnostic)),
            }
        }
        Ok(pool)
    }

    /// A pool that starts nothing, for answers and faults from earlier runs.
    pub(super) fn stored(identities: Vec<Identity>, faults: Vec<Fault>, stop: &Stop) -> Self {
        Self {
            identities,
            hosts: Vec::new(),
            messages: channel().1,
            next_ticket: 0,
            jobs: 1,
            stop: stop.child(),
            errors: Vec::new(),
            faults,
            unlisted_faults: 0,
            warnings: Vec::new(),
            cut_short: false,
        }
    }

    /// Those that take part, in the config's order.
    pub fn identities(&self) -> &[Identity] {
        &self.identities
    }

    /// Whether the run is already past trusting, so that nothing more is worth asking.
    pub fn is_spoiled(&self) -> bool {
        self.is_halted() || !self.errors.is_empty()
    }

    pub(super) fn is_halted(&self) -> bool {
        self.stop.is_set()
    }

    /// Ends the run here, for a cause that is the orchestrator's own.
    pub(super) fn halt(&mut self, error: Diagnostic) {
        if !self.is_halted() {
            self.errors.push(error);
        }
        self.stop.set();
    }

    /// Takes note of a message that is not answers.
    pub(super) fn note(&mut self, message: Message, sink: &mut Sink<'_>) {
        match message {
            Message::Answers(_) => {}
            Message::Fault(fault) => self.list(fault),
            Message::Warning(warning) => sink(Event::Diagnostic(&warning)),
            Message::GivenUp(error) => self.errors.push(error),
            Message::Halt(error) => self.halt(error),
        }
    }

    /// Lists a fault once, however many of an implementation's processes end with it.
    fn list(&mut self, fault: Fault) {
        let listed = || self.faults.iter().filter(|old| old.implementation == fault.implementation);
        if listed().any(|old| (&old.message, &old.case) == (&fault.message, &fault.case)) {
            return;
        }
        match listed().count() < MAX_FAULTS_LISTED {
            true => self.faults.push(fault),
            false => self.unlisted_faults += 1,
        }
    }

    /// Stops every process, passes on the last warnings, and says how the processes fared. A caller
    /// adds what it knows of the cases, and [`Summary::conclusion`] does the rest.
    #[must_use = "answers count for nothing until the run is known to be trusted"]
    pub fn finish(mut self, sink: &mut Sink<'_>) -> Summary {
        self.hosts.iter().for_each(Host::stop);
        self.hosts.clear();
        self.warnings.iter().for_each(|warning| sink(Event::Diagnostic(warning)));
        while let Ok(message) = self.messages.try_recv() {
            self.note(message, sink);
        }
        if self.unlisted_faults > 0 {
            let cause = format!("{} more faults are not listed", self.unlisted_faults);
            sink(Event::Diagnostic(&Diagnostic::warning(cause)));
        }
        Summary {
            complete: !self.cut_short && self.errors.is_empty(),
            interrupted: self.stop.is_set_from_above(),
            errors: mem::take(&mut self.errors),
            faults: mem::take(&mut self.faults),
            ..Summary::default()
        }
    }
}

impl Drop for Pool {
    /// Each host waits for its processes as it is dropped, so all are told to stop first.
    fn drop(&mut self) {
        self.hosts.iter().for_each(Host::stop);
    }
}
