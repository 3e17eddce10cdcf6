//! The file that lists the mutants.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::audit::outcome::Gate;
use crate::config::{Checker, Config, Document, PathGlob, Suite};
use crate::model::{Diagnostic, Problems, suggestion, wildcard_matches};

/// The check that stands for all the gates. `audit:ledger` is one of them.
const AUDIT: &str = "audit";

/// Paths are relative to the config.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Mutants {
    /// Files and folders that a copy needs, though git ignores them or they lie outside.
    pub copy: Vec<PathBuf>,
    #[serde(rename = "mutant")]
    pub mutants: Vec<Mutant>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mutant {
    pub id: String,
    /// For the reader.
    pub desc: Option<String>,
    #[serde(default)]
    pub replace: Vec<Replacement>,
    /// A file with a unified diff.
    pub patch: Option<PathBuf>,
    /// Each of these must fail: a suite's id, `audit`, or one gate such as `audit:ledger`.
    pub caught_by: Vec<String>,
    /// Each of these must still pass.
    #[serde(default)]
    pub missed_by: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Replacement {
    pub files: Vec<PathGlob>,
    pub find: String,
    pub with: String,
    /// How often `find` occurs in each file; once by default.
    pub count: Option<NonZeroUsize>,
}

/// Whether a check is a gate's or all the gates', and not a suite's.
pub fn is_audit(check: &str) -> bool {
    check.split(':').next() == Some(AUDIT)
}

pub fn covers(check: &str, gate: Gate) -> bool {
    check == AUDIT || check == format!("{AUDIT}:{gate}")
}

impl Mutants {
    pub const FILE: &str = "mutants.toml";

    /// The file's mutants whose ids match a pattern of `only`, or all of them.
    pub fn load(path: &Path, config: &Config, only: &[String]) -> Result<Self, Problems> {
        let mut file: Self =
            Document::open(path)?.read(false, |file: &Self, at| file.check(config, at))?;
        let ids = Vec::from_iter(file.mutants.iter().map(|mutant| &mutant.id));
        let unmatched = |pattern: &&String| !ids.iter().any(|id| wildcard_matches(pattern, id));
        if let Some(pattern) = only.iter().find(unmatched) {
            let problem = Diagnostic::error(format!("there is no mutant `{pattern}`"));
            return Err(problem.in_file(path.display()).hint(suggestion(pattern, ids)).into());
        }
        file.mutants.retain(|mutant| {
            only.is_empty() || only.iter().any(|pattern| wildcard_matches(pattern, &mutant.id))
        });
        Ok(file)
    }

    fn check(&self, config: &Config, at: &mut Checker) {
        if self.mutants.is_empty() {
            at.report("mutant", Diagnostic::error("the file has no [[mutant]]"));
        }
        let gates = Gate::on(&config.audit);
        let mut checks = vec![Suite::DEFAULT.to_owned()];
        checks.extend(config.suites.iter().map(|suite| suite.id.clone()));
        checks.extend(gates.first().map(|_| AUDIT.to_owned()));
        checks.extend(gates.iter().map(|gate| format!("{AUDIT}:{gate}")));
        let checks: Vec<&str> = checks.iter().map(String::as_str).collect();
        at.unique("mutant", &self.mutants, |mutant| &mutant.id);
        at.each("mutant", &self.mutants, |mutant, at| mutant.check(&checks, at));
    }
}

impl Mutant {
    pub fn checks(&self) -> impl Iterator<Item = &str> {
        self.caught_by.iter().chain(&self.missed_by).map(String::as_str)
    }

    fn check(&self, checks: &[&str], at: &mut Checker) {
        at.refer("caught_by", "suite or active gate", &self.caught_by, checks);
        at.refer("missed_by", "suite or active gate", &self.missed_by, checks);
        if self.caught_by.is_empty() {
            at.report("caught_by", Diagnostic::error("name a suite or gate that should catch it"));
        }
        if let Some(both) = self.missed_by.iter().find(|check| self.caught_by.contains(check)) {
            at.report("missed_by", Diagnostic::error(format!("`{both}` is also in `caught_by`")));
        }
        if self.replace.is_empty() && self.patch.is_none() {
            let cause = format!("`{}` has no `replace` and no `patch`", self.id);
            at.report("id", Diagnostic::error(cause));
        }
        at.each("replace", &self.replace, |replacement, at| {
            if replacement.files.is_empty() {
                at.report("files", Diagnostic::error("`files` is empty"));
            }
            if replacement.find.is_empty() {
                at.report("find", Diagnostic::error("`find` is empty"));
            }
        });
    }
}
