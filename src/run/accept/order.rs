//! A new expected value in the old one's order of keys, so that a diff shows only what changed.

use std::collections::HashMap;

use crate::json::{Json, Kind, Node};

/// Every token of `new` stays as it is spelled.
pub fn in_order_of(old: &Json, new: &Json) -> Json {
    let mut text = String::new();
    write(Some(old.node()), new.node(), &mut text);
    Json::parse(text).expect("only the order of members has changed")
}

fn write(old: Option<Node<'_>>, new: Node<'_>, out: &mut String) {
    let comma = |index: usize| if index == 0 { "" } else { "," };
    match (old.filter(|old| old.kind() == new.kind()), new.kind()) {
        (Some(old), Kind::Object) => {
            let mut places = HashMap::new();
            for (place, (key, value)) in old.members().enumerate() {
                places.entry(key.to_plain()).or_insert((place, value));
            }
            // A new key stays behind the one that it follows.
            let mut last = None;
            let mut members = Vec::from_iter(new.members().map(|(key, value)| {
                let known = places.get(&key.to_plain());
                last = known.map(|(place, _)| *place).or(last);
                (last, key, known.map(|(_, old)| *old), value)
            }));
            members.sort_by_key(|(place, ..)| *place);
            out.push('{');
            for (index, (_, key, old, value)) in members.into_iter().enumerate() {
                out.extend([comma(index), key.text(), ":"]);
                write(old, value, out);
            }
            out.push('}');
        }
        (Some(old), Kind::Array) => {
            let mut olds = old.items();
            out.push('[');
            for (index, item) in new.items().enumerate() {
                out.push_str(comma(index));
                write(olds.next(), item, out);
            }
            out.push(']');
        }
        _ => out.push_str(new.text()),
    }
}
