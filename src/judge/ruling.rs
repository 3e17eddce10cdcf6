//! All the steps and fields of a case, to a status for each answer.

use super::evidence::Basis;
use super::hearing::{Hearing, Ruling};
use super::step::Choices;
use crate::model::{Evidence, FindingKind, Outcome, Parity, Status, Step};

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
}
