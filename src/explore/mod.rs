//! Discovers what no vector holds: fuzzing, shrinking and bisecting.
//!
//! A `campaign` takes inputs from a `source` (`generate`, `mutate`, a `grammar` or a user's
//! `generator`) and puts them to the implementations through an `asker`. An input with a new
//! `behaviour` joins the `input_pool`, to be mutated in turn. A failing one has a `lead` for each thing
//! that is wrong. Where the `casebook` has no finding that accounts for it, an `inquest` has the input
//! made small by `shrink`, which picks among the `reductions`, and checks its `stability`.

mod abnf;
mod asker;
mod behaviour;
pub mod bisect;
mod bug_report;
mod campaign;
mod casebook;
mod counts;
mod dictionary;
mod discovery;
mod generate;
mod generator;
mod grammar;
mod ingredients;
mod input_pool;
mod inquest;
mod lead;
mod mutate;
mod mutate_text;
mod pace;
mod reductions;
mod schema;
mod settings;
mod shrink;
mod source;
mod split;
mod stability;
mod targets;
mod text;
mod wording;

pub use bug_report::bug_report;
pub use campaign::{Campaign, Observer};
pub use counts::Counts;
pub use discovery::{Discovery, Novelty};
pub use settings::{Budget, Settings};
pub use targets::{Target, targets};
