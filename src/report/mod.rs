//! Events to the terminal and to files. One event type feeds every reporter.

mod claims;
pub mod failure;
mod files;
mod inspect;
mod json;
mod table;
mod terminal;
pub mod text;
pub mod trace;

pub use files::{Destinations, Reports};
pub use inspect::inspection;
#[cfg(test)]
pub use json::Report;
pub use terminal::{Console, Terminal};
