//! One case put to every implementation, for the commands that show it in their own way.

use std::collections::BTreeSet;

use super::suite::{choose, plan};
use super::{Options, Pool, Sink};
use crate::config::Config;
use crate::model::{CaseResult, CaseStatus, Diagnostic, Plan, Problems, Summary, suggestion};

pub struct Single {
    pub plan: Plan,
    pub result: CaseResult,
    pub summary: Summary,
}

/// The least that the case must get for the run to be trusted.
#[derive(Clone, Copy)]
pub enum Need {
    /// An answer that was compared with something.
    Verdict,
    /// Any output or rejection.
    Answer,
}

/// Starts the implementations, lets `ask` put the case to them, and stops them.
pub fn run_single(
    config: &Config,
    options: &Options,
    need: Need,
    sink: &mut Sink<'_>,
    ask: impl FnOnce(&mut Pool) -> Option<CaseResult>,
) -> Result<Single, Problems> {
    let request = &options.request;
    let chosen = choose(config, request, false)?;
    let mut pool = Pool::start(config, &chosen, options.jobs, &options.stop, sink)?;
    let mut plan = plan(config, request, &pool);
    let result = ask(&mut pool);
    let mut summary = pool.finish(sink);
    let Some(result) = result else { return Err(Problems(summary.errors)) };
    plan.selection.filter = vec![result.case.id.clone()];
    summary.stale.clone_from(&result.verdict.stale);
    summary.tally.add(result.verdict.status);
    if summary.errors.is_empty() {
        summary.errors.extend(need.unmet(&plan, &result));
    }
    Ok(Single { plan, result, summary })
}

impl Need {
    fn unmet(self, plan: &Plan, result: &CaseResult) -> Option<Diagnostic> {
        let answered = result.answers.iter().any(|answer| answer.outcome.is_opinion());
        match (self, result.verdict.status) {
            (Self::Verdict, CaseStatus::Skipped) => Some(
                Diagnostic::error("nothing was verified")
                    .hint("that takes two answers, or one and an expected value"),
            ),
            (Self::Answer, status) if status != CaseStatus::Failed && !answered => {
                let method = &result.case.steps[0].method;
                let methods =
                    plan.implementations.iter().flat_map(|one| one.methods.iter().flatten());
                let hint = match BTreeSet::from_iter(methods) {
                    methods if methods.is_empty() => "check its spelling".to_owned(),
                    methods => suggestion(method, methods),
                };
                Some(Diagnostic::error(format!("no implementation answers `{method}`")).hint(hint))
            }
            _ => None,
        }
    }
}
