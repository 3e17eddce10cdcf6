//! A parsed file on its way to JSON text. An alias shares its anchor's nodes.

use std::rc::Rc;

use super::document::{Document, Form, Hole, Spot, Spots};
use crate::json::{Json, MAX_DEPTH, quote};
use crate::model::Diagnostic;

#[derive(Debug, Clone)]
pub(super) struct Tree {
    pub line: usize,
    pub spot: Spot,
    pub shape: Rc<Shape>,
    /// The length of its JSON text, to within a few bytes a value.
    pub size: usize,
    depth: usize,
}

#[derive(Debug)]
pub(super) enum Shape {
    /// A scalar, as JSON text.
    Token(String),
    /// What JSON cannot hold, and why.
    Hole(String),
    List(Vec<Tree>),
    /// Each key is a string or a hole.
    Map(Vec<(Tree, Tree)>),
}

impl Shape {
    pub fn text(text: &str) -> Self {
        Self::Token(quote(text))
    }
}

pub(super) fn too_deep(line: usize) -> Diagnostic {
    Diagnostic::error(format!("nested deeper than the limit of {MAX_DEPTH} levels")).at_line(line)
}

impl Tree {
    pub fn new(line: usize, shape: Shape) -> Result<Self, Diagnostic> {
        let add = |(size, depth): (usize, usize), child: &Tree| {
            (size + child.size + 1, depth.max(child.depth + 1))
        };
        let (size, depth) = match &shape {
            Shape::Token(text) | Shape::Hole(text) => (text.len(), 0),
            Shape::List(items) => items.iter().fold((2, 1), add),
            Shape::Map(members) => {
                members.iter().flat_map(|(key, value)| [key, value]).fold((2, 1), add)
            }
        };
        match depth > MAX_DEPTH {
            true => Err(too_deep(line)),
            false => Ok(Self { line, spot: Spot::default(), shape: Rc::new(shape), size, depth }),
        }
    }

    pub fn at(self, spot: Spot) -> Self {
        Self { spot, ..self }
    }

    pub fn on_line(&self, line: usize) -> Self {
        Self { line, ..self.clone() }
    }

    /// A scalar's JSON text.
    pub fn token(&self) -> Option<&str> {
        match &*self.shape {
            Shape::Token(token) => Some(token),
            _ => None,
        }
    }

    pub fn into_document(self) -> Result<Document, Diagnostic> {
        let mut writer = Writer::default();
        writer.write(&self, self.line, true);
        let Writer { text, lines, holes, spots } = writer;
        let json = Json::parse(text).map_err(|error| Diagnostic::error(error.cause))?;
        Ok(Document { json, lines, holes, verbatim: false, spots: Spots::Listed(spots) })
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    lines: Vec<(usize, usize)>,
    holes: Vec<Hole>,
    spots: Vec<(usize, Spot)>,
}

impl Writer {
    /// `is_own` unless the tree lies inside an alias or an anchor.
    fn write(&mut self, tree: &Tree, line: usize, is_own: bool) {
        let offset = self.text.len();
        self.spots.extend(is_own.then(|| (offset, tree.spot.clone())));
        let is_own = is_own && !matches!(tree.spot.form, Form::Alias | Form::Shared);
        if self.lines.last().is_none_or(|(_, last)| *last != line) {
            self.lines.push((offset, line));
        }
        match &*tree.shape {
            Shape::Token(token) => self.text.push_str(token),
            Shape::Hole(cause) => {
                self.holes.push(Hole { offset, line: tree.line, cause: cause.clone() });
                // A string can stand in for a key too.
                self.text.push_str("\"\u{FFFD}\"");
            }
            Shape::List(items) => {
                self.text.push('[');
                for (index, item) in items.iter().enumerate() {
                    self.text.push_str(if index == 0 { "" } else { "," });
                    self.write(item, item.line, is_own);
                }
                self.text.push(']');
            }
            Shape::Map(members) => {
                self.text.push('{');
                for (index, (key, value)) in members.iter().enumerate() {
                    self.text.push_str(if index == 0 { "" } else { "," });
                    self.write(key, key.line, is_own);
                    self.text.push(':');
                    // A reader looks for a named case at its name.
                    self.write(value, key.line, is_own);
                }
                self.text.push('}');
            }
        }
    }
}
