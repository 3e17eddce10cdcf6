//! Feeds cases to hosts and answers to the judge, and emits events.
//!
//! A [`Pool`] owns the running implementations, answers any cases, and ends in a summary that says
//! whether they can be trusted. [`run_suite`] and [`run_single`] do all that a suite or one case
//! needs around it.

mod accept;
mod cached;
mod earlier;
mod engine;
mod flight;
mod merge;
mod options;
mod pool;
mod recheck;
mod record;
mod single;
mod suite;
mod tracker;
mod unused_input;

pub use accept::{Acceptance, Acceptor, Change};
pub use cached::{Cached, Level, Rerun};
pub use earlier::EarlierAnswers;
pub use engine::Policy;
pub use merge::{Merge, Replay};
pub use options::{Options, Sink};
pub use pool::Pool;
pub use recheck::is_unchanged;
pub use record::{Amendment, Excuse, Recorder};
pub use single::{Need, Single, run_single};
pub use suite::{Source, command, known_in, run_suite, shuffle};
