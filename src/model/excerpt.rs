//! A piece of one line of a file, with a place in it marked.

use std::ops::Range;

/// How many characters are kept of each part, since a line may be a whole minified file.
const WIDTH: usize = 48;
const CUT: &str = "...";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Excerpt {
    pub before: String,
    pub marked: String,
    pub after: String,
}

impl Excerpt {
    /// The line on which `span` starts. It takes the same time however long that is.
    pub fn new(text: &str, span: Range<usize>) -> Self {
        let (before, rest) = text.split_at(text.floor_char_boundary(span.start));
        let marked = line_start(&rest[..rest.floor_char_boundary(span.len())]);
        let rest = &rest[marked.len()..];
        let (before_kept, after) = (line_end(before), line_start(rest));
        let cut_before = before[..before.len() - before_kept.len()].ends_with(|c| c != '\n');
        let cut_after = rest[after.len()..].starts_with(|c| c != '\n' && c != '\r');
        Self {
            before: [if cut_before { CUT } else { "" }, before_kept].concat(),
            marked: marked.to_owned(),
            after: [after, if cut_after { CUT } else { "" }].concat(),
        }
    }
}

fn line_start(text: &str) -> &str {
    let kept = text.chars().take(WIDTH).take_while(|c| !matches!(c, '\n' | '\r'));
    &text[..kept.map(char::len_utf8).sum()]
}

fn line_end(text: &str) -> &str {
    let kept = text.chars().rev().take(WIDTH).take_while(|c| *c != '\n');
    &text[text.len() - kept.map(char::len_utf8).sum::<usize>()..]
}
