//! Keeps an implementation that is slow, or hangs, from holding up a search that has a time limit.
//!
//! Half of the time goes to rounds that leave it out. What is new in those is put to everyone next.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::asker::Sample;
use crate::model::{CaseResult, Name};

/// An implementation is slow once it has taken this long in all, this long for an answer on average,
/// and this many times as long as the fastest.
const TOTAL: Duration = Duration::from_secs(1);
const MEAN: Duration = Duration::from_millis(10);
const RATIO: u32 = 10;
const MAX_WAITING: usize = 1024;

#[derive(Default)]
pub struct Pace {
    /// Each one's time, and its number of answers.
    spent: BTreeMap<Name, (Duration, u32)>,
    /// Of the rounds with everyone, and of those without the slow.
    full: Duration,
    quick: Duration,
    waiting: VecDeque<Sample>,
}

impl Pace {
    pub fn note(&mut self, result: &CaseResult) {
        for answer in result.answers.iter().filter(|answer| !answer.time.is_zero()) {
            let (time, count) = self.spent.entry(answer.implementation.clone()).or_default();
            (*time, *count) = (*time + answer.time, count.saturating_add(1));
        }
    }

    /// Whom the next round leaves out.
    pub fn resting(&self) -> Vec<Name> {
        let mean = |(time, count): &(Duration, u32)| *time / *count;
        let least = self.spent.values().map(mean).min().unwrap_or_default();
        let is_slow =
            |spent: &(Duration, u32)| spent.0 >= TOTAL && mean(spent) >= MEAN.max(least * RATIO);
        let mut all = Vec::from_iter(&self.spent);
        all.sort_by_key(|(_, spent)| mean(spent));
        // Of three or more, two stay, so that there is something to compare.
        let staying = if all.len() > 2 { 2 } else { 1 };
        let slow = all.into_iter().skip(staying).filter(|(_, spent)| is_slow(spent));
        slow.filter(|_| self.full > self.quick).map(|(id, _)| id.clone()).collect()
    }

    pub fn charge(&mut self, time: Duration, is_quick: bool) {
        *(if is_quick { &mut self.quick } else { &mut self.full }) += time;
    }

    /// Keeps an input for the next round with everyone.
    pub fn hold(&mut self, sample: Sample) {
        self.waiting.push_front(sample);
        self.waiting.truncate(MAX_WAITING);
    }

    /// The newest that are held.
    pub fn release(&mut self, most: usize) -> Vec<Sample> {
        self.waiting.drain(..most.min(self.waiting.len())).collect()
    }
}
