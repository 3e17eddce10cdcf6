//! What earlier runs left: known divergences, timings, the cache, fuzzing's pools, and reports read back.

mod answer;
pub mod answers;
mod cache;
mod input_pool;
mod known;
mod recording;
mod report;
mod timings;

pub use answer::{AnswerRecord, Omitted};
pub use cache::{Cache, Entry};
pub use input_pool::{KeptInput, Reception, StoredPool};
pub use known::Known;
#[cfg(test)]
pub use known::KnownFile;
pub use recording::Recording;
pub use report::{Header, Report, Results, StoredIdentity, StoredResult};
pub use timings::Timings;
