//! Expected values back into a vector file, with every other byte left as it is.

use crate::formats::Edit;
use crate::formats::in_place::{self, Splice, Style, gap_before, spliced};
use crate::json::{Json, Node, quote};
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
    let splices = edits.iter().flat_map(|edit| replacements(text, edit)).collect();
    let edited = spliced(text, splices).expect("each edit lies in an object of its own");
    Node::parse(&edited)
        .map_err(|error| refusal(&format!("would not load with the new values: {error}")))?;
    in_place::write(file, text, &edited)
}

/// What to put where.
fn replacements(text: &str, edit: &Edit) -> Vec<Splice> {
    let object = Node::parse(&text[edit.span.clone()]).expect("a slot is an object of the file");
    let member = |name: &str| object.members().find(|(key, _)| key.to_plain() == name);
    let old = member("expected").or_else(|| member("expected_error"));
    let (key, value) = old.or_else(|| member("input")).expect("a step has an input");
    let style = style(text, object, key, value);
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
    replacements
}

/// Follows the member that the new value replaces, or comes after.
fn style<'a>(text: &'a str, object: Node<'_>, key: Node<'_>, value: Node<'_>) -> Style<'a> {
    let last_key = object.members().last().map_or(key, |(key, _)| key);
    let gap = gap_before(text, last_key.span_in(text).start);
    let indent = gap.strip_prefix(gap_before(text, object.span_in(text).end - 1));
    let indent = indent.filter(|indent| !indent.is_empty() && !indent.contains('\n'));
    let spans_lines = gap.contains('\n') && value.text().contains('\n');
    Style {
        gap,
        colon: &text[key.span_in(text).end..value.span_in(text).start],
        indent: spans_lines.then(|| indent.unwrap_or("  ")),
    }
}
