//! Runs the same test vectors on implementations in many languages, and shows where they differ.

mod cli;
mod config;
mod corpus;
mod files;
mod host;
mod json;
mod judge;
mod model;
mod protocol;
mod report;
mod run;
mod sheet;
mod store;

mod audit;
mod explore;
mod scaffold;

#[doc(hidden)]
pub use cli::main;
