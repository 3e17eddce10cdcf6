//! Events to the terminal and to files. One event type feeds every reporter.

mod cause;
pub mod causes;
pub mod changes;
mod choices;
mod claims;
mod console;
mod csv;
mod earlier;
pub mod failure;
mod files;
mod github;
mod html;
mod inspect;
mod json;
mod junit;
mod lines;
mod overall;
mod progress;
mod spool;
mod table;
mod terminal;
pub mod text;
pub mod trace;
mod triage;

pub use self::console::{Console, Stream};
pub use csv::StoredCsv;
pub use files::{Destinations, Reports};
pub use github::GithubJob;
pub use inspect::inspection;
pub use json::Outputs;
#[cfg(test)]
pub use json::Report;
pub use progress::Progress;
pub use terminal::{Terminal, faults};
pub use triage::cause_heading;
