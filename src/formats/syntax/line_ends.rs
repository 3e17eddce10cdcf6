//! A text with LF for each CR LF, so that a checkout's line ends do not change a value.

use std::ops::Range;

pub(super) struct Unified {
    pub text: String,
    line_ends: Vec<usize>,
    /// The line ends of `text` that have a carriage return in the file.
    returns: Vec<usize>,
}

impl Unified {
    pub fn of(file: &str) -> Self {
        let returns = file.match_indices("\r\n").zip(0..).map(|((at, _), before)| at - before);
        let text = file.replace("\r\n", "\n");
        let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Self { text, line_ends, returns: returns.collect() }
    }

    pub fn line(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|end| *end < offset)
    }

    /// Where the file holds this part of the text.
    pub fn in_file(&self, span: Range<usize>) -> Range<usize> {
        let moved = |at: usize| at + self.returns.partition_point(|end| *end < at);
        moved(span.start)..moved(span.end)
    }
}
