//! `provenance`: an expected value may change only on the word of something outside.

use std::collections::{HashMap, HashSet};

use super::change::Change;
use super::inventory::Entry;
use super::outcome::{Gate, GateOutcome, Violation, toml_string};
use super::records::{Provenance, Records};
use super::unread;
use crate::model::Digest;
use crate::report::text::count;

pub fn check(change: &Change<'_>) -> GateOutcome {
    let records = &change.records.provenance;
    let recorded: HashSet<_> = records.iter().map(|entry| (&entry.case, entry.digest)).collect();
    let changed = changed(change);
    let unverified = changed.iter().filter(|entry| !recorded.contains(&(&entry.id, entry.digest)));
    let stale = records.iter().filter_map(|record| stale(change, record));
    let findings = unverified.map(|entry| unverified_violation(entry)).chain(stale).collect();
    let summary =
        format!("{} changed, {} on record", count(changed.len(), "expected value"), records.len());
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

fn unverified_violation(entry: &Entry) -> Violation {
    let what = if entry.has_expected { "changed" } else { "was taken out" };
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
