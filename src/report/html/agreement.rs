//! How often each pair of implementations gives the same answers.

use serde::Serialize;

use crate::judge::same_answer;
use crate::model::{Answer, CaseResult, CaseStatus, Outcome, Plan, Status};
use crate::report::changes::Statuses;

/// Row `i` has a pair for each implementation before the `i`th.
#[derive(Default, Serialize)]
pub struct Agreement(Vec<Vec<Pair>>);

#[derive(Clone, Default, Serialize)]
struct Pair {
    /// The cases that both answered.
    compared: usize,
    differ: usize,
}

impl Agreement {
    pub fn add(&mut self, result: &CaseResult, plan: &Plan, statuses: &Statuses) {
        let (status, ids, statuses) = (statuses.status, &plan.implementations, &statuses.answers);
        self.0.extend((self.0.len()..ids.len()).map(|before| vec![Pair::default(); before]));
        let chosen = result.verdict.marks.iter().any(|mark| mark.choice.is_some());
        for (one, row) in self.0.iter_mut().enumerate() {
            for (other, pair) in row.iter_mut().enumerate() {
                let both_passed = [statuses[one], statuses[other]] == [Some(Status::Passed); 2];
                let agree = match both_passed && status == CaseStatus::Passed && !chosen {
                    true => Some(true),
                    false => agree(result, &ids[one].id, &ids[other].id),
                };
                pair.compared += usize::from(agree.is_some());
                pair.differ += usize::from(agree == Some(false));
            }
        }
    }
}

/// Whether two implementations said the same to every request that both were sent, if there is one.
fn agree(result: &CaseResult, one: &str, other: &str) -> Option<bool> {
    let case = &result.case;
    // What producers write may rightly differ.
    let judged = |answer: &Answer| !case.cross || answer.step + 1 == case.steps.len();
    let answered = |answer: &Answer| {
        !matches!(answer.outcome, Outcome::Unsupported(_) | Outcome::Limit(_) | Outcome::Skipped(_))
    };
    let of = |id| {
        result.marked().filter(move |(answer, mark)| {
            answer.implementation == id
                && mark.status != Status::Ignored
                && judged(answer)
                && answered(answer)
        })
    };
    let comparisons = of(one).filter_map(|(ours, our_mark)| {
        let (theirs, their_mark) =
            of(other).find(|(it, _)| it.step == ours.step && it.producer == ours.producer)?;
        let (ours, theirs) = (&ours.outcome, &theirs.outcome);
        let opinions = ours.is_opinion() && theirs.is_opinion();
        Some(
            ([our_mark.status, their_mark.status] == [Status::Passed; 2]
                && our_mark.choice == their_mark.choice)
                || (opinions && (ours == theirs || same_answer(&case.rules, ours, theirs))),
        )
    });
    comparisons.reduce(|so_far, same| so_far && same)
}
