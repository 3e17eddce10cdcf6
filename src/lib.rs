//! Runs the same test vectors on implementations in many languages, and shows where they differ.
//!
//! Most people use the `orchestrator` command. This crate runs the same suites from a Rust test:
//!
//! ```
//! use orchestrator::{CaseStatus, Runner};
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let project = tempfile::tempdir()?;
//! let config = project.path().join("Config.toml");
//! std::fs::write(&config, r#"
//!     [[implementation]]
//!     id = "tr"
//!     exec."text.upper" = { command = ["tr", "a-z", "A-Z"], stdin = "/text", stdout = "text" }
//!
//!     [[corpus]]
//!     path = "text.upper.json"
//! "#)?;
//! std::fs::write(project.path().join("text.upper.json"), r#"{"vectors": [
//!     {"id": "ascii", "input": {"text": "abc"}, "expected": {"text": "ABC"}},
//!     {"id": "accent", "input": {"text": "é"}, "expected": {"text": "É"}}
//! ]}"#)?;
//!
//! let results = Runner::new(&config).run()?;
//! assert!(!results.is_success(), "`tr` knows only ASCII");
//! let failed: Vec<_> = results.with_status(CaseStatus::Failed).map(|case| &case.id).collect();
//! assert_eq!(failed, ["text.upper/accent"]);
//!
//! // In a test of your own, this is all. On a failure it prints what the command would.
//! let results = Runner::new(&config).filter("ascii").run()?;
//! assert!(results.is_success(), "{results}");
//! # Ok(())
//! # }
//! ```

#![warn(missing_docs)]

mod api;
mod audit;
mod check_adapter;
mod cli;
mod config;
mod corpus;
mod explore;
mod files;
mod formats;
mod git;
mod host;
mod json;
mod judge;
mod model;
mod platform;
mod protocol;
mod report;
mod run;
mod scaffold;
#[cfg(test)]
mod schemas;
mod site;
mod spreadsheet;
mod store;
mod update;

pub use api::{CaseOutcome, Error, Results, Runner};
#[doc(hidden)]
pub use cli::main;
pub use model::{CaseStatus, Evidence, Status};
