//! `[[implementation]]`: how to build and start one implementation.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use super::exec::Calls;
use super::{Argv, Checker, Endpoint, PathGlob, Seconds};
use crate::model::{Diagnostic, Identity, Name};

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Implementation {
    #[schemars(with = "String")]
    pub id: Name,
    /// One key and its values: an implementation `ID@VALUE` for each, with `${matrix.KEY}` in its
    /// strings.
    #[serde(default)]
    pub matrix: BTreeMap<String, Vec<String>>,
    /// Starts the adapter, or the server of `url`.
    pub command: Option<Argv>,
    /// Where the adapter takes its requests by HTTP, in place of stdin.
    pub url: Option<Endpoint>,
    /// In place of an adapter: for each method, the plain programs that answer it.
    #[serde(default)]
    pub exec: BTreeMap<String, Calls>,
    /// In place of a command: a `report.json`, whose answers stand for this implementation.
    pub recorded: Option<PathBuf>,
    /// Its id in that report, if that is not its id here.
    #[schemars(with = "Option<String>")]
    pub recorded_id: Option<Name>,
    /// Runs whenever one of its processes has ended, as a container needs. Here and in the
    /// arguments of the command, `{process}` is then a name that no other process has.
    pub stop: Option<Argv>,
    /// Where `command`, `build` and `exec` run.
    #[serde(default)]
    pub cwd: PathBuf,
    pub build: Option<Argv>,
    /// The files that it is made of. Without them, `build` runs every time.
    #[serde(default)]
    pub sources: Vec<PathGlob>,
    /// The toolchain's commands, besides the one that `build` starts with, or paths that must exist.
    #[serde(default)]
    pub requires: Vec<String>,
    /// Prints the toolchain's version, for when a version manager hides a change of it.
    pub toolchain: Option<Argv>,
    /// What to tell someone whose machine lacks the toolchain.
    pub hint: Option<String>,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// For one request.
    #[serde(default = "seconds::<10>")]
    pub timeout: Seconds,
    /// For the handshake.
    #[serde(default = "seconds::<30>")]
    pub startup_timeout: Seconds,
    #[serde(default = "seconds::<1800>")]
    pub build_timeout: Seconds,
    /// How many processes share the cases: by default one adapter, or a plain program on each core.
    pub workers: Option<NonZeroUsize>,
    #[serde(default)]
    pub isolation: Isolation,
    /// Overrides the config's own `max_faults`.
    pub max_faults: Option<NonZeroUsize>,
    /// Its answer is the expected value where a case has none.
    #[serde(default)]
    pub oracle: bool,
    /// The file that its known divergences are kept in, apart from those of the others.
    pub known_divergences: Option<PathBuf>,
    /// The release that the others must be no worse than. Its wrong answers fail no case, and
    /// excuse the same ones of the others.
    #[serde(default)]
    pub baseline: bool,
    /// A missing toolchain is a warning, not an error.
    #[serde(default)]
    pub optional: Optional,
    /// The keys that say what code runs, before `${NAME}` is expanded.
    #[serde(skip)]
    pub written: String,
    #[serde(skip)]
    pub scrutiny: Scrutiny,
}

/// How closely a run looks at an implementation before it starts it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Scrutiny {
    /// Its answers go into a cache, which needs its whole fingerprint.
    pub cached: bool,
    /// A program that is older than its source is an error.
    pub strict: bool,
}

/// The entries of a config as they are written, which is the same on every machine.
#[derive(Deserialize)]
pub(super) struct Written {
    #[serde(default)]
    implementation: Vec<BTreeMap<String, serde_json::Value>>,
}

impl Written {
    pub fn note_in(self, implementations: &mut [Implementation]) {
        for (mut keys, entry) in self.implementation.into_iter().zip(implementations) {
            keys.retain(|key, _| {
                ["command", "exec", "url", "build", "env", "cwd"].contains(&key.as_str())
            });
            entry.written = serde_json::json!(keys).to_string();
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    /// One process answers many cases.
    #[default]
    None,
    /// Each case gets a fresh process.
    Case,
}

/// Where an implementation may be missing, from the strictest on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(try_from = "serde_json::Value")]
#[schemars(extend("enum" = [false, "local", true]))]
pub enum Optional {
    #[default]
    Nowhere,
    Locally,
    Anywhere,
}

impl Optional {
    pub fn applies_here(self) -> bool {
        let in_ci = || std::env::var_os("CI").is_some_and(|value| !value.is_empty());
        self == Self::Anywhere || (self == Self::Locally && !in_ci())
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Nowhere => "required",
            Self::Locally => "optional outside CI",
            Self::Anywhere => "optional",
        }
    }
}

impl TryFrom<serde_json::Value> for Optional {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        match (value.as_bool(), value.as_str()) {
            (Some(false), _) => Ok(Self::Nowhere),
            (Some(true), _) => Ok(Self::Anywhere),
            (_, Some("local")) => Ok(Self::Locally),
            _ => Err("`optional` is true, false or \"local\""),
        }
    }
}

fn names_its_process(argv: &Argv) -> bool {
    argv.arguments().iter().any(|word| word.contains(Implementation::PROCESS))
}

fn seconds<const N: u64>() -> Seconds {
    Seconds(Duration::from_secs(N))
}

impl Implementation {
    /// In an entry with `stop`, this stands for the name of one process.
    pub const PROCESS: &str = "{process}";

    /// The id of the entry whose `matrix` it is a version of.
    pub fn version_of(&self) -> Option<&str> {
        self.id.strip_suffix(self.matrix.values().flatten().next()?)?.strip_suffix('@')
    }

    /// Whether `name` is its id, or that of all its versions.
    pub fn is_named(&self, name: &str) -> bool {
        self.id == name || self.version_of() == Some(name)
    }

    /// Whether it is under test, so that its answers can pass or fail a case.
    pub fn is_live(&self) -> bool {
        !self.baseline && self.recorded.is_none()
    }

    /// Gives what an implementation said of itself the id and the part that it has in this config.
    pub fn cast(&self, said: Identity) -> Identity {
        Identity {
            id: self.id.clone(),
            oracle: self.oracle,
            baseline: self.baseline,
            version_of: self.version_of().map(Into::into),
            ..said
        }
    }

    pub fn id_in_recording(&self) -> &Name {
        self.recorded_id.as_ref().unwrap_or(&self.id)
    }

    /// The programs that the adapter, or the plain programs, are started with.
    pub fn programs(&self) -> impl Iterator<Item = &Argv> {
        let calls = self.exec.values().flat_map(|calls| calls.as_slice());
        self.command.iter().chain(calls.map(|call| &call.command.argv))
    }

    /// The command of an adapter that answers on its stdout.
    pub fn piped_adapter(&self) -> Option<&Argv> {
        self.command.as_ref().filter(|_| self.url.is_none())
    }

    /// Whether it is a server that something else starts, from code that cannot be seen here.
    pub fn runs_elsewhere(&self) -> bool {
        self.url.is_some() && self.command.is_none()
    }

    /// Whether two of its processes must never run at once: they would need the same port, or its
    /// `stop` cannot tell them apart.
    pub fn has_one_process(&self) -> bool {
        self.url.is_some() || self.stop.as_ref().is_some_and(|stop| !names_its_process(stop))
    }

    fn check_stop(&self, at: &mut Checker) {
        let Some(stop) = &self.stop else { return };
        let hint = "name each container with it, as in `--name {process}`, and stop that one";
        if self.programs().any(|argv| names_its_process(argv) != names_its_process(stop)) {
            let cause = "`{process}` must be in `stop` and in every command, or in none";
            at.report("stop", Diagnostic::error(cause).hint(hint));
        } else if !names_its_process(stop) && self.workers.is_some_and(|count| count.get() > 1) {
            let cause = "without `{process}`, `stop` would end the other `workers` too";
            at.report("stop", Diagnostic::error(cause).hint(hint));
        }
    }

    /// Whether `id` is safe as a file name, a column heading and an item of `--impl a,b`.
    pub fn is_valid_id(id: &str) -> bool {
        id != "all"
            && id.starts_with(char::is_alphanumeric)
            && id
                .chars()
                .all(|character| character.is_alphanumeric() || "-_.+@".contains(character))
    }

    pub(super) fn check(&self, at: &mut Checker) {
        if !Self::is_valid_id(&self.id) {
            let hint =
                "use letters and digits, and after the first also - _ . + @; `all` is reserved";
            at.report("id", Diagnostic::error(format!("{:?} cannot be an id", self.id)).hint(hint));
        }
        if self.recorded_id.is_some() && self.recorded.is_none() {
            at.report("recorded_id", Diagnostic::error("`recorded_id` needs `recorded`"));
        }
        let runs_something = self.programs().chain(&self.build).chain(&self.stop).next().is_some();
        match (&self.command, self.exec.is_empty()) {
            _ if self.recorded.is_some() && runs_something => {
                let cause = "what is `recorded` has no `command`, `exec`, `build` or `stop`";
                at.report("recorded", Diagnostic::error(cause));
            }
            (None, true) if self.recorded.is_none() && self.url.is_none() => at.report(
                "id",
                Diagnostic::error(format!("`{}` has no `command` and no `exec`", self.id)),
            ),
            (Some(_), false) => {
                at.report("command", Diagnostic::error("give `command` or `exec`, not both"))
            }
            _ => {}
        }
        self.check_stop(at);
        at.within("exec", |at| {
            self.exec.iter().for_each(|(method, calls)| calls.check(method, at))
        });
    }
}
