//! How a corpus wants its outputs compared.

use std::fmt::Debug;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Digest;
use crate::json::{Json, Pattern, Pointer, Value};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MatchMode {
    /// Equal as JSON values.
    #[default]
    Exact,
    /// The JSON text itself is identical.
    Bytes,
    /// An output may have more object keys than the expected value.
    Subset,
}

impl MatchMode {
    /// An output's digest in a report: of its canonical form, or of its text under `Bytes`.
    pub fn digest(self, output: &Json) -> Digest {
        match self {
            Self::Bytes => Digest::of(output.text()),
            _ => Digest::of(output.node().canonical()),
        }
    }
}

/// A corpus's own notion of "the same", for one kind of value.
pub trait Normaliser: Debug + Send + Sync {
    /// Rewrites `value` to the one form that all its spellings share. A value that the normaliser
    /// does not understand must be left as it is.
    fn apply(&self, _value: &mut Value) {}

    /// Whether two values that still differ count as equal. Where one of them is an expected
    /// value, it is `left`.
    fn tolerates(&self, _left: &Value, _right: &Value) -> bool {
        false
    }
}

/// A normaliser, and the fields that it applies to.
#[derive(Debug, Clone)]
pub struct Normalise {
    pub at: Pattern,
    /// Sibling fields that must have these values.
    pub when: Vec<(String, Value)>,
    pub with: Arc<dyn Normaliser>,
}

impl Normalise {
    pub fn applies(&self, path: &[String], parent: Option<&Value>) -> bool {
        let holds = |(key, value): &(String, Value)| {
            parent.and_then(|parent| parent.get(key)) == Some(value)
        };
        self.at.matches(path) && self.when.iter().all(holds)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Rules {
    pub mode: MatchMode,
    pub ignore: Vec<Pattern>,
    pub normalise: Vec<Normalise>,
    /// Fields that are each judged, skipped and recorded as known by themselves. One that the
    /// expected value lacks is only cross-checked.
    pub fields: Vec<Pointer>,
}
