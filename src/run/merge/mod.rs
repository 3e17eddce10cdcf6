//! `merge`: the answers in several reports, as the earlier answers of one run.
//!
//! `whole` checks that the reports add up to a run, and `replay` gives their answers back.

mod replay;
mod whole;

pub use replay::Replay;
pub use whole::Merge;
