//! Implementations that are heard, and are not under test. Their answers decide no case, and the
//! baseline's excuse the same answers of others.

use super::cross::blames_producer;
use super::hearing::{Hearing, Ruling};
use super::view::View;
use crate::model::{Answer, Status};

impl Hearing<'_> {
    /// Whether an answer's status counts for the case: it does if it is about one that is under test.
    pub fn counts(&self, answer: &Answer, blames_producer: bool) -> bool {
        let producer = answer.producer.as_ref().filter(|_| blames_producer);
        let about = producer.unwrap_or(&answer.implementation);
        self.identities.iter().all(|identity| identity.is_live() || identity.id != *about)
    }

    pub fn rule_bystanders(&self, ruling: &mut Ruling) {
        if self.identities.iter().all(|identity| identity.is_live()) {
            return;
        }
        for (index, answer) in self.answers.iter().enumerate() {
            if !ruling.statuses[index].fails() {
                continue;
            }
            if !self.counts(answer, blames_producer(self.answers, &ruling.statuses, index)) {
                ruling.statuses[index] = Status::Warned;
            } else if self.is_inherited(index, ruling) {
                ruling.statuses[index] = Status::Known;
            }
        }
    }

    /// Whether the baseline says the same in every field in which an answer is wrong.
    fn is_inherited(&self, index: usize, ruling: &Ruling) -> bool {
        let (case, new) = (self.case, &self.answers[index]);
        let old = self.answers.iter().find(|old| old.step == new.step && self.is_baseline(old));
        let views = [old, Some(new)].map(|answer| {
            let skipped = case.skipped_fields(&new.implementation).collect();
            Some(View { skipped, ..View::of_outcome(&answer?.outcome, &case.rules)? })
        });
        let [Some(old), Some(new)] = views else { return false };
        old.output().is_some() == new.output().is_some()
            && ruling.against(index).all(|finding| {
                let field = finding.field.as_ref();
                old.digest(case.rules.mode, field) == new.digest(case.rules.mode, field)
            })
    }
}
