//! YAML, TOML and NDJSON as JSON text, with no value changed and the line of each remembered.

mod ndjson;
mod number;
#[cfg(test)]
mod tests;
mod toml;
mod tree;
mod yaml;

use std::ops::Range;

use crate::config::json_cases::Syntax;
use crate::json::{Json, Node};
use crate::model::Diagnostic;

/// What a file holds, as JSON.
#[derive(Debug)]
pub struct Document {
    pub json: Json,
    /// From each of these offsets in the JSON text on, the values come from that line of the file.
    lines: Vec<(usize, usize)>,
    /// In the order of their offsets.
    holes: Vec<Hole>,
    /// Whether the JSON text is the file's own.
    verbatim: bool,
}

/// A value that JSON cannot hold. A stand-in takes its place in the text.
#[derive(Debug)]
struct Hole {
    offset: usize,
    line: usize,
    cause: String,
}

impl Document {
    /// An error has its line, and no file.
    pub fn read(syntax: Syntax, text: String) -> Result<Self, Diagnostic> {
        match syntax {
            Syntax::Json => Self::of_json(text.into()),
            Syntax::Ndjson => ndjson::read(&text),
            Syntax::Yaml => yaml::read(&text)?.into_document(),
            Syntax::Toml => toml::read(&text)?.into_document(),
        }
    }

    fn of_json(text: arcstr::ArcStr) -> Result<Self, Diagnostic> {
        let json = Json::parse(text.clone()).map_err(|error| {
            Diagnostic::error(format!("not JSON: {}", error.cause)).at_offset(&text, error.offset)
        })?;
        let starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1);
        Ok(Self { json, lines: starts.zip(2..).collect(), holes: Vec::new(), verbatim: true })
    }

    /// Forgets the lines, for text that is not the file's own.
    pub fn without_lines(self) -> Self {
        Self { lines: Vec::new(), verbatim: false, ..self }
    }

    fn span(&self, node: Node<'_>) -> Range<usize> {
        node.span_in(self.json.source())
    }

    /// The line of the file on which a part of [`Document::json`] starts.
    pub fn line(&self, node: Node<'_>) -> usize {
        let start = self.span(node).start;
        let after = self.lines.partition_point(|(offset, _)| *offset <= start);
        self.lines[..after].last().map_or(1, |(_, line)| *line)
    }

    /// Places a problem at a part of [`Document::json`].
    pub fn place(&self, node: Node<'_>, problem: Diagnostic) -> Diagnostic {
        let problem = problem.at_line(self.line(node));
        match self.verbatim {
            true => problem.marking(self.json.source(), self.span(node)),
            false => problem,
        }
    }

    /// A part of [`Document::json`], unless it holds a stand-in.
    pub fn value(&self, node: Node<'_>) -> Result<Json, Diagnostic> {
        let span = self.span(node);
        let first = self.holes.partition_point(|hole| hole.offset < span.start);
        match self.holes.get(first).filter(|hole| hole.offset < span.end) {
            Some(hole) => Err(Diagnostic::error(&hole.cause).at_line(hole.line)),
            None => Ok(self.json.part(node)),
        }
    }
}
