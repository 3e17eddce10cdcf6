//! A job on its way through one worker.

use super::terms::Loss;
use crate::host::job::Job;
use crate::model::Answer;

pub struct Task {
    pub job: Job,
    pub answers: Vec<Answer>,
    /// The id of the request that waits for its reply.
    pub id: u64,
    pub role: Role,
    /// The processes that were lost while it alone was waiting.
    pub losses: Vec<Loss>,
    /// Whether one of those had been sent nothing else.
    pub lost_a_fresh_one: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Ordinary,
    /// It was waiting, with others, when a process was lost. The `oldest` was sent first.
    Suspect {
        oldest: bool,
    },
    /// One of two jobs that are sent together again, to see what happens. Its answers are dropped.
    Rehearsal {
        oldest: bool,
    },
}

impl Task {
    pub fn new(job: Job, role: Role) -> Self {
        let answers = Vec::with_capacity(job.steps.len());
        Self { job, answers, id: 0, role, losses: Vec::new(), lost_a_fresh_one: false }
    }

    /// The step that is waiting for its reply, or is to be sent next.
    pub fn step(&self) -> usize {
        self.job.steps.start + self.answers.len()
    }

    /// Whether nothing else may be waiting while it is.
    fn goes_singly(&self) -> bool {
        match self.role {
            Role::Ordinary => self.job.inspect || self.job.risky || !self.losses.is_empty(),
            Role::Suspect { .. } => true,
            Role::Rehearsal { .. } => false,
        }
    }

    /// Whether `next` may be sent while this one waits. Sessions never interleave, so nothing is
    /// sent behind a job that has steps to come.
    pub fn admits(&self, next: &Self) -> bool {
        let is_last_step = self.step() + 1 == self.job.steps.end;
        is_last_step
            && match self.role {
                Role::Rehearsal { .. } => next.role == Role::Rehearsal { oldest: false },
                _ => !self.goes_singly() && !next.goes_singly(),
            }
    }
}
