//! A host: getting an implementation ready, and what its workers share.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};

use super::adapter::Adapter;
use super::build::{self, Build};
use super::pipeline::Worker;
use super::queue::Queue;
use super::slots::{Slot, Slots};
use super::{Job, Launch, Message, Reaper, Stop, exec};
use crate::config::{Config, Implementation, Isolation};
use crate::model::{Answer, Diagnostic, Identity};
use crate::protocol::show_bytes;

/// What all the hosts of a run share.
pub struct Context {
    pub config: Config,
    pub reaper: Arc<Reaper>,
    pub stop: Stop,
    /// The cap on busy processes.
    pub jobs: usize,
    pub(super) slots: Slots,
}

impl Context {
    /// Without `jobs`, the cap is the number of cores, or the most `workers` that one asks for.
    pub fn new(
        config: &Config,
        jobs: Option<NonZeroUsize>,
        stop: &Stop,
    ) -> Result<Arc<Self>, Diagnostic> {
        let wanted =
            config.implementations.iter().filter_map(|implementation| implementation.workers);
        let jobs = jobs
            .or_else(|| wanted.chain(thread::available_parallelism()).max())
            .map_or(1, NonZeroUsize::get);
        let reaper = Reaper::start()
            .map_err(|error| Diagnostic::error(format!("/bin/sh cannot be started: {error}")))?;
        Ok(Arc::new(Self {
            config: config.clone(),
            reaper: reaper.into(),
            stop: stop.clone(),
            jobs,
            slots: Slots::new(jobs),
        }))
    }
}

/// How far an implementation got.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Toolchain,
    Build,
    Handshake,
}

#[derive(Debug)]
pub struct StartError {
    pub stage: Stage,
    /// A warning, where the implementation is optional and its toolchain is missing.
    pub diagnostic: Diagnostic,
}

impl StartError {
    fn new(implementation: &Implementation, stage: Stage, cause: &str) -> Self {
        let id = &implementation.id;
        let (what, hint) = match stage {
            Stage::Toolchain => {
                ("cannot run", "install it, or add its folder to `path` in the config".to_owned())
            }
            Stage::Build => (
                "cannot be built",
                "run that command in its folder to see all that it prints".to_owned(),
            ),
            Stage::Handshake => (
                "cannot be started",
                format!("`orchestrator check-adapter {id}` looks for the cause"),
            ),
        };
        let diagnostic = match stage == Stage::Toolchain && implementation.optional {
            true => Diagnostic::warning(format!("{id} is optional, and left out: {cause}")),
            false => Diagnostic::error(format!("{id} {what}: {cause}")),
        };
        let own_hint = implementation.hint.clone().filter(|_| stage != Stage::Handshake);
        Self { stage, diagnostic: diagnostic.hint(own_hint.unwrap_or(hint)) }
    }
}

pub(super) struct Shared {
    pub context: Arc<Context>,
    pub implementation: Implementation,
    pub launch: Launch,
    pub queue: Queue,
    pub stop: Stop,
    messages: Sender<Message>,
    /// Whether the run will end when this implementation does, so that it never waits its turn.
    critical: AtomicBool,
    faults_in_a_row: AtomicUsize,
    given_up: AtomicBool,
    noise_lines: AtomicUsize,
    first_noise: OnceLock<String>,
}

impl Shared {
    pub fn send(&self, message: Message) {
        // Nobody listens after a run that was cut short.
        let _ = self.messages.send(message);
    }

    pub fn deliver(&self, done: Vec<(u64, Vec<Answer>)>) {
        if !done.is_empty() {
            self.queue.hold(done.iter().flat_map(|(_, answers)| answers).map(Answer::weight).sum());
            self.send(Message::Answers(done));
        }
    }

    /// Whoever is furthest behind goes first, so that cases are complete as early as they can be.
    pub fn rank(&self, ticket: u64) -> u64 {
        if self.critical.load(Relaxed) { 0 } else { ticket + 1 }
    }

    /// Waits for a job and for a place to run it in. Nothing means that the worker should end.
    pub fn wait_for_turn(&self) -> Option<Slot<'_>> {
        self.context.slots.acquire(self.rank(self.queue.wait(&self.stop)?), &self.stop)
    }

    pub fn note_noise(&self, line: &[u8]) {
        self.noise_lines.fetch_add(1, Relaxed);
        self.first_noise.get_or_init(|| show_bytes(line.trim_ascii_end()));
    }

    pub fn note_answer(&self) {
        self.faults_in_a_row.store(0, Relaxed);
    }

    pub fn note_fault(&self, cause: &str) {
        let most = self.implementation.max_faults.unwrap_or(self.context.config.max_faults).get();
        if self.faults_in_a_row.fetch_add(1, Relaxed) + 1 >= most {
            self.give_up(format!("{most} cases in a row ended in an exit or a timeout (`max_faults`). The last: {cause}"));
        }
    }

    pub fn give_up(&self, cause: String) {
        if !self.stop.is_set() && !self.given_up.swap(true, Relaxed) {
            self.send(Message::GivenUp(Diagnostic::error(format!(
                "{} was given up: {cause}",
                self.implementation.id
            ))));
        }
    }

    pub fn is_given_up(&self) -> bool {
        self.given_up.load(Relaxed)
    }
}

/// One implementation, built and ready for jobs. Dropping it stops its processes.
pub struct Host {
    pub identity: Identity,
    /// Whether it was built just now.
    pub built: bool,
    shared: Arc<Shared>,
    workers: Vec<JoinHandle<()>>,
}

impl Host {
    /// Finds the toolchain, builds if need be, and shakes hands. `building` is called before a build.
    pub fn start(
        context: &Arc<Context>,
        implementation: &Implementation,
        messages: Sender<Message>,
        building: &dyn Fn(),
    ) -> Result<Self, StartError> {
        let fail = |stage| move |cause: String| StartError::new(implementation, stage, &cause);
        let launch = Launch::new(&context.config, implementation);
        find_toolchain(implementation, &launch)?;
        let fingerprint = build::fingerprint(context, implementation, &launch);
        let shared = Arc::new(Shared {
            context: context.clone(),
            implementation: implementation.clone(),
            launch,
            queue: Queue::default(),
            stop: context.stop.child(),
            messages,
            critical: AtomicBool::new(false),
            faults_in_a_row: AtomicUsize::new(0),
            given_up: AtomicBool::new(false),
            noise_lines: AtomicUsize::new(0),
            first_noise: OnceLock::new(),
        });
        for glob in &fingerprint.unmatched {
            let cause =
                format!("{}: `sources` has `{glob}`, which matches no file", implementation.id);
            shared.send(Message::Warning(
                Diagnostic::warning(cause)
                    .hint("it is relative to the config's folder, not to `cwd`"),
            ));
        }
        let build =
            Build { context, implementation, launch: &shared.launch, fingerprint: &fingerprint };
        let mut built = build.run(false, building).map_err(fail(Stage::Build))?;
        let mut greeting = greet(&shared);
        // The stamp cannot tell that what was built has since been deleted.
        if greeting.is_err()
            && !built
            && !shared.stop.is_set()
            && build.run(true, building).map_err(fail(Stage::Build))?
        {
            (built, greeting) = (true, greet(&shared));
        }
        let (mut adapter, identity) = greeting.map_err(fail(Stage::Handshake))?;
        let identity = Identity {
            id: implementation.id.clone(),
            oracle: implementation.oracle,
            fingerprint: fingerprint.digest,
            ..identity
        };
        let plain = implementation.command.is_none();
        let count =
            implementation.workers.map_or(if plain { context.jobs } else { 1 }, NonZeroUsize::get);
        let workers = (0..count.min(context.jobs)).map(|_| {
            let (shared, adapter) = (shared.clone(), adapter.take());
            thread::spawn(move || {
                if plain { exec::run(&shared) } else { Worker::new(&shared, adapter).run() }
            })
        });
        Ok(Self { identity, built, workers: workers.collect(), shared })
    }

    /// Queues jobs. The `urgent` ones go before all that are waiting.
    pub fn submit(&self, urgent: Vec<Job>, jobs: Vec<Job>) {
        self.shared.queue.push(urgent, jobs);
    }

    /// Says that all tickets before `oldest` are reported, which frees `bytes` of its answers.
    pub fn release(&self, bytes: usize, oldest: u64) {
        self.shared.queue.release(bytes, oldest);
    }

    /// Answers one job in a process of its own, and waits for it.
    pub fn ask_fresh(&self, job: Job) -> Vec<Answer> {
        if self.shared.implementation.command.is_some() {
            return Worker::new(&self.shared, None).run_one(job);
        }
        let _slot = self.shared.context.slots.acquire(0, &self.shared.stop);
        exec::answer(&self.shared, &job)
    }

    /// Whether every case gets a process of its own anyway.
    pub fn is_always_fresh(&self) -> bool {
        self.shared.implementation.command.is_none()
            || self.shared.implementation.isolation == Isolation::Case
    }

    pub fn workers(&self) -> usize {
        self.workers.len()
    }

    /// Lets it go before all others whenever it has work.
    pub fn set_critical(&self) {
        self.shared.critical.store(true, Relaxed);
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
        if let Some(first) = self.shared.first_noise.get() {
            let lines = self.shared.noise_lines.load(Relaxed);
            let cause = format!(
                "{}: noise on stdout ({lines} in all), starting with: {first}",
                self.identity.id
            );
            self.shared.send(Message::Warning(
                Diagnostic::warning(cause).hint("print only replies there, and all else to stderr"),
            ));
        }
    }
}

/// Finds the toolchain and builds, for a caller that starts the adapter itself.
pub fn prepare(
    context: &Context,
    implementation: &Implementation,
    building: &dyn Fn(),
) -> Result<Launch, StartError> {
    let fail = |stage| move |cause: String| StartError::new(implementation, stage, &cause);
    let launch = Launch::new(&context.config, implementation);
    find_toolchain(implementation, &launch)?;
    let fingerprint = &build::fingerprint(context, implementation, &launch);
    let deleted = build::programs(implementation).any(|argv| launch.find(argv.program()).is_none());
    Build { context, implementation, launch: &launch, fingerprint }
        .run(deleted, building)
        .map_err(fail(Stage::Build))?;
    Ok(launch)
}

fn find_toolchain(implementation: &Implementation, launch: &Launch) -> Result<(), StartError> {
    let missing = |cause: String| StartError::new(implementation, Stage::Toolchain, &cause);
    // A path is not searched for, so the usual hint would mislead.
    let misplaced = |cause: String, hint: &str| {
        let (error, hint) = (missing(cause), implementation.hint.as_deref().unwrap_or(hint));
        Err(StartError { diagnostic: error.diagnostic.hint(hint), ..error })
    };
    if !launch.cwd.is_dir() {
        let cause = format!("its folder {} does not exist", launch.cwd.display());
        return misplaced(cause, "`cwd` is relative to the config's folder");
    }
    match build::toolchain(implementation).find(|program| launch.find(program).is_none()) {
        Some(program) if !program.contains('/') => {
            Err(missing(format!("`{program}` was not found")))
        }
        Some(program) if launch.cwd.join(program).is_file() => misplaced(
            format!("`{program}` is not executable"),
            "put its interpreter before it in the command, or run `chmod +x` on it",
        ),
        Some(program) => misplaced(
            format!("`{program}` was not found"),
            "a path in a command is relative to `cwd`, which is by default the config's folder",
        ),
        None => Ok(()),
    }
}

/// Starts the first adapter. Plain programs have no handshake, so the config speaks for them.
fn greet(shared: &Shared) -> Result<(Option<Adapter>, Identity), String> {
    let implementation = &shared.implementation;
    if let Some(missing) =
        build::programs(implementation).find(|argv| shared.launch.find(argv.program()).is_none())
    {
        return Err(format!("`{}` was not found after the build", missing.program()));
    }
    if implementation.command.is_some() {
        return Adapter::start(shared).map(|(adapter, identity)| (Some(adapter), identity));
    }
    let name = build::programs(implementation)
        .next()
        .map(|argv| argv.program().to_owned())
        .unwrap_or_default();
    let methods = Some(implementation.exec.keys().cloned().collect());
    Ok((None, Identity { name, language: "exec".to_owned(), methods, ..Identity::default() }))
}
