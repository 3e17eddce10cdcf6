//! What an entry with a `url` must be, for its answers to be its own.

use super::{Checker, Implementation, Isolation};
use crate::model::Diagnostic;

pub(super) fn check(all: &[Implementation], at: &mut Checker) {
    at.each("implementation", all, |entry, at| {
        let Some(url) = &entry.url else { return };
        let collides = |other: &&Implementation| match &other.url {
            Some(theirs) if entry.command.is_some() || other.command.is_some() => {
                url.shares_a_port_with(theirs)
            }
            theirs => theirs.as_ref().is_some_and(|theirs| url.is_the_same_as(theirs)),
        };
        let needs_a_process =
            entry.build.is_some() || entry.stop.is_some() || entry.isolation == Isolation::Case;
        let mut earlier = all.iter().take_while(|other| other.id != entry.id);
        let problem = if !entry.exec.is_empty() || entry.recorded.is_some() {
            Diagnostic::error("what has a `url` has no `exec`, and is not `recorded`")
        } else if entry.workers.is_some_and(|count| count.get() > 1) {
            Diagnostic::error("a `url` is one server, so it cannot have several `workers`")
        } else if entry.command.is_none() && needs_a_process {
            Diagnostic::error("`build`, `stop` and `isolation` need a server that is started here")
                .hint("add the `command` that starts it")
        } else if let Some(Implementation { id, .. }) = earlier.find(collides) {
            Diagnostic::error(format!("the server of `{id}` would answer for `{}` too", entry.id))
                .hint("give each a port of its own")
        } else {
            return;
        };
        at.report("url", problem);
    });
}
