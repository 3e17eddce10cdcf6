//! Answers to a verdict with its diffs. Everything here is pure.
//!
//! `view` prepares an answer for comparing, `compare` relates two of them, `vote` settles one field
//! of one step, `evidence` says what that rests on, `ruling` joins the steps of a case, and `known`
//! applies the known divergences.

mod bystanders;
mod compare;
mod cross;
mod difference;
mod evidence;
mod foretell;
mod hearing;
mod known;
mod majority;
mod part;
mod plain;
mod ruling;
mod step;
mod symptom;
#[cfg(test)]
mod tests;
mod verdict;
mod versions;
mod view;
mod vote;
mod walk;

pub use compare::{compares, same_answer};
pub use evidence::{Basis, Ground};
pub use foretell::foretell;
pub use symptom::{general, symptoms};
pub use verdict::{Standard, amendments, judge};
