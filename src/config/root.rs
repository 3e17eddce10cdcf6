//! The whole of `Config.toml`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::audit::Audit;
use super::fuzz::Fuzz;
use super::implementation::Written;
use super::suite::{Set, SkipPath, SkipTest};
use super::{Checker, Corpus, Document, Implementation, Optional, Suite};
use crate::files;
use crate::model::{Diagnostic, Name, Problems, suggestion};

/// Paths are relative to this file, and commands run in its folder.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Config {
    /// The file, as it was named.
    #[serde(skip)]
    pub file: PathBuf,
    /// The file's folder, absolute.
    #[serde(skip)]
    pub root: PathBuf,
    /// The project that `git` corpora are fetched for: `root`, unless that is a temporary copy.
    #[serde(skip)]
    pub home: PathBuf,
    /// Folders that are searched for commands before PATH.
    #[serde(default)]
    pub path: Vec<PathBuf>,
    /// After this many exits or timeouts in a row, an implementation is given up.
    #[serde(default = "default_max_faults")]
    pub max_faults: NonZeroUsize,
    /// The longest line that an adapter may write, and the most that a plain program may print.
    #[serde(default = "default_max_line_bytes")]
    pub max_line_bytes: NonZeroUsize,
    /// The largest file of a corpus.
    #[serde(default = "default_max_file_bytes")]
    pub max_file_bytes: NonZeroU64,
    /// How many failed cases a run asks again in fresh processes, to find state that leaks.
    #[serde(default = "default_recheck")]
    pub recheck: usize,
    #[serde(default, rename = "implementation")]
    pub implementations: Vec<Implementation>,
    #[serde(default = "default_corpora", rename = "corpus")]
    pub corpora: Vec<Corpus>,
    #[serde(default, rename = "suite")]
    pub suites: Vec<Suite>,
    #[serde(default, rename = "set")]
    pub sets: Vec<Set>,
    #[serde(default)]
    skip_test: Vec<SkipTest>,
    /// Another spelling of `skip_test`.
    #[serde(default)]
    skip_tests: Vec<SkipTest>,
    #[serde(default)]
    skip_path: Vec<SkipPath>,
    /// Another spelling of `skip_path`.
    #[serde(default)]
    skip_paths: Vec<SkipPath>,
    #[serde(default)]
    pub audit: Audit,
    #[serde(default)]
    pub fuzz: Vec<Fuzz>,
}

fn default_max_faults() -> NonZeroUsize {
    const { NonZeroUsize::new(20).unwrap() }
}

fn default_max_line_bytes() -> NonZeroUsize {
    const { NonZeroUsize::new(64 << 20).unwrap() }
}

fn default_max_file_bytes() -> NonZeroU64 {
    const { NonZeroU64::new(files::MAX_FILE_BYTES).unwrap() }
}

fn default_recheck() -> usize {
    5
}

fn default_corpora() -> Vec<Corpus> {
    vec![Corpus::default()]
}

impl Config {
    /// What [`Config::load`] does, given the check of what is particular to a corpus's format.
    pub fn read(file: &Path, check_format: fn(&Corpus, &mut Checker)) -> Result<Self, Problems> {
        let document = Document::open(file).map_err(|problem| match file.exists() {
            true => problem,
            false => problem.hint(
                "run `orchestrator init` to start a project here, or name a config with --config",
            ),
        })?;
        let mut config = document.read_config(true, |config: &Self, at| {
            config.check(at);
            at.each("corpus", &config.corpora, check_format);
        })?;
        document.read_config::<Written>(false, |_, _| {})?.note_in(&mut config.implementations);
        let folder =
            file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        config.root = folder
            .canonicalize()
            .map_err(|error| Diagnostic::error(error).in_file(folder.display()))?;
        config.home = config.root.clone();
        config.file = file.to_owned();
        Ok(config)
    }

    fn check(&self, at: &mut Checker) {
        let ids = self.implementation_ids();
        let mut sets: Vec<&str> = self.sets.iter().map(|set| set.id.as_str()).collect();
        sets.sort_unstable();
        at.unique("implementation", &self.implementations, |entry| &entry.id);
        at.unique("suite", &self.suites, |entry| &entry.id);
        at.each("implementation", &self.implementations, Implementation::check);
        at.each("implementation", &self.implementations, |entry, at| {
            if let Some(id) = entry.version_of().filter(|id| *id == "all" || ids.contains(id)) {
                let cause = format!("`{id}` cannot name all these versions, since it is taken");
                at.report("id", Diagnostic::error(cause));
            }
        });
        super::baseline::check(&self.implementations, at);
        super::service::check(&self.implementations, at);
        at.each("corpus", &self.corpora, |corpus, at| corpus.check(&ids, at));
        at.each("suite", &self.suites, |suite, at| suite.check(&ids, &sets, at));
        at.each("set", &self.sets, |set, at| set.check(&sets, at));
        for (key, skips) in [("skip_test", &self.skip_test), ("skip_tests", &self.skip_tests)] {
            at.each(key, skips, |skip, at| skip.check(&ids, &sets, at));
        }
        at.within("audit", |at| self.audit.check(at));
        at.unique("fuzz", &self.fuzz, |entry| &entry.id);
        at.each("fuzz", &self.fuzz, Fuzz::check);
    }

    pub fn implementation_ids(&self) -> Vec<&str> {
        self.implementations.iter().map(|entry| entry.id.as_str()).collect()
    }

    /// The ids, and those that stand for all the versions of a `matrix`.
    pub fn implementation_names(&self) -> Vec<&str> {
        let mut entries =
            Vec::from_iter(self.implementations.iter().filter_map(|it| it.version_of()));
        entries.dedup();
        [self.implementation_ids(), entries].concat()
    }

    /// These names and the versions that they stand for, if they stand for any.
    pub fn with_versions(&self, names: &[Name]) -> Option<Vec<Name>> {
        let is_named = |entry: &&Implementation| {
            entry.version_of().is_some_and(|id| names.iter().any(|name| name == id))
        };
        let mut versions = self.implementations.iter().filter(is_named).peekable();
        versions.peek()?;
        Some(names.iter().chain(versions.map(|version| &version.id)).cloned().collect())
    }

    pub(super) fn skipped_tests(&self) -> impl Iterator<Item = &SkipTest> {
        self.skip_test.iter().chain(&self.skip_tests)
    }

    pub fn skipped_paths(&self) -> impl Iterator<Item = &SkipPath> {
        self.skip_path.iter().chain(&self.skip_paths)
    }

    pub fn without_skipped_paths(&self) -> Self {
        Self { skip_path: Vec::new(), skip_paths: Vec::new(), ..self.clone() }
    }

    /// The folder in which the tool keeps what it can do without: build stamps and timings.
    /// It is made with a `.gitignore` of its own, so that no project needs a line for it.
    pub fn state_folder(&self) -> PathBuf {
        Self::state_folder_of(&self.root)
    }

    pub fn state_folder_of(root: &Path) -> PathBuf {
        let folder = root.join(".orchestrator");
        if !folder.exists() {
            // A project may be read only.
            let _ = files::write(&folder.join(".gitignore"), "*\n");
        }
        folder
    }

    /// The suite of that id. Without one, `default`, which is everything unless it is defined.
    pub fn suite(&self, id: Option<&str>) -> Result<Suite, Diagnostic> {
        let id = id.unwrap_or(Suite::DEFAULT);
        match self.suites.iter().find(|suite| suite.id == id) {
            Some(suite) => Ok(suite.clone()),
            None if id == Suite::DEFAULT => Ok(Suite::everything()),
            None => Err(Diagnostic::error(format!("there is no suite `{id}`"))
                .in_file(self.file.display())
                .hint(suggestion(id, self.suites.iter().map(|suite| &suite.id)))),
        }
    }

    /// The implementations that run: those `named` on the command line, else the suite's.
    pub fn choose(
        &self,
        suite: &Suite,
        named: &[String],
    ) -> Result<Vec<Implementation>, Diagnostic> {
        let ids = self.implementation_names();
        if let Some(name) =
            named.iter().find(|name| *name != "all" && !ids.contains(&name.as_str()))
        {
            return Err(Diagnostic::error(format!("there is no implementation `{name}`"))
                .hint(suggestion(name, ids)));
        }
        let by_name = !named.is_empty() && named.iter().all(|name| name != "all");
        let mut chosen = self.implementations.clone();
        chosen.retain(|entry| match by_name {
            true => named.iter().any(|name| entry.is_named(name)),
            false => suite.runs(&entry.id),
        });
        for entry in &mut chosen {
            entry.timeout = suite.timeout.unwrap_or(entry.timeout);
            entry.optional = if by_name { Optional::Nowhere } else { entry.optional };
        }
        if chosen.is_empty() {
            return Err(Diagnostic::error("there is no implementation to run")
                .in_file(self.file.display())
                .hint("add one with `orchestrator new-adapter LANGUAGE`"));
        }
        Ok(chosen)
    }
}
