//! Answers from earlier runs. They go through the same judge as fresh ones.

use crate::model::{Answer, Case, CaseResult, Diagnostic, Identity};

pub trait EarlierAnswers {
    /// Told who takes part, before the first case.
    fn begin(&mut self, _implementations: &[Identity]) {}

    /// All of one implementation's answers to a case, in order, if they may be used again.
    fn recall(&mut self, case: &Case, implementation: &Identity) -> Option<Vec<Answer>>;

    /// Told of each case as soon as it is judged, which may be ahead of corpus order. It may put
    /// back what an earlier run noted about the answers, and never changes a status.
    fn keep(&mut self, result: &mut CaseResult);

    /// What there is to say after the last case. An error makes the run untrusted.
    fn end(&mut self) -> Vec<Diagnostic>;
}
