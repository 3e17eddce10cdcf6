//! What the judge made of a case's answers.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Answer, Case, Evidence, Name, Stale};
use crate::json::Pointer;

/// An answer's status. Where an implementation gave several answers, the greatest is its own.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// There was nothing to compare it with.
    Unverified,
    /// The implementation lacks the method, and the case does not require it.
    Unsupported,
    /// Over a limit, or skipped on this implementation.
    Ignored,
    /// Compared with something, and found the same.
    Passed,
    /// Wrong, in a best-effort case or from an implementation that is not under test.
    Warned,
    /// Wrong exactly as a known divergence says, or as the baseline is.
    Known,
    /// Wrong, or required and unsupported.
    Failed,
    /// No answer came in time.
    Timeout,
    /// An exit, a broken reply, or an error that is no rejection.
    Crashed,
}

/// A case's status: the greatest that any of its answers earns.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum CaseStatus {
    /// Not run, or nothing was verified.
    #[default]
    Skipped,
    /// Some answer passed, and none failed or is known.
    Passed,
    /// Every failure is a known divergence.
    Known,
    /// Some answer failed, crashed or timed out.
    Failed,
}

impl Status {
    pub(crate) fn earns(self) -> CaseStatus {
        match self {
            Self::Failed | Self::Timeout | Self::Crashed => CaseStatus::Failed,
            Self::Known => CaseStatus::Known,
            Self::Passed => CaseStatus::Passed,
            Self::Unverified | Self::Unsupported | Self::Ignored | Self::Warned => {
                CaseStatus::Skipped
            }
        }
    }

    pub(crate) fn fails(self) -> bool {
        self.earns() == CaseStatus::Failed
    }
}

/// What a wrong answer turned out to be when a fresh process was asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Instability {
    OrderDependent,
    Flaky,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    /// Answers differ from the expected value.
    Expected,
    /// Answers differ from the oracle's.
    Oracle,
    /// Answers differ from the baseline's.
    Baseline,
    /// Oracles differ from each other.
    OraclesDisagree,
    /// Answers differ from a strict majority.
    Minority,
    /// Answers differ, and no side has a strict majority.
    Tie,
    /// Answers that are already wrong also differ from each other.
    AlsoDisagree,
    Crash,
    Timeout,
    /// A required case is not supported.
    Unsupported,
    /// A later step could not be sent, for lack of this answer's output.
    Incomplete,
    /// An input that must be accepted was rejected.
    Rejected,
}

impl FindingKind {
    /// Whether it comes of comparing an answer with something.
    pub fn is_difference(self) -> bool {
        !matches!(self, Self::Crash | Self::Timeout | Self::Unsupported | Self::Incomplete)
    }
}

/// These print as the report spells them.
macro_rules! display_as_serialized {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(f)
            }
        }
    )*};
}
display_as_serialized!(Status, CaseStatus, Instability, FindingKind);

/// One thing that is wrong with one field of one step.
#[derive(Debug, Clone)]
pub struct Finding {
    pub kind: FindingKind,
    pub step: usize,
    pub field: Option<Pointer>,
    /// The answers, grouped by what they say. The reference, if it is an answer, comes first.
    pub groups: Vec<Group>,
    pub note: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Group {
    /// Indexes into the case's answers.
    pub answers: Vec<usize>,
    /// Whether the finding counts against these answers.
    pub blamed: bool,
    /// How they differ from the expected value, or else from the first group.
    pub difference: Option<Difference>,
}

/// The first place at which two values differ.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Difference {
    pub pointer: Pointer,
    /// Where both are text, the first byte that differs, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<usize>,
    /// Where both texts are hex, the first byte that differs among those that they stand for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hex_offset: Option<usize>,
    pub reference: Side,
    pub actual: Side,
}

/// A short view of one side of a difference, in printable ASCII.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Side {
    pub view: String,
    /// Where in `view` the difference starts.
    pub column: usize,
    /// The whole text's length in bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
}

impl Side {
    /// The view of a side that has no value at that place.
    pub const ABSENT: &str = "(nothing)";
}

/// The judge's word on one answer.
#[derive(Debug, Clone)]
pub struct Mark {
    pub status: Status,
    /// Whether the status counts against the producer of what the answer read.
    pub blames_producer: bool,
    /// Whether it is known only because the baseline gives it too.
    pub inherited: bool,
    /// Why it is known.
    pub reason: Option<String>,
    /// Which of its step's several right answers it is, from 1.
    pub choice: Option<usize>,
    pub instability: Option<Instability>,
}

impl Mark {
    /// With nothing to add to its status.
    pub fn new(status: Status) -> Self {
        Self {
            status,
            blames_producer: false,
            inherited: false,
            reason: None,
            choice: None,
            instability: None,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Verdict {
    pub status: CaseStatus,
    pub evidence: Evidence,
    /// Why the case is skipped, or fails with no wrong answer.
    pub reason: Option<String>,
    /// One for each answer, in their order.
    pub marks: Vec<Mark>,
    pub findings: Vec<Finding>,
    /// The versions of a `matrix` that answer otherwise than the one before.
    pub changed_in: Vec<Name>,
    pub stale: Vec<Stale>,
}

/// A case with its answers and their verdict.
#[derive(Debug, Clone)]
pub struct CaseResult {
    pub case: Arc<Case>,
    /// In the config's order of implementations, then by step and producer.
    pub answers: Vec<Answer>,
    pub verdict: Verdict,
}

impl CaseResult {
    pub fn marked(&self) -> impl Iterator<Item = (&Answer, &Mark)> {
        self.answers.iter().zip(&self.verdict.marks)
    }

    /// The answer that decides how an implementation fared: its first failure, or else the last
    /// of those with its greatest status.
    pub fn deciding(&self, implementation: &str) -> Option<(&Answer, &Mark)> {
        let charged = |(answer, mark): &(&Answer, &Mark)| match &answer.producer {
            Some(producer) if mark.blames_producer => producer == implementation,
            _ => answer.implementation == implementation,
        };
        self.marked().filter(charged).reduce(|best, next| {
            let later_wins = next.1.status == best.1.status && !best.1.status.fails();
            if next.1.status > best.1.status || later_wins { next } else { best }
        })
    }

    pub fn status_of(&self, implementation: &str) -> Option<Status> {
        self.deciding(implementation).map(|(_, mark)| mark.status)
    }

    /// The implementations that have an answer, each once.
    pub fn implementations(&self) -> impl Iterator<Item = &Name> {
        self.answers
            .chunk_by(|a, b| a.implementation == b.implementation)
            .map(|own| &own[0].implementation)
    }
}
