//! All the steps and fields of a case, to a status for each answer.

use super::evidence::Basis;
use super::step::Choices;
use crate::json::Pointer;
use crate::model::{
    Answer, Case, Evidence, Finding, FindingKind, Group, Identity, Name, Outcome, Parity, Status,
    Step,
};

/// An answer, or one field of it, that is known to be wrong and so has no vote.
pub type Excuse<'a> = (usize, Option<&'a Pointer>);

/// What is put before the judge.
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
    pub fn rule(&self) -> Ruling {
        let mut ruling = Ruling {
            statuses: vec![Status::Unverified; self.answers.len()],
            findings: Vec::new(),
            choices: vec![None; self.answers.len()],
            basis: Basis::default(),
        };
        self.rule_non_opinions(&mut ruling);
        ruling.basis = if self.case.cross {
            self.rule_cross(&mut ruling)
        } else {
            self.rule_steps(&mut ruling)
        };
        if ruling.basis.evidence == Evidence::None {
            ruling.demote(Status::Unverified, 0..self.answers.len());
        }
        if self.case.parity == Parity::BestEffort {
            ruling
                .statuses
                .iter_mut()
                .filter(|status| **status == Status::Failed)
                .for_each(|status| *status = Status::Warned);
        }
        self.rule_bystanders(&mut ruling);
        ruling
    }

    /// Whether the whole of an answer is.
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

    fn rule_non_opinions(&self, ruling: &mut Ruling) {
        for (index, answer) in
            self.answers.iter().enumerate().filter(|(index, _)| !self.is_excused(*index))
        {
            match answer.outcome {
                _ if self.is_wrongly_rejected(answer) => {
                    ruling.fault(FindingKind::Rejected, self.answers, index, None);
                }
                Outcome::Output(_) | Outcome::Rejection(_) => {}
                Outcome::Crash(_) => ruling.fault(FindingKind::Crash, self.answers, index, None),
                Outcome::Timeout(_) => {
                    ruling.fault(FindingKind::Timeout, self.answers, index, None)
                }
                Outcome::Limit(_) | Outcome::Skipped(_) => ruling.statuses[index] = Status::Ignored,
                Outcome::Unsupported(_)
                    if self.case.parity == Parity::Required && !self.has_other_role(answer) =>
                {
                    ruling.fault(FindingKind::Unsupported, self.answers, index, None);
                }
                Outcome::Unsupported(_) => ruling.statuses[index] = Status::Unsupported,
            }
        }
    }

    fn rule_steps(&self, ruling: &mut Ruling) -> Basis {
        let (by_step, mut choices) = (self.by_step(), Choices::new());
        let rule =
            |(step, given): (usize, &Vec<_>)| self.rule_step(step, given, &mut choices, ruling);
        let own = Vec::from_iter(by_step.iter().enumerate().map(rule));
        let bases = Basis::of_steps(self.case, &own);
        for (given, basis) in by_step.into_iter().zip(&bases) {
            if basis.evidence == Evidence::None {
                ruling.demote(Status::Unverified, given);
            }
        }
        if self.case.steps.len() > 1 {
            self.rule_unfinished(ruling);
        }
        Basis::of_case(self.case, &bases)
    }

    /// An implementation that stopped before the last step has not passed the case.
    fn rule_unfinished(&self, ruling: &mut Ruling) {
        let mut end = 0;
        for own in self.answers.chunk_by(|a, b| a.implementation == b.implementation) {
            let range = end..end + own.len();
            end = range.end;
            let (last, later) = (end - 1, &self.case.steps[own[own.len() - 1].step + 1..]);
            let settled =
                range.clone().any(|index| ruling.statuses[index].fails() || self.is_excused(index));
            let rejects = |at: &usize| matches!(self.answers[*at].outcome, Outcome::Rejection(_));
            let refused = range.clone().any(|index| rejects(&index));
            // Where a rejection is one of the right answers, so is stopping there.
            let may_stop = range.clone().filter(rejects).any(|at| ruling.choices[at].is_some());
            if matches!(ruling.statuses[last], Status::Unsupported | Status::Ignored) {
                ruling.demote(ruling.statuses[last], range);
            } else if let (Some(next), false) = (later.first(), settled || may_stop)
                && (!refused || later.iter().any(Step::expects_something))
            {
                self.fault_unfinished(next, own, last, ruling);
            }
        }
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
