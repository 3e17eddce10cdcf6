//! What earlier runs left: known divergences, timings, the cache, and reports read back.

mod known;
mod timings;

pub use known::Known;
pub use timings::Timings;
