//! Expected values back into a vector file, with every other byte left as it is.

use std::ops::Range;

use crate::files::{self, BYTE_ORDER_MARK};
use crate::formats::Edit;
use crate::json::{Json, Kind, Node, quote};
use crate::model::{Diagnostic, Expectation, SourceFile};

/// Makes all the edits or none. `text` is what the file held when their spans were taken.
pub fn rewrite(file: &SourceFile, text: &str, mut edits: Vec<Edit>) -> Result<(), Diagnostic> {
    let refusal = |cause: &str| Diagnostic::error(cause).in_file(&file.shown);
    edits.sort_by_key(|edit| edit.span.start);
    // Two corpora may read one file.
    edits.dedup();
    if edits.windows(2).any(|pair| pair[0].span == pair[1].span) {
        return Err(refusal("is read by two corpora, which would record different values"));
    }
    let edited = edited(text, &edits);
    Node::parse(&edited)
        .map_err(|error| refusal(&format!("would not load with the new values: {error}")))?;
    let _lock = files::lock(&file.path)?;
    let now = files::read_bytes(&file.path, &file.shown, u64::MAX)?;
    let mark = if now.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
    if now[mark.len()..] != *text.as_bytes() {
        return Err(refusal("has changed since it was read"));
    }
    files::write(&file.path, [mark, &edited].concat())
}

fn edited(text: &str, edits: &[Edit]) -> String {
    let (mut out, mut at) = (String::with_capacity(text.len()), 0);
    for (span, replacement) in edits.iter().flat_map(|edit| replacements(text, edit)) {
        out.extend([&text[at..span.start], &replacement]);
        at = span.end;
    }
    out + &text[at..]
}

/// What to put where, in the file's order.
fn replacements(text: &str, edit: &Edit) -> Vec<(Range<usize>, String)> {
    let object = Node::parse(&text[edit.span.clone()]).expect("a slot is an object of the file");
    let member = |name: &str| object.members().find(|(key, _)| key.to_plain() == name);
    let old = member("expected").or_else(|| member("expected_error"));
    let (key, value) = old.or_else(|| member("input")).expect("a step has an input");
    let style = Style::of(text, object, key, value);
    let (name, new_value) = match &edit.expected {
        Expectation::Output(output) if edit.verbatim => ("expected", output.to_string()),
        Expectation::Output(output) => ("expected", style.lay_out(output.node(), style.gap)),
        Expectation::Any(_) => unreachable!("`--accept` records one answer"),
        Expectation::Rejection { name, code } => {
            let members = [("name", name.as_deref().map(Json::string)), ("code", code.clone())];
            let error = Json::object(members.into_iter().filter_map(|(k, v)| Some((k, v?))));
            ("expected_error", style.lay_out(error.node(), style.gap))
        }
    };
    let end = value.span_in(text).end;
    let added = |name, value| (end..end, format!(",{}\"{name}\"{}{value}", style.gap, style.colon));
    let mut replacements = match old {
        Some(_) => vec![(key.span_in(text), quote(name)), (value.span_in(text), new_value)],
        None => vec![added(name, new_value)],
    };
    replacements.push(match member("recorded_by") {
        Some((_, value)) => (value.span_in(text), quote(&edit.recorded_by)),
        None => added("recorded_by", quote(&edit.recorded_by)),
    });
    replacements.sort_by_key(|(span, _)| span.start);
    replacements
}

/// How the object around a new value is laid out.
struct Style<'a> {
    /// The blanks before a key, with the line end if there is one.
    gap: &'a str,
    /// What lies between a key and its value.
    colon: &'a str,
    /// One level of indentation, if values there span lines.
    indent: Option<&'a str>,
}

impl<'a> Style<'a> {
    /// Follows the member that the new value replaces, or comes after.
    fn of(text: &'a str, object: Node<'_>, key: Node<'_>, value: Node<'_>) -> Self {
        let line_start = |end: usize| {
            let blanks = &text[text[..end].trim_ascii_end().len()..end];
            let start = blanks.rfind("\r\n").or(blanks.rfind('\n'));
            &blanks[start.unwrap_or_default()..]
        };
        let last_key = object.members().last().map_or(key, |(key, _)| key);
        let gap = line_start(last_key.span_in(text).start);
        let indent = gap.strip_prefix(line_start(object.span_in(text).end - 1));
        let indent = indent.filter(|indent| !indent.is_empty() && !indent.contains('\n'));
        let spans_lines = gap.contains('\n') && value.text().contains('\n');
        Self {
            gap,
            colon: &text[key.span_in(text).end..value.span_in(text).start],
            indent: spans_lines.then(|| indent.unwrap_or("  ")),
        }
    }

    /// `value` with each token as it was written, for a line that begins with `line_start`.
    fn lay_out(&self, value: Node<'_>, line_start: &str) -> String {
        let space = if self.colon.ends_with(':') { "" } else { " " };
        let inner = self.indent.map(|indent| [line_start, indent].concat()).unwrap_or_default();
        let member = |(key, value): (Node<'_>, _)| {
            format!("{}:{space}{}", key.text(), self.lay_out(value, &inner))
        };
        let (open, children, close): (_, Vec<_>, _) = match value.kind() {
            Kind::Object => ('{', value.members().map(member).collect(), '}'),
            Kind::Array => {
                ('[', value.items().map(|item| self.lay_out(item, &inner)).collect(), ']')
            }
            _ => return value.text().to_owned(),
        };
        match self.indent.is_some() && !children.is_empty() {
            true => {
                format!("{open}{inner}{}{line_start}{close}", children.join(&format!(",{inner}")))
            }
            false => format!("{open}{}{close}", children.join(&format!(",{space}"))),
        }
    }
}
