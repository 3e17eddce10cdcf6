//! A shortcut for what most cases are: one step, no rule, and every answer just as it is expected.

use super::evidence::Basis;
use crate::model::{
    Answer, Case, CaseStatus, Evidence, Expectation, Mark, MatchMode, Outcome, Rules, Status,
    Verdict,
};

/// The verdict that a full hearing would give, if the case is of that kind.
pub fn plain_pass(case: &Case, answers: &[Answer]) -> Option<Verdict> {
    let Rules { mode, ignore, normalise, fields } = &*case.rules;
    let [step] = &case.steps[..] else { return None };
    let Some(Expectation::Output(expected)) = &step.expected else { return None };
    let no_rule = *mode == MatchMode::Exact
        && ignore.is_empty()
        && normalise.is_empty()
        && fields.is_empty()
        && case.exemptions.is_empty();
    let as_expected = |answer: &Answer| match &answer.outcome {
        Outcome::Output(output) => output.node().same_tokens(expected.node()),
        _ => false,
    };
    let evidence = Basis::of_match(step).evidence;
    let passes = no_rule
        && !case.cross
        && evidence > Evidence::None
        && !answers.is_empty()
        && answers.iter().all(as_expected);
    passes.then(|| Verdict {
        status: CaseStatus::Passed,
        evidence,
        marks: vec![Mark::new(Status::Passed); answers.len()],
        ..Verdict::default()
    })
}
