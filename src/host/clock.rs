//! Waiting: for how long, and until told to stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

/// No thread blocks for longer without looking at its clock and its [`Stop`].
pub const TICK: Duration = Duration::from_millis(20);

/// Counts the time that the orchestrator has been listening. A long gap between two looks, as when
/// it was suspended, is not the implementation's.
pub struct Clock {
    last: Instant,
    total: Duration,
}

impl Clock {
    const LONGEST_GAP: Duration = Duration::from_millis(250);

    pub fn start() -> Self {
        Self { last: Instant::now(), total: Duration::ZERO }
    }

    /// The time since the last look.
    pub fn lap(&mut self) -> Duration {
        let now = Instant::now();
        let lap = (now - self.last).min(Self::LONGEST_GAP);
        (self.last, self.total) = (now, self.total + lap);
        lap
    }

    pub fn elapsed(&mut self) -> Duration {
        self.lap();
        self.total
    }
}

/// A request to stop, shared between threads.
#[derive(Debug, Clone, Default)]
pub struct Stop {
    own: Arc<AtomicBool>,
    parent: Option<Arc<Stop>>,
}

impl Stop {
    /// The one that the command line's signal handlers set.
    pub fn by_signal() -> Self {
        static STOP: LazyLock<Stop> = LazyLock::new(Stop::default);
        STOP.clone()
    }

    /// One that is set when this one is, and can also be set by itself.
    pub fn child(&self) -> Self {
        Self { own: Arc::default(), parent: Some(Arc::new(self.clone())) }
    }

    /// The flag itself, for a signal handler.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.own.clone()
    }

    pub fn set(&self) {
        self.own.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.own.load(Ordering::Relaxed) || self.is_set_from_above()
    }

    /// Whether the one that it is a child of is set.
    pub fn is_set_from_above(&self) -> bool {
        self.parent.as_ref().is_some_and(|parent| parent.is_set())
    }
}
