//! Reads every corpus of a config, and selects and streams its cases.

mod detach;
mod files;
mod ids;
mod load;
mod reading;
pub mod regressions;
mod stream;

pub use detach::file_text;
pub use load::{Loaded, Query, collect, find, load, would_open};
pub use reading::methods;
pub use stream::Stream;
