//! `[[suite]]`, `[[set]]`, `[[skip_test]]` and `[[skip_path]]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Checker, PathGlob, Seconds, TomlJson};
use crate::json::{Pointer, Value};
use crate::model::{Diagnostic, Evidence, Limits, Name};

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Suite {
    pub id: String,
    /// For the reader.
    #[serde(rename = "desc")]
    pub _desc: Option<String>,
    /// Narrows the corpora to these files and folders.
    pub paths: Option<Vec<PathGlob>>,
    pub implementations: Option<Vec<String>>,
    /// Overrides the implementations' own.
    pub timeout: Option<Seconds>,
    /// Merged into every input.
    pub input: Option<TomlJson>,
    /// With `false`, expected values are left out and the answers only cross-checked.
    pub expected: Option<bool>,
    /// Keeps of each expected value only whether it is an output or a rejection.
    #[serde(default)]
    pub outcome_only: bool,
    /// Replaces the method of every case.
    pub method: Option<String>,
    /// With `false`, a case is also put to the implementations that its own list leaves out.
    pub allowlists: Option<bool>,
    /// An answer that takes more steps is ignored. 0 is no limit.
    #[serde(default)]
    pub max_steps: u64,
    /// An answer that takes more gas is ignored. 0 is no limit.
    #[serde(default)]
    pub max_gas: u64,
    /// A case that passes on less evidence fails.
    #[serde(default)]
    pub min_evidence: Evidence,
    /// Only these cases are in the suite.
    pub allow_tests: Option<Vec<String>>,
    /// These cases are listed, and not run.
    pub ignore_tests: Option<Vec<String>>,
}

/// A named list of patterns, which `&id` stands for. Sets with one id are joined.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Set {
    pub id: String,
    /// For the reader.
    #[serde(rename = "desc")]
    pub _desc: Option<String>,
    pub tests: Option<Vec<String>>,
    /// The cases with any of these tags; with `tests`, those that satisfy both.
    pub tags: Option<Vec<String>>,
}

/// Cases that no suite runs.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SkipTest {
    /// Why.
    pub desc: String,
    pub tests: Option<Vec<String>>,
    /// The cases with any of these tags; with `tests`, those that satisfy both.
    pub tags: Option<Vec<String>>,
    /// Skips them on these implementations only.
    #[schemars(with = "Option<Vec<String>>")]
    pub implementations: Option<Vec<Name>>,
    /// Skips this field of the output only.
    pub field: Option<Pointer>,
}

/// Files that are never opened.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SkipPath {
    /// Why.
    pub desc: String,
    /// Each is a part of the path from the config's folder, or a glob.
    pub paths: Vec<PathGlob>,
}

/// `sets` are in order.
fn check_sets(key: &str, patterns: &[String], sets: &[&str], at: &mut Checker) {
    let named = patterns.iter().filter_map(|pattern| pattern.strip_prefix('&'));
    at.refer(key, "set", named.filter(|name| sets.binary_search(name).is_err()), sets);
}

fn check_cases(
    tests: &Option<Vec<String>>,
    tags: &Option<Vec<String>>,
    sets: &[&str],
    at: &mut Checker,
) {
    if tests.is_none() && tags.is_none() {
        at.report("tests", Diagnostic::error("name the cases with `tests`, `tags` or both"));
    }
    check_sets("tests", tests.as_deref().unwrap_or_default(), sets, at);
}

impl Suite {
    pub const DEFAULT: &str = "default";

    /// The suite that runs when the config defines no `default`.
    pub fn everything() -> Self {
        Self { id: Self::DEFAULT.to_owned(), ..Self::default() }
    }

    /// Whether it runs that implementation when `--impl` names none.
    pub fn runs(&self, implementation: &str) -> bool {
        self.implementations.as_ref().is_none_or(|ids| ids.iter().any(|id| id == implementation))
    }

    pub fn limits(&self) -> Limits {
        let limit = |most: u64| (most > 0).then_some(most);
        Limits { steps: limit(self.max_steps), gas: limit(self.max_gas) }
    }

    /// The suite's id, if its cases are not those of the files. It then has known divergences of
    /// its own, and nothing to accept.
    pub fn variant(&self) -> Option<&str> {
        let varies = self.input.is_some() || self.allowlists == Some(false);
        (varies || !self.keeps_expected_values()).then_some(&self.id)
    }

    pub fn keeps_expected_values(&self) -> bool {
        self.expected != Some(false) && !self.outcome_only
    }

    pub(super) fn check(&self, implementations: &[&str], sets: &[&str], at: &mut Checker) {
        at.refer(
            "implementations",
            "implementation",
            self.implementations.iter().flatten(),
            implementations,
        );
        check_sets("allow_tests", self.allow_tests.as_deref().unwrap_or_default(), sets, at);
        check_sets("ignore_tests", self.ignore_tests.as_deref().unwrap_or_default(), sets, at);
        if self.allow_tests.is_some() && self.ignore_tests.is_some() {
            at.report(
                "ignore_tests",
                Diagnostic::error("a suite has `allow_tests` or `ignore_tests`, not both"),
            );
        }
        if self.outcome_only && self.expected == Some(false) {
            let cause = "a suite has `outcome_only` or `expected = false`, not both";
            at.report("outcome_only", Diagnostic::error(cause));
        }
        if self.method.is_some() && self.keeps_expected_values() {
            let problem = Diagnostic::error("the expected values are not those of this `method`");
            at.report("method", problem.hint("add `outcome_only = true` or `expected = false`"));
        }
        if self.input.as_ref().is_some_and(|input| !matches!(input.0, Value::Object(_))) {
            at.report(
                "input",
                Diagnostic::error("`input` must be a table, such as { fold = true }"),
            );
        }
    }
}

impl Set {
    pub(super) fn check(&self, sets: &[&str], at: &mut Checker) {
        check_cases(&self.tests, &self.tags, sets, at);
    }
}

impl SkipTest {
    pub(super) fn check(&self, implementations: &[&str], sets: &[&str], at: &mut Checker) {
        at.refer(
            "implementations",
            "implementation",
            self.implementations.iter().flatten(),
            implementations,
        );
        check_cases(&self.tests, &self.tags, sets, at);
    }
}
