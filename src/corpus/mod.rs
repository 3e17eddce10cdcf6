//! Reads every corpus of a config, and selects and streams its cases.

mod load;
pub mod regressions;
mod stream;

pub use load::{Loaded, Query, collect, find, load, would_open};
pub use stream::Stream;
