//! What a corpus declares that it covers, against what a run observed.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::text::safe;
use crate::model::{CaseResult, CaseStatus, Status};

/// By what is claimed, such as `entries`.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Claims(BTreeMap<&'static str, Coverage>);

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
struct Coverage {
    declared: BTreeSet<String>,
    /// Declared by a case that passed.
    observed: BTreeSet<String>,
    /// The same for each implementation's own passes.
    observed_by: BTreeMap<String, BTreeSet<String>>,
}

impl Claims {
    pub fn add(&mut self, result: &CaseResult) {
        for (what, claim) in &result.case.claims {
            let coverage = self.0.entry(what).or_default();
            coverage.declared.insert(claim.clone());
            coverage
                .observed
                .extend((result.verdict.status == CaseStatus::Passed).then(|| claim.clone()));
            for id in
                result.implementations().filter(|id| result.status_of(id) == Some(Status::Passed))
            {
                coverage.observed_by.entry(id.to_string()).or_default().insert(claim.clone());
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn render(&self) -> String {
        let line = |(what, Coverage { declared, observed, .. }): (&&str, &Coverage)| {
            let missing: Vec<_> = declared.difference(observed).map(|claim| safe(claim)).collect();
            let rest = if missing.is_empty() {
                String::new()
            } else {
                format!("; not observed: {}", missing.join(", "))
            };
            format!(
                "{}: {} of {} declared were observed{rest}\n",
                what.replace('_', " "),
                observed.len(),
                declared.len()
            )
        };
        self.0.iter().map(line).collect()
    }
}
