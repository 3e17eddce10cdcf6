//! Puts inputs to the implementations as cases, through the usual run and judge.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use super::targets::Target;
use crate::config::{Config, Selector, Suite};
use crate::json::Json;
use crate::model::{
    AnswerKind, Case, CaseResult, Expectation, Identity, Name, Origin, Parity, Problems, Selection,
    Step,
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
    /// Nothing is waited for past it.
    pub deadline: Option<Instant>,
    /// The implementations that are not asked for now.
    pub left_out: Vec<Name>,
    /// Those that have hung on an input, or are known to hang on a case.
    hangers: BTreeSet<Name>,
}

impl<'a> Asker<'a> {
    pub fn new(config: &Config, suite: &Suite, target: &'a Target, pool: &'a mut Pool) -> Self {
        let selector = Selector::new(config, suite, &Selection::default(), None);
        let hangers = target.recorded.iter().flat_map(|it| it.hanging.iter().cloned()).collect();
        Self { pool, target, selector, deadline: None, left_out: Vec::new(), hangers }
    }

    pub fn identities(&self) -> &[Identity] {
        self.pool.identities()
    }

    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Does `work` with this deadline in place of its own.
    pub fn until<T>(&mut self, deadline: Option<Instant>, work: impl FnOnce(&mut Self) -> T) -> T {
        let own = std::mem::replace(&mut self.deadline, deadline);
        let done = work(self);
        self.deadline = own;
        done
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
        if !self.left_out.is_empty() {
            let ids = self.pool.identities().iter().map(|identity| &identity.id);
            let asked = ids.filter(|id| case.allows(id) && !self.left_out.contains(id));
            case.implementations = Some(asked.cloned().collect());
        }
        self.selector.adjust(&mut case)?;
        case.skip = None;
        Ok(case)
    }

    /// The results, in order: the first few if the deadline passes, and none once nothing more can be asked.
    pub fn ask(
        &mut self,
        samples: impl IntoIterator<Item = Sample>,
    ) -> Result<Vec<CaseResult>, Problems> {
        self.run(samples, 0)
    }

    /// Like [`Asker::ask`] without those that may hang, if any such would be asked.
    pub fn ask_safely(&mut self, samples: &[Sample]) -> Result<Option<Vec<CaseResult>>, Problems> {
        if self.hangers.iter().all(|id| self.left_out.contains(id)) {
            return Ok(None);
        }
        let before = self.left_out.len();
        self.left_out.extend(self.hangers.iter().cloned());
        let results = self.ask(samples.iter().cloned());
        self.left_out.truncate(before);
        results.map(Some)
    }

    /// Also asks the wrong answers in fresh processes, and marks those that change.
    pub fn confirm(&mut self, sample: Sample) -> Result<Option<CaseResult>, Problems> {
        Ok(self.run([sample], 1)?.pop())
    }

    fn run(
        &mut self,
        samples: impl IntoIterator<Item = Sample>,
        recheck: usize,
    ) -> Result<Vec<CaseResult>, Problems> {
        if self.is_late() {
            return Ok(Vec::new());
        }
        let policy = &Policy { recheck, deadline: self.deadline, ..Policy::default() };
        let cases: Result<Vec<Case>, _> = samples.into_iter().map(|one| self.case(one)).collect();
        let results = self.pool.ask(policy, cases?);
        let answers = results.iter().flat_map(|result| &result.answers);
        let hung = answers.filter(|answer| answer.outcome.kind() == AnswerKind::Timeout);
        self.hangers.extend(hung.map(|answer| answer.implementation.clone()));
        Ok(if self.is_closed() { Vec::new() } else { results })
    }
}

pub fn hangs(result: &CaseResult) -> bool {
    result.answers.iter().any(|answer| answer.outcome.kind() == AnswerKind::Timeout)
}
