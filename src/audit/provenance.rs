//! `provenance`: an expected value may change only on the word of something outside.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::change::Change;
use super::inventory::Entry;
use super::outcome::{Gate, GateOutcome, Violation, toml_string};
use super::records::{Provenance, Records, content_digest};
use super::unread;
use crate::model::Digest;
use crate::report::text::count;

pub fn check(change: &Change<'_>) -> GateOutcome {
    let records = &change.records.provenance;
    let recorded: HashSet<_> = records.iter().map(|entry| (&entry.case, entry.digest)).collect();
    let changed = changed(change);
    let edits = edits(change, &changed);
    let is_recorded = |entry: &&Entry| recorded.contains(&(&entry.id, entry.digest));
    let unverified = edits.iter().filter(|cases| !cases.iter().any(is_recorded));
    let stale = records.iter().filter_map(|record| stale(change, record));
    let findings = unverified
        .map(|cases| unverified_violation(cases[0], cases.len() - 1))
        .chain(stale)
        .collect();
    let summary =
        format!("{} changed, {} on record", count(edits.len(), "expected value"), records.len());
    let mut outcome = GateOutcome { gate: Gate::Provenance, summary, findings };
    let unseen = unread::edited(change);
    let unseen = unseen.iter().filter(|(file, digest)| !recorded.contains(&(*file, **digest)));
    outcome.findings.extend(unseen.map(|(file, digest)| {
        unvouched(file, format!("`{file}` was edited under a `skip_path`"), file, *digest)
    }));
    outcome
}

/// The cases that expect something else than they did, under their old id or a new one.
fn changed<'a>(change: &Change<'a>) -> Vec<&'a Entry> {
    let gone = change.then.entries.iter().filter(|old| change.now.get(&old.id).is_none());
    let mut gone_by_question: HashMap<Digest, Vec<&Entry>> = HashMap::new();
    gone.for_each(|old| gone_by_question.entry(old.question).or_default().push(old));
    let differs = |old: &Entry, new: &Entry| {
        old.digest != new.digest && (old.has_expected || new.has_expected)
    };
    let changed = change.now.entries.iter().filter(|new| match change.then.get(&new.id) {
        Some(old) => differs(old, new),
        None => gone_by_question
            .get(&new.question)
            .is_some_and(|gone| gone.iter().all(|old| differs(old, new))),
    });
    changed.collect()
}

/// The changed cases, with those together that changed only by the same edit of shared goldens.
fn edits<'a>(change: &Change<'a>, changed: &[&'a Entry]) -> Vec<Vec<&'a Entry>> {
    let (mut edits, mut by_goldens) = (Vec::<Vec<_>>::new(), HashMap::new());
    for &entry in changed {
        let old = change.then.get(&entry.id).filter(|old| old.question == entry.question);
        let goldens = old.into_iter().flat_map(|old| old.goldens.iter().zip(&entry.goldens));
        let edited =
            goldens.filter(|(old, new)| content_digest(old).ok() != content_digest(new).ok());
        let edited: Vec<&Path> = edited.map(|(_, new)| new.as_path()).collect();
        let next = edits.len();
        let at = if edited.is_empty() { next } else { *by_goldens.entry(edited).or_insert(next) };
        edits.resize_with(next.max(at + 1), Vec::new);
        edits[at].push(entry);
    }
    edits
}

fn unverified_violation(entry: &Entry, sharers: usize) -> Violation {
    let mut what = if entry.has_expected { "changed" } else { "was taken out" }.to_owned();
    if sharers > 0 {
        what += &format!(" in a golden that it shares with {}", count(sharers, "other case"));
    }
    let cause = format!("the expected value of `{}` {what}", entry.id);
    unvouched(&entry.origin, cause, &entry.id, entry.digest)
}

fn unvouched(place: impl ToString, cause: String, case: &str, digest: Digest) -> Violation {
    Violation::new(
        place,
        cause + ", and no record vouches for that",
        format!(
            "check it against something other than the implementations under test, and name that \
             in {}:",
            Records::FILE
        ),
    )
    .with_entry(format!(
        "[[provenance]]\ncase = {}\ndigest = \"{digest}\"\nverified_against = \"\"\n",
        toml_string(case),
    ))
}

fn stale(change: &Change<'_>, record: &Provenance) -> Option<Violation> {
    let Provenance { case, digest, .. } = record;
    let file = change.config.root.join(case);
    let why = match change.now.get(case) {
        Some(entry) if entry.digest == *digest => return None,
        Some(entry) => format!("the case's digest is now {}", entry.digest),
        None if unread::digest(&file) == *digest => return None,
        None if file.is_file() && change.then.get(case).is_none() => {
            format!("the file's digest is now {}", unread::digest(&file))
        }
        None if change.may_be_unread(case) => return None,
        None => "there is no such case".to_owned(),
    };
    let cause = format!("the provenance of `{case}` is stale: {why}");
    let remedy = format!("delete the entry with the digest {digest}");
    Some(Violation::new(Records::FILE, cause, remedy))
}
