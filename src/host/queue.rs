//! The jobs that wait for one implementation's workers.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::clock::{Stop, TICK};
use super::job::Job;

/// An implementation whose answers wait for slower ones pauses at this many bytes of them.
const MAX_HELD_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// Jobs that go before the others.
    urgent: VecDeque<Job>,
    jobs: VecDeque<Job>,
    /// The bytes of answers that were delivered and are not yet reported.
    held: usize,
    /// The oldest ticket that is not yet reported.
    oldest: u64,
    closed: bool,
}

impl State {
    /// The list that the next job comes from, and its place there. Past the memory bound, only the
    /// case that all others wait for may go on.
    fn next(&mut self) -> Option<(&mut VecDeque<Job>, usize)> {
        let (free, oldest) = (self.held < MAX_HELD_BYTES, self.oldest);
        let may_go = |job: &Job| free || job.ticket <= oldest;
        match self.urgent.iter().position(may_go) {
            Some(index) => Some((&mut self.urgent, index)),
            None => self.jobs.front().is_some_and(may_go).then_some((&mut self.jobs, 0)),
        }
    }
}

impl Queue {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    pub fn push(&self, urgent: impl IntoIterator<Item = Job>, jobs: impl IntoIterator<Item = Job>) {
        self.change(|state| {
            state.urgent.extend(urgent);
            state.jobs.extend(jobs);
        });
    }

    pub fn hold(&self, bytes: usize) {
        self.lock().held += bytes;
    }

    /// Notes that all tickets before `oldest` are reported, which frees `bytes` of answers.
    pub fn release(&self, bytes: usize, oldest: u64) {
        self.change(|state| {
            (state.held, state.oldest) = (state.held.saturating_sub(bytes), oldest)
        });
    }

    pub fn clear(&self) {
        self.change(|state| *state = State { closed: state.closed, ..State::default() });
    }

    /// Tells the workers to end once the queue is empty.
    pub fn close(&self) {
        self.change(|state| state.closed = true);
    }

    /// Waits for a job and gives its ticket, or nothing if the worker should end.
    pub fn wait(&self, stop: &Stop) -> Option<u64> {
        let mut state = self.lock();
        while !stop.is_set() {
            if let Some((list, index)) = state.next() {
                return Some(list[index].ticket);
            }
            if state.closed {
                break;
            }
            state =
                self.changed.wait_timeout(state, TICK).unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    /// Takes up to `count` jobs, and stops early once their cases weigh `bytes`.
    pub fn take(&self, count: usize, bytes: usize) -> Vec<Job> {
        let (mut state, mut jobs, mut weight) = (self.lock(), Vec::new(), 0);
        while jobs.len() < count && weight < bytes {
            // An urgent job is a slow one as a rule, and the next should go to another worker.
            let alone = !state.urgent.is_empty();
            let Some(job) = state.next().and_then(|(list, index)| list.remove(index)) else {
                break;
            };
            weight += job.case.weight();
            jobs.push(job);
            if alone {
                break;
            }
        }
        jobs
    }
}
