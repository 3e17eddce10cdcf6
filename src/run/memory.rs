//! Answers from earlier runs. They go through the same judge as fresh ones.

use crate::model::{Answer, Case, CaseResult, Identity};

pub trait Memory {
    /// All of one implementation's answers to a case, in order, if they may be used again.
    fn recall(&mut self, case: &Case, implementation: &Identity) -> Option<Vec<Answer>>;

    /// Told of each case as soon as it is judged, which may be ahead of corpus order.
    fn keep(&mut self, result: &CaseResult, implementations: &[Identity]);
}
