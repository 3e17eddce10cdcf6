//! Files to cases, and expected values back to files: one module a [`Format`].

mod bsv;
mod cellscript;
mod command;
pub mod content;
mod ethereum;
mod format;
mod golden;
mod in_place;
mod json;
pub mod loader;
pub mod normalise;
mod object;
mod plutus;
mod registry;
mod runar;
pub mod survey;
mod syntax;
pub mod vectors;

pub use ethereum::oneliner;
pub use format::{Edit, Format};
#[cfg(test)]
pub use registry::FORMATS;
pub use registry::{guess, named};
