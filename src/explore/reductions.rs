//! The simpler values that a value can be turned into, boldest first.

use std::iter::{empty, once, successors};
use std::rc::Rc;

use super::generate::number;
use super::schema::{children, is_integer};
use super::text::{
    Class, Span, atoms, characters, class, groups, indented_blocks, is_readable, lines, replaced,
    statements, tokens,
};
use crate::config::fuzz::{Schema, Spelling, Type};
use crate::json::Value;

type Many<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

/// In a list no longer than this, every run of neighbours is a candidate for removal.
const SHORT: usize = 16;

/// Any other character gives way to the first of these that will do, so that inputs with one cause
/// end up the same.
const PLAINEST: [&str; 7] = ["a", "0", " ", "\n", ".", "\u{1}", "\u{e9}"];
/// What the names in an input become.
const NAMES: [&str; 4] = ["a", "b", "c", "d"];

/// Not all of them are within the schema, which only says how to read strings and choices.
pub fn all_reductions<'a>(value: &'a Value, schema: &'a Schema) -> Many<'a, Value> {
    Box::new(reductions(value, schema).chain(once(value).flat_map(renamed_keys)))
}

/// A key gets a plainer name, along with each mention of it.
fn renamed_keys(value: &Value) -> Vec<Value> {
    fn keys<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
        if let Value::Object(members) = value {
            found.extend(members.iter().filter_map(|(key, _)| key.as_str()));
        }
        children(value).into_iter().for_each(|child| keys(child, found));
    }
    fn renamed(value: &Value, old: &str, new: &str) -> Value {
        match value {
            Value::String(text) => match text.as_str() {
                Some(text) if text == old => Value::string(new),
                Some(text) => Value::string(&*String::from_utf8_lossy(&with_word_replaced(
                    text.as_bytes(),
                    old.as_bytes(),
                    new,
                ))),
                None => value.clone(),
            },
            Value::Array(items) => {
                Value::Array(items.iter().map(|it| renamed(it, old, new)).collect())
            }
            Value::Object(members) => {
                Value::Object(Vec::from_iter(members.iter().map(|(key, it)| {
                    (
                        if key.as_str() == Some(old) { new.into() } else { key.clone() },
                        renamed(it, old, new),
                    )
                })))
            }
            _ => value.clone(),
        }
    }
    let mut all = Vec::new();
    keys(value, &mut all);
    all.sort_unstable();
    all.dedup();
    let Some(new) = NAMES.into_iter().find(|name| !all.contains(name)) else { return Vec::new() };
    let longer = all.iter().filter(|old| (old.len(), **old) > (1, new));
    longer.take(SHORT).map(|old| renamed(value, old, new)).collect()
}

fn with_word_replaced(text: &[u8], old: &[u8], new: &str) -> Vec<u8> {
    let pieces = tokens(text).into_iter().map(|token| &text[token]);
    pieces.flat_map(|token| if token == old { new.as_bytes() } else { token }).copied().collect()
}

fn reductions<'a>(value: &'a Value, schema: &'a Schema) -> Many<'a, Value> {
    let schema = schema.branch(value);
    if let Some(choices) = &schema.choices {
        return Box::new(
            choices.iter().map(|one| one.0.clone()).take_while(move |one| one != value),
        );
    }
    // Where any value will do, null shows that the value plays no part.
    let null = (schema.kinds.allow(Type::Null) && *value != Value::Null).then_some(Value::Null);
    Box::new(null.into_iter().chain(of_its_type(value, schema)))
}

fn of_its_type<'a>(value: &'a Value, schema: &'a Schema) -> Many<'a, Value> {
    let inner = children(value).into_iter().cloned();
    match value {
        Value::Null | Value::Bool(false) => Box::new(empty()),
        Value::Bool(true) => Box::new(once(Value::Bool(false))),
        Value::Number(old) => Box::new(numbers(old.as_str()).map(|text| number(&text))),
        Value::String(text) => match text.as_str() {
            Some(text) => Box::new(strings(text, schema).map(Value::string)),
            None => Box::new(once(Value::string(text.to_string()))),
        },
        Value::Array(items) => {
            let simpler = lists(items, move |item| reductions(item, schema.item()));
            Box::new(inner.chain(simpler.map(Value::Array)))
        }
        Value::Object(members) => {
            let simpler = lists(members, move |(key, value)| {
                Box::new(reductions(value, schema.member(key)).map(|value| (key.clone(), value)))
            });
            Box::new(inner.chain(simpler.map(Value::Object)))
        }
    }
}

/// Runs of a list's indexes: all of it, its halves, its quarters, and so on.
fn runs(count: usize) -> impl Iterator<Item = Span> {
    let short = count <= SHORT;
    let next = move |size: &usize| (*size > 1).then(|| if short { size - 1 } else { size / 2 });
    successors(Some(count).filter(|count| *count > 0), next).flat_map(move |size| {
        let stride = if short || size <= 4 { 1 } else { size };
        (0..=count - size).step_by(stride).map(move |start| start..start + size)
    })
}

/// The list without some of its items, and then with one of them simpler.
fn lists<'a, T: Clone>(
    items: &'a [T],
    simpler: impl Fn(&'a T) -> Many<'a, T> + 'a,
) -> impl Iterator<Item = Vec<T>> + 'a {
    let changed = items.iter().enumerate().flat_map(move |(at, item)| {
        simpler(item).map(move |item| replaced(items, at..at + 1, &[item]))
    });
    runs(items.len()).map(|run| replaced(items, run, &[])).chain(changed)
}

fn numbers(text: &str) -> Many<'_, String> {
    if is_integer(text) {
        return Box::new(integers(text));
    }
    let float: f64 = text.parse().unwrap_or_default();
    let whole = (float.abs() < 1e21).then(|| format!("{}", float.trunc() as i128));
    let rounded = (0..17).filter_map(move |digits| format!("{float:.digits$e}").parse().ok());
    let shorter = [0.5, 1.5, float.abs(), float.fract()].into_iter().chain(rounded);
    let shorter = shorter.filter(|float| float.is_finite()).map(|float| format!("{float:?}"));
    let shorter = shorter.filter(move |new| (new.len(), new.as_str()) < (text.len(), text));
    let scaled = text.split_once(['e', 'E']).into_iter().flat_map(|(mantissa, exponent)| {
        let exponents = integers(exponent.trim_start_matches('+'));
        let unit = (mantissa != "1").then(|| format!("1e{exponent}"));
        unit.into_iter().chain(exponents.map(move |new| format!("{mantissa}e{new}")))
    });
    let plain = ["0".to_owned(), "1".to_owned()].into_iter().chain(whole);
    Box::new(plain.chain(scaled).chain(shorter))
}

fn integers(text: &str) -> impl Iterator<Item = String> + '_ {
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    let positive = (!sign.is_empty()).then(|| digits.to_owned());
    let signed = move |new: String| if new == "0" { new } else { format!("{sign}{new}") };
    positive.into_iter().chain(magnitudes(digits).map(signed))
}

/// Lowers one digit, and makes all after it nines. Repeated, that ends on the least number above a
/// threshold, whatever its size.
fn magnitudes(digits: &str) -> impl Iterator<Item = String> + '_ {
    let count = digits.len();
    let small = (0..=16).map(|small: u8| small.to_string());
    let nines = (2..count).map(|length| "9".repeat(length));
    let cut = (1..count).flat_map(|at| [digits[..at].to_owned(), digits[at..].to_owned()]);
    let lowered = digits.bytes().enumerate().flat_map(move |(at, old)| {
        (b'0'..old).flat_map(move |new| {
            let head = format!("{}{}", &digits[..at], char::from(new));
            [head.clone() + &"9".repeat(count - at - 1), head + &digits[at + 1..]]
        })
    });
    let all = small.chain(nines).chain(cut).chain(lowered);
    all.filter(move |new| is_integer(new) && (new.len(), new.as_str()) < (count, digits))
}

fn strings<'a>(text: &'a str, schema: &Schema) -> Many<'a, String> {
    if schema.format == Some(Spelling::Decimal) && is_integer(text) {
        return Box::new(integers(text));
    }
    match schema.bytes_of(text).map(Rc::<[u8]>::from) {
        Some(bytes) if is_readable(&bytes) && bytes.len() > 2 => {
            Box::new(edited(bytes.clone(), text_edits(bytes)).map(hex::encode))
        }
        Some(bytes) => Box::new(edited(bytes.clone(), byte_edits(bytes)).map(hex::encode)),
        None => {
            let bytes = Rc::<[u8]>::from(text.as_bytes());
            let texts = edited(bytes.clone(), text_edits(bytes));
            Box::new(texts.filter_map(|bytes| String::from_utf8(bytes).ok()))
        }
    }
}

/// A span, and what takes its place.
type Edit = (Span, Vec<u8>);

fn edited(old: Rc<[u8]>, edits: impl Iterator<Item = Edit>) -> impl Iterator<Item = Vec<u8>> {
    edits.map(move |(span, with)| replaced(&old, span, &with))
}

fn removals(parts: Vec<Span>) -> impl Iterator<Item = Edit> {
    runs(parts.len()).map(move |run| (parts[run.start].start..parts[run.end - 1].end, Vec::new()))
}

fn byte_edits(bytes: Rc<[u8]>) -> impl Iterator<Item = Edit> {
    let count = bytes.len();
    let lowered = (0..count).flat_map(move |at| {
        let old = bytes[at];
        let steps = once(old).chain((0..8).rev().map(|bit| 1 << bit));
        let lower = steps.filter(move |step| (1..=old).contains(step));
        lower.map(move |step| (at..at + 1, vec![old - step]))
    });
    runs(count).map(|run| (run, Vec::new())).chain(lowered)
}

fn text_edits(text: Rc<[u8]>) -> impl Iterator<Item = Edit> {
    type Stage = fn(Rc<[u8]>) -> Many<'static, Edit>;
    let stages: [Stage; 12] = [
        |text| Box::new(insides(text)),
        |text| Box::new(at_each_level(text, statements)),
        |text| Box::new(indented_blocks(&text).into_iter().map(|block| (block, Vec::new()))),
        |text| Box::new(removals(lines(&text))),
        |text| Box::new(unwrappings(text)),
        |text| Box::new(at_each_level(text, atoms)),
        |text| Box::new(removals(tokens(&text))),
        |text| Box::new(stand_ins(&text).into_iter()),
        |text| Box::new(renamings(&text).into_iter()),
        |text| Box::new(plainer(text.clone(), tokens(&text))),
        |text| Box::new(removals(characters(&text))),
        |text| Box::new(plainer_characters(text)),
    ];
    stages.into_iter().flat_map(move |stage| stage(text.clone()))
}

/// The whole text gives way to what one of its first groups holds.
fn insides(text: Rc<[u8]>) -> impl Iterator<Item = Edit> {
    let first = groups(&text).into_iter().take(SHORT / 2);
    first.map(move |group| (0..text.len(), text[group.start + 1..group.end - 1].to_vec()))
}

/// Removes runs of parts that leave the brackets balanced: of the whole text, then within each group.
fn at_each_level(
    text: Rc<[u8]>,
    parts: fn(&[u8], Span) -> Vec<Span>,
) -> impl Iterator<Item = Edit> {
    let insides = groups(&text).into_iter().map(|group| group.start + 1..group.end - 1);
    once(0..text.len()).chain(insides).flat_map(move |level| removals(parts(&text, level)))
}

/// In a short text, a small expression gives way to the plainest operand, and a comparison to `<`.
fn stand_ins(text: &[u8]) -> Vec<Edit> {
    if text.len() > 8 * SHORT {
        return Vec::new();
    }
    let insides = groups(text).into_iter().map(|group| group.start + 1..group.end - 1);
    let mut edits = Vec::new();
    for atoms in once(0..text.len()).chain(insides).map(|level| atoms(text, level)) {
        for run in (1..=3).rev().flat_map(|length| atoms.windows(length)) {
            let span = run[0].start..run[run.len() - 1].end;
            let new = match &text[span.clone()] {
                b">" | b"==" | b"!=" => "<",
                b">=" => "<=",
                [_] => continue,
                _ => "0",
            };
            edits.push((span, new.into()));
        }
    }
    edits
}

/// A word that occurs several times gets a plainer name everywhere at once.
fn renamings(text: &[u8]) -> Vec<Edit> {
    let mut words = Vec::from_iter(tokens(text).into_iter().map(|token| &text[token]));
    words.retain(|word| class(word[0]) == Class::Letter);
    words.sort_unstable();
    let repeated = words.chunk_by(|a, b| a == b).filter(|same| same.len() > 1).map(|same| same[0]);
    let unused = NAMES.into_iter().find(|name| !words.contains(&name.as_bytes()));
    let renamed = repeated.take(4 * SHORT).flat_map(|old| {
        let plainer =
            once("a").chain(unused).filter(move |new| (old.len(), old) > (1, new.as_bytes()));
        plainer.map(move |new| (0..text.len(), with_word_replaced(text, old, new)))
    });
    renamed.collect()
}

fn plainer_characters(text: Rc<[u8]>) -> impl Iterator<Item = Edit> {
    let all = characters(&text);
    // In a long text nearly all of them matter, and only what stands for any letter is worth a try.
    let most = if all.len() <= 4 * SHORT { PLAINEST.len() } else { 1 };
    all.into_iter().flat_map(move |span| {
        let old = &text[span.clone()];
        let rank = match old[0] {
            byte if byte.is_ascii_alphabetic() => 1,
            byte if byte.is_ascii_digit() => 2,
            byte if byte.is_ascii_punctuation() => 5,
            byte if byte.is_ascii() => 6,
            _ => 7,
        };
        let plainer = PLAINEST[..rank.min(most)].iter().take_while(|new| new.as_bytes() != old);
        Vec::from_iter(plainer.map(|new| (span.clone(), new.as_bytes().to_vec())))
    })
}

/// A bracketed group gives way to nothing, to what it holds, or to one of the groups inside it.
fn unwrappings(text: Rc<[u8]>) -> impl Iterator<Item = Edit> {
    let all = groups(&text);
    (0..all.len()).flat_map(move |index| {
        let outer = all[index].clone();
        let inner = all[index + 1..].iter().take_while(|inner| inner.end < outer.end).take(SHORT);
        let kept = [0..0, outer.start + 1..outer.end - 1].into_iter().chain(inner.cloned());
        Vec::from_iter(kept.map(|kept| (outer.clone(), text[kept].to_vec())))
    })
}

/// Words become `a`, `b` or lower case, and numbers smaller.
fn plainer(text: Rc<[u8]>, parts: Vec<Span>) -> impl Iterator<Item = Edit> {
    parts.into_iter().flat_map(move |span| {
        let old = &text[span.clone()];
        let new: Vec<String> = match (class(old[0]), std::str::from_utf8(old)) {
            (Class::Digit, Ok(digits)) if digits.len() <= 80 => magnitudes(digits).collect(),
            (Class::Letter, _) => {
                let plainer = NAMES[..2].iter().take_while(|name| name.as_bytes() != old);
                let lower = std::str::from_utf8(old).map(str::to_ascii_lowercase);
                let lower = lower.ok().filter(|lower| lower.as_bytes() != old);
                plainer.map(|name| (*name).to_owned()).chain(lower).collect()
            }
            _ => Vec::new(),
        };
        new.into_iter().map(move |new| (span.clone(), new.into_bytes()))
    })
}
