//! The one way from a case's answers to its verdict.

use super::cross::blames_producer;
use super::known::{Validity, validity};
use super::ruling::Hearing;
use crate::json::Pointer;
use crate::model::{
    Answer, Case, CaseStatus, Divergence, Evidence, Identity, Mark, Name, Outcome, Stale, Status,
    Verdict,
};

/// What a run holds a case to, besides the case's own rules.
#[derive(Debug, Clone, Copy, Default)]
pub struct Standard<'a> {
    pub oracles: &'a [Name],
    /// What the implementations said of themselves.
    pub identities: &'a [Identity],
    /// The entries that name this case.
    pub known: &'a [Divergence],
    pub min_evidence: Evidence,
}

/// `answers` must come grouped by implementation, each one's in the order of the steps.
pub fn judge(case: &Case, answers: &[Answer], standard: &Standard<'_>) -> Verdict {
    let fields = fields(case, standard.known);
    let Standard { oracles, identities, .. } = *standard;
    let hearing = Hearing { case, answers, oracles, identities, fields: &fields, excused: &[] };
    let mut ruling = hearing.rule();
    let (mut holding, mut stale) = (Vec::new(), Vec::new());
    for entry in standard.known {
        match validity(entry, &hearing, &ruling) {
            Validity::Holds(index) => holding.push((index, entry)),
            Validity::Stale(cause) => stale.push(Stale { entry: entry.clone(), cause }),
            Validity::Untested => {}
        }
    }
    let plain_statuses = (!holding.is_empty()).then(|| {
        let excused: Vec<_> =
            holding.iter().map(|(index, entry)| (*index, entry.field.as_ref())).collect();
        let plain = std::mem::replace(&mut ruling, Hearing { excused: &excused, ..hearing }.rule());
        if !ruling.statuses.iter().any(|status| *status == Status::Passed || status.fails()) {
            ruling.evidence = plain.evidence;
        }
        // With nothing new to tell, a report shows what the entries excuse.
        if ruling.findings.is_empty() {
            ruling.findings = plain.findings;
        }
        plain.statuses
    });
    let marks = ruling.statuses.iter().enumerate().map(|(index, &status)| {
        let entry = holding.iter().find(|(excused, _)| *excused == index && !status.fails());
        Mark {
            status: entry.map_or(status, |_| Status::Known),
            blames_producer: blames_producer(
                answers,
                plain_statuses.as_ref().filter(|_| entry.is_some()).unwrap_or(&ruling.statuses),
                index,
            ),
            reason: entry.map(|(_, entry)| entry.reason.clone()),
            instability: None,
        }
    });
    let marks: Vec<Mark> = marks.collect();
    let (mut status, evidence) =
        (marks.iter().map(|mark| mark.status.earns()).max().unwrap_or_default(), ruling.evidence);
    let mut reason = (status == CaseStatus::Skipped).then(|| why_skipped(case, answers, &marks));
    if status != CaseStatus::Failed
        && evidence < standard.min_evidence
        && ruling.statuses.contains(&Status::Passed)
    {
        status = CaseStatus::Failed;
        reason = Some(format!(
            "it passed on {evidence} evidence, and the suite's `min_evidence` is {}",
            standard.min_evidence
        ));
    }
    Verdict { status, evidence, reason, marks, findings: ruling.findings, stale }
}

/// The fields that are judged by themselves: the corpus's, and any that a skip or an entry names.
pub(super) fn fields(case: &Case, known: &[Divergence]) -> Vec<Pointer> {
    let named = case
        .exemptions
        .iter()
        .map(|exemption| &exemption.field)
        .chain(known.iter().map(|entry| &entry.field));
    let mut fields: Vec<Pointer> =
        case.rules.fields.iter().chain(named.flatten()).cloned().collect();
    fields.sort();
    fields.dedup();
    fields
}

fn why_skipped(case: &Case, answers: &[Answer], marks: &[Mark]) -> String {
    let any = |status| marks.iter().any(|mark| mark.status == status);
    match answers
        .iter()
        .map(|answer| &answer.outcome)
        .find(|outcome| matches!(outcome, Outcome::Limit(_) | Outcome::Skipped(_)))
    {
        _ if answers.is_empty() => {
            case.skip.clone().unwrap_or_else(|| "no implementation that ran was asked".to_owned())
        }
        _ if any(Status::Warned) => "it is best-effort, and no answer is right".to_owned(),
        Some(Outcome::Limit(_)) => "ignored: over the limit on steps or gas".to_owned(),
        _ if any(Status::Unverified) => {
            "unverified: there is nothing to compare the answer with".to_owned()
        }
        Some(skipped) => skipped.text().to_owned(),
        None => "no implementation supports it".to_owned(),
    }
}
