//! `append_only`: others rely on a published case, so it stays as it is.

use std::collections::HashMap;

use super::change::Change;
use super::inventory::Entry;
use super::outcome::{Gate, GateOutcome, Violation, toml_string};
use crate::model::{Digest, Parity};
use crate::report::text::count;

pub fn check(change: &Change<'_>) -> GateOutcome {
    let added = change.now.entries.iter().filter(|entry| change.then.get(&entry.id).is_none());
    let added: HashMap<Digest, &Entry> = added.map(|entry| (entry.digest, entry)).collect();
    let findings = change.then.entries.iter().filter_map(|old| {
        let new = change.now.get(&old.id);
        let cause = match new {
            Some(new) => altered(change, old, new)?,
            None if change.now.left_unread(old) && change.untouched(old) => return None,
            None if change.now.left_unread(old) => "was edited under a `skip_path`".to_owned(),
            None => match added.get(&old.digest) {
                Some(renamed) => format!("was renamed to `{}`", renamed.id),
                None => "was removed".to_owned(),
            },
        };
        let remedy = format!(
            "restore it, and add any new version under a new id. To retire it, say why in {}:",
            change.config.file.display()
        );
        let finding =
            Violation::new(&new.unwrap_or(old).origin, format!("`{}` {cause}", old.id), remedy);
        let id = toml_string(&old.id);
        Some(finding.with_entry(format!("[[skip_test]]\ndesc = \"\"\ntests = [{id}]\n")))
    });
    let findings = findings.collect();
    let summary = count(change.then.entries.len(), "published case");
    GateOutcome { gate: Gate::AppendOnly, summary, findings }
}

/// How a case that still exists asks for something else, or for less.
fn altered(change: &Change<'_>, old: &Entry, new: &Entry) -> Option<String> {
    if old.question != new.question {
        return Some("was edited: its input or method changed".to_owned());
    }
    if old.digest != new.digest {
        return Some("was edited: its expected value changed".to_owned());
    }
    if let Some(skip) = &new.skip {
        let excused = skip.explained || old.skip.as_ref().is_some_and(|old| !old.explained);
        let how = Some(skip.reason.trim()).filter(|how| !how.is_empty()).unwrap_or("it is blank");
        return (!excused).then(|| format!("is skipped with no reason: {how}"));
    }
    if leniency(new.parity) > leniency(old.parity) {
        return Some("was edited: its `parity_class` is weaker".to_owned());
    }
    let before = change.base.config.implementation_ids();
    let ids = change.config.implementations.iter().map(|implementation| &implementation.id);
    let mut dropped =
        ids.filter(|id| before.contains(&id.as_str()) && old.allows(id) && !new.allows(id));
    dropped.next().map(|id| format!("was edited: its `implementations` now leave out {id}"))
}

fn leniency(parity: Parity) -> u8 {
    match parity {
        Parity::Required => 0,
        Parity::Intended => 1,
        Parity::BestEffort => 2,
        Parity::Unsupported => 3,
    }
}
