//! New inputs from old: small changes to one case, often with parts of another, the donor.

use fastrand::Rng;

use super::dictionary::Dictionary;
use super::generate::{self, below, number, one_in, pick};
use super::mutate_text::{mutate_bytes, mutate_text};
use super::schema::{children, is_integer};
use super::text::is_readable;
use crate::config::fuzz::{Schema, Spelling};
use crate::json::{Text, Value};

/// What a change has to work with.
#[derive(Clone, Copy)]
pub struct Material<'a> {
    /// The part of another input that corresponds to the part being changed.
    pub donor: &'a Value,
    pub dictionary: &'a Dictionary,
}

/// Makes one change, which may leave the schema.
pub fn change(rng: &mut Rng, value: &mut Value, from: Material, schema: &Schema) {
    let branch = schema.branch(value);
    match value {
        _ if schema.choices.is_some() || one_in(rng, 48) => {
            *value = generate::value(rng, schema, 2);
        }
        _ if one_in(rng, 24) => *value = part_of(rng, from.donor).clone(),
        Value::Null => *value = generate::value(rng, schema, 2),
        Value::Bool(truth) => *truth = !*truth,
        Value::Number(old) => *value = number(&change_number(rng, old.as_str(), branch)),
        Value::String(text) => change_string(rng, text, from, branch),
        Value::Array(items) => change_array(rng, items, from, branch),
        Value::Object(members) => change_object(rng, members, from, branch),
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

fn change_string(rng: &mut Rng, text: &mut Text, from: Material, schema: &Schema) {
    let Material { donor, dictionary } = from;
    let Some(old) = text.as_str() else { return };
    let donor = donor.as_str().or_else(|| part_of(rng, donor).as_str()).unwrap_or(old);
    let new = if schema.format == Some(Spelling::Decimal) {
        change_number(rng, old, schema)
    } else if let Some(bytes) = schema.bytes_of(old) {
        let donor = hex::decode(donor).unwrap_or_default();
        hex::encode(match is_readable(&bytes) && !one_in(rng, 10) {
            true => mutate_text(rng, &bytes, &donor, dictionary),
            false => mutate_bytes(rng, &bytes, &donor),
        })
    } else {
        let new = mutate_text(rng, old.as_bytes(), donor.as_bytes(), dictionary);
        String::from_utf8_lossy(&new).into_owned()
    };
    *text = new.into();
}

fn change_array(rng: &mut Rng, items: &mut Vec<Value>, from: Material, schema: &Schema) {
    let donor = pick(rng, &children(from.donor)).copied().unwrap_or(from.donor);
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
        _ => change(rng, &mut items[at], Material { donor, ..from }, schema.item()),
    }
}

fn change_object(rng: &mut Rng, members: &mut Vec<(Text, Value)>, from: Material, schema: &Schema) {
    // A record that has all its members, and needs them all, can only change within one.
    let is_fixed = schema.additional_properties == Some(false)
        && schema.required.len() == schema.properties.len();
    let choice = if is_fixed { 9 } else { rng.u32(..10) };
    if choice < 3 || members.is_empty() {
        let Value::Object(offered) = part_of(rng, from.donor) else { return };
        if let Some((key, value)) = pick(rng, offered) {
            members.retain(|(other, _)| other != key);
            members.push((key.clone(), value.clone()));
        }
        return;
    }
    // The larger of two, since a document has more to change than its file name does.
    let [one, other] = [(); 2].map(|()| below(rng, members.len()));
    let at = if size(&members[one].1) >= size(&members[other].1) { one } else { other };
    if choice == 3 {
        members.remove(at);
        return;
    }
    let (key, value) = &mut members[at];
    if let Some(seen) = from.dictionary.value_of(rng, key).filter(|_| one_in(rng, 10)) {
        return *value = seen.clone();
    }
    let donor = key.as_str().and_then(|key| from.donor.get(key)).unwrap_or(from.donor);
    change(rng, value, Material { donor, ..from }, schema.member(key));
}

/// Roughly how much there is to change.
fn size(value: &Value) -> usize {
    match value {
        Value::String(text) => text.as_bytes().len(),
        Value::Array(items) => items.len() * 4,
        Value::Object(members) => members.len() * 8,
        _ => 1,
    }
}
