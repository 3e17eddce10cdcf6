//! A worker that keeps one adapter busy, and decides which case a fault belongs to.

use std::collections::VecDeque;
use std::mem;
use std::time::{Duration, Instant};

use arcstr::ArcStr;

use super::adapter::{Adapter, Failure};
use super::shared::Shared;
use super::slots::Slot;
use super::window::{self, Window};
use super::{Clock, Job, Message, unix};
use crate::config::Isolation;
use crate::json::Json;
use crate::model::{Answer, Detail, Diagnostic, Fault, Outcome};
use crate::protocol::{self, Request};

/// What a reply says.
type Replied = (Outcome, Option<Box<Detail>>);

/// A job that has been taken from the queue.
struct Task {
    job: Job,
    answers: Vec<Answer>,
    /// The id of the request that waits for its reply.
    id: u64,
    /// The lines sent so far, kept only when inspecting.
    requests: Vec<String>,
}

/// The search for the case that made a process exit.
struct Probe {
    /// How many of the tasks that were pending are still to be sent, one at a time.
    left: usize,
    /// What is reported if the exit does not recur.
    fault: Fault,
}

pub struct Worker<'a> {
    shared: &'a Shared,
    adapter: Option<Adapter>,
    slot: Option<Slot<'a>>,
    /// Taken and not sent, or to be sent again.
    backlog: VecDeque<Job>,
    /// Sent, oldest first.
    pending: VecDeque<Task>,
    done: Vec<(u64, Vec<Answer>)>,
    /// The weight of the cases in `backlog` and `pending`.
    bytes: usize,
    probe: Option<Probe>,
    /// It repeats a case apart from the run, so a fault does not count towards `max_faults`.
    aside: bool,
    next_id: u64,
    /// Runs while one request is the oldest.
    clock: Clock,
    /// When the last answer came, or work began.
    since: Instant,
    window: Window,
    line: String,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared, adapter: Option<Adapter>) -> Self {
        Self {
            shared,
            adapter,
            slot: None,
            backlog: VecDeque::new(),
            pending: VecDeque::new(),
            done: Vec::new(),
            bytes: 0,
            probe: None,
            aside: false,
            next_id: 1,
            clock: Clock::start(),
            since: Instant::now(),
            window: Window::new(),
            line: String::new(),
        }
    }

    /// Works until the queue closes.
    pub fn run(mut self) {
        while !self.shared.stop.is_set() && (self.is_busy() || self.wait_for_work()) {
            self.refill();
            self.work();
            self.shared.deliver(mem::take(&mut self.done));
        }
        self.retire();
    }

    /// Answers one job, apart from the queue.
    pub fn run_one(mut self, job: Job) -> Vec<Answer> {
        self.slot = self.shared.context.slots.acquire(0, &self.shared.stop);
        (self.bytes, self.aside) = (job.case.weight(), true);
        self.backlog.push_back(job);
        while !self.shared.stop.is_set() && self.is_busy() {
            self.work();
        }
        self.retire();
        self.done.pop().map(|(_, answers)| answers).unwrap_or_default()
    }

    fn is_busy(&self) -> bool {
        !(self.pending.is_empty() && self.backlog.is_empty())
    }

    fn is_isolated(&self) -> bool {
        self.shared.implementation.isolation == Isolation::Case
    }

    fn wait_for_work(&mut self) -> bool {
        self.slot = None;
        self.slot = self.shared.wait_for_turn();
        self.slot.is_some()
    }

    fn refill(&mut self) {
        let window = if self.is_isolated() { 1 } else { self.window.jobs };
        let room = window.saturating_sub(self.pending.len() + self.backlog.len());
        let rank = self.pending.back().map(|task| self.shared.rank(task.job.ticket));
        let yielding =
            self.slot.as_ref().zip(rank).is_some_and(|(slot, rank)| slot.is_wanted(rank));
        if room > 0 && self.probe.is_none() && !yielding {
            for job in self.shared.queue.take(room, window::BYTES.saturating_sub(self.bytes)) {
                self.bytes += job.case.weight();
                self.backlog.push_back(job);
            }
        }
    }

    fn work(&mut self) {
        if self.shared.is_given_up() {
            self.retire();
            self.requeue();
            self.probe = None;
            self.bytes = 0;
            self.done.extend(self.backlog.drain(..).map(|job| (job.ticket, Vec::new())));
            return;
        }
        if self.adapter.is_none() && !self.backlog.is_empty() {
            match Adapter::start(self.shared) {
                Ok((adapter, _)) => (self.adapter, self.next_id) = (Some(adapter), 1),
                Err(cause) => {
                    return self.shared.give_up(format!("it could not be started again: {cause}"));
                }
            }
        }
        self.send_backlog();
        if !self.pending.is_empty() {
            self.receive();
        }
        if self.is_isolated() && self.pending.is_empty() {
            self.retire();
        }
    }

    fn send_backlog(&mut self) {
        if self.pending.is_empty() {
            (self.clock, self.since) = (Clock::start(), Instant::now());
        }
        // Sessions never interleave, so nothing is sent behind a job that has steps to come.
        let blocks =
            |task: &Task, probing: bool| probing || task.job.steps.len() > task.answers.len() + 1;
        while !self.pending.back().is_some_and(|last| blocks(last, self.probe.is_some())) {
            let Some(job) = self.backlog.pop_front() else { break };
            self.advance(Task { job, answers: Vec::new(), id: 0, requests: Vec::new() });
        }
    }

    /// Sends a task's next step, or finishes it.
    fn advance(&mut self, mut task: Task) {
        match task.job.next(&task.answers) {
            Some((step, input)) => {
                self.send(&mut task, step, &input);
                self.pending.push_back(task);
            }
            None => self.finish(task),
        }
    }

    fn send(&mut self, task: &mut Task, step: usize, input: &Json) {
        let job = &task.job;
        task.id = self.next_id;
        self.next_id += 1;
        self.line.clear();
        let (method, limits) = (&job.case.steps[step].method, job.case.limits);
        Request {
            id: task.id,
            method,
            input,
            limits,
            trace: job.inspect,
            session: job.session(step),
        }
        .write(&mut self.line);
        if job.inspect {
            task.requests.push(self.line.trim_end().to_owned());
        }
        if let Some(adapter) = &mut self.adapter {
            adapter.process.send(self.line.as_bytes());
        }
    }

    fn finish(&mut self, mut task: Task) {
        if let (true, Some(argv)) = (task.job.inspect, &self.shared.implementation.command) {
            let handshake = protocol::initialize();
            let mut lines = vec![handshake.trim_end()];
            for (answer, request) in task.answers.iter_mut().zip(&task.requests) {
                lines.push(request);
                answer.detail_mut().request = Some(request.clone());
                answer.detail_mut().by_hand =
                    Some(self.shared.launch.by_hand(argv.words(), &lines));
            }
        }
        self.bytes -= task.job.case.weight();
        self.done.push((task.job.ticket, task.answers));
        if let Some(probe) = &mut self.probe {
            probe.left -= 1;
        }
        if let Some(probe) = self.probe.take_if(|probe| probe.left == 0) {
            self.shared.send(Message::Fault(probe.fault));
        }
    }

    fn receive(&mut self) {
        let Some(adapter) = &mut self.adapter else { return };
        if let Some(nap) = self.window.nap(self.pending.len(), self.bytes) {
            adapter.process.nap(nap);
        }
        let oldest = self.pending.front().map(|task| task.id);
        let (shared, pending, mut answered) = (self.shared, &mut self.pending, Vec::new());
        let failure = adapter.read(shared, |reply| {
            let index = pending.iter().position(|task| task.id == reply.id);
            let task = index.and_then(|index| pending.remove(index));
            task.map(|task| answered.push((reply.answer(task.job.case.limits), task))).is_some()
        });
        let waited = self.clock.elapsed();
        let timed_out = self.pending.front().map(|task| task.id) == oldest
            && waited > shared.implementation.timeout.0;
        let unfinished = if timed_out { adapter.unfinished_line() } else { String::new() };
        if answered.is_empty() && failure.is_none() && !timed_out {
            return;
        }
        let stderr = adapter.stderr(!self.pending.is_empty());
        self.accept(answered, &stderr);
        if self.pending.front().map(|task| task.id) != oldest {
            self.clock = Clock::start();
        }
        match failure {
            Some(Failure::Exit(status)) => {
                self.exited(format!("the process {}", unix::describe_exit(status)), &stderr)
            }
            Some(Failure::Broken(cause)) => self.blame_oldest(Outcome::Crash(cause), &stderr),
            None if timed_out => {
                let timeout = humantime::format_duration(shared.implementation.timeout.0);
                self.blame_oldest(
                    Outcome::Timeout(format!("no answer in {timeout}{unfinished}")),
                    &stderr,
                );
            }
            None => {}
        }
    }

    /// Records the answers that just came, and sends the steps that waited for them.
    fn accept(&mut self, answered: Vec<(Replied, Task)>, stderr: &Option<ArcStr>) {
        if answered.is_empty() {
            return;
        }
        self.shared.note_answer();
        let bytes = answered.iter().map(|((outcome, _), _)| outcome.text().len()).sum();
        let time = mem::replace(&mut self.since, Instant::now()).elapsed();
        self.window.adapt(answered.len(), bytes, time);
        for (replied, mut task) in answered {
            self.record(&mut task, replied, self.window.pace, stderr);
            self.advance(task);
        }
    }

    fn record(
        &self,
        task: &mut Task,
        (outcome, detail): Replied,
        time: Duration,
        stderr: &Option<ArcStr>,
    ) {
        let step = task.job.steps.start + task.answers.len();
        let mut answer = Answer {
            time,
            detail,
            ..task.job.answer(&self.shared.implementation.id, step, outcome)
        };
        if stderr.is_some() {
            answer.detail_mut().stderr.clone_from(stderr);
        }
        task.answers.reserve_exact(1);
        task.answers.push(answer);
    }

    /// With several requests sent, any of them may have caused an exit, or none. So they go one at
    /// a time to a fresh process, and a case is blamed only when the exit recurs on it.
    fn exited(&mut self, cause: String, stderr: &Option<ArcStr>) {
        let Some(oldest) = self.pending.front() else {
            self.adapter = None;
            if !self.is_isolated() {
                let id = &self.shared.implementation.id;
                self.shared.send(Message::Warning(Diagnostic::warning(format!(
                    "{id}: {cause} between cases"
                ))));
            }
            return;
        };
        if self.probe.take().is_some() || oldest.job.inspect {
            return self.blame_oldest(Outcome::Crash(cause), stderr);
        }
        let fault = Fault {
            implementation: self.shared.implementation.id.clone(),
            message: format!("{cause}, and did not when the same cases were sent again"),
            case: oldest.job.case.id.clone(),
            stderr: stderr.as_deref().unwrap_or_default().to_owned(),
        };
        self.probe = Some(Probe { left: self.pending.len(), fault });
        self.adapter = None;
        self.requeue();
    }

    /// Fails the oldest request's case, and leaves the others to a fresh process.
    fn blame_oldest(&mut self, outcome: Outcome, stderr: &Option<ArcStr>) {
        let time = self.since.elapsed();
        if let Some(adapter) = self.adapter.take() {
            adapter.process.stop(false);
        }
        let Some(mut task) = self.pending.pop_front() else { return };
        self.requeue();
        if !self.aside {
            self.shared.note_fault(outcome.text());
        }
        self.record(&mut task, (outcome, None), time, stderr);
        self.finish(task);
    }

    /// Puts the pending jobs back, each to be replayed from its first step.
    fn requeue(&mut self) {
        while let Some(task) = self.pending.pop_back() {
            self.backlog.push_front(task.job);
        }
    }

    fn retire(&mut self) {
        let status =
            self.adapter.take().and_then(|adapter| adapter.process.stop(self.pending.is_empty()));
        if let Some(status) = status.filter(|status| !status.success()) {
            let cause = format!(
                "{}: the process {} after its last answer",
                self.shared.implementation.id,
                unix::describe_exit(status)
            );
            self.shared.send(Message::Warning(Diagnostic::warning(cause)));
        }
    }
}
