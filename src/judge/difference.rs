//! A short view of where two values differ, in which nothing is invisible.

use std::fmt::Write;

use crate::json::{Pointer, Text, Value};
use crate::model::{Difference, Side};

/// How many bytes are shown before the first that differs, and in all.
const LEAD: usize = 24;
const WIDTH: usize = 64;

pub fn describe(pointer: Pointer, reference: Option<&Value>, actual: Option<&Value>) -> Difference {
    if let (Some(Value::String(reference)), Some(Value::String(actual))) = (reference, actual) {
        let offset = common_length(reference, actual);
        let [reference, actual] = [reference, actual]
            .map(|text| Side { length: Some(text.as_bytes().len()), ..window(text, offset, true) });
        return Difference { pointer, offset: Some(offset), reference, actual };
    }
    let [reference, actual] = [reference, actual]
        .map(|value| Text::from(value.map_or("(nothing)".to_owned(), Value::to_string)));
    let offset = common_length(&reference, &actual);
    Difference {
        pointer,
        offset: None,
        reference: window(&reference, offset, false),
        actual: window(&actual, offset, false),
    }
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
