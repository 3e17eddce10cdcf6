//! `cross` cases: every consumer reads what every producer wrote, and only that reading is judged.

use super::evidence::Basis;
use super::hearing::{Hearing, Ruling};
use super::step::Choices;
use crate::model::{Answer, Name, Outcome, Status};

fn reads_another(answer: &Answer) -> bool {
    answer.producer.as_ref().is_some_and(|producer| *producer != answer.implementation)
}

impl Hearing<'_> {
    /// Whether this answer's implementation may lack its role, because it plays the other one and
    /// someone else plays this.
    pub fn has_other_role(&self, answer: &Answer) -> bool {
        let played = || {
            self.answers.iter().filter(|other| {
                !matches!(other.outcome, Outcome::Unsupported(_) | Outcome::Skipped(_))
            })
        };
        let same_role = |other: &Answer| other.producer.is_some() == answer.producer.is_some();
        // A consumer that reads some producers and declines another does have the role.
        let picks = answer.producer.is_some()
            && played()
                .any(|other| same_role(other) && other.implementation == answer.implementation);
        // So does one that lists the method.
        let lists = self.identities.iter().any(|identity| {
            identity.id == answer.implementation
                && identity.methods.is_some()
                && identity.supports(&self.case.steps[answer.step].method)
        });
        self.case.cross
            && !picks
            && !lists
            && played()
                .any(|other| same_role(other) && other.implementation != answer.implementation)
            && played()
                .any(|other| !same_role(other) && other.implementation == answer.implementation)
    }

    pub fn rule_cross(&self, ruling: &mut Ruling) -> Basis {
        let (answers, last) = (self.answers, self.case.steps.len() - 1);
        let basis = self.rule_step(last, &self.by_step()[last], &mut Choices::new(), ruling);
        ruling.demote(
            Status::Unverified,
            (0..answers.len()).filter(|at| !reads_another(&answers[*at])),
        );
        let mut start = 0;
        for own in answers.chunk_by(|a, b| a.implementation == b.implementation) {
            if let Some(made) = own.iter().rposition(|answer| answer.producer.is_none()) {
                let index = start + made;
                let mut readings = (0..answers.len())
                    .filter(|at| answers[*at].producer.as_ref() == Some(&own[0].implementation))
                    .peekable();
                if readings.peek().is_none()
                    && own[made].outcome.is_opinion()
                    && !self.is_excused(index)
                {
                    self.fault_unfinished(&self.case.steps[own[made].step + 1], own, index, ruling);
                } else if readings.any(|at| ruling.statuses[at] == Status::Passed) {
                    ruling.statuses[index] = Status::Passed;
                }
            }
            start += own.len();
        }
        let crossed =
            answers.iter().any(|answer| reads_another(answer) && answer.outcome.is_opinion());
        Basis::of_readings(basis, crossed)
    }
}

/// Whether a failed reading is its producer's fault: nobody else could read that producer's output,
/// and this consumer read another's. Its own will do, if the producer could not read its own.
pub fn blames_producer(answers: &[Answer], statuses: &[Status], index: usize) -> bool {
    let Some(producer) = &answers[index].producer else { return false };
    let readings = || {
        answers
            .iter()
            .zip(statuses)
            .filter(|(answer, _)| answer.producer.is_some() && answer.outcome.is_opinion())
    };
    let is_right = |status: &Status| matches!(status, Status::Passed | Status::Unverified);
    let of = |answer: &Answer, producer: &Name| answer.producer.as_ref() == Some(producer);
    let unreadable = !readings().any(|(answer, status)| of(answer, producer) && is_right(status));
    answers[index].outcome.is_opinion()
        && !is_right(&statuses[index])
        && !readings().any(|(answer, status)| {
            of(answer, producer) && reads_another(answer) && is_right(status)
        })
        && readings().any(|(answer, status)| {
            answer.implementation == answers[index].implementation
                && !of(answer, producer)
                && (*status == Status::Passed || (unreadable && is_right(status)))
        })
}
