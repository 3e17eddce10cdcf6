//! What an audit found.

use std::fmt;

use serde::Serialize;

use super::repo::Revision;
use crate::config::audit::Audit;
use crate::model::Evidence;

/// Each is named after the key that turns it on. `weakened` is on whenever another is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Gate {
    WirePaths,
    AppendOnly,
    Provenance,
    Ledger,
    Ceilings,
    Sizes,
    Weakened,
}

impl Gate {
    /// The gates that these settings turn on.
    pub fn on(audit: &Audit) -> Vec<Self> {
        let switches = [
            (Self::WirePaths, !audit.wire_paths.is_empty()),
            (Self::AppendOnly, audit.append_only),
            (Self::Provenance, audit.provenance),
            (Self::Ledger, audit.ledger.is_some()),
            (Self::Ceilings, audit.ceilings.by_key().iter().any(|(_, most)| most.is_some())),
            (Self::Sizes, audit.sizes.is_some()),
        ];
        let mut gates =
            Vec::from_iter(switches.iter().filter(|(_, on)| *on).map(|(gate, _)| *gate));
        gates.extend((!gates.is_empty()).then_some(Self::Weakened));
        gates
    }
}

impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Serialize)]
pub struct Violation {
    /// The file or case that it is about.
    pub place: String,
    pub cause: String,
    pub remedy: String,
    /// The TOML that the remedy speaks of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
}

impl Violation {
    pub fn new(place: impl ToString, cause: impl ToString, remedy: impl ToString) -> Self {
        let (place, cause, remedy) = (place.to_string(), cause.to_string(), remedy.to_string());
        Self { place, cause, remedy, entry: None }
    }

    pub fn with_entry(self, entry: String) -> Self {
        Self { entry: Some(entry), ..self }
    }
}

#[derive(Debug, Serialize)]
pub struct GateOutcome {
    pub gate: Gate,
    /// What it had to look at.
    pub summary: String,
    pub findings: Vec<Violation>,
}

#[derive(Debug, Default, Serialize)]
pub struct Outcome {
    pub passed: bool,
    pub base: Option<Revision>,
    pub gates: Vec<GateOutcome>,
    pub ledger: Vec<RowOutcome>,
    pub warnings: Vec<String>,
}

/// `text` as a TOML string on one line, in printable ASCII, so that what is shown can be pasted.
pub fn toml_string(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        ' '..='~' => character.to_string(),
        _ => format!("\\U{:08X}", u32::from(character)),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// A line of the ledger's table.
#[derive(Debug, Serialize)]
pub struct RowOutcome {
    pub id: String,
    pub desc: Option<String>,
    /// `covered`, `UNCOVERED` or `failed`.
    pub status: &'static str,
    pub cases: usize,
    pub needs: Evidence,
    /// The least among its cases.
    pub reaches: Option<Evidence>,
    pub issue: Option<String>,
}
