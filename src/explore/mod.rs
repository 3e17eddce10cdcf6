//! Discovery what no vector holds: fuzzing, shrinking and bisecting.
//!
//! A `campaign` takes inputs from a `source` (`generate`, `mutate` or a user's `generator`), puts
//! them to the implementations through an `asker`, groups the failures by their `split`, and has the first
//! of each group made small by `shrink`, which picks among the `reductions`.

mod asker;
pub mod bisect;
mod campaign;
mod discovery;
mod generate;
mod generator;
mod mutate;
mod mutate_text;
mod reductions;
mod schema;
mod shrink;
mod source;
mod split;
mod targets;
mod text;

pub use campaign::{Budget, Campaign, Counts, Observer, Settings};
pub use discovery::{Discovery, Novelty};
pub use targets::{Target, targets};
