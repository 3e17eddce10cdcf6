//! The most evidence that a pass of a case could rest on, worked out without running it.
//!
//! It follows the judge's rules, and assumes that every implementation has every method.

use std::collections::HashMap;

use crate::config::{Config, Implementation, Selector, Suite};
use crate::json::Value;
use crate::model::{
    Case, Divergence, Evidence, Expectation, MatchMode, Parity, Rules, Selection, Step,
    as_configured,
};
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
        let suites = named.chain(config.suite(None)).filter(|suite| suite.expected != Some(false));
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
                    && !case.exemptions.iter().any(|exemption| exemption.covers(id, None))
                    && !known.iter().any(excuses)
            };
            let takers: Vec<_> = self.config.implementations.iter().filter(judged).collect();
            // A repository of vectors alone leaves the implementations to its users.
            let count = if self.config.implementations.is_empty() { 2 } else { takers.len() };
            let oracle = takers.iter().any(|taker| taker.oracle);
            runs(suite, selector, case).then(|| reach(case, count, oracle))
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

fn reach(case: &Case, takers: usize, oracle: bool) -> Reach {
    let reach = |evidence, because| Reach { evidence, because };
    let agreement = match (takers, oracle) {
        (0, _) => return reach(Evidence::None, "every implementation is skipped or excused"),
        (1, _) => Evidence::None,
        (_, true) => Evidence::Absolute,
        (_, false) => Evidence::Horizontal,
    };
    if case.parity == Parity::BestEffort {
        return reach(Evidence::None, "it is best-effort, so a wrong answer does not fail it");
    }
    if case.cross {
        return match takers {
            1 => reach(Evidence::None, "it is a round trip within one implementation"),
            _ => reach(Evidence::Vertical, "nothing pins what the producers write"),
        };
    }
    let mut steps: Vec<Reach> = Vec::new();
    for step in &case.steps {
        let own = match step.evidence {
            _ if !compares(step, &case.rules) => reach(agreement, "it has no expected value"),
            Evidence::None => reach(agreement, "its expected value is declared to be no evidence"),
            stated => reach(stated, "its expected value comes from an implementation"),
        };
        let round_trips = step.uses.iter().filter(|used| case.steps[**used].expected.is_none());
        steps.push(match round_trips.map(|used| steps[*used].evidence).min() {
            Some(least) if least < own.evidence => reach(least, "it is a round trip"),
            _ => own,
        });
    }
    let last_expected = case.steps.iter().rposition(|step| step.expected.is_some());
    steps[last_expected.unwrap_or_default()]
}

/// Whether a step has an expected value of which the rules leave something to compare.
pub fn compares(step: &Step, rules: &Rules) -> bool {
    match &step.expected {
        Some(Expectation::Output(output))
            if rules.mode == MatchMode::Subset || !rules.ignore.is_empty() =>
        {
            has_field(&output.node().to_value(), &mut Vec::new(), rules)
        }
        expected => expected.is_some(),
    }
}

fn has_field(value: &Value, path: &mut Vec<String>, rules: &Rules) -> bool {
    match value {
        _ if rules.ignore.iter().any(|pattern| pattern.matches(path)) => false,
        Value::Object(members) if members.is_empty() => rules.mode != MatchMode::Subset,
        Value::Object(members) => members.iter().any(|(key, member)| {
            path.push(String::from_utf8_lossy(key.as_bytes()).into_owned());
            let found = has_field(member, path, rules);
            path.pop();
            found
        }),
        _ => true,
    }
}
