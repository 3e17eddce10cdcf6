//! The kinds of evidence.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a verdict rests on, weakest first.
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
pub enum Evidence {
    /// Nothing was compared.
    #[default]
    None,
    /// Implementations agree, with each other or with a golden that one of them produced.
    Horizontal,
    /// One implementation consumed what another produced.
    Vertical,
    /// An expected value from outside the implementations, or an oracle's answer.
    Absolute,
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
