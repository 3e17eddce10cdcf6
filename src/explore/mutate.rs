//! New inputs from old: small changes to one case, often with parts of another, the donor.

use fastrand::Rng;

use super::generate::{self, below, number, one_in, pick};
use super::mutate_text::{mutate_bytes, mutate_text};
use super::schema::{children, is_integer};
use super::text::is_readable;
use crate::config::fuzz::{Schema, Spelling};
use crate::json::{Text, Value};

/// How often a change that the schema refuses is tried again.
const ATTEMPTS: usize = 16;

/// One of `examples` with one to three changes that keep it within `schema`.
pub fn mutant(rng: &mut Rng, examples: &[Value], schema: &Schema) -> Value {
    let mut value = examples[below(rng, examples.len())].clone();
    let mut wanted = [1, 1, 1, 2, 2, 3][below(rng, 6)];
    for _ in 0..ATTEMPTS {
        let (mut changed, donor) = (value.clone(), &examples[below(rng, examples.len())]);
        change(rng, &mut changed, donor, schema);
        if changed != value && schema.admits(&changed) {
            (value, wanted) = (changed, wanted - 1);
        }
        if wanted == 0 {
            break;
        }
    }
    value
}

fn change(rng: &mut Rng, value: &mut Value, donor: &Value, schema: &Schema) {
    let branch = schema.branch(value);
    match value {
        _ if schema.choices.is_some() || one_in(rng, 24) => {
            *value = generate::value(rng, schema, 2);
        }
        _ if one_in(rng, 12) => *value = part_of(rng, donor).clone(),
        Value::Null => *value = generate::value(rng, schema, 2),
        Value::Bool(truth) => *truth = !*truth,
        Value::Number(old) => *value = number(&change_number(rng, old.as_str(), branch)),
        Value::String(text) => change_string(rng, text, donor, branch),
        Value::Array(items) => change_array(rng, items, donor, branch),
        Value::Object(members) => change_object(rng, members, donor, branch),
    }
}

/// The value, or something inside it.
fn part_of<'a>(rng: &mut Rng, value: &'a Value) -> &'a Value {
    match pick(rng, &children(value)) {
        Some(child) if rng.bool() => part_of(rng, child),
        _ => value,
    }
}

fn change_number(rng: &mut Rng, old: &str, schema: &Schema) -> String {
    match (rng.u32(..6), old.parse::<i128>()) {
        (0, Ok(old)) => old.saturating_add(rng.i128(-2..=2)).to_string(),
        (1, _) => old.strip_prefix('-').map_or_else(|| format!("-{old}"), Into::into),
        (2, _) if is_integer(old) && old != "0" => format!("{old}{}", rng.digit(10)),
        (3 | 4, _) if schema.format.is_none() => generate::float(rng, schema),
        _ => generate::integer(rng, schema),
    }
}

fn change_string(rng: &mut Rng, text: &mut Text, donor: &Value, schema: &Schema) {
    let Some(old) = text.as_str() else { return };
    let donor = donor.as_str().or_else(|| part_of(rng, donor).as_str()).unwrap_or(old);
    let new = if schema.format == Some(Spelling::Decimal) {
        change_number(rng, old, schema)
    } else if let Some(bytes) = schema.bytes_of(old) {
        let donor = hex::decode(donor).unwrap_or_default();
        hex::encode(match is_readable(&bytes) && !one_in(rng, 10) {
            true => mutate_text(rng, &bytes, &donor),
            false => mutate_bytes(rng, &bytes, &donor),
        })
    } else {
        String::from_utf8_lossy(&mutate_text(rng, old.as_bytes(), donor.as_bytes())).into_owned()
    };
    *text = new.into();
}

fn change_array(rng: &mut Rng, items: &mut Vec<Value>, donor: &Value, schema: &Schema) {
    let donor = pick(rng, &children(donor)).copied().unwrap_or(donor);
    if items.is_empty() {
        return items.push(donor.clone());
    }
    let (at, other) = (below(rng, items.len()), below(rng, items.len()));
    match rng.u32(..10) {
        0 => _ = items.remove(at),
        1 => items.insert(at, items[other].clone()),
        2 => items.insert(at, donor.clone()),
        3 => items.push(generate::value(rng, schema.item(), 2)),
        4 => items.swap(at, other),
        _ => change(rng, &mut items[at], donor, schema.item()),
    }
}

fn change_object(rng: &mut Rng, members: &mut Vec<(Text, Value)>, donor: &Value, schema: &Schema) {
    let choice = rng.u32(..10);
    if choice < 3 || members.is_empty() {
        let Value::Object(offered) = part_of(rng, donor) else { return };
        if let Some((key, value)) = pick(rng, offered) {
            members.retain(|(other, _)| other != key);
            members.push((key.clone(), value.clone()));
        }
        return;
    }
    let at = below(rng, members.len());
    if choice == 3 {
        members.remove(at);
        return;
    }
    let (key, value) = &mut members[at];
    let donor = key.as_str().and_then(|key| donor.get(key)).unwrap_or(donor);
    change(rng, value, donor, schema.member(key));
}
