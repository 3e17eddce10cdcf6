//! Puts cases to a pool, judges each when its answers are in, and reports them in order.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::flight::Flight;
use super::recheck::recheck;
use super::{EarlierAnswers, Pool, Sink};
use crate::host::{Host, Job, Message};
use crate::judge::{Standard, judge};
use crate::model::{
    Answer, AnswerKind, Case, CaseResult, CaseStatus, Diagnostic, Divergence, Event, Evidence, Name,
};
use crate::store::Timings;

/// How far the fastest implementation may get ahead of the slowest.
const MAX_CASES: usize = 4096;
const MAX_BYTES: usize = 32 << 20;
/// Cases are admitted this many at a time, so that workers are woken for a batch and not for each.
const BATCH: usize = 256;
const TICK: Duration = Duration::from_millis(20);

/// How cases are run and judged, besides what they say themselves.
#[derive(Debug, Clone, Default)]
pub struct Policy {
    /// The known divergences, by case.
    pub known: HashMap<String, Vec<Divergence>>,
    pub min_evidence: Evidence,
    pub fail_fast: bool,
    /// Ask for traces, keep the requests, and send nothing twice.
    pub inspect: bool,
    /// How many failed cases are asked again in fresh processes.
    pub recheck: usize,
    /// From an earlier run.
    pub timings: Timings,
    /// From then on no answer is wanted. The cases that are left get no result, and that is no fault.
    pub deadline: Option<Instant>,
}

impl Pool {
    /// The results of `cases`, in order; fewer if the run is stopped, or the deadline passes.
    pub fn ask(
        &mut self,
        policy: &Policy,
        cases: impl IntoIterator<Item = Case>,
    ) -> Vec<CaseResult> {
        let mut results = Vec::new();
        self.ask_each(policy, cases, |result| results.push(result));
        results
    }

    /// Like [`Pool::ask`], but keeps no result. Warnings wait for [`Pool::finish`].
    pub fn ask_each(
        &mut self,
        policy: &Policy,
        cases: impl IntoIterator<Item = Case>,
        mut judged: impl FnMut(CaseResult),
    ) {
        let mut warnings = mem::take(&mut self.warnings);
        let mut keep = |event: Event<'_>| match event {
            Event::Diagnostic(new) if warnings.iter().all(|old| old.cause != new.cause) => {
                warnings.push(new.clone())
            }
            _ => {}
        };
        let cases = cases.into_iter().map(Arc::new);
        Engine::new(self, policy).run(cases, &mut keep, |result, _| judged(result));
        self.warnings = warnings;
    }
}

/// One pass of cases through a pool. A pool can serve many, one after another.
pub(super) struct Engine<'a> {
    pool: &'a mut Pool,
    policy: &'a Policy,
    earlier: Option<&'a mut dyn EarlierAnswers>,
    oracles: Vec<Name>,
    /// Oldest first, with tickets that follow each other.
    flights: VecDeque<Flight>,
    bytes: usize,
    /// For each host, the urgent and the other jobs that are not yet submitted.
    outbox: Vec<[Vec<Job>; 2]>,
    rechecks: usize,
    asked: usize,
    done: usize,
}

impl<'a> Engine<'a> {
    pub fn new(pool: &'a mut Pool, policy: &'a Policy) -> Self {
        let oracles = pool
            .identities
            .iter()
            .filter(|identity| identity.oracle)
            .map(|identity| identity.id.clone())
            .collect();
        let outbox = vec![Default::default(); pool.hosts.len()];
        Self {
            pool,
            policy,
            earlier: None,
            oracles,
            flights: VecDeque::new(),
            bytes: 0,
            outbox,
            rechecks: policy.recheck,
            asked: 0,
            done: 0,
        }
    }

    pub fn reusing(self, earlier: Option<&'a mut dyn EarlierAnswers>) -> Self {
        Self { earlier, ..self }
    }

    /// Gives each result to `judged`, in order, and progress and warnings to `sink`.
    pub fn run(
        mut self,
        cases: impl IntoIterator<Item = Arc<Case>>,
        sink: &mut Sink<'_>,
        judged: impl FnMut(CaseResult, &mut Sink<'_>),
    ) {
        self.pool.cut_short |= !self.judge_all(cases, sink, judged);
    }

    /// Says whether every case was judged.
    fn judge_all(
        &mut self,
        cases: impl IntoIterator<Item = Arc<Case>>,
        sink: &mut Sink<'_>,
        mut judged: impl FnMut(CaseResult, &mut Sink<'_>),
    ) -> bool {
        self.favour_the_slowest();
        let mut cases = cases.into_iter().peekable();
        while !self.pool.is_halted() {
            if self.flights.len() + BATCH <= MAX_CASES {
                self.admit(&mut cases);
            }
            self.submit();
            let mut freed = vec![0; self.pool.hosts.len()];
            let mut reported = false;
            while let Some(result) = self.take_oldest(&mut freed) {
                let failed = result.verdict.status == CaseStatus::Failed;
                judged(result, sink);
                reported = true;
                if failed && self.policy.fail_fast {
                    return self.flights.is_empty() && cases.peek().is_none();
                }
            }
            let oldest = self.flights.front().map_or(self.pool.next_ticket, |flight| flight.ticket);
            if reported {
                self.pool
                    .hosts
                    .iter()
                    .zip(freed)
                    .for_each(|(host, bytes)| host.release(bytes, oldest));
            }
            if self.flights.is_empty() && cases.peek().is_none() {
                return true;
            }
            if self.policy.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                self.pool.hosts.iter().for_each(Host::withdraw);
                return true;
            }
            if !self.flights.is_empty() {
                self.receive(sink);
            }
        }
        // What is already judged belongs in a partial report, even behind a case that is not.
        for flight in mem::take(&mut self.flights) {
            let Flight { case, answers, verdict: Some(verdict), .. } = flight else { continue };
            judged(CaseResult { case, answers, verdict }, sink);
        }
        false
    }

    /// The run cannot end before its slowest implementation does, so that one never waits its turn.
    fn favour_the_slowest(&self) {
        let time =
            |host: &&Host| self.policy.timings.total(&host.identity.id) / host.workers() as u32;
        let slowest = self.pool.hosts.iter().max_by_key(time);
        if let Some(host) =
            slowest.filter(|host| !time(host).is_zero() && host.workers() < self.pool.jobs)
        {
            host.set_critical();
        }
    }

    fn admit(&mut self, cases: &mut impl Iterator<Item = Arc<Case>>) {
        while self.flights.len() < MAX_CASES && self.bytes < MAX_BYTES {
            let Some(case) = cases.next() else { break };
            let ticket = self.pool.next_ticket;
            self.pool.next_ticket += 1;
            let (pool, policy, outbox) = (&*self.pool, self.policy, &mut self.outbox);
            let mut dispatch = |index, job| post(pool, policy, outbox, index, job);
            let flight = Flight::launch(
                ticket,
                case,
                &pool.identities,
                self.earlier.as_deref_mut(),
                &mut dispatch,
            );
            self.bytes += flight.weight;
            self.asked += flight.waiting;
            self.flights.push_back(flight);
            self.advance(self.flights.len() - 1);
        }
    }

    fn submit(&mut self) {
        for (host, lists) in self
            .pool
            .hosts
            .iter()
            .zip(&mut self.outbox)
            .filter(|(_, lists)| lists.iter().any(|jobs| !jobs.is_empty()))
        {
            let [mut urgent, jobs] = mem::take(lists);
            urgent.sort_by_key(|job| {
                Reverse(self.policy.timings.slow(&host.identity.id, &job.case.id))
            });
            host.submit(urgent, jobs);
        }
    }

    /// Waits up to a tick for messages.
    fn receive(&mut self, sink: &mut Sink<'_>) {
        let mut message = self.pool.messages.recv_timeout(TICK).ok();
        if message.is_none() && self.pool.hosts.iter().any(Host::has_lost_a_worker) {
            self.pool.halt(Diagnostic::error(
                "a worker thread failed, which is a bug in the orchestrator",
            ));
        }
        while let Some(next) = message {
            match next {
                Message::Answers(jobs) => {
                    jobs.into_iter().for_each(|(ticket, answers)| self.land(ticket, answers))
                }
                other => self.pool.note(other, sink),
            }
            message = self.pool.messages.try_recv().ok();
        }
        let oldest = self.flights.iter().find(|flight| flight.waiting > 0);
        let oldest = oldest.map(|flight| (&*flight.case, &flight.answers[..]));
        sink(Event::Progress { done: self.done, asked: self.asked, oldest });
    }

    fn land(&mut self, ticket: u64, answers: Vec<Answer>) {
        // An older ticket is from a pass that was cut short.
        let Some(index) = self.flights.front().and_then(|oldest| ticket.checked_sub(oldest.ticket))
        else {
            return;
        };
        let flight = &mut self.flights[index as usize];
        match flight.answers.is_empty() {
            true => flight.answers = answers,
            false => flight.answers.extend(answers),
        }
        flight.waiting -= 1;
        self.done += 1;
        self.advance(index as usize);
    }

    /// Once a flight's jobs are back, asks for the rest of a `cross` case or judges it.
    fn advance(&mut self, index: usize) {
        let (pool, policy, flight) = (&*self.pool, self.policy, &mut self.flights[index]);
        if flight.waiting == 0 && flight.to_cross {
            flight.cross(&pool.identities, &mut |index, job| {
                post(pool, policy, &mut self.outbox, index, job)
            });
            self.asked += flight.waiting;
        }
        if flight.waiting > 0 {
            return;
        }
        flight.sort(&pool.identities);
        let known = if policy.known.is_empty() { None } else { policy.known.get(&flight.case.id) };
        let standard = Standard {
            oracles: &self.oracles,
            identities: &pool.identities,
            known: known.map_or(&[], Vec::as_slice),
            min_evidence: policy.min_evidence,
        };
        let verdict = judge(&flight.case, &flight.answers, &standard);
        let Some(earlier) = &mut self.earlier else { return flight.verdict = Some(verdict) };
        let mut result = CaseResult {
            case: flight.case.clone(),
            answers: mem::take(&mut flight.answers),
            verdict,
        };
        earlier.keep(&mut result);
        (flight.answers, flight.verdict) = (result.answers, Some(result.verdict));
    }

    /// The oldest case, if it is judged. Adds the bytes of its answers to `freed`, by host.
    fn take_oldest(&mut self, freed: &mut [usize]) -> Option<CaseResult> {
        let Flight { ticket, case, answers, verdict, weight, .. } =
            self.flights.pop_front_if(|flight| flight.verdict.is_some())?;
        self.bytes -= weight;
        for (host, freed) in self.pool.hosts.iter().zip(freed) {
            *freed += answers
                .iter()
                .filter(|answer| answer.implementation == host.identity.id)
                .map(Answer::weight)
                .sum::<usize>();
        }
        let mut result = CaseResult { case, answers, verdict: verdict? };
        if self.rechecks > 0
            && result.verdict.status == CaseStatus::Failed
            && recheck(&self.pool.hosts, ticket, &mut result)
        {
            self.rechecks -= 1;
        }
        Some(result)
    }
}

/// Puts a job in a host's outbox, if there is such a host. With several workers, a case known to be
/// slow goes first; one worker keeps to corpus order.
fn post(
    pool: &Pool,
    policy: &Policy,
    outbox: &mut [[Vec<Job>; 2]],
    index: usize,
    job: Job,
) -> bool {
    let Some(host) = pool.hosts.get(index) else { return false };
    let slow = host.workers() > 1 && policy.timings.slow(&host.identity.id, &job.case.id).is_some();
    let [urgent, others] = &mut outbox[index];
    let list = if slow || job.produced.is_some() { urgent } else { others };
    let is_loss = |entry: &Divergence| {
        matches!(entry.kind, AnswerKind::Crash | AnswerKind::Timeout)
            && entry.implementation == host.identity.id
    };
    let risky = policy.known.get(&job.case.id).is_some_and(|known| known.iter().any(is_loss));
    list.push(Job { inspect: policy.inspect, risky, ..job });
    true
}
