//! How many requests one adapter is sent ahead, fitted to the time and the size of its answers.

use std::time::Duration;

/// The window holds about this much work. So a fast adapter never waits for a request, and a slow
/// one has no more than the case that it is on, which leaves the rest to other workers.
const TIME: Duration = Duration::from_millis(20);
const JOBS: usize = 768;
pub const BYTES: usize = 1 << 20;
/// Half of what a pipe holds, so that neither end fills up during a nap.
const NAP_BYTES: usize = 32 << 10;

pub struct Window {
    pub jobs: usize,
    /// The recent time for one answer.
    pub pace: Duration,
    /// The recent size of one answer.
    size: usize,
}

impl Window {
    pub fn new() -> Self {
        Self { jobs: 1, pace: TIME, size: 0 }
    }

    /// Takes note that `count` answers of `bytes` in all came in `time`.
    pub fn adapt(&mut self, count: usize, bytes: usize, time: Duration) {
        (self.pace, self.size) = (time / count as u32, bytes / count);
        let by_time = (TIME.as_nanos() / self.pace.as_nanos().max(1)) as usize;
        let by_size = BYTES / self.size.max(1);
        self.jobs = by_time.min(by_size).clamp(1, JOBS.min(self.jobs * 2 + count));
    }

    /// How long answers can be left to pile up while `pending` requests of `bytes` in all keep the
    /// adapter busy. Waking a thread for each would cost more than a quick answer does.
    pub fn nap(&self, pending: usize, bytes: usize) -> Option<Duration> {
        const ENVELOPE_BYTES: usize = 60;
        let line = ENVELOPE_BYTES + self.size.max(bytes / pending.max(1));
        let answers = (pending / 3).min(NAP_BYTES / line);
        (answers > 2).then(|| (self.pace * answers as u32).min(TIME / 3))
    }
}
