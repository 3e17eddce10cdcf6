//! A value as the page holds it, cut to a bounded length.

use serde::Serialize;

use crate::model::{Expectation, Outcome};
use crate::report::text;

pub const TEXT_BYTES: usize = 1500;

/// The start of a text, and its whole length in bytes.
#[derive(Serialize, PartialEq)]
pub struct Excerpt(String, usize);

impl Excerpt {
    pub fn new(text: &str) -> Self {
        Self(text[..text.floor_char_boundary(TEXT_BYTES)].to_owned(), text.len())
    }

    pub fn of_outcome(outcome: &Outcome) -> Self {
        match outcome {
            Outcome::Output(output) => Self::new(output.text()),
            other => Self::new(&text::outcome(other, TEXT_BYTES - 200)),
        }
    }

    pub fn of_expectation(expected: &Expectation) -> Self {
        match expected {
            Expectation::Output(output) => Self::new(&output.node().compact()),
            other => Self::new(&text::expectation(other, TEXT_BYTES)),
        }
    }
}
