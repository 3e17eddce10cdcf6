//! The marks that git leaves in a file whose merge failed.

use crate::json::Json;

const OURS: &str = "<<<<<<< ";
const THEIRS: &str = ">>>>>>> ";

/// Whether the line that holds this offset of a file begins a conflict.
pub fn conflict_at(text: &str, offset: usize) -> bool {
    let offset = text.floor_char_boundary(offset);
    // A parser stumbles within the mark, so the start of the line is near.
    let mut starts = (offset.saturating_sub(OURS.len())..=offset)
        .filter(|at| *at == 0 || text.as_bytes()[at - 1] == b'\n');
    starts.any(|at| text[at..].starts_with(OURS))
}

/// Whether a string in this value holds a conflict, as one that was read from a text file may.
pub fn conflict_in(value: &Json) -> bool {
    let starts_a_line = |mark: &str| {
        let mut found = value.text().match_indices(mark);
        found.any(|(at, _)| ["\"", "\\n"].iter().any(|start| value.text()[..at].ends_with(start)))
    };
    starts_a_line(OURS) && starts_a_line(THEIRS)
}
