//! Known divergences: which entries still hold, and the entries that a case's answers would need.

use super::hearing::{Excuse, Hearing, Ruling};
use super::view::View;
use crate::json::Pointer;
use crate::model::{Answer, Case, Digest, Divergence, Finding, FindingKind, Name, Outcome};

/// What an entry amounts to in this run.
enum Validity {
    /// It excuses the answer at this index.
    Holds(usize),
    Stale(String),
    /// The run cannot tell.
    Untested,
}

/// A case's ruling under its entries. An excused answer has no vote, and that can make others fail,
/// as when it was an oracle's. So the entries are applied in rounds, until no more of them hold.
pub struct Excusal<'a> {
    /// With all the entries that hold.
    pub ruling: Ruling,
    /// Those of the rounds before, from the one with no entry on.
    pub earlier: Vec<Ruling>,
    /// Each with the index of its answer.
    pub holding: Vec<(usize, &'a Divergence)>,
    pub stale: Vec<(&'a Divergence, String)>,
}

impl<'a> Excusal<'a> {
    pub fn new(hearing: &Hearing<'_>, entries: &'a [Divergence]) -> Self {
        let (mut ruling, mut earlier, mut holding) = (hearing.rule(), Vec::new(), Vec::new());
        let plainly = |entry| (entry, validity(entry, hearing, &ruling));
        let mut pending = Vec::from_iter(entries.iter().map(plainly));
        loop {
            let held = holding.len();
            pending.retain(|(entry, plainly)| {
                let later = (held > 0).then(|| validity(entry, hearing, &ruling));
                let Validity::Holds(index) = later.as_ref().unwrap_or(plainly) else { return true };
                holding.push((*index, *entry));
                false
            });
            if holding.len() == held {
                break;
            }
            let excused: Vec<Excuse<'_>> =
                holding.iter().map(|(index, entry)| (*index, entry.field.as_ref())).collect();
            let next = Hearing { excused: &excused, ..*hearing }.rule();
            earlier.push(std::mem::replace(&mut ruling, next));
        }
        let stale = pending.into_iter().filter_map(|(entry, plainly)| match plainly {
            Validity::Stale(cause) => Some((entry, cause)),
            _ => None,
        });
        Self { ruling, earlier, holding, stale: stale.collect() }
    }

    fn excuses(&self, answer: usize, field: Option<&Pointer>) -> bool {
        self.holding.iter().any(|(at, entry)| *at == answer && within(field, entry.field.as_ref()))
    }
}

/// The digest of an answer, or of one field of it, as it is compared.
fn digest(case: &Case, answer: &Answer, field: Option<&Pointer>) -> Option<Digest> {
    let skipped = case.skipped_fields(&answer.implementation).collect();
    View { skipped, ..View::of_outcome(&answer.outcome, &case.rules)? }
        .digest(case.rules.mode, field)
}

fn is_unchanged(entry: &Divergence, case: &Case, answer: &Answer) -> bool {
    let field = entry.field.as_ref();
    // An entry may be older than a skip of one of its answer's fields.
    let with_skipped =
        || View::of_outcome(&answer.outcome, &case.rules)?.digest(case.rules.mode, field);
    entry.kind == answer.outcome.kind()
        && (entry.digest == digest(case, answer, field) || entry.digest == with_skipped())
}

fn validity(entry: &Divergence, hearing: &Hearing<'_>, ruling: &Ruling) -> Validity {
    let (case, field) = (hearing.case, entry.field.as_ref());
    let left_out = |it: &Answer| matches!(it.outcome, Outcome::Skipped(_) | Outcome::Limit(_));
    let has_a_say = |id: &Name| {
        let covers = |skipped: &Pointer| field.is_some_and(|it| is_in(it, skipped));
        !case.skipped_fields(id).any(covers)
    };
    let ran = |id: &Name| {
        let mut own =
            hearing.answers.iter().filter(|answer| answer.implementation == *id).peekable();
        own.peek().is_some() && !own.any(left_out) && has_a_say(id)
    };
    if case.skip.is_none() && !case.allows(&entry.implementation) {
        return Validity::Stale("the case is no longer put to this implementation".to_owned());
    }
    let named = hearing.answers.iter().position(|answer| entry.names(case, answer));
    let tested = match named {
        Some(index) => !left_out(&hearing.answers[index]) && has_a_say(&entry.implementation),
        None => ran(&entry.implementation) && entry.producer.iter().all(ran),
    };
    if !tested {
        return Validity::Untested;
    }
    if entry.case_digest != case.digest() {
        return Validity::Stale("the case has changed since this was recorded".to_owned());
    }
    let Some(index) = named else {
        // Others read that producer, so it is the two that did not run together.
        let read = |answer: &Answer| answer.producer.is_some() && answer.producer == entry.producer;
        let renamed = case.steps.iter().all(|step| step.name != entry.step);
        return match !renamed && hearing.answers.iter().any(read) {
            true => Validity::Untested,
            false => Validity::Stale("the step that it names was not reached".to_owned()),
        };
    };
    let unchanged = is_unchanged(entry, case, &hearing.answers[index]);
    let fails = ruling.against(index).any(|finding| match (field, &finding.field) {
        (Some(field), Some(failing)) => is_in(field, failing),
        _ => true,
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

/// The entries to add and those of `known` to drop, after which nothing fails and nothing is stale.
pub fn amend<'a>(
    hearing: &Hearing<'_>,
    known: &'a [Divergence],
) -> (Vec<Divergence>, Vec<&'a Divergence>) {
    let stale = Excusal::new(hearing, known).stale;
    let fresh = known.iter().filter(|old| stale.iter().all(|(entry, _)| entry != old));
    let mut entries = Vec::from_iter(fresh.cloned());
    loop {
        let mut needed = needed(hearing, &Excusal::new(hearing, &entries));
        needed.retain(|new| !entries.contains(new));
        if needed.is_empty() {
            break;
        }
        let replaces = |new: &Divergence, old: &Divergence| {
            (&new.implementation, &new.step, &new.producer)
                == (&old.implementation, &old.step, &old.producer)
                && within(old.field.as_ref(), new.field.as_ref())
        };
        entries.retain(|old| !needed.iter().any(|new| replaces(new, old)));
        entries.extend(needed);
    }
    let stale = Excusal::new(hearing, &entries).stale;
    let kept = Vec::from_iter(entries.iter().filter(|it| stale.iter().all(|(old, _)| old != it)));
    let added = kept.iter().filter(|entry| !known.contains(entry)).map(|entry| (*entry).clone());
    (added.collect(), known.iter().filter(|old| !kept.contains(old)).collect())
}

/// Entries for the failures that none excuses, in the first round that has any.
fn needed(hearing: &Hearing<'_>, excusal: &Excusal<'_>) -> Vec<Divergence> {
    let (case, answers, mut entries) = (hearing.case, hearing.answers, Vec::new());
    for ruling in excusal.earlier.iter().chain([&excusal.ruling]) {
        for index in (0..answers.len()).filter(|index| ruling.statuses[*index].fails()) {
            let fields = failing_fields(ruling, index).into_iter();
            for field in fields.filter(|field| !excusal.excuses(index, *field)) {
                let findings = ruling.against(index).filter(|it| within(it.field.as_ref(), field));
                let own = &answers[index].implementation;
                let against = against(&Vec::from_iter(findings), answers, own);
                entries.push(entry(case, &answers[index], field, against));
            }
        }
        if !entries.is_empty() {
            break;
        }
    }
    entries
}

fn is_in(part: &Pointer, whole: &Pointer) -> bool {
    part.segments().starts_with(whole.segments())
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
    use FindingKind::{Baseline, Minority, Oracle, OraclesDisagree, Tie};
    if !findings
        .iter()
        .all(|finding| matches!(finding.kind, Minority | Tie | Baseline | Oracle | OraclesDisagree))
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
