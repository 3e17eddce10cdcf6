//! What the workers of one implementation share.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock, RwLock};
use std::time::Duration;

use super::blame::{Settings, Streak};
use super::cleanup::Cleanup;
use super::clock::Stop;
use super::context::Context;
use super::job::Message;
use super::launch::Launch;
use super::queue::Queue;
use super::turns::Turn;
use crate::config::{Implementation, Isolation};
use crate::model::{Answer, Diagnostic};
use crate::protocol::show_bytes;

pub struct Shared {
    pub context: Arc<Context>,
    pub implementation: Implementation,
    pub launch: Launch,
    pub queue: Queue,
    pub stop: Stop,
    pub settings: Settings,
    /// Held while a case is asked again in a process of its own. No worker starts a process then,
    /// since some adapters cannot run twice at once.
    pub recheck: RwLock<()>,
    messages: Sender<Message>,
    /// Whether the run will end when this implementation does, so that it never waits its turn.
    critical: AtomicBool,
    given_up: AtomicBool,
    lingers: AtomicBool,
    noise_lines: AtomicUsize,
    first_noise: OnceLock<String>,
}

impl Shared {
    pub fn new(
        context: &Arc<Context>,
        implementation: &Implementation,
        launch: Launch,
        messages: Sender<Message>,
    ) -> Self {
        let most = implementation.max_faults.unwrap_or(context.config.max_faults);
        let settings = Settings {
            implementation: implementation.id.clone(),
            timeout: implementation.timeout.0,
            isolated: !implementation.exec.is_empty()
                || implementation.isolation == Isolation::Case,
            streak: Streak::new(most.get()),
        };
        Self {
            settings,
            recheck: RwLock::default(),
            context: context.clone(),
            implementation: implementation.clone(),
            launch,
            queue: Queue::default(),
            stop: context.stop.child(),
            messages,
            critical: AtomicBool::new(false),
            given_up: AtomicBool::new(false),
            lingers: AtomicBool::new(false),
            noise_lines: AtomicUsize::new(0),
            first_noise: OnceLock::new(),
        }
    }

    pub fn send(&self, message: Message) {
        // Nobody listens after a run that was cut short.
        let _ = self.messages.send(message);
    }

    pub fn cleanup(&self) -> Option<Cleanup> {
        self.implementation.stop.as_ref()?;
        let messages = self.messages.clone();
        let warn = move |warning| drop(messages.send(Message::Warning(warning)));
        Cleanup::new(&self.context, &self.implementation, &self.launch, warn)
    }

    pub fn deliver(&self, done: Vec<(u64, Vec<Answer>)>) {
        if !done.is_empty() {
            self.queue.hold(done.iter().flat_map(|(_, answers)| answers).map(Answer::weight).sum());
            self.send(Message::Answers(done));
        }
    }

    pub fn set_critical(&self) {
        self.critical.store(true, Relaxed);
    }

    /// Whoever is furthest behind goes first, so that cases are complete as early as they can be.
    pub fn rank(&self, ticket: u64) -> u64 {
        if self.critical.load(Relaxed) { 0 } else { ticket + 1 }
    }

    /// Waits for a job and for a place to run it in. Nothing means that the worker should end.
    pub fn wait_for_turn(&self) -> Option<Turn<'_>> {
        self.context.turns.acquire(self.rank(self.queue.wait(&self.stop)?), &self.stop)
    }

    pub fn note_noise(&self, line: &[u8]) {
        self.noise_lines.fetch_add(1, Relaxed);
        self.first_noise.get_or_init(|| show_bytes(line.trim_ascii_end()));
    }

    pub fn report_noise(&self) {
        let Some(first) = self.first_noise.get() else { return };
        let (id, lines) = (&self.implementation.id, self.noise_lines.load(Relaxed));
        let cause = format!("{id}: noise on stdout ({lines} in all), starting with: {first}");
        let hint = "print only replies there, and all else to stderr";
        self.send(Message::Warning(Diagnostic::warning(cause).hint(hint)));
    }

    /// Whether one of its processes has gone on running after its stdin was closed.
    pub fn lingers(&self) -> bool {
        self.lingers.load(Relaxed)
    }

    pub fn note_lingering(&self, grace: Duration) {
        if !self.lingers.swap(true, Relaxed) {
            let (id, grace) = (&self.implementation.id, humantime::format_duration(grace));
            let cause =
                format!("{id}: it still ran {grace} after its stdin closed, and was killed");
            let hint = "an adapter should exit then, so that its exit code can be checked";
            self.send(Message::Warning(Diagnostic::warning(cause).hint(hint)));
        }
    }

    pub fn give_up(&self, cause: &str) {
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
