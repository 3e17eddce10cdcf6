//! A file as JSON text, which knows where the file holds each of its values.

use std::ops::Range;

use crate::json::{Json, Node};
use crate::model::Diagnostic;

/// What a file holds, as JSON.
#[derive(Debug)]
pub struct Document {
    pub json: Json,
    /// From each of these offsets in the JSON text on, the values come from that line of the file.
    pub(super) lines: Vec<(usize, usize)>,
    /// In the order of their offsets.
    pub(super) holes: Vec<Hole>,
    /// Whether the JSON text is the file's own.
    pub(super) verbatim: bool,
    pub(super) spots: Spots,
}

/// Where the file holds the values that start at these offsets of the JSON text, in their order.
#[derive(Debug)]
pub(super) enum Spots {
    /// From each offset on, the text is the file's own, from that offset in the file.
    Copied(Vec<(usize, usize)>),
    /// Every key and value, but for those inside an alias or an anchor.
    Listed(Vec<(usize, Spot)>),
}

#[derive(Debug, Clone, Default)]
pub(super) struct Spot {
    pub span: Range<usize>,
    pub form: Form,
}

/// How a value is written.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Form {
    /// A scalar, or entries in brackets.
    Inline,
    /// YAML's entries, each on lines of its own.
    Block,
    /// Entries with no one span, as those under a header of TOML.
    #[default]
    Table,
    Alias,
    /// What other places of the file use too.
    Shared,
}

/// A value that JSON cannot hold. A stand-in takes its place in the text.
#[derive(Debug)]
pub(super) struct Hole {
    pub offset: usize,
    pub line: usize,
    pub cause: String,
}

impl Document {
    pub(super) fn of_json(text: arcstr::ArcStr) -> Result<Self, Diagnostic> {
        let json = Json::parse(text.clone()).map_err(|error| {
            Diagnostic::error(format!("not JSON: {}", error.cause)).at_offset(&text, error.offset)
        })?;
        let starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1);
        let spots = Spots::Copied(vec![(0, 0)]);
        Ok(Self {
            json,
            lines: starts.zip(2..).collect(),
            holes: Vec::new(),
            verbatim: true,
            spots,
        })
    }

    /// Forgets the lines, for text that is not the file's own.
    pub fn without_lines(self) -> Self {
        Self { lines: Vec::new(), verbatim: false, ..self }
    }

    /// Where a part of [`Document::json`] lies in that text.
    pub fn span(&self, node: Node<'_>) -> Range<usize> {
        node.span_in(self.json.source())
    }

    pub(super) fn spot(&self, node: Node<'_>) -> Option<Spot> {
        let span = self.span(node);
        match &self.spots {
            Spots::Copied(pieces) => {
                let after = pieces.partition_point(|(offset, _)| *offset <= span.start);
                let (offset, origin) = pieces[..after].last()?;
                let start = span.start - offset + origin;
                Some(Spot { span: start..start + span.len(), form: Form::Inline })
            }
            Spots::Listed(spots) => {
                let index = spots.binary_search_by_key(&span.start, |(offset, _)| *offset).ok()?;
                Some(spots[index].1.clone())
            }
        }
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
