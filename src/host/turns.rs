//! The cap on busy processes, and who gets the next free place.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::clock::{Stop, TICK};

/// How long a worker keeps its place while others wait.
const TURN: Duration = Duration::from_millis(100);

pub struct Turns {
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    free: usize,
    /// The ranks of those who wait.
    waiting: Vec<u64>,
}

/// The right to keep one process busy, until it is dropped.
pub struct Turn<'a> {
    turns: &'a Turns,
    since: Instant,
}

impl Turns {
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
    pub fn acquire(&self, rank: u64, stop: &Stop) -> Option<Turn<'_>> {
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
            Turn { turns: self, since: Instant::now() }
        })
    }
}

impl Turn<'_> {
    /// Whether the holder, now at `rank`, has had its turn and should let another go first.
    pub fn is_wanted(&self, rank: u64) -> bool {
        self.since.elapsed() > TURN && self.turns.lock().waiting.iter().any(|other| *other < rank)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.turns.lock().free += 1;
        self.turns.changed.notify_all();
    }
}
