//! Feeds cases to hosts and answers to the judge, and emits events.
//!
//! A [`Pool`] is the running implementations, an [`Engine`] puts any cases to them, and
//! [`run_suite`] does all that a suite needs from its files to its summary.

mod accept;
mod cached;
mod engine;
mod flight;
mod memory;
mod merge;
mod pool;
mod recheck;
mod record;
mod suite;
mod tracker;

pub use accept::{Acceptance, Acceptor, Change};
pub use cached::{Cached, Level, Rerun};
pub use engine::{Engine, Policy};
pub use memory::Memory;
pub use merge::{Merge, Replay};
pub use pool::Pool;
pub use recheck::is_unchanged;
pub use record::Recorder;
pub use suite::{Options, Source, known_in, plan, run_suite, shuffle};

/// Takes a run's events.
pub type Sink<'a> = dyn FnMut(crate::model::Event<'_>) + 'a;
