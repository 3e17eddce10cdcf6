//! All the steps and fields of a case, to a status for each answer.

use super::compare::Comparer;
use super::view::View;
use super::vote::{Vote, Voter};
use crate::json::Pointer;
use crate::model::{
    Answer, Case, Evidence, Expectation, Finding, FindingKind, Group, Identity, Name, Outcome,
    Parity, Status, Step,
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
    /// Sorted.
    pub fields: &'a [Pointer],
    pub excused: &'a [Excuse<'a>],
}

pub struct Ruling {
    pub statuses: Vec<Status>,
    pub findings: Vec<Finding>,
    pub evidence: Evidence,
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

    /// Changes the status of the answers that `which` picks among those that passed.
    pub fn demote(&mut self, to: Status, which: impl Fn(usize) -> bool) {
        for (index, status) in self.statuses.iter_mut().enumerate() {
            if *status == Status::Passed && which(index) {
                *status = to;
            }
        }
    }
}

impl Hearing<'_> {
    pub fn rule(&self) -> Ruling {
        let mut ruling = Ruling {
            statuses: vec![Status::Unverified; self.answers.len()],
            findings: Vec::new(),
            evidence: Evidence::None,
        };
        self.rule_non_opinions(&mut ruling);
        ruling.evidence = if self.case.cross {
            self.rule_cross(&mut ruling)
        } else {
            self.rule_steps(&mut ruling)
        };
        if ruling.evidence == Evidence::None {
            ruling.demote(Status::Unverified, |_| true);
        }
        if self.case.parity == Parity::BestEffort {
            ruling
                .statuses
                .iter_mut()
                .filter(|status| **status == Status::Failed)
                .for_each(|status| *status = Status::Warned);
        }
        ruling
    }

    pub fn is_excused(&self, answer: usize, field: Option<&Pointer>) -> bool {
        self.excused
            .iter()
            .any(|excuse| excuse.0 == answer && (excuse.1.is_none() || excuse.1 == field))
    }

    fn rule_non_opinions(&self, ruling: &mut Ruling) {
        for (index, answer) in
            self.answers.iter().enumerate().filter(|(index, _)| !self.is_excused(*index, None))
        {
            match answer.outcome {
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

    /// A case's evidence is that of its last expected value, or else of its weakest cross-check.
    fn rule_steps(&self, ruling: &mut Ruling) -> Evidence {
        let steps = &self.case.steps;
        let mut bases: Vec<Evidence> = Vec::with_capacity(steps.len());
        for (index, step) in steps.iter().enumerate() {
            // A round trip proves no more than the check of what went round, also once that is recorded.
            let weaker = |used: &Step| used.expected.is_none() || used.evidence < step.evidence;
            let round_trips = step.uses.iter().filter(|used| weaker(&steps[**used]));
            let basis = round_trips
                .map(|used| bases[*used])
                .fold(self.rule_step(index, ruling), Evidence::min);
            if basis == Evidence::None {
                ruling.demote(Status::Unverified, |answer| self.answers[answer].step == index);
            }
            bases.push(basis);
        }
        if steps.len() > 1 {
            self.rule_unfinished(ruling);
        }
        let last_expected = steps.iter().rposition(|step| step.expected.is_some());
        last_expected.map(|index| bases[index]).or_else(|| weakest(bases)).unwrap_or_default()
    }

    /// Compares the answers to one step, and gives the weakest evidence among its fields.
    pub fn rule_step(&self, index: usize, ruling: &mut Ruling) -> Evidence {
        let (step, rules) = (&self.case.steps[index], &*self.case.rules);
        let fields = if matches!(step.expected, Some(Expectation::Rejection { .. })) {
            &[]
        } else {
            self.fields
        };
        let expected = step
            .expected
            .as_ref()
            .map(|expected| View::of_expectation(expected, rules, fields))
            .unwrap_or_default();
        let given = self.answers.iter().enumerate().filter(|(_, answer)| answer.step == index);
        let views: Vec<_> = given
            .map(|(at, answer)| (at, View::of_outcome(&answer.outcome, rules, fields)))
            .collect();
        let (mut verified, first_finding) = (Vec::new(), ruling.findings.len());
        let bases =
            [None].into_iter().chain(fields.iter().map(Some)).enumerate().map(|(part, field)| {
                let voters = views.iter().filter(|(at, _)| self.votes(*at, field)).filter_map(
                    |(at, views)| {
                        let oracle = self.is_oracle(&self.answers[*at]);
                        Some(Voter { answer: *at, view: views.get(part)?, oracle })
                    },
                );
                let expected = expected
                    .get(part)
                    .filter(|view| !view.is_absent())
                    .map(|view| (view, step.evidence));
                let comparer = Comparer { rules, field };
                Vote {
                    comparer,
                    step: index,
                    verified: &mut verified,
                    findings: &mut ruling.findings,
                }
                .hold(voters.collect(), expected)
            });
        let basis = weakest(bases).unwrap_or_default();
        verified.into_iter().for_each(|answer| ruling.statuses[answer] = Status::Passed);
        let blamed = ruling.findings[first_finding..]
            .iter()
            .flat_map(|finding| &finding.groups)
            .filter(|group| group.blamed);
        blamed
            .flat_map(|group| &group.answers)
            .for_each(|answer| ruling.statuses[*answer] = Status::Failed);
        basis
    }

    fn votes(&self, answer: usize, field: Option<&Pointer>) -> bool {
        let implementation = &self.answers[answer].implementation;
        !self.is_excused(answer, field)
            && !self.case.exemptions.iter().any(|exemption| exemption.covers(implementation, field))
    }

    /// An implementation that stopped before the last step has not passed the case.
    fn rule_unfinished(&self, ruling: &mut Ruling) {
        let mut end = 0;
        for own in self.answers.chunk_by(|a, b| a.implementation == b.implementation) {
            let range = end..end + own.len();
            end = range.end;
            let (last, later) = (end - 1, &self.case.steps[own[own.len() - 1].step + 1..]);
            let settled = range
                .clone()
                .any(|index| ruling.statuses[index].fails() || self.is_excused(index, None));
            let refused = own.iter().any(|answer| matches!(answer.outcome, Outcome::Rejection(_)));
            if matches!(ruling.statuses[last], Status::Unsupported | Status::Ignored) {
                ruling.demote(ruling.statuses[last], |index| range.contains(&index));
            } else if let (Some(next), false) = (later.first(), settled)
                && (!refused || later.iter().any(|step| step.expected.is_some()))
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

/// The weakest evidence among those that are any.
fn weakest(bases: impl IntoIterator<Item = Evidence>) -> Option<Evidence> {
    bases.into_iter().filter(|basis| *basis != Evidence::None).min()
}
