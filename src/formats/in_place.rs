//! Changing parts of a file, with every other byte left as it is.

use std::ops::Range;

use crate::files::{self, BYTE_ORDER_MARK};
use crate::json::{Kind, Node};
use crate::model::{Diagnostic, SourceFile};

/// A part of a text, and what takes its place.
pub type Splice = (Range<usize>, String);

/// Nothing if two of the splices overlap. Insertions at one place keep their order.
pub fn spliced(text: &str, mut splices: Vec<Splice>) -> Option<String> {
    splices.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut out, mut at) = (String::with_capacity(text.len()), 0);
    for (span, replacement) in splices {
        out.extend([text.get(at..span.start)?, &replacement]);
        at = span.end;
    }
    Some(out + text.get(at..)?)
}

/// Writes `edited` if the file still holds `text`, and keeps its byte order mark.
pub fn write(file: &SourceFile, text: &str, edited: &str) -> Result<(), Diagnostic> {
    let _lock = files::lock(&file.path)?;
    let now = files::read_bytes(&file.path, &file.shown, u64::MAX)?;
    let mark = if now.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
    if now[mark.len()..] != *text.as_bytes() {
        return Err(changed(file));
    }
    files::write(&file.path, [mark, edited].concat())
}

pub fn changed(file: &SourceFile) -> Diagnostic {
    Diagnostic::error("has changed since it was read").in_file(&file.shown)
}

/// The blanks before `end`, from their last line end if they hold one.
pub fn gap_before(text: &str, end: usize) -> &str {
    let blanks = &text[text[..end].trim_ascii_end().len()..end];
    &blanks[blanks.rfind("\r\n").or(blanks.rfind('\n')).unwrap_or_default()..]
}

/// How the JSON around a new value is laid out.
pub struct Style<'a> {
    /// The blanks before a key, with the line end if there is one.
    pub gap: &'a str,
    /// What lies between a key and its value.
    pub colon: &'a str,
    /// One level of indentation, if values there span lines.
    pub indent: Option<&'a str>,
}

impl Style<'_> {
    /// `value` with each token as it was written, for a line that begins with `line_start`.
    pub fn lay_out(&self, value: Node<'_>, line_start: &str) -> String {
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
