//! What changed between an earlier run and this one.
//!
//! `record` is what is compared, `compare` takes this run a case at a time, `found` is the
//! outcome, and `baseline` picks the earlier run from a folder of reports.

mod baseline;
mod compare;
mod found;
mod record;

pub use baseline::against_folder;
pub use compare::Comparison;
pub use found::{Change, Changes};
pub use record::{Record, Run, Statuses, Visit, wrong_answer};
