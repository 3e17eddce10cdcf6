//! `--accept`: turns agreed answers into expected values.
//!
//! `proposal` picks among `candidates` what a case should expect, `goldens` settles files that cases
//! share, and the `acceptor` collects both over a run and writes them.

mod acceptor;
mod candidates;
mod data_files;
mod goldens;
mod order;
mod proposal;

pub use acceptor::{Acceptance, Acceptor};
pub use proposal::{Change, Refusal};
