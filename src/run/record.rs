//! `--record-known`: brings the known divergences in line with a run.

use std::collections::HashMap;

use crate::judge::{Standard, divergences};
use crate::model::{CaseStatus, Divergence, Event, Name};
use crate::store::Known;

/// Collects what a run's failures and stale entries call for. Entries that still hold keep their
/// reasons, and those that the run could not test are left alone.
pub struct Recorder {
    reason: String,
    variant: Option<String>,
    known: HashMap<String, Vec<Divergence>>,
    oracles: Vec<Name>,
    pub added: Vec<Divergence>,
    pub removed: Vec<Divergence>,
    /// The failed cases that no entry can excuse.
    pub left: usize,
}

impl Recorder {
    pub fn new(known: &Known, variant: Option<&str>, reason: &str) -> Self {
        let (oracles, added, removed) = Default::default();
        Self {
            reason: reason.to_owned(),
            variant: variant.map(Into::into),
            known: known.by_case(variant),
            oracles,
            added,
            removed,
            left: 0,
        }
    }

    pub fn event(&mut self, event: Event<'_>) {
        match event {
            Event::Began(plan) => {
                self.oracles = plan
                    .implementations
                    .iter()
                    .filter(|identity| identity.oracle)
                    .map(|identity| identity.id.clone())
                    .collect();
            }
            Event::Judged(result)
                if result.verdict.status == CaseStatus::Failed
                    || !result.verdict.stale.is_empty() =>
            {
                let known = self.known.get(&result.case.id).map_or(&[][..], Vec::as_slice);
                let needed = divergences(
                    &result.case,
                    &result.answers,
                    &Standard { oracles: &self.oracles, known, ..Standard::default() },
                );
                self.left += usize::from(
                    result.verdict.status == CaseStatus::Failed && result.verdict.reason.is_some(),
                );
                for entry in needed {
                    let is_stale = |old: &Divergence| {
                        result.verdict.stale.iter().any(|stale| stale.entry == *old)
                    };
                    let same_answer = |old: &&Divergence| {
                        (&old.implementation, &old.step, &old.producer)
                            == (&entry.implementation, &entry.step, &entry.producer)
                    };
                    let excused = result.marked().any(|(answer, mark)| {
                        entry.names(&result.case, answer) && mark.reason.is_some()
                    });
                    let holds = |old: &Divergence| {
                        !is_stale(old)
                            && old.field == entry.field
                            && old.digest == entry.digest
                            && old.kind == entry.kind
                    };
                    if excused && known.iter().filter(same_answer).any(|old| old.field.is_none())
                        || known.iter().filter(same_answer).any(holds)
                    {
                        continue;
                    }
                    let replaced = known
                        .iter()
                        .filter(same_answer)
                        .filter(|old| entry.field.is_none() || old.field == entry.field);
                    self.removed.extend(replaced.filter(|old| !is_stale(old)).cloned());
                    self.added.push(Divergence {
                        reason: self.reason.clone(),
                        suite: self.variant.clone(),
                        ..entry
                    });
                }
            }
            Event::Ended(_, summary) => {
                self.removed.extend(summary.stale.iter().map(|stale| stale.entry.clone()))
            }
            _ => {}
        }
    }

    pub fn apply(&self, known: &mut Known) {
        known.entries.retain(|entry| !self.removed.contains(entry));
        known.entries.extend(self.added.iter().cloned());
    }
}
