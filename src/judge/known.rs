//! Known divergences: which entries still hold, and the entries that a case's answers would need.

use super::ruling::{Hearing, Ruling};
use super::verdict::{Standard, fields};
use super::view::View;
use crate::json::Pointer;
use crate::model::{Answer, Case, Digest, Divergence, Finding, FindingKind, Name, Outcome};

/// What an entry amounts to in this run.
pub enum Validity {
    /// It excuses the answer at this index.
    Holds(usize),
    Stale(String),
    /// The run cannot tell.
    Untested,
}

/// The digest of an answer, or of one field of it, as it is compared.
fn digest(case: &Case, answer: &Answer, field: Option<&Pointer>) -> Option<Digest> {
    let fields = field.map(std::slice::from_ref).unwrap_or_default();
    View::of_outcome(&answer.outcome, &case.rules, fields).last()?.digest(case.rules.mode)
}

/// `plain` is the ruling with no entry applied.
pub fn validity(entry: &Divergence, hearing: &Hearing<'_>, plain: &Ruling) -> Validity {
    let (case, field) = (hearing.case, entry.field.as_ref());
    let ran = |id: &Name| {
        let mut own =
            hearing.answers.iter().filter(|answer| answer.implementation == *id).peekable();
        own.peek().is_some()
            && own.all(|answer| !matches!(answer.outcome, Outcome::Skipped(_) | Outcome::Limit(_)))
            && !case.exemptions.iter().any(|exemption| exemption.covers(id, field))
    };
    if case.skip.is_none() && !case.allows(&entry.implementation) {
        return Validity::Stale("the case is no longer put to this implementation".to_owned());
    }
    if !ran(&entry.implementation) || !entry.producer.iter().all(ran) {
        return Validity::Untested;
    }
    if entry.case_digest != case.digest() {
        return Validity::Stale("the case has changed since this was recorded".to_owned());
    }
    let Some(index) = hearing.answers.iter().position(|answer| entry.names(case, answer)) else {
        // Others read that producer, so it is the two that did not run together.
        let read = |answer: &Answer| answer.producer.is_some() && answer.producer == entry.producer;
        let renamed = case.steps.iter().all(|step| step.name != entry.step);
        return match !renamed && hearing.answers.iter().any(read) {
            true => Validity::Untested,
            false => Validity::Stale("the step that it names was not reached".to_owned()),
        };
    };
    let answer = &hearing.answers[index];
    let unchanged =
        entry.kind == answer.outcome.kind() && entry.digest == digest(case, answer, field);
    let fails = plain.against(index).any(|finding| {
        field.is_none() || finding.field.is_none() || finding.field.as_ref() == field
    });
    if entry.flaky {
        // No one run can show that it is fixed, so it is never stale for what is answered.
        let outcome = &hearing.answers[index].outcome;
        let foreseen = outcome.is_opinion() || outcome.kind() == entry.kind;
        return if fails && foreseen { Validity::Holds(index) } else { Validity::Untested };
    }
    match (unchanged, fails, entry.against.iter().all(ran) && !entry.other_timeout) {
        (true, true, _) | (true, false, false) => Validity::Holds(index),
        (false, _, false) => Validity::Untested,
        (false, true, true) => Validity::Stale("it now gives another wrong answer".to_owned()),
        (false, false, true) => Validity::Stale("it now passes".to_owned()),
        (true, false, true) => {
            Validity::Stale("its answer is the same, and no longer fails".to_owned())
        }
    }
}

/// The entries that a case's failures need and that do not hold already, with no reason and no
/// suite yet; and the entries that those replace.
pub fn amendments<'a>(
    case: &Case,
    answers: &[Answer],
    standard: &Standard<'a>,
) -> (Vec<Divergence>, Vec<&'a Divergence>) {
    let fields = fields(case, standard.known);
    let Standard { oracles, identities, .. } = *standard;
    let hearing = Hearing { case, answers, oracles, identities, fields: &fields, excused: &[] };
    let ruling = hearing.rule();
    let (mut added, mut replaced) = (Vec::new(), Vec::new());
    for (index, answer) in
        answers.iter().enumerate().filter(|(index, _)| ruling.statuses[*index].fails())
    {
        let earlier = || standard.known.iter().filter(|old| old.names(case, answer));
        let holds =
            |old: &Divergence| matches!(validity(old, &hearing, &ruling), Validity::Holds(_));
        for field in failing_fields(&ruling, index) {
            if earlier().any(|old| within(field, old.field.as_ref()) && holds(old)) {
                continue;
            }
            replaced.extend(earlier().filter(|old| within(old.field.as_ref(), field)));
            let findings: Vec<_> = ruling
                .against(index)
                .filter(|finding| within(finding.field.as_ref(), field))
                .collect();
            added.push(entry(
                case,
                answer,
                field,
                against(&findings, answers, &answer.implementation),
            ));
        }
    }
    (added, replaced)
}

/// Whether `part` is `whole` or lies in it. No field is the whole answer.
fn within(part: Option<&Pointer>, whole: Option<&Pointer>) -> bool {
    whole.is_none() || part == whole
}

/// The fields in which an answer fails, or only the whole if it fails outside them.
fn failing_fields(ruling: &Ruling, answer: usize) -> Vec<Option<&Pointer>> {
    let mut fields: Vec<_> = ruling.against(answer).map(|finding| finding.field.as_ref()).collect();
    fields.dedup();
    if fields.contains(&None) { vec![None] } else { fields }
}

/// The other implementations without whose answers these findings would not be.
fn against(findings: &[&Finding], answers: &[Answer], own: &Name) -> Vec<Name> {
    use FindingKind::{Minority, Oracle, OraclesDisagree, Tie};
    if !findings
        .iter()
        .all(|finding| matches!(finding.kind, Minority | Tie | Oracle | OraclesDisagree))
    {
        return Vec::new();
    }
    let parties =
        findings.iter().flat_map(|finding| &finding.groups).flat_map(|group| &group.answers);
    let mut names: Vec<Name> = parties
        .map(|index| answers[*index].implementation.clone())
        .filter(|id| id != own)
        .collect();
    names.sort();
    names.dedup();
    names
}

fn entry(case: &Case, answer: &Answer, field: Option<&Pointer>, against: Vec<Name>) -> Divergence {
    let text = match (&answer.outcome, field) {
        (Outcome::Output(output), Some(field)) => {
            output.node().at(field).map_or("", |part| part.text())
        }
        (outcome, _) => outcome.text(),
    };
    Divergence {
        case: case.id.clone(),
        implementation: answer.implementation.clone(),
        suite: None,
        step: case.steps[answer.step].name.clone(),
        producer: answer.producer.clone(),
        field: field.cloned(),
        kind: answer.outcome.kind(),
        excerpt: text[..text.floor_char_boundary(200)].to_owned(),
        digest: digest(case, answer, field),
        case_digest: case.digest(),
        file: case.origin.file.relative.clone(),
        against,
        timed_out_in: None,
        flaky: false,
        other_timeout: false,
        reason: String::new(),
    }
}
