//! The right answers that a case lists at the places of `expected_any`.

use crate::json::{Json, Kind, Node};
use crate::model::Expectation;

/// `found` is what one place holds or, with `by_field`, an object of what each field's place holds.
pub fn of(found: &Json, by_field: bool) -> Result<Expectation, String> {
    let columns = match by_field {
        true => found.node().members().map(|(key, node)| (key.to_plain(), node)).collect(),
        false => vec![("".into(), found.node())],
    };
    let items = |node| (Node::kind(node) == Kind::Array).then(|| Vec::from_iter(node.items()));
    let lists = Vec::from_iter(columns.iter().map(|(_, node)| items(*node)));
    let mut lengths = lists.iter().flatten().map(Vec::len);
    let Some(count) = lengths.next() else { return Ok(Expectation::Output(found.clone())) };
    if let Some(other) = lengths.find(|length| *length != count) {
        return Err(format!(
            "the lists of `expected_any` are read in step, but have {count} and {other} items"
        ));
    }
    let choice = |index: usize| {
        let mut parts = columns.iter().zip(&lists).map(|((field, node), list)| {
            (field, found.part(list.as_ref().map_or(*node, |items| items[index])))
        });
        if by_field { Some(Json::object(parts)) } else { parts.next().map(|(_, whole)| whole) }
    };
    Expectation::any((0..count).filter_map(choice).map(Expectation::Output))
        .ok_or_else(|| "the list of `expected_any` is empty, so no answer would be right".into())
}
