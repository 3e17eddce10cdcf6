//! Values made from a schema, with a liking for those that implementations get wrong.

use fastrand::Rng;
use ruint::aliases::U512;

use super::schema::ANYTHING;
use crate::config::fuzz::{Schema, Spelling, Type};
use crate::json::{Node, Value};

/// Where widths of integers, and of the integers that floats hold exactly, end.
const BITS: [usize; 14] = [7, 8, 15, 16, 24, 31, 32, 52, 53, 63, 64, 127, 128, 256];
/// Around the block sizes of hashes, and the limits of length prefixes.
const LENGTHS: [usize; 16] = [15, 16, 20, 31, 32, 33, 55, 56, 63, 64, 65, 76, 112, 128, 255, 256];
const BYTES: [u8; 16] =
    [0, 1, 0x7f, 0x80, 0x81, 0xbf, 0xc0, 0xc2, 0xe0, 0xed, 0xf0, 0xf4, 0xfc, 0xfd, 0xfe, 0xff];
#[rustfmt::skip]
const FLOATS: [&str; 20] = [
    "-0.0", "0.1", "0.5", "-0.5", "1.0", "1.5", "2.5", "0.49999999999999994", "1e-7", "1e-5", "1e15",
    "1e21", "1e23", "5e-324", "2.2250738585072014e-308", "1.7976931348623157e308", "-1e308",
    "4503599627370497.0", "0.30000000000000004", "3.4028235e38",
];
/// Controls, blanks, odd cases, digits of other scripts, combining marks, and the ends of ranges.
/// Lone surrogates are left out: most adapters' JSON readers would change them.
const AWKWARD: &str = "\0\t\n\u{b}\u{c}\r\u{1b}\u{1f}\"\\\u{7f}\u{80}\u{85}\u{a0}\u{b5}\u{df}\u{e9}\
    \u{ff}\u{130}\u{131}\u{149}\u{17f}\u{1c5}\u{301}\u{345}\u{3a3}\u{3c2}\u{660}\u{7ff}\u{800}\u{10d0}\
    \u{1e9e}\u{1f80}\u{200b}\u{200d}\u{2028}\u{2029}\u{202e}\u{212a}\u{3000}\u{d7ff}\u{e000}\u{fb01}\
    \u{feff}\u{ff11}\u{fffd}\u{fffe}\u{ffff}\u{10000}\u{10400}\u{1f600}\u{10ffff}";
/// Below this depth, a value of any type is a scalar.
const MAX_DEPTH: usize = 3;

pub fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> Option<&'a T> {
    // `usize` would draw other numbers on a 32-bit machine.
    (!items.is_empty()).then(|| &items[rng.u32(..items.len() as u32) as usize])
}

fn one_of<T: Copy, const N: usize>(rng: &mut Rng, items: [T; N]) -> T {
    items[below(rng, N)]
}

pub fn below(rng: &mut Rng, end: usize) -> usize {
    rng.u64(..end as u64) as usize
}

pub fn one_in(rng: &mut Rng, odds: u32) -> bool {
    rng.u32(..odds) == 0
}

/// The number that `text` spells, or null.
pub fn number(text: &str) -> Value {
    Node::parse(text).map_or(Value::Null, Node::to_value)
}

pub fn value(rng: &mut Rng, schema: &Schema, depth: usize) -> Value {
    let choice = schema.choices.as_ref().and_then(|choices| pick(rng, choices));
    if let Some(fixed) = schema.constant.as_ref().or(choice) {
        return fixed.0.clone();
    }
    if let Some(branch) = schema.any_of.as_ref().and_then(|branches| pick(rng, branches)) {
        return value(rng, branch, depth);
    }
    match pick(rng, &schema.kinds.0).copied().unwrap_or_else(|| any_type(rng, depth)) {
        Type::Null => Value::Null,
        Type::Boolean => Value::Bool(rng.bool()),
        Type::Integer => number(&integer(rng, schema)),
        Type::Number => number(&float(rng, schema)),
        Type::String => Value::string(string(rng, schema)),
        Type::Array => {
            let usual = if depth < 2 && !schema.kinds.0.is_empty() { 256 } else { 4 };
            let count = length(rng, schema.min_items, schema.max_items, usual);
            Value::Array((0..count).map(|_| value(rng, schema.item(), depth + 1)).collect())
        }
        Type::Object => object(rng, schema, depth),
    }
}

fn any_type(rng: &mut Rng, depth: usize) -> Type {
    match depth < MAX_DEPTH && one_in(rng, 3) {
        true => one_of(rng, [Type::Array, Type::Object]),
        false => {
            one_of(rng, [Type::Null, Type::Boolean, Type::Integer, Type::Number, Type::String])
        }
    }
}

fn object(rng: &mut Rng, schema: &Schema, depth: usize) -> Value {
    let mut members = Vec::new();
    for (key, property) in &schema.properties {
        if schema.required.contains(key) || rng.bool() {
            members.push((key.as_str().into(), value(rng, property, depth + 1)));
        }
    }
    if schema.additional_properties.unwrap_or(schema.properties.is_empty()) {
        for _ in 0..rng.u32(..4) {
            let key = String::from_iter((0..rng.u32(..3)).map(|_| character(rng)));
            if !schema.properties.contains_key(&key) {
                let key = key.into();
                members.retain(|(other, _)| *other != key);
                members.push((key, value(rng, &ANYTHING, depth + 1)));
            }
        }
    }
    Value::Object(members)
}

/// Mostly short, and now and then at a bound. `usual` caps it where the schema does not.
fn length(rng: &mut Rng, least: Option<usize>, most: Option<usize>, usual: usize) -> usize {
    let least = least.unwrap_or(0);
    let most = most.unwrap_or(least + usual).min(least + (1 << 16));
    let wanted = match rng.u32(..20) {
        0 => most,
        1 => least + below(rng, most - least + 1),
        2 | 3 => one_of(rng, LENGTHS),
        _ => least + below(rng, 9),
    };
    wanted.clamp(least, most)
}

/// Next to a power of two or of ten.
pub fn boundary(rng: &mut Rng) -> String {
    let power = match rng.u32(..4) {
        0 => U512::from(10).pow(U512::from(rng.u32(..22))),
        1 => U512::ONE << below(rng, 66),
        _ => U512::ONE << one_of(rng, BITS),
    };
    (power + U512::from(rng.u32(..3)) - U512::ONE).to_string()
}

/// Without a bound, a JSON number stays within 64 bits, and a decimal string does not.
pub fn integer(rng: &mut Rng, schema: &Schema) -> String {
    let [least, most] = schema.integer_bounds();
    let low = least.unwrap_or(most.unwrap_or(0).min(0).saturating_add(i64::MIN.into()));
    let high = most.unwrap_or(least.unwrap_or(0).max(0).saturating_add(i64::MAX.into()));
    let sign = if low < 0 && one_in(rng, 3) { "-" } else { "" };
    let text = match rng.u32(..10) {
        0 => low.saturating_add(rng.i128(0..2)).to_string(),
        1 => high.saturating_sub(rng.i128(0..2)).to_string(),
        2 | 3 => format!("{sign}{}", rng.u32(..17)),
        4..7 => format!("{sign}{}", boundary(rng)),
        7 | 8 => format!("{sign}{}", rng.u64(..) >> rng.u32(..64)),
        _ => String::new(),
    };
    let fits = match schema.format {
        Some(_) => schema.admits(&Value::string(text.as_str())),
        None => text != "-0" && text.parse().is_ok_and(|number| (low..=high).contains(&number)),
    };
    if fits { text } else { rng.i128(low..=high).to_string() }
}

pub fn float(rng: &mut Rng, schema: &Schema) -> String {
    let text = match rng.u32(..6) {
        0 => integer(rng, &ANYTHING),
        1 | 2 => one_of(rng, FLOATS).to_owned(),
        3 => format!("{:?}", f64::from(rng.i32(-2000..2000)) / one_of(rng, [2.0, 10.0, 1000.0])),
        4 => format!("{}e{}", rng.i32(-99..100), rng.i32(-30..30)),
        _ => format!("{:?}", f64::from_bits(rng.u64(..))),
    };
    let made = number(&text);
    if made != Value::Null && schema.admits(&made) {
        return text;
    }
    let [least, most] = schema.float_bounds();
    let low = least.unwrap_or(most.unwrap_or(0.0).min(0.0) - 1e6);
    let high = most.unwrap_or(low.max(0.0) + 1e6);
    let inside = rng.f64();
    let share = one_of(rng, [0.0, 1.0, inside, inside]);
    format!("{:?}", (low * (1.0 - share) + high * share).clamp(low, high))
}

pub fn byte(rng: &mut Rng) -> u8 {
    if rng.bool() { one_of(rng, BYTES) } else { rng.u8(..) }
}

pub fn character(rng: &mut Rng) -> char {
    match rng.u32(..10) {
        0..3 => rng.alphanumeric(),
        3..6 => rng.char(' '..='~'),
        6..9 => AWKWARD.chars().nth(below(rng, AWKWARD.chars().count())).unwrap_or_default(),
        _ if rng.bool() => rng.char('\0'..'\u{3000}'),
        _ => rng.char(..),
    }
}

fn string(rng: &mut Rng, schema: &Schema) -> String {
    let (least, most) = (schema.min_length, schema.max_length);
    match schema.format {
        Some(Spelling::Decimal) => integer(rng, schema),
        Some(Spelling::Hex) => {
            let count = length(rng, least.map(|n| n.div_ceil(2)), most.map(|n| n / 2), 256);
            let same = one_in(rng, 8).then(|| byte(rng));
            hex::encode(Vec::from_iter((0..count).map(|_| same.unwrap_or_else(|| byte(rng)))))
        }
        None => (0..length(rng, least, most, 256)).map(|_| character(rng)).collect(),
    }
}
