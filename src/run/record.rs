//! `--record-known`: brings the known divergences in line with a run.

use std::collections::HashMap;

use super::known_in;
use crate::config::{Config, Suite};
use crate::judge::{Standard, amendments};
use crate::model::{AnswerKind, CaseResult, CaseStatus, Divergence, Event, Identity, Name};
use crate::store::Known;

/// Collects what a run's failures and stale entries call for. Entries that still hold keep their
/// reasons, and those that the run could not test are left alone.
pub struct Recorder {
    reason: String,
    suite: Suite,
    known: HashMap<String, Vec<Divergence>>,
    oracles: Vec<Name>,
    identities: Vec<Identity>,
    pub added: Vec<Divergence>,
    pub removed: Vec<Divergence>,
    /// The failed cases that no entry can excuse.
    pub left: usize,
}

impl Recorder {
    pub fn new(known: &Known, config: &Config, suite: &Suite, reason: &str) -> Self {
        let (oracles, identities, added, removed) = Default::default();
        Self {
            reason: reason.to_owned(),
            suite: suite.clone(),
            known: known_in(known, config, suite),
            oracles,
            identities,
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
                self.identities = plan.implementations.to_vec();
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
        let (oracles, identities) = (&self.oracles, &self.identities);
        let standard = Standard { oracles, identities, known, ..Standard::default() };
        let (added, replaced) = amendments(case, answers, &standard);
        let is_stale = |old: &Divergence| verdict.stale.iter().any(|stale| stale.entry == *old);
        self.removed.extend(replaced.into_iter().filter(|old| !is_stale(old)).cloned());
        for entry in added {
            let (reason, suite) = (self.reason.clone(), self.suite.variant().map(Into::into));
            let timed_out_in = (entry.kind == AnswerKind::Timeout).then(|| self.suite.id.clone());
            self.added.push(Divergence { reason, suite, timed_out_in, ..entry });
        }
    }
}
