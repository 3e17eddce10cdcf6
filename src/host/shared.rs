//! What the workers of one implementation share.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::sync::{Arc, OnceLock};

use super::queue::Queue;
use super::slots::Slot;
use super::{Context, Launch, Message, Stop};
use crate::config::Implementation;
use crate::model::{Answer, Diagnostic};
use crate::protocol::show_bytes;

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
    pub fn new(
        context: &Arc<Context>,
        implementation: &Implementation,
        launch: Launch,
        messages: Sender<Message>,
    ) -> Self {
        Self {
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
        }
    }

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

    pub fn set_critical(&self) {
        self.critical.store(true, Relaxed);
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

    pub fn report_noise(&self) {
        let Some(first) = self.first_noise.get() else { return };
        let (id, lines) = (&self.implementation.id, self.noise_lines.load(Relaxed));
        let cause = format!("{id}: noise on stdout ({lines} in all), starting with: {first}");
        let hint = "print only replies there, and all else to stderr";
        self.send(Message::Warning(Diagnostic::warning(cause).hint(hint)));
    }

    pub fn note_answer(&self) {
        self.faults_in_a_row.store(0, Relaxed);
    }

    pub fn note_fault(&self, cause: &str) {
        let most = self.implementation.max_faults.unwrap_or(self.context.config.max_faults).get();
        if self.faults_in_a_row.fetch_add(1, Relaxed) + 1 >= most {
            let what = "cases in a row ended in an exit or a timeout (`max_faults`)";
            self.give_up(format!("{most} {what}. The last: {cause}"));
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
