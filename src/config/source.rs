//! The text of a TOML file, in which problems are placed.

use std::ops::Range;

use crate::model::Diagnostic;

/// Past this many, the rest of a file's problems are not told.
pub const MAX_PROBLEMS: usize = 100;

pub struct Source {
    pub shown: String,
    pub text: String,
}

impl Source {
    pub fn place(&self, problem: Diagnostic, span: Range<usize>) -> Diagnostic {
        problem.in_file(&self.shown).at_offset(&self.text, span.start).marking(&self.text, span)
    }
}
