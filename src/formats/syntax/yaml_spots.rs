//! The bytes that each node of a YAML file takes. The parser counts characters, and the end that it
//! gives may lie past blanks and a comment.

use saphyr_parser::{Event, ScalarStyle, Span};

use super::document::{Form, Spot};

pub(super) struct Locator<'a> {
    text: &'a str,
    /// The last position that was looked up, in characters and in bytes.
    cursor: (usize, usize),
    /// Where the last node or opening bracket ended.
    end: usize,
    /// The collections whose end has not been read yet.
    open: Vec<Spot>,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, cursor: (0, 0), end: 0, open: Vec::new() }
    }

    /// Where the node lies that this event completes. It must see every event.
    pub fn locate(&mut self, event: &Event<'_>, span: Span) -> Spot {
        let (start, end) = (self.offset(span.start.index()), self.offset(span.end.index()));
        let written = self.text.get(start..end).unwrap_or_default();
        let content = without_properties(written);
        let properties = written.len() - content.len();
        let (span, form) = match event {
            Event::Scalar(text, ScalarStyle::Plain, ..) if text.is_empty() && properties == 0 => {
                let rest = self.text[self.end..].trim_ascii_start();
                let at = rest.strip_prefix([':', '-']).map(|rest| self.text.len() - rest.len());
                (at.unwrap_or(self.end)..at.unwrap_or(self.end), Form::Inline)
            }
            Event::Scalar(text, style, ..) => {
                (start..start + properties + scalar_length(content, text, *style), Form::Inline)
            }
            Event::Alias(_) => (start..end, Form::Alias),
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                let is_flow = content.starts_with(['[', '{']);
                let form = if is_flow { Form::Inline } else { Form::Block };
                self.open.push(Spot { span: start..start, form });
                (start..start + properties + usize::from(is_flow), form)
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Spot { span, form } = self.open.pop().unwrap_or_default();
                let closes = form == Form::Inline && written.starts_with([']', '}']);
                (span.start..if closes { start + 1 } else { self.end }, form)
            }
            _ => return Spot::default(),
        };
        self.end = span.end;
        Spot { span, form }
    }

    fn offset(&mut self, index: usize) -> usize {
        let (known, at) = self.cursor;
        let offset = match index.checked_sub(known) {
            Some(ahead) => at + width(self.text[at..].chars().take(ahead)),
            None => at - width(self.text[..at].chars().rev().take(known - index)),
        };
        self.cursor = (index, offset);
        offset
    }
}

fn width(characters: impl Iterator<Item = char>) -> usize {
    characters.map(char::len_utf8).sum()
}

/// A node's text without the anchor and the tag that may lead it.
fn without_properties(mut written: &str) -> &str {
    while written.starts_with(['&', '!']) {
        let length = written.find([' ', '\t', '\r', '\n']).unwrap_or(written.len());
        written = written[length..].trim_ascii_start();
    }
    written
}

/// How much of `written` is the scalar that reads as `text`.
fn scalar_length(written: &str, text: &str, style: ScalarStyle) -> usize {
    let (quote, escape) = match style {
        ScalarStyle::Plain => return written.len(),
        ScalarStyle::SingleQuoted => (b'\'', b'\''),
        ScalarStyle::DoubleQuoted => (b'"', b'\\'),
        ScalarStyle::Literal | ScalarStyle::Folded => {
            // Of the blank lines after a block, only those that it keeps are its own.
            let content = written.trim_ascii_end().len();
            let kept = text[text.trim_ascii_end().len()..].matches('\n').count().max(1);
            let end = written[content..].match_indices('\n').nth(kept - 1);
            let lines = end.map_or(written, |(end, _)| &written[..content + end]);
            return lines.strip_suffix('\r').unwrap_or(lines).len();
        }
    };
    let (bytes, mut at) = (written.as_bytes(), 1);
    while let Some(byte) = bytes.get(at) {
        match *byte == escape && (escape != quote || bytes.get(at + 1) == Some(&quote)) {
            true => at += 2,
            false if *byte == quote => return at + 1,
            false => at += 1,
        }
    }
    written.len()
}
