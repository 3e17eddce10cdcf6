//! Reads every corpus of a config, and selects and streams its cases.

mod checkout;
mod detach;
mod files;
mod find;
mod ids;
mod index;
mod load;
mod reading;
pub mod regressions;
mod remote;
mod stream;

pub use checkout::Checkouts;
pub use detach::file_text;
pub use find::find;
pub use load::{Loaded, Query, collect, load, would_open};
pub use reading::methods;
pub use stream::Stream;
