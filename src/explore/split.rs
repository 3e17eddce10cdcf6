//! How an input divides the implementations. Failures that divide them alike are one finding.

use std::fmt;

use crate::json::Pointer;
use crate::model::{AnswerKind, CaseResult, CaseStatus, FindingKind, Group, Name};

/// For each field in dispute, its sides. It leaves out what was said, and who is blamed, so it is the
/// same with or without an expected value.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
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

    /// Whether each input that splits this way may cost a timeout or a new process.
    pub fn is_costly(&self) -> bool {
        let mut sides = self.0.iter().flat_map(|(_, sides)| sides);
        sides.any(|side| matches!(side.kind, AnswerKind::Crash | AnswerKind::Timeout))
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

/// The first words of each refusal and crash, which often tell two causes of one split apart.
pub fn wording(result: &CaseResult) -> String {
    let messages =
        result.answers.iter().filter(|answer| answer.outcome.kind() != AnswerKind::Output);
    let words = messages.flat_map(|answer| {
        let words = answer.outcome.excerpt().split_whitespace();
        words.filter(|word| word.len() > 2 && word.bytes().all(|b| b.is_ascii_alphabetic())).take(6)
    });
    words.collect()
}
