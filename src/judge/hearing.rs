//! What is put before the judge, and the ruling that each stage adds to.

use super::evidence::Basis;
use crate::json::Pointer;
use crate::model::{
    Answer, Case, Finding, FindingKind, Group, Identity, Name, Outcome, Status, Step,
};

/// An answer, or one field of it, that is known to be wrong and so has no vote.
pub type Excuse<'a> = (usize, Option<&'a Pointer>);

#[derive(Clone, Copy)]
pub struct Hearing<'a> {
    pub case: &'a Case,
    pub answers: &'a [Answer],
    pub oracles: &'a [Name],
    pub identities: &'a [Identity],
    pub excused: &'a [Excuse<'a>],
}

pub struct Ruling {
    pub statuses: Vec<Status>,
    pub findings: Vec<Finding>,
    /// For each answer, which of several right answers it is, from 1.
    pub choices: Vec<Option<usize>>,
    pub basis: Basis,
}

impl Ruling {
    /// The findings that count against an answer.
    pub fn against(&self, answer: usize) -> impl Iterator<Item = &Finding> {
        let blames = move |group: &Group| group.blamed && group.answers.contains(&answer);
        self.findings.iter().filter(move |finding| finding.groups.iter().any(blames))
    }

    /// Fails an answer for something that needs no comparing. Alike faults share a finding.
    pub fn fault(
        &mut self,
        kind: FindingKind,
        answers: &[Answer],
        index: usize,
        note: Option<String>,
    ) {
        let answer = &answers[index];
        self.statuses[index] = match kind {
            FindingKind::Crash => Status::Crashed,
            FindingKind::Timeout => Status::Timeout,
            _ => Status::Failed,
        };
        let alike = |finding: &&mut Finding| {
            (finding.kind, finding.step, &finding.note) == (kind, answer.step, &note)
        };
        let group = Group { answers: vec![index], blamed: true, difference: None };
        match self.findings.iter_mut().find(alike) {
            Some(finding) => finding.groups.push(group),
            None => self.findings.push(Finding {
                kind,
                step: answer.step,
                field: None,
                groups: vec![group],
                note,
            }),
        }
    }

    /// Changes the status of those among these answers that passed.
    pub fn demote(&mut self, to: Status, answers: impl IntoIterator<Item = usize>) {
        for index in answers {
            if self.statuses[index] == Status::Passed {
                self.statuses[index] = to;
            }
        }
    }
}

impl Hearing<'_> {
    /// Whether the whole of an answer is excused.
    pub fn is_excused(&self, answer: usize) -> bool {
        self.excused.contains(&(answer, None))
    }

    /// For each step, the indexes of its answers.
    pub fn by_step(&self) -> Vec<Vec<usize>> {
        let mut by_step = vec![Vec::new(); self.case.steps.len()];
        self.answers.iter().enumerate().for_each(|(at, answer)| by_step[answer.step].push(at));
        by_step
    }

    /// Such an answer is wrong whatever the others say, and so has no vote.
    pub fn is_wrongly_rejected(&self, answer: &Answer) -> bool {
        self.case.steps[answer.step].must_accept && matches!(answer.outcome, Outcome::Rejection(_))
    }

    /// Whether an answer stands in for a missing expected value. Where an oracle produced, an
    /// oracle's reading of anyone else's output is under test like any other.
    pub fn is_oracle(&self, answer: &Answer) -> bool {
        let by_oracle = |answer: &Answer| self.oracles.contains(&answer.implementation);
        let of_oracle =
            |answer: &Answer| answer.producer.as_ref().is_some_and(|id| self.oracles.contains(id));
        let wholly = |it: &Answer| by_oracle(it) && of_oracle(it) && it.outcome.is_opinion();
        by_oracle(answer)
            && (!self.case.cross || of_oracle(answer) || !self.answers.iter().any(wholly))
    }

    /// In a `cross` case, only what the baseline does by itself is how things were.
    pub fn is_baseline(&self, answer: &Answer) -> bool {
        let is = |id: &Name| self.identities.iter().any(|it| it.baseline && it.id == *id);
        is(&answer.implementation) && answer.producer.as_ref().is_none_or(is)
    }

    pub fn fault_unfinished(&self, next: &Step, own: &[Answer], last: usize, ruling: &mut Ruling) {
        let cause = next
            .resolve(&self.case.steps, own)
            .err()
            .unwrap_or_else(|| "it has no answer".to_owned());
        ruling.fault(
            FindingKind::Incomplete,
            self.answers,
            last,
            Some(format!("step `{}` could not be sent: {cause}", next.name)),
        );
    }
}
