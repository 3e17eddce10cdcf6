//! A host: one implementation and its workers, from their start to their stop.

use std::io;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread::{self, JoinHandle};

use super::ready::Ready;
use super::shared::Shared;
use super::transport::{Adapter, Programs, Recorded, Service, Shortage, Unavailable, is_listening};
use super::worker::{work, work_aside};
use super::{Context, Job, Launch, Message, Stage, StartError};
use crate::config::Implementation;
use crate::model::{Answer, Identity, suggestion};

/// One implementation, built and ready for jobs. Dropping it stops its processes.
pub struct Host {
    pub identity: Identity,
    /// Whether it was built just now.
    pub built: bool,
    shared: Arc<Shared>,
    workers: Vec<JoinHandle<()>>,
}

/// The transport that shook hands, for the first worker to go on with.
// There is one for each implementation, and the sizes are far apart only on some systems.
#[allow(clippy::large_enum_variant)]
enum Greeted {
    Adapter(Adapter),
    Service(Service),
}

impl Host {
    /// Finds the toolchain, builds if need be, and shakes hands. `building` is called before a build.
    pub fn start(
        context: &Arc<Context>,
        implementation: &Implementation,
        messages: Sender<Message>,
        building: &dyn Fn(),
    ) -> Result<Self, StartError> {
        if let Some(file) = &implementation.recorded {
            return Self::replay(context, implementation, file, messages);
        }
        if let Some(url) = implementation.url.as_ref().filter(|_| implementation.runs_elsewhere())
            && !is_listening(url)
        {
            let hint = "start its server, or give the `command` that does".to_owned();
            return Err(missing(implementation, &format!("nothing listens at {url}"), hint));
        }
        let fail = |stage| move |cause: String| StartError::new(implementation, stage, &cause);
        let Ready { launch, mut fingerprint, mut built, warnings } =
            Ready::new(context, implementation, false, building)?;
        let shared = Arc::new(Shared::new(context, implementation, launch, messages));
        warnings.into_iter().for_each(|warning| shared.send(Message::Warning(warning)));
        let mut greeting = greet(&shared);
        // A build may make more than the commands name, and that may have been deleted.
        if matches!(greeting, Err(Unavailable::Theirs(_)))
            && !built
            && !shared.stop.is_set()
            && implementation.build.is_some()
        {
            fingerprint = Ready::new(context, implementation, true, building)?.fingerprint;
            (built, greeting) = (true, greet(&shared));
        }
        let (mut greeted, identity) = greeting.map_err(|unavailable| match unavailable {
            Unavailable::Theirs(cause) => fail(Stage::Handshake)(cause),
            Unavailable::Ours(shortage) => short(&shortage),
        })?;
        let identity = implementation.cast(Identity { fingerprint, ..identity });
        let plain = !implementation.exec.is_empty();
        let usual = if plain && !implementation.has_one_process() { context.jobs } else { 1 };
        let count = implementation.workers.map_or(usual, NonZeroUsize::get);
        let mut host = Self { identity, built, workers: Vec::new(), shared };
        for _ in 0..count.min(context.jobs) {
            let (shared, first) = (host.shared.clone(), greeted.take());
            let worker = thread::Builder::new().spawn(move || {
                match (first, &shared.implementation.command) {
                    (Some(Greeted::Service(service)), _) => work(&shared, service),
                    (Some(Greeted::Adapter(adapter)), _) => work(&shared, adapter),
                    (None, Some(argv)) => work(&shared, Adapter::new(&shared, argv, false)),
                    (None, None) => work(&shared, Programs::new(&shared)),
                }
            });
            host.workers.push(worker.map_err(no_thread)?);
        }
        Ok(host)
    }

    /// A host that starts nothing, and has its answers from the report `file`.
    fn replay(
        context: &Arc<Context>,
        implementation: &Implementation,
        file: &Path,
        messages: Sender<Message>,
    ) -> Result<Self, StartError> {
        let missing = |cause: String, hint| missing(implementation, &cause, hint);
        if !context.config.root.join(file).exists() {
            let hint = "`recorded` is a report.json, relative to the config's folder".to_owned();
            return Err(missing(format!("{} does not exist", file.display()), hint));
        }
        let recording = context.recording(file);
        let recording =
            recording.map_err(|diagnostic| StartError { stage: Stage::Handshake, diagnostic })?;
        let id = implementation.id_in_recording();
        let identity = recording.identity(id).ok_or_else(|| {
            missing(
                format!("{} has no answers of {id}", file.display()),
                suggestion(id, recording.ids()),
            )
        })?;
        // Its timeouts cost nothing now, however many come in a row.
        let patient =
            Implementation { max_faults: Some(NonZeroUsize::MAX), ..implementation.clone() };
        let launch = Launch::at_root(&context.config);
        let shared = Arc::new(Shared::new(context, &patient, launch, messages));
        let (own, transport) = (shared.clone(), Recorded::new(&shared, recording));
        let worker =
            thread::Builder::new().spawn(move || work(&own, transport)).map_err(no_thread)?;
        Ok(Self {
            identity: implementation.cast(identity),
            built: false,
            shared,
            workers: vec![worker],
        })
    }

    /// Queues jobs. The `urgent` ones go before all that are waiting.
    pub fn submit(&self, urgent: Vec<Job>, jobs: Vec<Job>) {
        self.shared.queue.push(urgent, jobs);
    }

    /// Drops the jobs that no worker has taken, and forgets the answers that were not reported.
    pub fn withdraw(&self) {
        self.shared.queue.clear();
    }

    /// Says that all tickets before `oldest` are reported, which frees `bytes` of its answers.
    pub fn release(&self, bytes: usize, oldest: u64) {
        self.shared.queue.release(bytes, oldest);
    }

    /// Answers one job in a process of its own, and waits for it. No answer if it can have no other.
    pub fn ask_fresh(&self, job: Job) -> Vec<Answer> {
        let shared = &self.shared;
        match &shared.implementation.command {
            _ if shared.implementation.has_one_process() || self.identity.recorded.is_some() => {
                Vec::new()
            }
            Some(argv) => work_aside(shared, Adapter::new(shared, argv, true), job),
            None => work_aside(shared, Programs::new(shared), job),
        }
    }

    /// Whether every case gets a process of its own anyway.
    pub fn is_always_fresh(&self) -> bool {
        self.shared.settings.isolated
    }

    pub fn workers(&self) -> usize {
        self.workers.len()
    }

    /// Lets it go before all others whenever it has work.
    pub fn set_critical(&self) {
        self.shared.set_critical();
    }

    /// Whether a worker has ended before its time, which only a panic makes it do.
    pub fn has_lost_a_worker(&self) -> bool {
        self.workers.iter().any(JoinHandle::is_finished) && !self.shared.stop.is_set()
    }

    /// Tells the workers to stop their processes, and does not wait for that.
    pub fn stop(&self) {
        self.shared.stop.set();
        self.shared.queue.close();
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.stop();
        self.workers.drain(..).for_each(|worker| drop(worker.join()));
        self.shared.report_noise();
    }
}

/// It is absent from this machine, which `optional` allows.
fn missing(implementation: &Implementation, cause: &str, hint: String) -> StartError {
    let error = StartError::new(implementation, Stage::Toolchain, cause);
    let hint = implementation.hint.clone().unwrap_or(hint);
    StartError { diagnostic: error.diagnostic.hint(hint), ..error }
}

fn no_thread(error: io::Error) -> StartError {
    short(&Shortage(format!("start a thread: {error}")))
}

fn short(shortage: &Shortage) -> StartError {
    StartError { stage: Stage::Handshake, diagnostic: shortage.diagnostic() }
}

/// Starts the first adapter. Plain programs have no handshake, so the config speaks for them.
fn greet(shared: &Arc<Shared>) -> Result<(Option<Greeted>, Identity), Unavailable> {
    let implementation = &shared.implementation;
    if let Some(missing) =
        implementation.programs().find(|argv| shared.launch.find(argv.program()).is_none())
    {
        let cause = format!("`{}` was not found after the build", missing.program());
        return Err(Unavailable::Theirs(cause));
    }
    if let Some(url) = &implementation.url {
        let mut service = Service::new(shared, url);
        return service.greet().map(|identity| (Some(Greeted::Service(service)), identity));
    }
    if let Some(argv) = &implementation.command {
        let mut adapter = Adapter::new(shared, argv, false);
        return adapter.greet().map(|identity| (Some(Greeted::Adapter(adapter)), identity));
    }
    let name =
        implementation.programs().next().map(|argv| argv.program().to_owned()).unwrap_or_default();
    let methods = Some(implementation.exec.keys().cloned().collect());
    Ok((None, Identity { name, language: "exec".to_owned(), methods, ..Identity::default() }))
}
