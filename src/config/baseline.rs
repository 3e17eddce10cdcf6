//! What a `baseline` must be, for a green run against it to mean something.

use super::{Checker, Implementation, Optional};
use crate::model::Diagnostic;

pub(super) fn check(all: &[Implementation], at: &mut Checker) {
    let start = |it: &Implementation| {
        let url = it.url.as_ref().map(|url| url.0.as_str());
        serde_json::json!([it.command, it.exec, url, it.cwd, it.env])
    };
    let first = all.iter().find(|entry| entry.baseline).map(|entry| &entry.id);
    at.each("implementation", all, |entry, at| {
        let is_same = |other: &&Implementation| other.is_live() && start(other) == start(entry);
        let problem = if !entry.baseline {
            return;
        } else if let Some(first) = first.filter(|first| **first != entry.id) {
            Diagnostic::error(format!("there can be one baseline, and that is `{first}`"))
        } else if entry.oracle {
            Diagnostic::error("a baseline may be wrong, so it cannot be an `oracle`")
        } else if entry.optional != Optional::Nowhere {
            Diagnostic::error("a baseline cannot be `optional`")
                .hint("to run without it, name the others in --impl or in a suite")
        } else if let Some(Implementation { id, .. }) = all.iter().find(is_same) {
            Diagnostic::error(format!(
                "the baseline would run the code of `{id}`, and excuse all of it"
            ))
            .hint("give it another `command`, `cwd` or `env`, which leads to the released code")
        } else {
            return;
        };
        at.report("baseline", problem);
    });
}
