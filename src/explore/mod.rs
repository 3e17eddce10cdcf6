//! Finding what no vector holds: fuzzing, shrinking and bisecting.
//!
//! A `campaign` takes inputs from a `source` (`generate`, `mutate` or a user's `generator`), puts
//! them to the implementations at a `bench`, groups the failures by their `split`, and has the first
//! of each group made small by `shrink`, which picks among the `reductions`.

mod bench;
pub mod bisect;
mod campaign;
mod finding;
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
pub use finding::{Finding, Standing};
pub use targets::{Target, targets};
