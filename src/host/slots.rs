//! The cap on busy processes, and who gets the next free place.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::clock::{Stop, TICK};

/// How long a worker keeps its place while others wait.
const TURN: Duration = Duration::from_millis(100);

pub struct Slots {
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    free: usize,
    /// The ranks of those who wait.
    waiting: Vec<u64>,
}

/// The right to keep one process busy, until it is dropped.
pub struct Slot<'a> {
    slots: &'a Slots,
    since: Instant,
}

impl Slots {
    pub fn new(count: usize) -> Self {
        Self {
            state: Mutex::new(State { free: count, waiting: Vec::new() }),
            changed: Condvar::new(),
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a place. The lowest `rank` goes first.
    pub fn acquire(&self, rank: u64, stop: &Stop) -> Option<Slot<'_>> {
        let mut state = self.lock();
        state.waiting.push(rank);
        while !stop.is_set() && (state.free == 0 || state.waiting.iter().any(|other| *other < rank))
        {
            state =
                self.changed.wait_timeout(state, TICK).unwrap_or_else(PoisonError::into_inner).0;
        }
        let own = state.waiting.iter().position(|other| *other == rank)?;
        state.waiting.swap_remove(own);
        self.changed.notify_all();
        (!stop.is_set()).then(|| {
            state.free -= 1;
            Slot { slots: self, since: Instant::now() }
        })
    }
}

impl Slot<'_> {
    /// Whether the holder, now at `rank`, has had its turn and should let another go first.
    pub fn is_wanted(&self, rank: u64) -> bool {
        self.since.elapsed() > TURN && self.slots.lock().waiting.iter().any(|other| *other < rank)
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.slots.lock().free += 1;
        self.slots.changed.notify_all();
    }
}
