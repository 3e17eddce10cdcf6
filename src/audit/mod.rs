//! Gates on what agreement cannot see, and mutants that put the gates and suites to the test.
//!
//! [`audit`] takes an inventory of the cases now and at a base commit, through the same corpus
//! readers as a run, and each gate is a function of the two.

mod base;
mod ceilings;
mod change;
mod gates;
mod inventory;
mod ledger;
pub mod mutate;
mod outcome;
mod provenance;
mod published;
mod reach;
mod records;
mod repo;
mod sizes;
mod text;
mod unread;
mod weakening;
mod wire;

pub use gates::audit;
pub use text::describe;
#[cfg(test)]
pub use {ledger::Ledger, records::Records};
