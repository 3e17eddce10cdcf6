//! The state machine itself.

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use arcstr::ArcStr;

use super::inquiry::{Inquiry, Sequel};
use super::task::{Role, Task};
use super::terms::{Command, Decision, Event, Loss, Reply, Sending, Settings, Way};
use crate::host::job::Job;
use crate::model::{Answer, Fault, Outcome};

const FIRST_REQUEST: &str = "; this was the process's first request, so start-up may be the \
    cause: load the library before answering `initialize`, or raise `timeout`";

/// One worker's jobs, and the process that it sends them to.
pub struct Blame {
    settings: Settings,
    process: Option<Sent>,
    /// Not sent yet, or to be sent again.
    backlog: VecDeque<Task>,
    /// Sent, oldest first.
    pending: VecDeque<Task>,
    /// How long the oldest request has been the oldest.
    waited: Duration,
    inquiry: Option<Inquiry>,
    /// Whether a later request was ever answered before an earlier one.
    any_order: bool,
    given_up: bool,
    commands: VecDeque<Command>,
    decisions: Vec<Decision>,
}

/// What one process has been sent.
#[derive(Default)]
struct Sent {
    jobs: usize,
    requests: u64,
}

impl Blame {
    pub fn new(settings: Settings) -> Self {
        let (backlog, pending, commands, decisions) = Default::default();
        Self {
            settings,
            process: None,
            backlog,
            pending,
            waited: Duration::ZERO,
            inquiry: None,
            any_order: false,
            given_up: false,
            commands,
            decisions,
        }
    }

    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Queued(job) if self.given_up => {
                self.decisions.push(Decision::Answered(job, Vec::new()))
            }
            Event::Queued(job) => self.backlog.push_back(Task::new(job, Role::Ordinary)),
            Event::Started(Ok(())) => self.process = Some(Sent::default()),
            Event::Started(Err(cause)) => {
                self.give_up(Some(format!("it could not be started again: {cause}")))
            }
            Event::Waited(time) => self.waited += time,
            Event::Replied { reply, time, stderr } => self.replied(reply, time, stderr),
            Event::Lost(loss) => self.lost(loss),
            Event::Closed(Loss { way: Way::Exit { clean: true, .. }, .. }) => {}
            Event::Closed(loss) => self.lost_idle(&loss),
            Event::GivenUp => self.give_up(None),
            Event::Ended => _ = self.abandon(),
        }
    }

    /// What to do next. Nothing means: wait for replies, or for jobs.
    pub fn command(&mut self) -> Option<Command> {
        while self.commands.is_empty() {
            let (next, last) = (self.backlog.front(), self.pending.back());
            let rehearses = next.is_some_and(|next| next.role == Role::Rehearsal { oldest: true });
            match (&self.process, last) {
                (None, _) => return next.map(|_| Command::Start),
                (_, Some(_)) if self.waited > self.settings.timeout => {
                    return Some(Command::TimeOut);
                }
                (Some(Sent { jobs: 1.., .. }), None) if self.settings.isolated || rehearses => {
                    self.end_process()
                }
                (_, Some(last)) if self.settings.isolated || !last.admits(next?) => return None,
                _ => {
                    let task = self.backlog.pop_front()?;
                    self.process.as_mut()?.jobs += 1;
                    self.advance(task);
                }
            }
        }
        self.commands.pop_front()
    }

    /// What has been decided. Nothing comes out during an inquiry: the run could end on the last
    /// answer, and miss the fault.
    pub fn decisions(&mut self) -> Vec<Decision> {
        if self.has_decided() { mem::take(&mut self.decisions) } else { Vec::new() }
    }

    pub fn has_decided(&self) -> bool {
        self.inquiry.is_none() && !self.decisions.is_empty()
    }

    /// How many requests wait for their replies.
    pub fn pending(&self) -> usize {
        self.pending.len()
    }

    /// How many jobs are not answered yet.
    pub fn jobs(&self) -> usize {
        self.pending.len() + self.backlog.len()
    }

    /// Whether more jobs would only wait, where another worker could answer them.
    pub fn is_inquiring(&self) -> bool {
        self.inquiry.is_some()
    }

    /// Sends a task's next step, or finishes it.
    fn advance(&mut self, mut task: Task) {
        let (Some((step, input)), Some(process)) =
            (task.job.next(&task.answers), &mut self.process)
        else {
            return self.finish(task, None);
        };
        process.requests += 1;
        task.id = process.requests;
        let job = task.job.clone();
        self.commands.push_back(Command::Send(Sending { id: task.id, job, step, input }));
        if self.pending.is_empty() {
            self.waited = Duration::ZERO;
        }
        self.pending.push_back(task);
    }

    fn replied(
        &mut self,
        Reply { id, outcome, detail }: Reply,
        time: Duration,
        log: Option<ArcStr>,
    ) {
        let Some(index) = self.pending.iter().position(|task| task.id == id) else { return };
        let Some(mut task) = self.pending.remove(index) else { return };
        match index {
            0 => self.waited = Duration::ZERO,
            _ => self.any_order = true,
        }
        // Only a plain program replies with a timeout. Its crashes cost no more than its answers,
        // so only its hangs add up.
        let hang = matches!(outcome, Outcome::Timeout(_)).then(|| outcome.text().to_owned());
        let answer = Answer { time, detail, ..self.answer(&task, outcome) };
        task.answers.push(logged(answer, log));
        self.advance(task);
        match hang {
            Some(cause) => self.count(&cause),
            None => self.settings.streak.end(),
        }
    }

    fn answer(&self, task: &Task, outcome: Outcome) -> Answer {
        task.job.answer(&self.settings.implementation, task.step(), outcome)
    }

    fn lost(&mut self, loss: Loss) {
        // It may have exited just as it was about to be killed.
        let Some(process) = self.process.take() else { return };
        self.commands.clear();
        let Some(oldest) = self.pending.pop_front() else { return self.lost_idle(&loss) };
        if matches!(oldest.role, Role::Rehearsal { .. }) {
            self.lost_rehearsal(&oldest.job, &loss);
        } else if self.pending.is_empty() {
            self.lost_alone(oldest, loss, &process);
        } else {
            self.open_inquiry(oldest, loss);
        }
    }

    fn lost_idle(&mut self, loss: &Loss) {
        let cause = loss.way.describe(self.settings.timeout);
        match loss.way {
            Way::Exit { clean: true, .. } if self.settings.isolated => {}
            Way::Exit { clean: true, .. } => {
                self.decisions.push(Decision::Warning(format!("{cause} between cases")))
            }
            Way::Exit { .. } => {
                let advice = "an adapter should run until its stdin closes, and then exit with 0";
                self.fault(format!("{cause} after its last answer; {advice}"), "", loss)
            }
            _ => self.fault(format!("after its last answer, {cause}"), "", loss),
        }
    }

    /// An exit or a broken reply may come from an earlier case, or from outside. So the one job that
    /// was waiting is blamed only if it loses a fresh process too.
    fn lost_alone(&mut self, mut task: Task, loss: Loss, process: &Sent) {
        let fresh = process.jobs == 1;
        let earlier = task.losses.iter().chain(self.inquiry.iter().map(|inquiry| &inquiry.loss));
        let recurs = earlier.into_iter().any(|earlier| earlier.way.is_like(&loss.way));
        if loss.way.is_silence() || task.job.inspect || fresh && (recurs || task.lost_a_fresh_one) {
            let note =
                if loss.way.is_silence() && process.requests == 1 { FIRST_REQUEST } else { "" };
            return self.blame(task, loss, note);
        }
        task.lost_a_fresh_one = fresh;
        task.losses.push(loss);
        self.retry(task);
    }

    fn open_inquiry(&mut self, oldest: Task, loss: Loss) {
        let (job, others) = (oldest.job.clone(), self.pending.len());
        while let Some(task) = self.pending.pop_back() {
            self.retry(Task { role: Role::Suspect { oldest: false }, ..task });
        }
        self.inquiry = Some(if loss.way.is_silence() && !self.any_order {
            Inquiry::new(loss, job, others, Some(oldest))
        } else {
            self.retry(Task { role: Role::Suspect { oldest: true }, ..oldest });
            Inquiry::new(loss, job, others + 1, None)
        });
    }

    /// Puts a task first in line, to be replayed from its first step.
    fn retry(&mut self, mut task: Task) {
        task.answers.clear();
        self.backlog.push_front(task);
    }

    fn blame(&mut self, mut task: Task, loss: Loss, note: &str) {
        let cause = loss.way.describe(self.settings.timeout);
        let (outcome, time) = match loss.way.is_silence() {
            true => (Outcome::Timeout(cause.clone() + note), self.settings.timeout),
            false => (Outcome::Crash(cause.clone()), self.waited),
        };
        let answer = Answer { time, ..self.answer(&task, outcome) };
        task.answers.push(logged(answer, loss.stderr));
        self.finish(task, Some(&loss.way));
        self.count(&cause);
    }

    /// `blamed` is the way in which it lost its process, if that is its answer.
    fn finish(&mut self, task: Task, blamed: Option<&Way>) {
        let Task { job, answers, role, losses, .. } = task;
        for loss in losses.iter().filter(|loss| !blamed.is_some_and(|way| way.is_like(&loss.way))) {
            self.unexplained(&job, loss);
        }
        let sequel = match (role, &mut self.inquiry) {
            (Role::Rehearsal { oldest: true }, _) => {
                self.process = None;
                self.commands = [Command::Kill].into();
                return self.end_rehearsal(Sequel::Unexplained);
            }
            (Role::Rehearsal { oldest: false }, _) => return,
            (Role::Suspect { oldest }, Some(inquiry)) => {
                inquiry.tried(&job, oldest, blamed, self.any_order)
            }
            _ => None,
        };
        self.decisions.push(Decision::Answered(job, answers));
        sequel.into_iter().for_each(|sequel| self.follow(sequel));
    }

    fn follow(&mut self, sequel: Sequel) {
        let Some(inquiry) = self.inquiry.take() else { return };
        match sequel {
            Sequel::Explained => {}
            Sequel::Unexplained => self.unexplained(&inquiry.oldest, &inquiry.loss),
            Sequel::TimedOut(task) => self.blame(task, inquiry.loss, ""),
            Sequel::Retry(task) => {
                self.retry(Task { role: Role::Suspect { oldest: true }, ..task });
                self.inquiry = Some(inquiry);
            }
            Sequel::Rehearse(culprit) => {
                self.retry(Task::new(culprit, Role::Rehearsal { oldest: false }));
                self.retry(Task::new(inquiry.oldest.clone(), Role::Rehearsal { oldest: true }));
                self.inquiry = Some(inquiry);
            }
        }
    }

    fn lost_rehearsal(&mut self, oldest: &Job, loss: &Loss) {
        let alike =
            self.inquiry.as_ref().is_some_and(|inquiry| inquiry.loss.way.is_like(&loss.way));
        if alike && !self.pending.is_empty() {
            return self.end_rehearsal(Sequel::Explained);
        }
        self.unexplained(oldest, loss);
        self.end_rehearsal(Sequel::Unexplained);
    }

    fn end_rehearsal(&mut self, sequel: Sequel) {
        self.pending.clear();
        self.backlog.retain(|task| task.role == Role::Ordinary);
        self.follow(sequel);
    }

    fn unexplained(&mut self, oldest: &Job, loss: &Loss) {
        let cause = loss.way.describe(self.settings.timeout);
        let message = format!("{cause}, which did not recur when the same cases were sent again");
        self.fault(message, &oldest.case.id, loss);
    }

    fn fault(&mut self, message: String, case: &str, loss: &Loss) {
        self.decisions.push(Decision::Fault(Fault {
            implementation: self.settings.implementation.clone(),
            message,
            case: case.to_owned(),
            stderr: loss.stderr.as_deref().unwrap_or_default().to_owned(),
        }));
    }

    /// Counts a case that cost its process towards `max_faults`.
    fn count(&mut self, cause: &str) {
        if self.settings.streak.extend() {
            let most = self.settings.streak.most;
            let what = "cases in a row ended in an exit or a timeout (`max_faults`)";
            self.give_up(Some(format!("{most} {what}. The last: {cause}")));
        }
    }

    fn give_up(&mut self, cause: Option<String>) {
        self.given_up = true;
        self.decisions.extend(cause.map(Decision::GiveUp));
        let unanswered = self.abandon();
        self.decisions
            .extend(unanswered.into_iter().map(|job| Decision::Answered(job, Vec::new())));
    }

    /// Ends the process, and gives the jobs that now will not be answered.
    fn abandon(&mut self) -> Vec<Job> {
        self.end_process();
        let parked = self.inquiry.take().and_then(Inquiry::into_parked);
        let tasks = parked.into_iter().chain(self.pending.drain(..)).chain(self.backlog.drain(..));
        let owed = tasks.filter(|task| !matches!(task.role, Role::Rehearsal { .. }));
        owed.map(|task| task.job).collect()
    }

    fn end_process(&mut self) {
        if self.process.take().is_some() {
            self.commands.clear();
            self.commands.push_back(if self.pending.is_empty() {
                Command::Close
            } else {
                Command::Kill
            });
        }
    }
}

fn logged(mut answer: Answer, stderr: Option<ArcStr>) -> Answer {
    if stderr.is_some() {
        answer.detail_mut().stderr = stderr;
    }
    answer
}
