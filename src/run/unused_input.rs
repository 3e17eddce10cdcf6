//! A suite's `input` that would change nothing, because a plain program is never given it.

use crate::config::{Implementation, Suite};
use crate::json::{Json, Kind, Node, Pointer};
use crate::model::Diagnostic;

/// One warning for each plain program that misses any of it; with `strict`, errors. An adapter is
/// sent the whole input.
pub fn unused_input(suite: &Suite, chosen: &[Implementation], strict: bool) -> Vec<Diagnostic> {
    let Some(input) = suite.input.as_ref().map(|input| Json::from(&input.0)) else {
        return Vec::new();
    };
    let given = leaves(input.node(), &[]);
    let unused_by = |implementation: &Implementation| {
        let calls = implementation.exec.values().flat_map(|calls| calls.as_slice());
        let used = Vec::from_iter(calls.flat_map(|call| call.fields()));
        let overlap = |one: &Pointer, other: &Pointer| {
            one.segments().iter().zip(other.segments()).all(|(one, other)| one == other)
        };
        let unused = given.iter().filter(|leaf| !used.iter().any(|field| overlap(field, leaf)));
        let unused = Vec::from_iter(unused.map(Pointer::to_string));
        let cause = format!(
            "suite `{}` sets {} in every input, but no command of {} uses that",
            suite.id,
            unused.join(", "),
            implementation.id
        );
        let hint =
            format!(r#"pass it on, as in {{ if = "{}", then = ["--flag"] }}"#, unused.first()?);
        Some(if strict { Diagnostic::error(cause) } else { Diagnostic::warning(cause) }.hint(hint))
    };
    chosen.iter().filter(|one| !one.exec.is_empty()).filter_map(unused_by).collect()
}

fn leaves(node: Node<'_>, path: &[String]) -> Vec<Pointer> {
    if node.kind() != Kind::Object {
        return vec![Pointer::new(path.to_vec())];
    }
    let within =
        |(key, value): (Node<'_>, _)| leaves(value, &[path, &[key.to_plain().into()]].concat());
    node.members().flat_map(within).collect()
}
