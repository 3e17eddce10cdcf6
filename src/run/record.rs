//! `--record-known`: brings the known divergences in line with a run.

use std::collections::{HashMap, HashSet};

use super::known_in;
use crate::config::{Config, Suite};
use crate::judge::{Standard, amendments, symptoms};
use crate::model::{
    AnswerKind, CaseResult, CaseStatus, Divergence, Event, Identity, Name, Symptom,
};
use crate::store::Known;

/// Collects what a run's failures and stale entries call for. Entries that still hold keep their
/// reasons, and those that the run could not test are left alone.
pub struct Recorder {
    suite: Suite,
    known: HashMap<String, Vec<Divergence>>,
    oracles: Vec<Name>,
    identities: Vec<Identity>,
    /// The entries that the failures need, each with what it would excuse.
    needed: Vec<(Divergence, Vec<Symptom>)>,
    /// Those that are stale, or that a needed one replaces.
    outdated: Vec<Divergence>,
    /// The failed cases that no entry can excuse.
    inexcusable: usize,
}

/// Why answers are excused, and whether they may also be right.
#[derive(Clone, Copy)]
pub struct Excuse<'a> {
    pub reason: &'a str,
    pub flaky: bool,
}

/// A change to the known divergences.
pub struct Amendment {
    pub added: Vec<Divergence>,
    pub removed: Vec<Divergence>,
    /// How many failures it leaves unrecorded.
    pub left: usize,
}

fn answer_of(entry: &Divergence) -> (&str, &str, &str, Option<&str>) {
    (&entry.case, &entry.implementation, &entry.step, entry.producer.as_deref())
}

impl Recorder {
    pub fn new(known: &Known, config: &Config, suite: &Suite) -> Self {
        let (oracles, identities, needed, outdated) = Default::default();
        let known = known_in(known, config, suite);
        Self { suite: suite.clone(), known, oracles, identities, needed, outdated, inexcusable: 0 }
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
                self.outdated.extend(summary.stale.iter().map(|stale| stale.entry.clone()))
            }
            _ => {}
        }
    }

    fn judged(&mut self, result: &CaseResult) {
        let CaseResult { case, answers, verdict } = result;
        if verdict.status != CaseStatus::Failed && verdict.stale.is_empty() {
            return;
        }
        // Such a case fails for its evidence, and no answer of it is wrong.
        self.inexcusable +=
            usize::from(verdict.status == CaseStatus::Failed && verdict.reason.is_some());
        let known = self.known.get(&case.id).map_or(&[][..], Vec::as_slice);
        let (oracles, identities) = (&self.oracles, &self.identities);
        let standard = Standard { oracles, identities, known, ..Standard::default() };
        let (added, replaced) = amendments(case, answers, &standard);
        let is_stale = |old: &Divergence| verdict.stale.iter().any(|stale| stale.entry == *old);
        self.outdated.extend(replaced.into_iter().filter(|old| !is_stale(old)).cloned());
        let symptoms = symptoms(result);
        for entry in added {
            let excused = symptoms.iter().filter(|symptom| {
                symptom.answer.is_some_and(|index| entry.names(case, &answers[index]))
                    && (entry.field.is_none() || entry.field == symptom.field)
            });
            let (excused, suite) =
                (excused.cloned().collect(), self.suite.variant().map(Into::into));
            let timed_out_in = (entry.kind == AnswerKind::Timeout).then(|| self.suite.id.clone());
            self.needed.push((Divergence { suite, timed_out_in, ..entry }, excused));
        }
    }

    /// Records every failure, and drops every stale entry.
    pub fn everything(&self, excuse: Excuse<'_>) -> Amendment {
        Amendment { removed: self.outdated.clone(), ..self.only(excuse, |_, _| true) }
    }

    /// Records the failures that are `chosen` by their case's id and their symptoms, and drops only
    /// the entries that those replace.
    pub fn only(&self, excuse: Excuse<'_>, chosen: impl Fn(&str, &[Symptom]) -> bool) -> Amendment {
        let chosen = self.needed.iter().filter(|(entry, symptoms)| chosen(&entry.case, symptoms));
        let added = Vec::from_iter(chosen.map(|(entry, _)| Divergence {
            reason: excuse.reason.to_owned(),
            flaky: excuse.flaky,
            ..entry.clone()
        }));
        let answers: HashSet<_> = added.iter().map(answer_of).collect();
        let replaced = self.outdated.iter().filter(|old| answers.contains(&answer_of(old)));
        let (removed, left) = (replaced.cloned().collect(), self.failures() - added.len());
        Amendment { added, removed, left }
    }

    /// Records nothing, and drops the stale entries. One whose answer still fails keeps its reason
    /// for whoever records that.
    pub fn stale(&self) -> Amendment {
        let failing: HashSet<_> = self.needed.iter().map(|(entry, _)| answer_of(entry)).collect();
        let removed = self.outdated.iter().filter(|old| !failing.contains(&answer_of(old)));
        Amendment { added: Vec::new(), removed: removed.cloned().collect(), left: self.failures() }
    }

    fn failures(&self) -> usize {
        self.needed.len() + self.inexcusable
    }

    /// Whether any failure could be recorded.
    pub fn has_failures(&self) -> bool {
        !self.needed.is_empty()
    }
}
