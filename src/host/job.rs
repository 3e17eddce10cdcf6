//! What goes to a host, and what comes back.

use std::ops::Range;
use std::sync::Arc;

use crate::json::Json;
use crate::model::{Answer, Case, Diagnostic, Fault, Name, Outcome};
use crate::protocol::Session;

/// Some steps of one case, for one process of one implementation.
#[derive(Debug, Clone)]
pub struct Job {
    /// Rises with each case that is asked; the answers come back under it.
    pub ticket: u64,
    pub case: Arc<Case>,
    pub steps: Range<usize>,
    /// For the last step of a `cross` case: the producer, and the input made from its outputs.
    pub produced: Option<(Name, Json)>,
    /// Ask for traces, keep the requests, and never send it a second time.
    pub inspect: bool,
    /// It is known to crash or hang, so no other job should be waiting when it does.
    pub risky: bool,
}

pub enum Message {
    /// Finished jobs: the ticket and the answers of each.
    Answers(Vec<(u64, Vec<Answer>)>),
    Fault(Fault),
    Warning(Diagnostic),
    /// The implementation answers no more. Its remaining jobs come back with no answers.
    GivenUp(Diagnostic),
    /// The orchestrator itself cannot go on, and some jobs will not come back.
    Halt(Diagnostic),
}

impl Job {
    /// All the steps of a case.
    pub fn whole(ticket: u64, case: Arc<Case>) -> Self {
        Self {
            ticket,
            steps: 0..case.steps.len(),
            case,
            produced: None,
            inspect: false,
            risky: false,
        }
    }

    pub fn methods(&self) -> impl Iterator<Item = (usize, &Name)> {
        self.steps.clone().map(|step| (step, &self.case.steps[step].method))
    }

    pub fn answer(&self, implementation: &Name, step: usize, outcome: Outcome) -> Answer {
        let producer = self.produced.as_ref().map(|(producer, _)| producer.clone());
        Answer { producer, ..Answer::new(implementation.clone(), step, outcome) }
    }

    /// The step that follows these answers and its input, unless the job is over: a crash ends it,
    /// and so does the lack of an output that the step needs.
    pub(super) fn next(&self, answers: &[Answer]) -> Option<(usize, Json)> {
        let step = self.steps.start + answers.len();
        if step == self.steps.end
            || answers.last().is_some_and(|answer| !answer.outcome.is_opinion())
        {
            return None;
        }
        let input = match &self.produced {
            Some((_, input)) => input.clone(),
            None => self.case.steps[step].resolve(&self.case.steps, answers).ok()?,
        };
        Some((step, input))
    }

    pub(super) fn session(&self, step: usize) -> Option<Session> {
        (self.case.steps.len() > 1)
            .then_some(Session { number: self.ticket, ends: step + 1 == self.steps.end })
    }
}
