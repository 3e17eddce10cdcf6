//! What blame costs and what it says. That it is right is the simulation's to show.

use std::sync::Arc;
use std::time::Duration;

use super::{Blame, Command, Decision, Event, Loss, Reply, Settings, Streak, Way};
use crate::host::job::Job;
use crate::json::Json;
use crate::model::{Case, Detail, Origin, Outcome, Step};

const TIMEOUT: Duration = Duration::from_secs(1);

/// A machine, and the commands and decisions that have come out of it, in words.
struct Story {
    blame: Blame,
    /// The id and the ticket of each request to the present process.
    sent: Vec<(u64, u64)>,
    told: Vec<String>,
}

fn job(ticket: u64) -> Job {
    let steps = vec![Step::new("m".into(), Json::string(""), None)];
    let case = Case::new("t", &ticket.to_string(), Origin::default(), steps, Arc::default());
    Job::whole(ticket, case.into())
}

fn exit(code: u8) -> Loss {
    let way = Way::Exit { status: format!("exited with code {code}"), clean: code == 0 };
    Loss { way, stderr: None }
}

impl Story {
    fn new(isolated: bool, max_faults: usize, jobs: impl IntoIterator<Item = Job>) -> Self {
        let streak = Streak::new(max_faults);
        let settings = Settings { implementation: "a".into(), timeout: TIMEOUT, isolated, streak };
        let mut story = Self { blame: Blame::new(settings), sent: Vec::new(), told: Vec::new() };
        jobs.into_iter().for_each(|job| story.blame.handle(Event::Queued(job)));
        story.settle();
        story
    }

    fn of(count: u64) -> Self {
        Self::new(false, 9, (0..count).map(job))
    }

    fn settle(&mut self) {
        loop {
            self.told.extend(self.blame.decisions().into_iter().map(|decision| match decision {
                Decision::Answered(job, answers) => {
                    format!(
                        "{}: {}",
                        job.ticket,
                        answers.last().map_or("-", |it| it.outcome.text())
                    )
                }
                Decision::Fault(fault) => format!("fault({}): {}", fault.case, fault.message),
                Decision::Warning(cause) => format!("warning: {cause}"),
                Decision::GiveUp(cause) => format!("given up: {cause}"),
            }));
            let Some(command) = self.blame.command() else { return };
            assert!(self.told.len() < 100, "it goes on for ever");
            self.told.push(match command {
                Command::Start => {
                    self.sent.clear();
                    self.blame.handle(Event::Started(Ok(())));
                    "start".into()
                }
                Command::Send(request) => {
                    self.sent.push((request.id, request.job.ticket));
                    format!("send {}", request.job.ticket)
                }
                Command::TimeOut => {
                    let way = Way::Silence { unfinished: String::new() };
                    self.blame.handle(Event::Lost(Loss { way, stderr: None }));
                    "time out".into()
                }
                Command::Kill => "kill".into(),
                Command::Close => "close".into(),
            });
        }
    }

    fn then(mut self, event: Event) -> Self {
        self.told.clear();
        self.blame.handle(event);
        self.settle();
        self
    }

    fn replies(self, ticket: u64, outcome: Outcome) -> Self {
        let id = self.sent.iter().rfind(|(_, sent)| *sent == ticket).unwrap().0;
        let reply = Reply { id, outcome, detail: None };
        self.then(Event::Replied { reply, time: TIMEOUT / 4, stderr: None })
    }

    fn answers(self, ticket: u64) -> Self {
        self.replies(ticket, Outcome::Output(Json::parse("1").unwrap()))
    }

    fn exits(self, code: u8) -> Self {
        self.then(Event::Lost(exit(code)))
    }

    fn hangs(self) -> Self {
        self.then(Event::Waited(TIMEOUT * 2))
    }

    /// What the last event led to. A `*` ends the part of a line that matters.
    #[track_caller]
    fn so(self, lines: &[&str]) -> Self {
        let fits = |(told, line): (&String, &&str)| match line.strip_suffix('*') {
            Some(start) => told.starts_with(start),
            None => told == line,
        };
        let same = self.told.len() == lines.len() && self.told.iter().zip(lines).all(fits);
        assert!(same, "{:#?}", self.told);
        self
    }
}

const CRASH: &str = "the process exited with code 1";

#[test]
fn cases_are_sent_ahead_to_one_process() {
    let story = Story::of(3).so(&["start", "send 0", "send 1", "send 2"]).answers(1).so(&["1: 1"]);
    assert_eq!((story.blame.pending(), story.blame.jobs()), (2, 2));
    story.answers(0).answers(2).then(Event::Ended).so(&["close"]);
}

#[test]
fn a_request_has_its_whole_timeout_from_when_it_becomes_the_oldest() {
    let story = Story::of(3).then(Event::Waited(TIMEOUT)).so(&[]).answers(0);
    let story = story.then(Event::Waited(TIMEOUT)).so(&[]).answers(2);
    story.then(Event::Waited(Duration::from_nanos(1))).so(&["time out", "1: no answer in 1s"]);
}

#[test]
fn an_exit_is_blamed_once_it_recurs_in_a_fresh_process() {
    let story = Story::of(2).exits(1).so(&["start", "send 0"]);
    assert!(story.blame.is_inquiring() && !story.blame.has_decided());
    assert_eq!((story.blame.pending(), story.blame.jobs()), (1, 2));
    let story = story.exits(1).so(&["start", "send 1"]).answers(1);
    assert!(!story.so(&[&format!("0: {CRASH}"), "1: 1"]).blame.is_inquiring());
}

#[test]
fn a_case_that_ends_its_process_differently_each_time_is_blamed_at_the_second() {
    let story = Story::of(1).exits(2).so(&["start", "send 0"]).exits(1);
    story.so(&["fault(t/0): the process exited with code 2, which*", &format!("0: {CRASH}")]);
}

#[test]
fn a_hang_is_waited_for_once_and_the_first_request_gets_a_hint() {
    let story = Story::of(2).hangs().so(&["time out", "start", "send 1"]).answers(1);
    story.so(&["1: 1", "0: no answer in 1s"]);
    Story::of(1).hangs().so(&["time out", "0: no answer in 1s; this was the process's first*"]);
}

#[test]
fn where_replies_come_in_any_order_the_oldest_request_is_only_a_suspect() {
    Story::of(3).answers(2).hangs().so(&["time out", "start", "send 0"]);
    let story = Story::of(3).answers(2).exits(1).answers(0).exits(1).exits(1);
    story.so(&["0: 1", &format!("1: {CRASH}")]);
}

#[test]
fn a_later_crash_explains_an_exit_only_if_it_can_cost_the_oldest_case_its_reply() {
    let rehearsal =
        || Story::of(2).exits(1).answers(0).exits(1).exits(1).so(&["start", "send 0", "send 1"]);
    let crash = format!("1: {CRASH}");
    rehearsal().exits(1).so(&["0: 1", &crash]);
    rehearsal().answers(0).so(&["0: 1", &crash, "fault(t/0)*", "kill"]);
    rehearsal().exits(2).so(&["0: 1", &crash, "fault(t/0)*", "fault(t/0)*"]);
    rehearsal().answers(1).exits(1).so(&["0: 1", &crash, "fault(t/0)*", "fault(t/0)*"]);
}

#[test]
fn a_known_crash_and_an_inspected_case_go_singly_and_the_inspected_one_only_once() {
    let jobs = [job(0), Job { risky: true, ..job(1) }, job(2)];
    let story = Story::new(false, 9, jobs).so(&["start", "send 0"]).answers(0);
    story.so(&["0: 1", "send 1"]);
    let story = Story::new(false, 9, [Job { inspect: true, ..job(0) }, job(1)]);
    story.so(&["start", "send 0"]).exits(1).so(&[&format!("0: {CRASH}"), "start", "send 1"]);
}

#[test]
fn an_isolated_case_has_a_process_of_its_own_which_may_then_exit() {
    let story = Story::new(true, 9, (0..2).map(job)).so(&["start", "send 0"]).answers(0);
    story.so(&["0: 1", "close", "start", "send 1"]).answers(1).so(&["1: 1", "close"]);
    let mut story = Story::new(true, 9, [job(0)]);
    let reply = Reply { id: 1, outcome: Outcome::Limit("over".into()), detail: None };
    story.blame.handle(Event::Replied { reply, time: TIMEOUT, stderr: None });
    story.exits(0).so(&["0: over"]);
}

#[test]
fn an_end_with_nothing_waiting_is_a_fault_unless_it_is_clean() {
    let idle = || Story::of(1).answers(0);
    idle().exits(0).so(&["warning: the process exited with code 0 between cases"]);
    idle().then(Event::Closed(exit(0))).so(&[]);
    idle().then(Event::Closed(exit(1))).so(&[&format!("fault(): {CRASH} after its last answer*")]);
    let broken = Loss { way: Way::Broken("it wrote".into()), stderr: None };
    idle().then(Event::Lost(broken)).so(&["fault(): after its last answer, it wrote"]);
}

#[test]
fn only_losses_in_a_row_count_towards_giving_up() {
    let timeout = || Outcome::Timeout("slow".into());
    let story = Story::new(true, 2, (0..5).map(job)).hangs().answers(1).replies(2, timeout());
    let story = story.so(&["2: slow", "close", "start", "send 3"]).hangs();
    let story = story.so(&["time out", "3: no answer*", "given up: 2 cases in a row*", "4: -"]);
    story.then(Event::Queued(job(5))).so(&["5: -"]);
}

#[test]
fn when_another_worker_gives_up_every_job_comes_back_unanswered() {
    Story::of(2).hangs().then(Event::GivenUp).so(&["0: -", "1: -", "kill"]);
}

#[test]
fn an_answer_carries_what_came_with_its_reply() {
    let mut blame = Story::of(1).blame;
    let detail = Some(Box::new(Detail { meta: Some(Json::string("m")), ..Detail::default() }));
    let reply = Reply { id: 1, outcome: Outcome::Limit(String::new()), detail };
    blame.handle(Event::Replied { reply, time: TIMEOUT, stderr: Some("log".into()) });
    let Decision::Answered(_, answers) = blame.decisions().remove(0) else { panic!() };
    assert_eq!(answers[0].stderr(), Some("log"));
    assert_eq!(answers[0].detail.as_ref().unwrap().meta, Some(Json::string("m")));
}

#[test]
fn an_answer_carries_its_time() {
    let time = |story: Story, event| {
        let mut blame = story.blame;
        blame.handle(event);
        let Decision::Answered(_, answers) = blame.decisions().remove(0) else { panic!() };
        answers[0].time
    };
    let reply = Reply { id: 1, outcome: Outcome::Limit(String::new()), detail: None };
    assert_eq!(time(Story::of(1), Event::Replied { reply, time: TIMEOUT, stderr: None }), TIMEOUT);
    let waited = Story::of(1).exits(1).then(Event::Waited(TIMEOUT / 2));
    assert_eq!(time(waited, Event::Lost(exit(1))), TIMEOUT / 2);
    let silence = Loss { way: Way::Silence { unfinished: String::new() }, stderr: None };
    assert_eq!(time(Story::of(1), Event::Lost(silence)), TIMEOUT);
}
