//! The one way from a case's answers to its verdict.

use super::cross::blames_producer;
use super::hearing::Hearing;
use super::known::{Excusal, amend};
use super::plain::plain_pass;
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

impl<'a> Standard<'a> {
    fn hearing(&self, case: &'a Case, answers: &'a [Answer]) -> Hearing<'a> {
        Hearing { case, answers, oracles: self.oracles, identities: self.identities, excused: &[] }
    }
}

/// The entries that a case's failures need and that do not hold already, with no reason and no
/// suite yet; and the entries that are to go.
pub fn amendments<'a>(
    case: &Case,
    answers: &[Answer],
    standard: &Standard<'a>,
) -> (Vec<Divergence>, Vec<&'a Divergence>) {
    amend(&standard.hearing(case, answers), standard.known)
}

/// `answers` must come grouped by implementation, each one's in the order of the steps.
pub fn judge(case: &Case, answers: &[Answer], standard: &Standard<'_>) -> Verdict {
    let ordinary = standard.known.is_empty() && standard.identities.iter().all(Identity::is_live);
    let plain = ordinary.then(|| plain_pass(case, answers)).flatten();
    let Some(plain) = plain.filter(|plain| plain.evidence >= standard.min_evidence) else {
        return hear(case, answers, standard);
    };
    // So every test, and every law, holds the shortcut to the full hearing.
    debug_assert_eq!(format!("{plain:?}"), format!("{:?}", hear(case, answers, standard)));
    plain
}

fn hear(case: &Case, answers: &[Answer], standard: &Standard<'_>) -> Verdict {
    let Excusal { mut ruling, earlier, holding, stale } =
        Excusal::new(&standard.hearing(case, answers), standard.known);
    // Where the entries leave nothing to compare, the case rests on what made their answers wrong.
    if let Some(plain) = earlier.first()
        && !ruling.statuses.contains(&Status::Passed)
        && !ruling.findings.iter().any(|finding| finding.kind.is_difference())
    {
        ruling.basis = plain.basis;
    }
    // With nothing new to tell, a report shows what the entries excuse.
    if let (Some(plain), true) = (earlier.first(), ruling.findings.is_empty()) {
        ruling.findings = plain.findings.clone();
    }
    let marks = ruling.statuses.iter().enumerate().map(|(index, &status)| {
        let entry = holding.iter().find(|(excused, _)| *excused == index && !status.fails());
        let inherited = status == Status::Known && entry.is_none();
        let as_baseline = inherited.then(|| "the baseline gives the same answer".to_owned());
        Mark {
            inherited,
            status: entry.map_or(status, |_| Status::Known),
            blames_producer: blames_producer(
                answers,
                &earlier.first().filter(|_| entry.is_some()).unwrap_or(&ruling).statuses,
                index,
            ),
            reason: entry.map(|(_, entry)| entry.reason.clone()).or(as_baseline),
            choice: ruling.choices[index],
            instability: None,
        }
    });
    let marks: Vec<Mark> = marks.collect();
    let hearing = standard.hearing(case, answers);
    let counted = || {
        answers
            .iter()
            .zip(&marks)
            .filter(|(answer, mark)| hearing.counts(answer, mark.blames_producer))
    };
    let (mut status, evidence) = (
        counted().map(|(_, mark)| mark.status.earns()).max().unwrap_or_default(),
        ruling.basis.evidence,
    );
    let mut reason =
        (status == CaseStatus::Skipped).then(|| why_skipped(case, &Vec::from_iter(counted())));
    if status != CaseStatus::Failed
        && evidence < standard.min_evidence
        && answers
            .iter()
            .zip(&ruling.statuses)
            .any(|(answer, status)| *status == Status::Passed && hearing.counts(answer, false))
    {
        status = CaseStatus::Failed;
        reason = Some(format!(
            "it passed on {evidence} evidence, and the suite's `min_evidence` is {}",
            standard.min_evidence
        ));
    }
    let stale =
        stale.into_iter().map(|(entry, cause)| Stale { entry: entry.clone(), cause }).collect();
    let changed_in = hearing.changes();
    Verdict { status, evidence, reason, marks, findings: ruling.findings, changed_in, stale }
}

fn why_skipped(case: &Case, answers: &[(&Answer, &Mark)]) -> String {
    let any = |status| answers.iter().any(|(_, mark)| mark.status == status);
    match answers
        .iter()
        .map(|(answer, _)| &answer.outcome)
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
