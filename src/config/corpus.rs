//! `[[corpus]]`: where cases come from, and how their outputs are compared.

use std::collections::BTreeMap;
use std::path::{Component, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::golden::GoldenTree;
use super::json_cases::JsonCases;
use super::normalise::Normalisers;
use super::{Address, Argv, Checker, Rev};
use crate::json::{Pattern, Pointer};
use crate::model::{Diagnostic, Evidence, MatchMode, Name};

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Corpus {
    /// A folder, or one file.
    pub path: PathBuf,
    /// A repository. The corpus is then `path` within its commit `rev`.
    pub git: Option<Address>,
    pub rev: Option<Rev>,
    /// The branch that `update` follows. By default, the repository's own default.
    pub branch: Option<Rev>,
    /// How its cases are written down.
    #[schemars(with = "String")]
    pub format: Name,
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
    /// Endings of names: each folder of a golden tree must have an input with every one.
    pub variants: Vec<String>,
    /// Where the cases are in JSON files.
    pub json: Option<JsonCases>,
    /// The program that prints the vectors, one a line.
    pub command: Option<Argv>,
    /// The fork whose cases are read; or `newest`, for the newest that each test is filled for.
    pub fork: Option<String>,
    /// The folder of the tests that were filled from the fillers.
    pub filled: Option<PathBuf>,
    /// Commands that compile source code in fillers, by language.
    pub compilers: BTreeMap<String, Argv>,
    /// The file of registered runtime errors.
    pub errors: Option<PathBuf>,
    /// Set where having no case is no fault, as in an earlier commit.
    #[serde(skip)]
    pub may_be_empty: bool,
}

impl Default for Corpus {
    fn default() -> Self {
        Self {
            path: "vectors".into(),
            git: None,
            rev: None,
            branch: None,
            format: Self::DEFAULT_FORMAT.into(),
            prefix: String::new(),
            implementations: None,
            method: None,
            evidence: None,
            mode: None,
            ignore: Vec::new(),
            normalize: BTreeMap::new(),
            fields: Vec::new(),
            golden: None,
            variants: Vec::new(),
            json: None,
            command: None,
            fork: None,
            filled: None,
            compilers: BTreeMap::new(),
            errors: None,
            may_be_empty: false,
        }
    }
}

impl Corpus {
    pub const DEFAULT_FORMAT: &str = "vectors";

    /// The keys that only some formats read, each with whether it is given.
    pub fn format_keys(&self) -> [(&'static str, bool); 8] {
        [
            ("golden", self.golden.is_some()),
            ("variants", !self.variants.is_empty()),
            ("json", self.json.is_some()),
            ("command", self.command.is_some()),
            ("fork", self.fork.is_some()),
            ("filled", self.filled.is_some()),
            ("compilers", !self.compilers.is_empty()),
            ("errors", self.errors.is_some()),
        ]
    }

    /// The keys that name files or folders, with their values.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = (&'static str, &mut PathBuf)> {
        let paths = [
            ("path", Some(&mut self.path)),
            ("filled", self.filled.as_mut()),
            ("errors", self.errors.as_mut()),
        ];
        paths.into_iter().filter_map(|(key, path)| Some((key, path?)))
    }

    fn check_git(&self, at: &mut Checker) {
        if self.git.is_none() {
            for (key, _) in [("rev", &self.rev), ("branch", &self.branch)]
                .iter()
                .filter(|(_, value)| value.is_some())
            {
                at.report(key, Diagnostic::error(format!("`{key}` needs the key `git`")));
            }
            return;
        }
        if self.rev.is_none() {
            let hint = "write rev = \"HEAD\", and `orchestrator update` pins the newest commit";
            at.report("git", Diagnostic::error("`git` needs the key `rev`").hint(hint));
        }
        for (key, path) in self.clone().paths_mut() {
            if !path.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir)) {
                let cause =
                    format!("with `git`, `{key}` leads down from the top of the repository");
                at.report(key, Diagnostic::error(cause));
            }
        }
    }

    pub(super) fn check(&self, implementations: &[&str], at: &mut Checker) {
        self.check_git(at);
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
    }
}
