//! Puts inputs to the implementations as cases, through the usual run and judge.

use std::sync::Arc;

use super::Target;
use crate::config::{Config, Selector, Suite};
use crate::json::Json;
use crate::model::{
    AnswerKind, Case, CaseResult, Expectation, Origin, Parity, Problems, Selection, Step,
};
use crate::run::{Policy, Pool};

/// An input, and what a generator's model expects of it.
#[derive(Debug, Clone)]
pub struct Sample {
    pub input: Json,
    pub expected: Option<Expectation>,
    pub must_accept: bool,
}

impl From<Json> for Sample {
    fn from(input: Json) -> Self {
        Self { input, expected: None, must_accept: false }
    }
}

impl Sample {
    pub fn of(case: &Case) -> Self {
        let Step { input, expected, must_accept, .. } = case.steps[0].clone();
        Self { input, expected, must_accept }
    }
}

pub struct Asker<'a> {
    pool: &'a mut Pool,
    target: &'a Target,
    selector: Selector,
}

impl<'a> Asker<'a> {
    pub fn new(config: &Config, suite: &Suite, target: &'a Target, pool: &'a mut Pool) -> Self {
        Self { pool, target, selector: Selector::new(config, suite, &Selection::default(), None) }
    }

    /// Whether nothing more can be asked.
    pub fn is_closed(&self) -> bool {
        self.pool.is_spoiled()
    }

    /// The case as a run would read it once it is saved.
    fn case(&mut self, sample: Sample) -> Result<Case, Problems> {
        let step = Step::new(self.target.fuzz.method().into(), sample.input, sample.expected);
        let step = Step { must_accept: sample.must_accept, ..step };
        let group = self.target.group();
        let mut case = Case::new(&group, "input", Origin::default(), vec![step], Arc::default());
        // An implementation that lacks the method has no opinion on the input.
        case.parity = Parity::Intended;
        self.target.terms.apply(&mut case);
        self.selector.adjust(&mut case)?;
        case.skip = None;
        Ok(case)
    }

    /// The results, in order; none once nothing more can be asked.
    pub fn ask(
        &mut self,
        samples: impl IntoIterator<Item = Sample>,
    ) -> Result<Vec<CaseResult>, Problems> {
        self.run(samples, &Policy::default())
    }

    /// Also asks the wrong answers in fresh processes, and marks those that change.
    pub fn confirm(&mut self, sample: Sample) -> Result<Option<CaseResult>, Problems> {
        Ok(self.run([sample], &Policy { recheck: 1, ..Policy::default() })?.pop())
    }

    fn run(
        &mut self,
        samples: impl IntoIterator<Item = Sample>,
        policy: &Policy,
    ) -> Result<Vec<CaseResult>, Problems> {
        let cases: Result<Vec<Case>, _> = samples.into_iter().map(|one| self.case(one)).collect();
        let results = self.pool.ask(policy, cases?);
        Ok(if self.is_closed() { Vec::new() } else { results })
    }
}

pub fn hangs(result: &CaseResult) -> bool {
    result.answers.iter().any(|answer| answer.outcome.kind() == AnswerKind::Timeout)
}
