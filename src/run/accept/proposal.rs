//! What a case should expect, given its answers. The judge tries every value before it is proposed.

use super::candidates::{candidates, opinions};
use crate::json::Pointer;
use crate::judge::{Standard, judge};
use crate::model::{
    Answer, Case, CaseResult, Evidence, Exemption, Expectation, FindingKind, Golden, Outcome, Slot,
    Status, Step, Verdict,
};

/// A step's new expected value.
#[derive(Debug, Clone)]
pub struct Change {
    pub step: usize,
    pub expected: Expectation,
    /// The ids of the implementations that gave it.
    pub recorded_by: String,
    /// The step's goldens that are stale or missing.
    pub goldens: Vec<Golden>,
}

/// Why a case is left alone.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Refusal {
    #[error("{0} crashed or timed out")]
    Crashed(String),
    #[error("{0} exited during the run, so no answer of it is trusted")]
    Faulted(String),
    #[error("the implementations disagree; --impl chooses whose answer to record")]
    Disagreement,
    #[error("no implementation supports it")]
    Unanswered,
    #[error("a later step cannot be sent")]
    Unfinished,
    #[error("as an expected value, the answer would verify nothing")]
    Hollow,
    #[error("it has several right answers, which only an edit can change")]
    SeveralRight,
    #[error("its corpus has no place to record a value")]
    ReadOnly,
    #[error("its corpus is fetched with `git`, and is never written")]
    Fetched,
    #[error("--accept did not record its expected value; --force overwrites it")]
    Unrecorded,
    #[error("its corpus counts goldens as absolute evidence; --force writes them all the same")]
    Absolute,
    #[error("its file cannot say who recorded a value; --force writes it all the same")]
    Unattributed,
    #[error("it shares a golden with {0}, which does not agree on the new value")]
    Shared(String),
    #[error("{0}")]
    Unwritable(String),
}

/// The changes after which the case passes; none if it needs none.
pub fn propose(result: &CaseResult, force: bool) -> Result<Vec<Change>, Refusal> {
    let case = &*result.case;
    if case.steps.iter().any(|step| matches!(step.expected, Some(Expectation::Any(_)))) {
        let fails = result.verdict.marks.iter().any(|mark| mark.status.fails());
        return if fails { Err(Refusal::SeveralRight) } else { Ok(Vec::new()) };
    }
    let judged = if case.cross { case.steps.len() - 1 } else { 0 }..case.steps.len();
    let due = Vec::from_iter(judged.filter(|step| is_due(result, *step)));
    // A known crash excuses a case as it is, and lends no support to a new value.
    let crashed = result.marked().find(|(answer, mark)| {
        matches!(answer.outcome, Outcome::Crash(_) | Outcome::Timeout(_))
            && (mark.status.fails() || !due.is_empty())
    });
    if let Some((answer, _)) = crashed {
        return Err(Refusal::Crashed(answer.label()));
    }
    if due.is_empty() {
        let failed = || result.marked().filter(|(_, mark)| mark.status.fails());
        let answered = result.answers.iter().any(|answer| answer.outcome.is_opinion());
        return match failed().any(|(answer, _)| answer.outcome.is_opinion()) {
            true => Err(objection(&result.verdict).unwrap_or(Refusal::Disagreement)),
            false if failed().next().is_some() && !answered => Err(Refusal::Unanswered),
            false => Ok(Vec::new()),
        };
    }
    let mut trial = case.clone();
    let changes = due.into_iter().map(|step| agree(&mut trial, result, step));
    let changes = changes.collect::<Result<Vec<_>, _>>()?;
    let verdict = judge(&trial, &result.answers, &Standard::default());
    objection(&verdict).map_or(Ok(()), Err)?;
    if !verdict.marks.iter().any(|mark| mark.status == Status::Passed) {
        return Err(Refusal::Hollow);
    }
    if case.origin.file.is_fetched() {
        return Err(Refusal::Fetched);
    }
    changes.iter().try_for_each(|change| may_write(&case.steps[change.step], force))?;
    Ok(changes)
}

fn is_due(result: &CaseResult, step: usize) -> bool {
    let lacks_a_value = result.case.steps[step].expected.is_none();
    (lacks_a_value && opinions(result, step).next().is_some())
        || stale_fields(result, step).next().is_some()
        || !due_goldens(result, step).is_empty()
}

/// The fields of a step's expected value that fail an answer; `None` for all that is in no field.
fn stale_fields(result: &CaseResult, step: usize) -> impl Iterator<Item = Option<&Pointer>> {
    let marks = &result.verdict.marks;
    // A best-effort value that one implementation gives is not stale for another's miss.
    let nobody_passed = marks.iter().all(|mark| mark.status != Status::Passed);
    let is_wrong = move |answer: &usize| match marks[*answer].status {
        Status::Warned => nobody_passed,
        status => status == Status::Failed,
    };
    let stale = result.verdict.findings.iter().filter(move |finding| {
        let mut blamed = finding.groups.iter().filter(|group| group.blamed);
        (finding.kind, finding.step) == (FindingKind::Expected, step)
            && blamed.any(|group| group.answers.iter().any(is_wrong))
    });
    stale.map(|finding| finding.field.as_ref())
}

fn due_goldens(result: &CaseResult, step: usize) -> Vec<Golden> {
    let Step { slot: Slot::Goldens(goldens), expected, .. } = &result.case.steps[step] else {
        return Vec::new();
    };
    let is_due = |golden: &&Golden| {
        let field = &golden.field;
        let is_missing = match expected {
            Some(Expectation::Output(output)) => output.node().at(field).is_none(),
            other => other.is_none(),
        };
        let offers = |answer: &Answer| {
            let exempt =
                |exemption: &Exemption| exemption.covers(&answer.implementation, Some(field));
            !result.case.exemptions.iter().any(exempt)
                && !matches!(&answer.outcome, Outcome::Output(output) if output.node().at(field).is_none())
        };
        (is_missing && opinions(result, step).any(offers))
            || stale_fields(result, step).any(|stale| {
                stale.is_none_or(|stale| stale.segments().starts_with(field.segments()))
            })
    };
    goldens.iter().filter(is_due).cloned().collect()
}

/// Finds a value that every answer to the step matches, and puts it into `trial`.
fn agree(trial: &mut Case, result: &CaseResult, step: usize) -> Result<Change, Refusal> {
    trial.steps[step].evidence = Evidence::Horizontal;
    let holds = |candidate: &Expectation| {
        trial.steps[step].expected = Some(candidate.clone());
        let findings = judge(trial, &result.answers, &Standard::default()).findings;
        !findings.iter().any(|finding| finding.step == step && finding.kind.is_difference())
    };
    let expected = candidates(result, step).into_iter().find(holds).ok_or(Refusal::Disagreement)?;
    let mut ids = Vec::from_iter(opinions(result, step).map(|one| one.implementation.as_str()));
    ids.dedup();
    Ok(Change { step, expected, recorded_by: ids.join(", "), goldens: due_goldens(result, step) })
}

/// An implementation that lacks the method has no say, so it is no objection.
fn objection(verdict: &Verdict) -> Option<Refusal> {
    verdict.findings.iter().find_map(|finding| match finding.kind {
        FindingKind::Incomplete => Some(Refusal::Unfinished),
        kind => kind.is_difference().then_some(Refusal::Disagreement),
    })
}

fn may_write(step: &Step, force: bool) -> Result<(), Refusal> {
    match step.slot {
        Slot::None => Err(Refusal::ReadOnly),
        _ if force => Ok(()),
        Slot::Object { recorded: false, .. } if step.expected.is_some() => Err(Refusal::Unrecorded),
        // A golden has no `recorded_by` to lower its evidence.
        Slot::Goldens(_) if step.evidence == Evidence::Absolute => Err(Refusal::Absolute),
        Slot::Places { .. } if step.evidence != Evidence::Horizontal => Err(Refusal::Unattributed),
        _ => Ok(()),
    }
}
