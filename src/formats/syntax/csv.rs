//! CSV (RFC 4180) as an array of rows, in which every cell is text.
//!
//! The `csv` crate tells no cell's position, and takes the rest of a file for one cell after a quote
//! that is never closed. Those cases would be lost in silence.

use std::collections::HashSet;

use super::document::{Form, Spot};
use super::tree::{Shape, Tree};
use crate::config::json_cases::Csv;
use crate::model::Diagnostic;

pub(super) fn read(text: &str, dialect: &Csv) -> Result<Tree, Diagnostic> {
    let mut reader = Reader { text, dialect, at: 0, line: 1 };
    let header = if dialect.header { reader.row()?.map(keys).transpose()? } else { None };
    let mut rows = Vec::new();
    while let Some(cells) = reader.row()? {
        let line = cells[0].line;
        let shape = match &header {
            None => Shape::List(cells),
            Some(keys) if keys.len() == cells.len() => {
                Shape::Map(keys.iter().map(|key| key.on_line(line)).zip(cells).collect())
            }
            Some(keys) => {
                let (cells, columns) = (cells.len(), keys.len());
                let cause = format!("the row has {cells} cells, and the header has {columns}");
                let hint = "check `delimiter`, `comment` and `header` in `csv = { .. }`";
                return Err(Diagnostic::error(cause).at_line(line).hint(hint));
            }
        };
        rows.push(Tree::new(line, shape)?);
    }
    Tree::new(1, Shape::List(rows))
}

fn keys(mut header: Vec<Tree>) -> Result<Vec<Tree>, Diagnostic> {
    header.iter_mut().for_each(|key| key.spot.form = Form::Shared);
    let mut seen = HashSet::new();
    for key in &header {
        // A spreadsheet may leave several columns with no name.
        if let Some(name) = key.token().filter(|name| *name != "\"\"" && !seen.insert(*name)) {
            let problem = Diagnostic::error(format!("the column {name} is repeated"));
            return Err(problem.at_line(key.line));
        }
    }
    Ok(header)
}

/// A cell that reads as `text`.
pub(super) fn cell(text: &str, dialect: &Csv) -> String {
    let is_special = |it| it == dialect.delimiter || matches!(it, '"' | '\r' | '\n');
    let is_padded = text.starts_with(' ') || text.ends_with(' ');
    match text.contains(is_special)
        || is_padded
        || dialect.comment.is_some_and(|it| text.starts_with(it))
    {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.to_owned(),
    }
}

struct Reader<'a> {
    text: &'a str,
    dialect: &'a Csv,
    at: usize,
    line: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn error(&self, cause: &str) -> Diagnostic {
        Diagnostic::error(format!("not CSV: {cause}")).at_offset(self.text, self.at)
    }

    fn pass_line_end(&mut self) -> bool {
        let found = ["\r\n", "\n", "\r"].into_iter().find(|end| self.rest().starts_with(end));
        self.at += found.map_or(0, str::len);
        self.line += usize::from(found.is_some());
        found.is_some()
    }

    fn pass_spaces(&mut self) {
        if self.dialect.trim {
            self.at = self.text.len() - self.rest().trim_start_matches(' ').len();
        }
    }

    /// The next row that is neither empty nor a comment.
    fn row(&mut self) -> Result<Option<Vec<Tree>>, Diagnostic> {
        loop {
            self.pass_spaces();
            if self.dialect.comment.is_some_and(|mark| self.rest().starts_with(mark)) {
                self.at += self.rest().find(['\r', '\n']).unwrap_or(self.rest().len());
            }
            if !self.pass_line_end() {
                break;
            }
        }
        if self.rest().is_empty() {
            return Ok(None);
        }
        let mut cells = vec![self.cell()?];
        while self.rest().starts_with(self.dialect.delimiter) {
            self.at += self.dialect.delimiter.len_utf8();
            cells.push(self.cell()?);
        }
        match self.pass_line_end() || self.rest().is_empty() {
            true => Ok(Some(cells)),
            false => Err(self.error("a delimiter or a line end must follow a closing quote")),
        }
    }

    fn cell(&mut self) -> Result<Tree, Diagnostic> {
        self.pass_spaces();
        let (start, line, rest) = (self.at, self.line, self.rest());
        let shape = if rest.starts_with('"') {
            let mut length = 0;
            while rest[length..].starts_with('"') {
                let inner = rest[length + 1..].find('"');
                length += 2 + inner.ok_or_else(|| self.error("this quote is never closed"))?;
            }
            self.at += length;
            self.line += rest[..length].matches('\n').count();
            Shape::text(&rest[1..length - 1].replace("\"\"", "\"").replace("\r\n", "\n"))
        } else {
            let length = rest.find([self.dialect.delimiter, '\r', '\n']).unwrap_or(rest.len());
            let cell = &rest[..length];
            if cell.trim_start_matches(' ').starts_with('"') {
                let hint = "to leave out the spaces around cells, set csv = { trim = true }";
                return Err(self.error("a space comes before an opening quote").hint(hint));
            }
            let cell = if self.dialect.trim { cell.trim_end_matches(' ') } else { cell };
            self.at += cell.len();
            Shape::text(cell)
        };
        let spot = Spot { span: start..self.at, form: Form::Inline };
        self.pass_spaces();
        Ok(Tree::new(line, shape)?.at(spot))
    }
}
