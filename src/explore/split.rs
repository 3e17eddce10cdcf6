//! How an input divides the implementations.

use std::fmt;

use crate::json::Pointer;
use crate::model::{AnswerKind, CaseResult, CaseStatus, FindingKind, Group, Name};

/// For each field in dispute, its sides. It leaves out what was said, and who is blamed, so it is the
/// same with or without an expected value.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Split(Vec<(Option<Pointer>, Vec<Side>)>);

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Side {
    implementations: Vec<Name>,
    kind: AnswerKind,
}

impl Split {
    /// Nothing, unless the case failed.
    pub fn of(result: &CaseResult) -> Option<Self> {
        if result.verdict.status != CaseStatus::Failed {
            return None;
        }
        let side = |group: &Group| {
            let answers = || group.answers.iter().map(|index| &result.answers[*index]);
            let mut implementations =
                Vec::from_iter(answers().map(|answer| answer.implementation.clone()));
            implementations.sort();
            Some(Side { implementations, kind: answers().next()?.outcome.kind() })
        };
        let findings = result.verdict.findings.iter();
        let disputes =
            findings.filter(|finding| finding.kind != FindingKind::AlsoDisagree).map(|finding| {
                let mut sides = Vec::from_iter(finding.groups.iter().filter_map(side));
                sides.sort();
                (finding.field.clone(), sides)
            });
        Some(Self(disputes.collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds implementations that were not asked, since they are known to hang.
    pub fn add_hangs(&mut self, implementations: &[Name]) {
        let side =
            |id: &Name| Side { implementations: vec![id.clone()], kind: AnswerKind::Timeout };
        self.0.extend(implementations.iter().map(|id| (None, vec![side(id)])));
    }
}

/// Such as "go, rust: output | python: rejection".
impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |side: &Side| format!("{}: {}", side.implementations.join(", "), side.kind);
        let dispute = |(field, sides): &(Option<Pointer>, Vec<Side>)| {
            let place = field.as_ref().map(|field| format!("at {field} ")).unwrap_or_default();
            place + &Vec::from_iter(sides.iter().map(side)).join(" | ")
        };
        f.write_str(&Vec::from_iter(self.0.iter().map(dispute)).join("; "))
    }
}
