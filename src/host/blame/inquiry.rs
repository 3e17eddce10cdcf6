//! The search for the cause of a loss that came while several jobs were waiting.

use super::task::Task;
use super::terms::{Loss, Way};
use crate::host::job::Job;

pub struct Inquiry {
    pub loss: Loss,
    /// The job that was sent first, of those that were waiting.
    pub oldest: Job,
    /// The suspects that have yet to be tried singly.
    left: usize,
    /// After a silence, the oldest job. It is not sent again unless another may be the cause, so
    /// that a hang costs its timeout once.
    parked: Option<Task>,
    /// If the oldest job lost a process by itself, whether in the same way.
    oldest_is_guilty: Option<bool>,
    /// The first other job that lost one in the same way.
    culprit: Option<Job>,
}

/// What follows once every suspect has been tried.
pub enum Sequel {
    /// The loss is put down to a job that is blamed.
    Explained,
    /// No suspect brings it about.
    Unexplained,
    /// The silence was this job's.
    TimedOut(Task),
    /// This job is a suspect after all.
    Retry(Task),
    /// The culprit was sent after the oldest job. It explains the loss only if it can cost that one
    /// its reply, so the two go together once more.
    Rehearse(Job),
}

impl Inquiry {
    pub fn new(loss: Loss, oldest: Job, suspects: usize, parked: Option<Task>) -> Self {
        Self { loss, oldest, left: suspects, parked, oldest_is_guilty: None, culprit: None }
    }

    /// Takes note that a suspect is answered, or is blamed for a loss of this way. With
    /// `any_order`, the adapter is known to work on later requests before earlier ones.
    pub fn tried(
        &mut self,
        job: &Job,
        oldest: bool,
        blamed: Option<&Way>,
        any_order: bool,
    ) -> Option<Sequel> {
        let alike = blamed.map(|way| way.is_like(&self.loss.way));
        if oldest {
            self.oldest_is_guilty = alike;
        } else if alike == Some(true) {
            self.culprit.get_or_insert_with(|| job.clone());
        }
        self.left -= 1;
        (self.left == 0).then(|| self.sequel(any_order))
    }

    fn sequel(&mut self, any_order: bool) -> Sequel {
        match (self.parked.take(), &self.culprit) {
            (Some(parked), None) => Sequel::TimedOut(parked),
            (Some(parked), Some(_)) => {
                self.left = 1;
                Sequel::Retry(parked)
            }
            _ if self.oldest_is_guilty == Some(true) => Sequel::Explained,
            (None, Some(_)) if any_order => Sequel::Explained,
            (None, Some(culprit)) if self.oldest_is_guilty.is_none() => {
                Sequel::Rehearse(culprit.clone())
            }
            (None, _) => Sequel::Unexplained,
        }
    }

    /// The job that it holds back, for when the search is given up.
    pub fn into_parked(self) -> Option<Task> {
        self.parked
    }
}
