//! What there is to fuzz, with the cases that each method already has.

use std::collections::BTreeSet;

use super::input_pool::MAX_INPUT_BYTES;
use crate::config::fuzz::Fuzz;
use crate::config::{Config, Corpus, Suite};
use crate::corpus::regressions::{self, Terms};
use crate::corpus::{self, Query};
use crate::json::Value;
use crate::model::{AnswerKind, Case, Diagnostic, Name, Problems, suggestion};
use crate::store::Known;

pub struct Target {
    pub fuzz: Fuzz,
    pub(super) terms: Terms,
    /// The inputs to mutate.
    pub(super) examples: Vec<Value>,
    pub(super) recorded: Vec<Recorded>,
}

/// A case that is a saved finding, or has a known divergence.
pub(super) struct Recorded {
    pub case: Case,
    /// The implementations that are known to hang on it.
    pub hanging: Vec<Name>,
}

impl Target {
    /// The group of its saved findings.
    pub fn group(&self) -> String {
        format!("regressions.{}", self.fuzz.id)
    }
}

/// The `[[fuzz]]` entry or the method named `id`. Without one, every entry, or else every
/// method that has a case to mutate.
pub fn targets(config: &Config, suite: &Suite, id: Option<&str>) -> Result<Vec<Target>, Problems> {
    // A project can fuzz before it has a vector.
    let mut config = config.clone();
    let default = Corpus::default().path;
    config.corpora.retain(|corpus| {
        corpus.git.is_some() || corpus.path != default || config.root.join(&default).exists()
    });

    let cases = single_steps(&config, suite)?;
    let whole = Suite { paths: None, allow_tests: None, ..suite.clone() };
    let narrowed = suite.paths.is_some() || suite.allow_tests.is_some();
    let mut recorded = if narrowed { single_steps(&config, &whole)? } else { cases.clone() };
    let known = Known::load(&config)?.by_case(suite.variant());
    let is_saved = |case: &Case| regressions::is_saved(&config, &case.origin.file.path);
    recorded.retain(|case| is_saved(case) || known.contains_key(&case.id));

    // Findings are left out, so that a seed gives the same inputs after they are saved.
    let usable = Vec::from_iter(cases.iter().filter(|case| case.skip.is_none() && !is_saved(case)));
    let methods = corpus::methods(&config);
    let target = |fuzz: Fuzz| {
        let own = |case: &&Case| case.steps[0].method == fuzz.method();
        let mut examples = Vec::from_iter(usable.iter().copied().filter(own));
        prefer(&mut examples, |case| case.steps[0].input.text().len() <= MAX_INPUT_BYTES);
        // Their mutants would mostly show the known divergence again.
        prefer(&mut examples, |case| !known.contains_key(&case.id));
        // And these, the reason for the skip.
        prefer(&mut examples, |case| case.exemptions.is_empty());
        let hanging = |case: &Case| {
            let entries = known.get(&case.id).into_iter().flatten();
            let hangs = entries.filter(|entry| entry.kind == AnswerKind::Timeout);
            hangs.map(|entry| entry.implementation.clone()).collect()
        };
        let recorded = recorded.iter().filter(own).filter(|case| case.skip.is_none());
        Target {
            terms: methods.terms(&config, fuzz.method()),
            examples: examples.iter().map(|case| case.steps[0].input.node().to_value()).collect(),
            recorded: recorded
                .map(|case| Recorded { hanging: hanging(case), case: case.clone() })
                .collect(),
            fuzz,
        }
    };
    Ok(entries(&config, &usable, id)?.into_iter().map(target).collect())
}

/// Keeps the cases that are `wanted`, unless none is.
fn prefer(cases: &mut Vec<&Case>, wanted: impl Fn(&&Case) -> bool) {
    if cases.iter().any(&wanted) {
        cases.retain(wanted);
    }
}

fn single_steps(config: &Config, suite: &Suite) -> Result<Vec<Case>, Problems> {
    let request = Query { suite: suite.clone(), ..Query::default() };
    corpus::collect(config, &request, |case| case.steps.len() == 1)
}

fn entries(config: &Config, cases: &[&Case], id: Option<&str>) -> Result<Vec<Fuzz>, Diagnostic> {
    let methods = BTreeSet::from_iter(cases.iter().map(|case| case.steps[0].method.as_str()));
    let mutating = |method: &str| Fuzz {
        // It goes into a file's name.
        id: method.replace(|c: char| !c.is_alphanumeric() && !"._".contains(c), "-"),
        method: Some(method.to_owned()),
        ..Fuzz::default()
    };
    let Some(id) = id else {
        return match (config.fuzz.as_slice(), methods.is_empty()) {
            ([], true) => Err(Diagnostic::error("there is nothing to fuzz")
                .hint("add a [[fuzz]] entry to the config, or a vector to mutate")),
            ([], false) => Ok(methods.into_iter().map(mutating).collect()),
            (entries, _) => Ok(entries.to_vec()),
        };
    };
    match config.fuzz.iter().find(|entry| entry.id == id) {
        Some(entry) => Ok(vec![entry.clone()]),
        None if methods.contains(id) => Ok(vec![mutating(id)]),
        None => {
            let names = config.fuzz.iter().map(|entry| entry.id.as_str()).chain(methods);
            Err(Diagnostic::error(format!(
                "`{id}` is no [[fuzz]] entry, and the method of no case that runs"
            ))
            .hint(suggestion(id, names)))
        }
    }
}
