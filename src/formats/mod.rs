//! Files to cases, and expected values back to files: one module a format.
//!
//! A format asks the [`loader::Loader`] for files, and hands it cases and diagnostics.

pub mod bsv;
pub mod cellscript;
pub mod command;
pub mod ethereum;
pub mod golden;
pub mod json;
pub mod loader;
pub mod normalise;
mod object;
pub mod plutus;
pub mod runar;
pub mod vectors;
