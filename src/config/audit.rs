//! `[audit]`.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Checker, PathGlob};
use crate::json::{Kind, Pointer};
use crate::model::{Case, Diagnostic, Expectation};

/// The gates that `orchestrator audit` checks. Each is off until its key is given.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Audit {
    /// A change to these files must add or change an expected value.
    pub wire_paths: Vec<PathGlob>,
    /// A published case may be skipped with a reason, and never removed, renamed or edited.
    pub append_only: bool,
    /// A changed expected value needs a record of what it was verified against.
    pub provenance: bool,
    /// The file that lists what must be covered, and by which cases.
    pub ledger: Option<PathBuf>,
    /// The ids of the rows that the ledger must have.
    pub required: Vec<String>,
    pub ceilings: Ceilings,
    pub sizes: Option<Sizes>,
}

/// How far an expected output may move from the size that a baseline gives it.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sizes {
    /// A JSON file of sizes in bytes, by the id of a case or of a group.
    pub baseline: PathBuf,
    /// Where in that file the sizes are.
    #[serde(default)]
    pub at: Pointer,
    /// The field of the expected output that is measured.
    #[serde(default)]
    pub field: Pointer,
    /// Whether the field is hex, so that two digits are one byte.
    #[serde(default)]
    pub hex: bool,
    /// The most that it may grow, in percent.
    pub grow: u32,
    /// The most that it may shrink, in percent.
    pub shrink: u32,
}

impl Sizes {
    /// The bytes of the field in what a case expects at its last step: of a string, or else of compact JSON.
    pub fn of(&self, case: &Case) -> Option<u64> {
        let Some(Expectation::Output(output)) = &case.steps.last()?.expected else { return None };
        let value = output.node().at(&self.field)?;
        let size = match (value.kind(), self.hex) {
            (Kind::String, true) => {
                value.to_plain().split_whitespace().map(str::len).sum::<usize>() / 2
            }
            (Kind::String, false) => value.to_plain().len(),
            _ => value.compact().len(),
        };
        Some(size as u64)
    }
}

/// The most that there may be of each.
#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Ceilings {
    /// Entries of `known-divergences.json`.
    pub known: Option<usize>,
    /// Cases that are skipped wholly or in part, and files under a `skip_path`.
    pub skips: Option<usize>,
    /// Rows of the ledger that are `UNCOVERED`.
    pub uncovered: Option<usize>,
}

impl Ceilings {
    pub fn by_key(self) -> [(&'static str, Option<usize>); 3] {
        [("known", self.known), ("skips", self.skips), ("uncovered", self.uncovered)]
    }
}

impl Audit {
    pub(super) fn check(&self, at: &mut Checker) {
        if self.wire_paths.iter().any(|glob| Path::new(&glob.to_string()).is_absolute()) {
            let cause = "`wire_paths` must be relative to the config, to be found in other commits";
            at.report("wire_paths", Diagnostic::error(cause));
        }
        let needs_ledger = |key| Diagnostic::error(format!("`{key}` needs a `ledger`"));
        match (&self.ledger, self.required.is_empty()) {
            (Some(_), true) => at.report(
                "ledger",
                Diagnostic::error("a `ledger` needs `required`, or deleting a row would pass")
                    .hint("list the ids of its rows, as in required = [\"varint\"]"),
            ),
            (None, false) => at.report("required", needs_ledger("required")),
            _ => {}
        }
        if self.ledger.is_none() && self.ceilings.uncovered.is_some() {
            at.within("ceilings", |at| at.report("uncovered", needs_ledger("uncovered")));
        }
    }
}
