//! What a run tells its reporters.

use std::fmt;
use std::ops::AddAssign;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Answer, Case, CaseResult, CaseStatus, Diagnostic, Digest, Fetched, Fingerprint, Name, Problems,
    Stale, wildcard_matches,
};
use crate::json::Json;

/// In order: any `Building`, one `Began`, the results in corpus order, one `Ended`. A `Diagnostic`
/// may come at any time before the end. A run whose files are bad from the start has no events.
#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    Building(&'a Name),
    Began(&'a Plan),
    /// How many requests are answered, of those made so far.
    Progress {
        done: usize,
        asked: usize,
        /// The case that holds the run up, and the answers that it has.
        oldest: Option<(&'a Case, &'a [Answer])>,
    },
    Judged(&'a CaseResult),
    Diagnostic(&'a Diagnostic),
    Ended(&'a Plan, &'a Summary),
}

/// What is about to run.
#[derive(Debug, Clone)]
pub struct Plan {
    pub suite: String,
    pub started: SystemTime,
    /// The git commit of the config's folder, where a report needs it and there is one.
    pub commit: Option<String>,
    pub selection: Selection,
    pub shard: Option<Shard>,
    /// The seed of the order, where it is not the corpus's.
    pub shuffle: Option<u64>,
    /// Those that started, in the config's order.
    pub implementations: Vec<Identity>,
    /// The start of a shell command that runs this suite, such as `orchestrator --suite nightly`.
    pub command: String,
}

/// The part of a suite that was asked for.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Selection {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub filter: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub implementations: Vec<String>,
}

/// Part `index` of `count`, from 1, written `K/N`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('/')
            .and_then(|(index, count)| {
                Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
            })
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("write K/N, with K from 1 to N, such as 2/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// Who an implementation is: its id from the config, and what it said in the handshake.
#[derive(Debug, Clone, Default)]
pub struct Identity {
    pub id: Name,
    pub name: String,
    pub version: String,
    pub language: String,
    pub tier: Option<String>,
    pub meta: Option<Json>,
    /// Globs; `None` if it did not say.
    pub methods: Option<Vec<String>>,
    pub oracle: bool,
    pub baseline: bool,
    /// When it answered, if its answers come from a report.
    pub recorded: Option<String>,
    /// The id of the entry whose `matrix` it is a version of.
    pub version_of: Option<Name>,
    pub fingerprint: Fingerprint,
}

impl Identity {
    /// Whether it is under test, so that its answers can pass or fail a case.
    pub fn is_live(&self) -> bool {
        !self.baseline && self.recorded.is_none()
    }

    pub fn supports(&self, method: &str) -> bool {
        self.methods.as_ref().is_none_or(|methods| {
            // Few adapters use a wildcard, and this is asked for every case.
            methods.iter().any(|name| name == method)
                || methods.iter().any(|glob| wildcard_matches(glob, method))
        })
    }
}

/// An exit or a broken reply that no case could be blamed for.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Fault {
    #[schemars(with = "String")]
    pub implementation: Name,
    pub message: String,
    /// The oldest case that was waiting for an answer; empty if none was.
    pub case: String,
    pub stderr: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Tally {
    pub total: usize,
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    pub known: usize,
}

impl Tally {
    pub fn add(&mut self, status: CaseStatus) {
        self.total += 1;
        *match status {
            CaseStatus::Passed => &mut self.passed,
            CaseStatus::Failed => &mut self.failed,
            CaseStatus::Skipped => &mut self.skipped,
            CaseStatus::Known => &mut self.known,
        } += 1;
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.total += other.total;
        self.passed += other.passed;
        self.failed += other.failed;
        self.skipped += other.skipped;
        self.known += other.known;
    }
}

/// How a run ended.
#[derive(Debug, Clone, Default)]
pub struct Summary {
    pub tally: Tally,
    /// Of every case in the suite, whatever the filter or shard.
    pub corpus_digest: Digest,
    pub fetched: Vec<Fetched>,
    /// Whether every selected case was put to every implementation.
    pub complete: bool,
    pub interrupted: bool,
    pub faults: Vec<Fault>,
    pub stale: Vec<Stale>,
    /// Why the run cannot be trusted.
    pub errors: Vec<Diagnostic>,
    /// What was warned of, apart from flaws in files.
    pub warnings: Vec<String>,
    /// How many answers came from an earlier run.
    pub reused: usize,
    /// The files that `skip_path` left unopened, counted by reason.
    pub skipped_files: Vec<(String, usize)>,
    /// The time that each implementation spent answering, in the plan's order.
    pub busy: Vec<Duration>,
    pub elapsed: Duration,
}

/// What a run comes to. Every exit code, headline and refusal to record follows from this.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conclusion {
    Passed,
    /// A case failed, a known divergence is stale, or a process had a fault.
    Failed,
    Untrusted,
    Interrupted,
}

impl Summary {
    pub fn conclusion(&self) -> Conclusion {
        let failed = self.tally.failed > 0 || !self.faults.is_empty() || !self.stale.is_empty();
        match self {
            Self { interrupted: true, .. } => Conclusion::Interrupted,
            Self { errors, .. } if !errors.is_empty() => Conclusion::Untrusted,
            // As after `--fail-fast`, a failure stands whatever the rest would have shown.
            _ if failed => Conclusion::Failed,
            Self { complete: false, .. } => Conclusion::Untrusted,
            _ => Conclusion::Passed,
        }
    }

    pub fn is_trusted(&self) -> bool {
        self.conclusion() <= Conclusion::Failed
    }

    /// The summary if its results can be built on, and otherwise why not.
    pub fn trusted(self) -> Result<Self, Problems> {
        match self.is_trusted() {
            true => Ok(self),
            false if self.interrupted => Err(Diagnostic::error("interrupted").into()),
            false if self.errors.is_empty() => {
                Err(Diagnostic::error("the run is incomplete").into())
            }
            false => Err(Problems(self.errors)),
        }
    }
}
