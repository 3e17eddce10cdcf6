//! What changed between an earlier run and this one.
//!
//! `record` is what is compared, `compare` takes this run a case at a time, and `found` is the
//! outcome.

mod compare;
mod found;
mod record;

pub use compare::Comparison;
pub use found::{Change, Changes};
pub use record::{Record, Run, Statuses, Visit, wrong_answer};
