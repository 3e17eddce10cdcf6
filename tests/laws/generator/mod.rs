//! Projects in which every feature that bears on a verdict is drawn at random.
//!
//! A new feature gets a field in `world`, a chance in `draw`, its spelling in `write`, and a word
//! in `FEATURES`.

mod draw;
mod report;
mod sample;
mod trial;
mod world;
mod write;

pub use report::{Answer, Finding, Report, Verdict};
pub use trial::{Trial, law};
pub use world::{
    Case, Corpus, Expected, Implementation, LEAVES, Reply, Skip, Step, World, overlap, remove,
    within,
};
