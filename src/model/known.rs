//! Known divergences: wrong answers that have been looked into and excused.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Answer, AnswerKind, Case, Digest, Name};
use crate::json::Pointer;

/// One wrong answer, exactly as it was seen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Divergence {
    pub case: String,
    #[schemars(with = "String")]
    pub implementation: Name,
    /// The suite, where it is one that changes inputs or drops expected values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suite: Option<String>,
    /// The step's name, in a case of several.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub step: String,
    /// Whose output was read, in a `cross` case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub producer: Option<Name>,
    /// The one field that is excused; otherwise the whole answer is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<Pointer>,
    pub kind: AnswerKind,
    /// The start of the answer, for the reader. It is not compared.
    #[serde(default)]
    pub excerpt: String,
    /// Of an output as it is compared, or of a rejection's name and code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<Digest>,
    pub case_digest: Digest,
    /// The case's file, from its corpus's folder.
    #[serde(default)]
    pub file: String,
    /// The implementations whose answers made this one wrong; none where an expected value did.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub against: Vec<Name>,
    /// For a timeout, the suite that it was seen in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timed_out_in: Option<String>,
    /// The answer may be right, or any wrong output or rejection. A crash or a timeout is excused
    /// only if that is its `kind`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flaky: bool,
    /// Whether this run's suite sets another `timeout` than that one, and so cannot find it stale.
    #[serde(skip)]
    pub other_timeout: bool,
    /// The file keeps it once, above all the entries that it covers.
    #[serde(skip)]
    pub reason: String,
}

impl Divergence {
    /// Whether the entry is about this answer, whatever the answer now says.
    pub fn names(&self, case: &Case, answer: &Answer) -> bool {
        self.implementation == answer.implementation
            && self.producer == answer.producer
            && self.step == case.steps[answer.step].name
    }
}

/// A known divergence that no longer reproduces. It fails the run.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Stale {
    pub entry: Divergence,
    pub cause: String,
}

impl fmt::Display for Stale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Divergence { case, implementation, field, .. } = &self.entry;
        write!(f, "{case} on {implementation}")?;
        field.iter().try_for_each(|field| write!(f, " at {field}"))?;
        write!(f, ": {}", self.cause)
    }
}
