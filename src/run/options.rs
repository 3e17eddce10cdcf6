//! What a caller gives a run.

use std::num::NonZeroUsize;

use crate::corpus::Query;
use crate::host::Stop;
use crate::model::Event;

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub request: Query,
    pub jobs: Option<NonZeroUsize>,
    pub fail_fast: bool,
    /// The seed of another order to run the cases in. They are all held in memory then.
    pub shuffle: Option<u64>,
    /// The answers are wanted for themselves, as by `--accept`: none is asked twice, and nobody
    /// needs to have passed anything.
    pub gathering: bool,
    /// The failures are about to be recorded, so they may not be how the command ends.
    pub recording: bool,
    pub stop: Stop,
}

/// Takes a run's events.
pub type Sink<'a> = dyn FnMut(Event<'_>) + 'a;
