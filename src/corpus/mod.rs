//! Files to cases, and expected values back to files.
//!
//! A format is one function, `read(corpus, loader)`: it asks the [`loader::Loader`] for files, and
//! hands it cases and diagnostics. Everything else is the same for all formats.

mod bsv;
mod cellscript;
mod command;
pub mod ethereum;
mod golden;
mod json;
mod load;
mod loader;
mod normalise;
mod object;
mod plutus;
pub mod regressions;
mod rewrite;
mod runar;
mod steps;
mod stream;
mod vectors;

pub use load::{Loaded, Request, collect, find, load, would_open};
pub use rewrite::{Edit, rewrite};
pub use stream::Stream;
#[cfg(test)]
pub use {
    steps::STEP_KEYS,
    vectors::{FILE_KEYS, VECTOR_KEYS},
};
