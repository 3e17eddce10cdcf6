//! `[[corpus]]`: where cases come from, and how their outputs are compared.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::golden::{self, GoldenTree};
use super::json_cases::{self, JsonCases};
use super::normalise::Normalisers;
use super::{Argv, Checker};
use crate::json::{Pattern, Pointer};
use crate::model::{Diagnostic, Evidence, MatchMode, Name};

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Corpus {
    /// A folder, or one file.
    pub path: PathBuf,
    pub format: Format,
    /// Put before each case's id, followed by a dot unless it ends in `.`, `/`, `-`, `_` or `:`.
    pub prefix: String,
    /// The only implementations that are asked.
    #[schemars(with = "Option<Vec<String>>")]
    pub implementations: Option<Vec<Name>>,
    /// The method of the cases that name none.
    #[schemars(with = "Option<String>")]
    pub method: Option<Name>,
    /// What the expected values are evidence of, where a file or vector does not say.
    pub evidence: Option<Evidence>,
    #[serde(rename = "match")]
    pub mode: Option<MatchMode>,
    /// Fields that are not compared.
    pub ignore: Vec<Pattern>,
    /// Normalisers, by the fields that they apply to.
    pub normalize: BTreeMap<Pattern, Normalisers>,
    /// Fields that are each judged, skipped and recorded as known by themselves.
    pub fields: Vec<Pointer>,
    /// The layout of a golden tree.
    pub golden: Option<GoldenTree>,
    /// Where the cases are in JSON files.
    pub json: Option<JsonCases>,
    /// The program that prints the vectors, one a line.
    pub command: Option<Argv>,
    /// The fork whose cases are read.
    pub fork: Option<String>,
    /// The folder of the tests that were filled from the fillers.
    pub filled: Option<PathBuf>,
    /// Commands that compile source code in fillers, by language.
    pub compilers: BTreeMap<String, Argv>,
    /// The file of registered runtime errors.
    pub errors: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Vectors,
    Bsv,
    Golden,
    Plutus,
    Runar,
    Json,
    Command,
    Ethereum,
    Cellscript,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Default for Corpus {
    fn default() -> Self {
        Self {
            path: "vectors".into(),
            format: Format::Vectors,
            prefix: String::new(),
            implementations: None,
            method: None,
            evidence: None,
            mode: None,
            ignore: Vec::new(),
            normalize: BTreeMap::new(),
            fields: Vec::new(),
            golden: None,
            json: None,
            command: None,
            fork: None,
            filled: None,
            compilers: BTreeMap::new(),
            errors: None,
        }
    }
}

impl Corpus {
    pub(super) fn check(&self, implementations: &[&str], at: &mut Checker) {
        at.refer(
            "implementations",
            "implementation",
            self.implementations.iter().flatten(),
            implementations,
        );
        let parses =
            !(self.ignore.is_empty() && self.normalize.is_empty() && self.fields.is_empty());
        if self.mode == Some(MatchMode::Bytes) && parses {
            let cause = "`match = \"bytes\"` compares whole texts, so `ignore`, `normalize` and `fields` cannot apply";
            at.report("match", Diagnostic::error(cause));
        }
        let format_keys: [(&str, bool, &[Format]); 7] = [
            ("golden", self.golden.is_some(), &[Format::Golden, Format::Plutus, Format::Runar]),
            ("json", self.json.is_some(), &[Format::Json]),
            ("command", self.command.is_some(), &[Format::Command]),
            ("fork", self.fork.is_some(), &[Format::Ethereum]),
            ("filled", self.filled.is_some(), &[Format::Ethereum]),
            ("compilers", !self.compilers.is_empty(), &[Format::Ethereum]),
            ("errors", self.errors.is_some(), &[Format::Cellscript]),
        ];
        for (key, given, formats) in format_keys {
            if given && !formats.contains(&self.format) {
                at.report(
                    key,
                    Diagnostic::error(format!("`{key}` belongs to format = \"{}\"", formats[0])),
                );
            } else if !given && self.format.to_string() == key {
                at.report(
                    "format",
                    Diagnostic::error(format!("format = \"{key}\" needs the key `{key}`")),
                );
            }
        }
        golden::check(self, at);
        json_cases::check(self, at);
    }
}
