//! Why a case did not pass, in one line.

use super::choices;
use super::failure::headline;
use super::text::safe;
use crate::model::CaseResult;

/// The verdict's reason and findings, the reasons that excuse any answer, and the choices made.
pub fn line(result: &CaseResult) -> String {
    let verdict = &result.verdict;
    let findings = verdict.findings.iter().map(|finding| headline(result, finding));
    let known = excuses(result).into_iter().map(|reason| format!("known: {}", safe(reason)));
    let reason = verdict.reason.as_deref().map(safe);
    Vec::from_iter(reason.into_iter().chain(findings).chain(known).chain(choices::line(result)))
        .join("; ")
}

fn excuses(result: &CaseResult) -> Vec<&str> {
    let marks = result.verdict.marks.iter();
    let mut reasons = Vec::from_iter(marks.filter_map(|mark| mark.reason.as_deref()));
    reasons.sort_unstable();
    reasons.dedup();
    reasons
}

/// Why a case that did not fail did not pass either.
pub fn reason(result: &CaseResult) -> String {
    result.verdict.reason.clone().unwrap_or_else(|| excuses(result).join("; "))
}
