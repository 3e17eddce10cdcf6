//! What earlier runs left: known divergences, timings, the cache, and reports read back.

pub mod answers;
mod cache;
mod known;
mod report;
mod timings;

pub use cache::{Cache, Entry};
pub use known::Known;
#[cfg(test)]
pub use known::KnownFile;
pub use report::{Header, Report, Results, StoredAnswer, StoredIdentity, StoredResult};
pub use timings::Timings;
