//! What a verdict rests on. Runs, `--accept` and `audit` all have their evidence from here.

use super::compare::{Relation, compares};
use crate::model::{Case, Evidence, Step};

/// Evidence, and where it comes from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Basis {
    pub evidence: Evidence,
    pub ground: Ground,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Ground {
    /// An expected value.
    Expected,
    /// Other answers, if there are any, for lack of an expected value.
    #[default]
    Answers,
    /// Other answers, if there are any, since the expected value is declared to be no evidence.
    Disowned,
    /// The check of an output that a later step consumes.
    RoundTrip,
    /// The readings of a `cross` case.
    Readings,
}

/// How the answers to a step compared with each kind of reference, in all its fields.
#[derive(Default)]
pub struct Support {
    pub expected: Comparisons,
    pub oracle: Comparisons,
    pub agreement: Comparisons,
}

#[derive(Default)]
pub struct Comparisons {
    /// Whether any had something to look at.
    any: bool,
    /// The answers that were found the same.
    same: Vec<usize>,
}

impl Comparisons {
    pub fn note<const N: usize>(&mut self, relation: Relation, answers: [usize; N]) {
        self.any |= relation != Relation::Hollow;
        if relation == Relation::Same {
            self.same.extend(answers);
        }
    }
}

impl Basis {
    /// What a match with the step's expected value rests on.
    pub(super) fn of_match(step: &Step) -> Self {
        Self { evidence: step.evidence, ground: Ground::Expected }
    }

    /// A step rests on the first reference that anything was compared with, and only a match with
    /// that one passes an answer. The others can fail an answer, and never change the evidence.
    pub(super) fn of_step(step: &Step, support: Support) -> (Self, Vec<usize>) {
        let Support { expected, oracle, agreement } = support;
        if expected.any && step.evidence > Evidence::None {
            return (Self::of_match(step), expected.same);
        }
        let (evidence, same) = match (oracle.any, agreement.any) {
            (true, _) => (Evidence::Absolute, oracle.same),
            (false, true) => (Evidence::Horizontal, agreement.same),
            (false, false) => (Evidence::None, Vec::new()),
        };
        let ground = if expected.any { Ground::Disowned } else { Ground::Answers };
        (Self { evidence, ground }, same)
    }

    /// Each step's basis, from what it has by itself. A round trip proves no more than the check of
    /// what went round, also once that is recorded.
    pub(super) fn of_steps(case: &Case, own: &[Self]) -> Vec<Self> {
        let mut bases: Vec<Self> = Vec::with_capacity(own.len());
        for (step, basis) in case.steps.iter().zip(own) {
            // An output that matched its expected value is pinned, however it came about.
            let checked = |used: &usize| match own[*used].ground {
                Ground::Expected => own[*used].evidence,
                _ => bases[*used].evidence,
            };
            let weaker = step.uses.iter().map(checked).min().filter(|it| *it < basis.evidence);
            bases.push(
                weaker.map_or(*basis, |evidence| Self { evidence, ground: Ground::RoundTrip }),
            );
        }
        bases
    }

    /// A case rests on its last expected value, or else on its weakest cross-check.
    pub(super) fn of_case(case: &Case, steps: &[Self]) -> Self {
        if let [only] = steps {
            return *only;
        }
        let last_expected = case.steps.iter().rposition(|step| compares(step, &case.rules));
        let checked = steps.iter().filter(|basis| basis.evidence > Evidence::None);
        let weakest = checked.min_by_key(|basis| basis.evidence);
        last_expected.map(|index| steps[index]).or(weakest.copied()).unwrap_or_default()
    }

    /// `crossed` says whether anyone read another's output.
    pub(super) fn of_readings(last_step: Self, crossed: bool) -> Self {
        let vertical = crossed && last_step.evidence > Evidence::None;
        let evidence = if vertical { Evidence::Vertical } else { Evidence::None };
        let hollow = crossed && !vertical;
        Self { evidence, ground: if hollow { last_step.ground } else { Ground::Readings } }
    }
}
