//! `--record-known`: brings the known divergences in line with a run.

use std::collections::HashMap;

use crate::judge::{Standard, amendments};
use crate::model::{CaseResult, CaseStatus, Divergence, Event, Name};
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
            Event::Judged(result) => self.judged(result),
            Event::Ended(_, summary) => {
                self.removed.extend(summary.stale.iter().map(|stale| stale.entry.clone()))
            }
            _ => {}
        }
    }

    fn judged(&mut self, CaseResult { case, answers, verdict }: &CaseResult) {
        if verdict.status != CaseStatus::Failed && verdict.stale.is_empty() {
            return;
        }
        // Such a case fails for its evidence, and no answer of it is wrong.
        self.left += usize::from(verdict.status == CaseStatus::Failed && verdict.reason.is_some());
        let known = self.known.get(&case.id).map_or(&[][..], Vec::as_slice);
        let standard = Standard { oracles: &self.oracles, known, ..Standard::default() };
        let (added, replaced) = amendments(case, answers, &standard);
        let is_stale = |old: &Divergence| verdict.stale.iter().any(|stale| stale.entry == *old);
        self.removed.extend(replaced.into_iter().filter(|old| !is_stale(old)).cloned());
        for entry in added {
            let (reason, suite) = (self.reason.clone(), self.variant.clone());
            self.added.push(Divergence { reason, suite, ..entry });
        }
    }

    pub fn apply(&self, known: &mut Known) {
        known.entries.retain(|entry| !self.removed.contains(entry));
        known.entries.extend(self.added.iter().cloned());
    }
}
