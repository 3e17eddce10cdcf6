//! The most evidence that a pass of a case could rest on, worked out without running it.
//!
//! The judge foretells it, on the assumption that every implementation has every method.

use std::collections::HashMap;

use crate::config::{Config, Implementation, Selector, Suite};
use crate::judge::{Basis, Ground, foretell};
use crate::model::{Case, Divergence, Evidence, Name, Parity, Selection, as_configured};
use crate::store::Known;

#[derive(Debug, Clone, Copy, Default)]
pub struct Reach {
    pub evidence: Evidence,
    /// Why it is no more.
    pub because: &'static str,
}

/// The suites that keep expected values, each with its selection.
pub struct Suites<'a> {
    config: &'a Config,
    suites: Vec<(Suite, Selector)>,
    known: HashMap<String, Vec<Divergence>>,
}

impl<'a> Suites<'a> {
    pub fn new(config: &'a Config, known: &Known) -> Self {
        let named = config.suites.iter().filter(|suite| suite.id != Suite::DEFAULT).cloned();
        let suites = named.chain(config.suite(None)).filter(Suite::keeps_expected_values);
        let suites = suites.map(|suite| {
            let suite = Suite { input: None, ..suite };
            let selector = Selector::new(config, &suite, &Selection::default(), None);
            (suite, selector)
        });
        Self { config, suites: suites.collect(), known: known.by_case(None) }
    }

    /// The case's best among the suites that run it, if any does.
    pub fn reach(&mut self, case: &Case) -> Option<Reach> {
        let known = self.known.get(&case.id).map_or(&[][..], Vec::as_slice);
        let reaches = self.suites.iter_mut().filter_map(|(suite, selector)| {
            let judged = |entry: &&Implementation| {
                let id = &entry.id;
                let excuses = |known: &Divergence| {
                    known.implementation == *id && known.field.is_none() && !case.cross
                };
                suite.runs(id)
                    && case.allows(id)
                    && !(case.cross && entry.recorded.is_some())
                    && !case.exemptions.iter().any(|exemption| exemption.covers(id, None))
                    && !known.iter().any(excuses)
            };
            let mut takers: Vec<_> = self.config.implementations.iter().filter(judged).collect();
            if !takers.iter().any(|taker| taker.is_live()) {
                takers.clear();
            }
            let oracles = takers.iter().filter(|taker| taker.oracle);
            let oracles = Vec::from_iter(oracles.map(|taker| taker.id.clone()));
            // A repository of vectors alone leaves the implementations to its users.
            let takers = match self.config.implementations.is_empty() {
                true => vec!["one".into(), "another".into()],
                false => takers.iter().map(|taker| taker.id.clone()).collect(),
            };
            runs(suite, selector, case).then(|| reach(case, &takers, &oracles))
        });
        reaches.max_by_key(|reach| reach.evidence)
    }
}

fn runs(suite: &Suite, selector: &mut Selector, case: &Case) -> bool {
    selector.notice(&case.id);
    let (file, mut adjusted) = (as_configured(&case.origin.file.shown), case.clone());
    suite.paths.as_ref().is_none_or(|paths| paths.iter().any(|glob| glob.matches(file)))
        && selector.in_suite(case)
        && selector.adjust(&mut adjusted).is_ok()
        && adjusted.skip.is_none()
}

fn reach(case: &Case, takers: &[Name], oracles: &[Name]) -> Reach {
    let nothing = |because| Reach { evidence: Evidence::None, because };
    if takers.is_empty() {
        return nothing("every implementation is skipped or excused");
    }
    if case.parity == Parity::BestEffort {
        return nothing("it is best-effort, so a wrong answer does not fail it");
    }
    let Basis { evidence, ground } = foretell(case, takers, oracles);
    let because = match (ground, evidence) {
        (Ground::Expected, _) => "its expected value comes from an implementation",
        (Ground::Answers, _) => "it has no expected value that is compared",
        (Ground::Disowned, _) => "its expected value is declared to be no evidence",
        (Ground::RoundTrip, _) => "it is a round trip",
        (Ground::Readings, Evidence::None) => "it is a round trip within one implementation",
        (Ground::Readings, _) => "nothing pins what the producers write",
    };
    Reach { evidence, because }
}
