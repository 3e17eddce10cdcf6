//! `Config.toml` as checked, typed settings, and which cases a suite selects.

pub mod audit;
mod check;
mod corpus;
mod document;
mod exec;
pub mod fuzz;
pub mod golden;
mod implementation;
pub mod json_cases;
pub mod normalise;
mod path_rules;
mod paths;
mod patterns;
pub mod place;
mod root;
mod select;
mod sieve;
mod source;
mod suite;
mod template;
mod values;

pub use check::Checker;
pub use corpus::Corpus;
pub use document::Document;
pub use exec::{Call, Encoding, InputFile};
pub use implementation::{Implementation, Isolation, Scrutiny};
pub use path_rules::PathRules;
pub use paths::PathGlob;
pub use root::Config;
pub use select::Selector;
pub use suite::Suite;
pub use template::{Argument, Piece, pieces};
pub use values::{Argv, Seconds, TomlJson};
