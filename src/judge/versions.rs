//! The versions of one `matrix`: they share a vote, and a verdict says where their answers change.

use super::compare::{Against, Comparer, Relation};
use super::hearing::Hearing;
use super::view::View;
use crate::model::{Answer, Name, Outcome};

impl Hearing<'_> {
    /// The id of an implementation's entry in the config.
    fn entry<'n>(&'n self, id: &'n Name) -> &'n Name {
        let identity = self.identities.iter().find(|identity| identity.id == *id);
        identity.and_then(|identity| identity.version_of.as_ref()).unwrap_or(id)
    }

    /// Whether the answers at two indexes differ only in the version that they come from.
    pub fn share_a_vote(&self, one: usize, other: usize) -> bool {
        let party = |at: usize| {
            let Answer { implementation, producer, .. } = &self.answers[at];
            (self.entry(implementation), producer.as_ref().map(|id| self.entry(id)))
        };
        party(one) == party(other)
    }

    /// The versions that answer otherwise than the last one before them that was heard.
    pub fn changes(&self) -> Vec<Name> {
        let (mut changed, mut previous) = (Vec::new(), None::<(&Name, Vec<&Answer>)>);
        for version in self.identities {
            let Some(entry) = &version.version_of else { continue };
            // What a producer writes may differ from call to call, so only its own reading counts.
            let own = Vec::from_iter(self.answers.iter().filter(|answer| {
                answer.implementation == version.id
                    && (!self.case.cross
                        || !answer.outcome.is_opinion() && answer.producer.is_none()
                        || answer.producer.as_ref() == Some(&version.id))
            }));
            let left_out =
                |it: &&Answer| matches!(it.outcome, Outcome::Skipped(_) | Outcome::Limit(_));
            if own.is_empty() || own.iter().any(left_out) {
                continue;
            }
            if let Some((_, before)) = previous.filter(|(earlier, _)| *earlier == entry)
                && before.iter().zip(&own).any(|(old, new)| self.differ(old, new))
            {
                changed.push(version.id.clone());
            }
            previous = Some((entry, own));
        }
        changed
    }

    fn differ(&self, old: &Answer, new: &Answer) -> bool {
        let (case, rules) = (self.case, &*self.case.rules);
        let views = [old, new].map(|answer| {
            let skipped = case.skipped_fields(&answer.implementation).collect();
            Some(View { skipped, ..View::of_outcome(&answer.outcome, rules)? })
        });
        match views {
            [Some(old), Some(new)] => {
                Comparer::whole(rules).relate(&old, &new, Against::Answer) == Relation::Different
            }
            _ => old.outcome.kind() != new.outcome.kind(),
        }
    }
}
