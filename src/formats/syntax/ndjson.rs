//! One JSON value a line, as an array.

use super::document::{Document, Spots};
use crate::json::{Json, Node};
use crate::model::Diagnostic;

pub(super) fn read(text: &str) -> Result<Document, Diagnostic> {
    let (mut array, mut lines, mut pieces) = (String::from("["), Vec::new(), Vec::new());
    let filled = text.lines().zip(1..).filter(|(line, _)| !line.trim_ascii().is_empty());
    for (line, number) in filled {
        let value = Node::parse(line).map_err(|error| {
            Diagnostic::error(format!("not JSON: {}", error.cause))
                .at_offset(line, error.offset)
                .at_line(number)
                .hint("in NDJSON, each line holds one whole value")
        })?;
        array.push_str(if lines.is_empty() { "" } else { "," });
        lines.push((array.len(), number));
        pieces.push((array.len(), value.span_in(text).start));
        array.push_str(value.text());
    }
    array.push(']');
    // The array is one more level, which may be one too many.
    let json = Json::parse(array).map_err(|error| {
        let culprit = lines.iter().rfind(|(offset, _)| *offset <= error.offset);
        Diagnostic::error(error.cause).at_line(culprit.map_or(1, |(_, number)| *number))
    })?;
    Ok(Document { json, lines, holes: Vec::new(), verbatim: false, spots: Spots::Copied(pieces) })
}
