//! `merge`: the answers in several reports, as the memory of one run.
//!
//! `fit` checks that the reports add up to a run, and `replay` gives their answers back.

mod fit;
mod replay;

pub use fit::Merge;
pub use replay::Replay;
