//! How far a campaign has got.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::asker::hangs;
use crate::model::{AnswerKind, CaseResult, Evidence, Name};

#[derive(Debug, Default)]
pub struct Counts {
    pub inputs: usize,
    /// The inputs whose answers were compared with something.
    pub compared: usize,
    /// The inputs that all who answered rejected.
    pub rejected: usize,
    pub hangs: usize,
    /// Those in the pool, from earlier runs too.
    pub behaviours: usize,
    /// The time spent on inputs, without shrinking.
    pub searching: Duration,
    /// The implementations that answered any input.
    pub answered: BTreeSet<Name>,
    /// How many inputs each slow implementation was not asked.
    pub spared: BTreeMap<Name, usize>,
    /// Whether timeouts ended the run before its number of inputs.
    pub cut_short: bool,
}

impl Counts {
    pub(super) fn note(&mut self, result: &CaseResult, left_out: &[Name]) {
        self.inputs += 1;
        self.compared += usize::from(result.verdict.evidence != Evidence::None);
        self.rejected += usize::from(is_rejected(result));
        self.hangs += usize::from(hangs(result));
        self.answered.extend(kinds(result).map(|(id, _)| id.clone()));
        left_out.iter().for_each(|id| *self.spared.entry(id.clone()).or_default() += 1);
    }
}

fn kinds(result: &CaseResult) -> impl Iterator<Item = (&Name, AnswerKind)> {
    let silent = [AnswerKind::Unsupported, AnswerKind::Skipped, AnswerKind::Limit];
    let all = result.answers.iter().map(|answer| (&answer.implementation, answer.outcome.kind()));
    all.filter(move |(_, kind)| !silent.contains(kind))
}

pub fn is_rejected(result: &CaseResult) -> bool {
    kinds(result).all(|(_, kind)| kind == AnswerKind::Rejection) && kinds(result).next().is_some()
}
