//! What is wrong, where, and what to do about it.

use std::fmt;
use std::ops::Range;

use super::Excerpt;
use super::conflict::conflict_at;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub file: Option<String>,
    /// From 1, like the column.
    pub line: Option<usize>,
    pub column: Option<u32>,
    pub excerpt: Option<Box<Excerpt>>,
    pub cause: String,
    pub hint: Option<String>,
}

impl Diagnostic {
    pub fn error(cause: impl fmt::Display) -> Self {
        Self {
            severity: Severity::Error,
            file: None,
            line: None,
            column: None,
            excerpt: None,
            cause: cause.to_string(),
            hint: None,
        }
    }

    pub fn warning(cause: impl fmt::Display) -> Self {
        Self { severity: Severity::Warning, ..Self::error(cause) }
    }

    pub fn in_file(self, file: impl fmt::Display) -> Self {
        Self { file: Some(file.to_string()), ..self }
    }

    /// Places the diagnostic at a byte offset in the file's text.
    pub fn at_offset(self, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1;
        let column = before[start..].chars().count() + 1;
        self.at_line(line).at_column(column).marking(text, offset..offset)
    }

    /// Places it at a line of the file's text, and marks its column, or else all that the line says.
    pub fn on_line(self, text: &str, line: usize) -> Self {
        let start: usize =
            text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let mut own = text[start..].char_indices().take_while(|(_, c)| !matches!(c, '\n' | '\r'));
        let span = match self.column {
            Some(column) => {
                let before = own.take((column as usize).saturating_sub(1));
                let at = start + before.map(|(_, c)| c.len_utf8()).sum::<usize>();
                at..at
            }
            None => {
                start + own.find(|(_, c)| !c.is_whitespace()).map_or(0, |(at, _)| at)..text.len()
            }
        };
        self.at_line(line).marking(text, span)
    }

    /// Shows these bytes of the file's text, in their line.
    pub fn marking(mut self, text: &str, span: Range<usize>) -> Self {
        // Whichever parser met it, its own words would not say so.
        if conflict_at(text, span.start) {
            self.cause = "has a merge conflict".to_owned();
            self = self.hint("keep what belongs of both sides, and delete the marks");
        }
        Self { excerpt: Some(Box::new(Excerpt::new(text, span))), ..self }
    }

    pub fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub fn at_column(self, column: usize) -> Self {
        Self { column: column.try_into().ok(), ..self }
    }

    pub fn hint(self, hint: impl fmt::Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}:")?;
            self.line.iter().try_for_each(|line| write!(f, "{line}:"))?;
            self.column.iter().try_for_each(|column| write!(f, "{column}:"))?;
            f.write_str(" ")?;
        }
        f.write_str(&self.cause)?;
        self.hint.iter().try_for_each(|hint| write!(f, "\nhint: {hint}"))
    }
}

/// Everything that stops a command from doing its job. It exits with 2.
#[derive(Debug, Clone)]
pub struct Problems(pub Vec<Diagnostic>);

impl From<Diagnostic> for Problems {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Problems {}
