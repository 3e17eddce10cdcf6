//! What an implementation said to one step.

use std::fmt;
use std::time::Duration;

use arcstr::ArcStr;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Name;
use crate::json::Json;

#[derive(Debug, Clone)]
pub struct Answer {
    pub implementation: Name,
    pub step: usize,
    /// In the last step of a `cross` case, whose output this answer was given.
    pub producer: Option<Name>,
    pub outcome: Outcome,
    pub time: Duration,
    /// Whether it comes from an earlier run.
    pub reused: bool,
    pub detail: Option<Box<Detail>>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    Output(Json),
    Rejection(Box<Rejection>),
    Unsupported(String),
    Limit(String),
    Crash(String),
    Timeout(String),
    /// The implementation was not asked, for this reason.
    Skipped(String),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rejection {
    pub message: String,
    pub name: Option<String>,
    pub code: Option<Json>,
}

/// What comes with an answer, and never decides a verdict.
#[derive(Debug, Clone, Default)]
pub struct Detail {
    /// The tail of what the process wrote to stderr around this answer.
    pub stderr: Option<ArcStr>,
    pub usage: Option<Json>,
    pub trace: Option<Json>,
    pub meta: Option<Json>,
    /// The exact request, and a shell command that repeats it; kept only when inspecting.
    pub request: Option<String>,
    pub by_hand: Option<String>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum AnswerKind {
    Output,
    Rejection,
    Unsupported,
    Limit,
    Crash,
    Timeout,
    Skipped,
}

impl fmt::Display for AnswerKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Answer {
    pub fn new(implementation: Name, step: usize, outcome: Outcome) -> Self {
        Self {
            implementation,
            step,
            producer: None,
            outcome,
            time: Duration::ZERO,
            reused: false,
            detail: None,
        }
    }

    pub fn detail_mut(&mut self) -> &mut Detail {
        self.detail.get_or_insert_default()
    }

    pub fn stderr(&self) -> Option<&str> {
        self.detail.as_ref()?.stderr.as_deref()
    }

    /// The implementation, and whose output it read if that was another answer's.
    pub fn label(&self) -> String {
        match &self.producer {
            Some(producer) => format!("{} reading {producer}", self.implementation),
            None => self.implementation.to_string(),
        }
    }

    /// Roughly how many bytes the answer keeps in memory.
    pub fn weight(&self) -> usize {
        let trace = self.detail.as_ref().and_then(|detail| detail.trace.as_ref());
        self.outcome.text().len()
            + self.stderr().map_or(0, str::len)
            + trace.map_or(0, |trace| trace.text().len())
    }
}

impl Outcome {
    pub fn kind(&self) -> AnswerKind {
        match self {
            Self::Output(_) => AnswerKind::Output,
            Self::Rejection(_) => AnswerKind::Rejection,
            Self::Unsupported(_) => AnswerKind::Unsupported,
            Self::Limit(_) => AnswerKind::Limit,
            Self::Crash(_) => AnswerKind::Crash,
            Self::Timeout(_) => AnswerKind::Timeout,
            Self::Skipped(_) => AnswerKind::Skipped,
        }
    }

    /// An output's JSON text, or any other answer's message.
    pub fn text(&self) -> &str {
        match self {
            Self::Output(output) => output.text(),
            Self::Rejection(rejection) => &rejection.message,
            Self::Unsupported(message)
            | Self::Limit(message)
            | Self::Crash(message)
            | Self::Timeout(message)
            | Self::Skipped(message) => message,
        }
    }

    /// At most the first 200 bytes of [`Outcome::text`].
    pub fn excerpt(&self) -> &str {
        let text = self.text();
        &text[..text.floor_char_boundary(200)]
    }

    /// Whether the implementation took a position on the input: an output or a rejection.
    pub fn is_opinion(&self) -> bool {
        matches!(self, Self::Output(_) | Self::Rejection(_))
    }
}
