//! A short view of where two values differ, in which nothing is invisible.

use std::fmt::Write;

use super::part::Part;
use crate::json::{Kind, Pointer, Text, Value};
use crate::model::{Difference, Side};

/// How many bytes are shown before the first that differs, and in all.
const LEAD: usize = 24;
const WIDTH: usize = 64;

pub fn describe(
    pointer: Pointer,
    reference: Option<Part<'_>>,
    actual: Option<Part<'_>>,
) -> Difference {
    let strings = [reference, actual]
        .map(|part| part.filter(|part| part.kind() == Kind::String).map(Part::to_value));
    if let [Some(Value::String(reference)), Some(Value::String(actual))] =
        strings.each_ref().map(Option::as_deref)
    {
        let offset = common_length(reference, actual);
        let hex_offset = hex_offset([reference, actual].map(|text| text.as_bytes()), offset);
        let [reference, actual] = [reference, actual]
            .map(|text| Side { length: Some(text.as_bytes().len()), ..window(text, offset, true) });
        return Difference { pointer, offset: Some(offset), hex_offset, reference, actual };
    }
    let [reference, actual] = [reference, actual]
        .map(|value| Text::from(value.map_or(Side::ABSENT.to_owned(), Part::compact)));
    let offset = common_length(&reference, &actual);
    Difference {
        pointer,
        offset: None,
        hex_offset: None,
        reference: window(&reference, offset, false),
        actual: window(&actual, offset, false),
    }
}

/// A few decimal digits are more likely a number, and are not taken for hex.
fn hex_offset(texts: [&[u8]; 2], offset: usize) -> Option<usize> {
    let prefix = if texts.iter().all(|text| text.starts_with(b"0x")) { 2 } else { 0 };
    let texts = texts.map(|text| &text[prefix..]);
    let is_hex =
        |text: &&[u8]| text.len().is_multiple_of(2) && text.iter().all(u8::is_ascii_hexdigit);
    let is_telling = |text: &&[u8]| text.len() >= 32 || text.iter().any(u8::is_ascii_alphabetic);
    (texts.iter().all(is_hex) && (prefix > 0 || texts.iter().any(is_telling)))
        .then(|| (offset - prefix) / 2)
}

fn common_length(left: &Text, right: &Text) -> usize {
    left.as_bytes().iter().zip(right.as_bytes()).take_while(|(left, right)| left == right).count()
}

/// The part of `text` around byte `offset`; as a string literal if `quoted`.
fn window(text: &Text, offset: usize, quoted: bool) -> Side {
    let start = if offset < WIDTH - LEAD { 0 } else { offset - LEAD };
    let (quote, length) = (if quoted { "\"" } else { "" }, text.as_bytes().len());
    let mut view = if start > 0 { "..." } else { quote }.to_owned();
    let mut column = None;
    for (at, point) in
        text.points().skip_while(|(at, _)| *at < start).take_while(|(at, _)| *at < start + WIDTH)
    {
        if at <= offset && offset < length {
            column = Some(view.len());
        }
        match char::from_u32(point) {
            Some(character @ ('"' | '\\')) if !quoted => view.push(character),
            Some('\'') => view.push('\''),
            Some(character) => view.extend(character.escape_default()),
            None => _ = write!(view, "\\u{{{point:x}}}"),
        }
    }
    let column = column.unwrap_or(view.len());
    view.push_str(if length > start + WIDTH { "..." } else { quote });
    Side { view, column, length: None }
}
