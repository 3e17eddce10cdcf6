//! Answers to a verdict with its diffs. Everything here is pure.
//!
//! `view` prepares an answer for comparing, `compare` relates two of them, `vote` settles one field
//! of one step, `ruling` joins those for a case, and `known` applies the known divergences.

mod compare;
mod cross;
mod difference;
mod known;
mod ruling;
mod symptom;
mod verdict;
mod view;
mod vote;

pub use compare::same_answer;
pub use known::amendments;
pub use symptom::symptoms;
pub use verdict::{Standard, judge};
