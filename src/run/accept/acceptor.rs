//! Collects what a run's cases should expect, and writes it once the run is over.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::data_files;
use super::goldens::{Poll, file_of, goldens_of};
use super::proposal::{Change, Refusal, propose};
use crate::config::{Config, Suite};
use crate::corpus::{self, Query};
use crate::formats::{self, Edit};
use crate::model::{Case, CaseResult, Diagnostic, Fault, MatchMode, Problems, Slot};

/// A case that is changed, or left alone although it does not pass.
pub struct Acceptance {
    pub case: Arc<Case>,
    pub outcome: Result<Vec<Change>, Refusal>,
    /// Whether it was run only because it shares a golden with a selected case.
    pub sharer: bool,
}

#[derive(Default)]
pub struct Acceptor {
    force: bool,
    acceptances: Vec<Acceptance>,
    poll: Poll,
    /// How many cases have an answer, and need no change.
    pub unchanged: usize,
}

impl Acceptor {
    pub fn new(force: bool) -> Self {
        Self { force, ..Self::default() }
    }

    /// Takes a judged case, and says why it is left alone if that is already plain.
    pub fn note(&mut self, result: &CaseResult, sharer: bool) -> Option<Refusal> {
        let case = result.case.clone();
        let outcome = propose(result, self.force);
        let answered = result.answers.iter().any(|answer| answer.outcome.is_opinion());
        self.poll.enter(&case, answered || outcome.is_err());
        if outcome.as_ref().is_ok_and(Vec::is_empty) {
            self.unchanged += usize::from(answered && !sharer);
            return None;
        }
        let outcome = outcome.and_then(|changes| self.poll.wish(&case, &changes).map(|()| changes));
        let refusal = outcome.as_ref().err().cloned();
        self.acceptances.push(Acceptance { case, outcome, sharer });
        refusal
    }

    /// Reads the corpora again, for the cases that the run left out and that use a golden which is
    /// to be written. They must be judged too. Fails if a case with such a golden has changed.
    pub fn sharers(&self, config: &Config, suite: &Suite) -> Result<Vec<Case>, Problems> {
        let wished = self.acceptances.iter().flat_map(|one| self.poll.files(&one.case));
        let paths: HashSet<&PathBuf> = wished.map(|(path, _)| path).collect();
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let suite = Suite { paths: None, allow_tests: None, ignore_tests: None, ..suite.clone() };
        let mut cases = corpus::collect(config, &Query { suite, ..Query::default() }, |case| {
            goldens_of(case).any(|golden| paths.contains(&file_of(golden)))
        })?;
        let seen = |case: &Case| self.poll.seen.get(&case.id);
        if let Some(case) =
            cases.iter().find(|case| seen(case).is_some_and(|old| *old != case.digest()))
        {
            let cause = "it or its goldens changed during the run, so nothing was accepted";
            return Err(Diagnostic::error(cause).in_file(&case.origin.file.shown).into());
        }
        cases.retain(|case| seen(case).is_none() && case.skip.is_none());
        Ok(cases)
    }

    /// Writes all that is agreed. A file that cannot be written leaves its cases alone, and is
    /// among the errors.
    pub fn write(mut self, faults: &[Fault]) -> (Vec<Acceptance>, Vec<Diagnostic>) {
        for one in self.acceptances.iter_mut().filter(|one| one.outcome.is_ok()) {
            if let Some(fault) = faults.iter().find(|it| one.case.allows(&it.implementation)) {
                self.poll.withdraw(&one.case);
                one.outcome = Err(Refusal::Faulted(fault.implementation.to_string()));
            }
        }
        let mut opposed = self.poll.withdraw_the_opposed();
        for one in &mut self.acceptances {
            if let Some(objector) = opposed.remove(&one.case.id) {
                one.outcome = Err(Refusal::Shared(objector));
            }
        }
        let mut errors = self.write_vectors();
        errors.extend(self.write_goldens());
        for one in &mut self.acceptances {
            let paths = self.poll.files(&one.case).map(|(path, _)| path);
            let error = paths.chain([&one.case.origin.file.path]).find_map(|path| errors.get(path));
            if let (Ok(_), Some(error)) = (&one.outcome, error) {
                one.outcome = Err(Refusal::Unwritable(error.to_string()));
            }
        }
        errors.extend(self.write_data_files());
        self.acceptances.retain(|one| !one.sharer || one.outcome.is_ok());
        (self.acceptances, errors.into_values().collect())
    }

    fn write_vectors(&self) -> BTreeMap<PathBuf, Diagnostic> {
        let mut by_file: BTreeMap<&Path, (&Case, Vec<Edit>)> = BTreeMap::new();
        for Acceptance { case, outcome, .. } in &self.acceptances {
            for change in outcome.iter().flatten() {
                let Slot::Object { span, .. } = &case.steps[change.step].slot else { continue };
                let (_, edits) =
                    by_file.entry(&case.origin.file.path).or_insert((case, Vec::new()));
                edits.push(Edit {
                    span: span.clone(),
                    expected: change.expected.clone(),
                    recorded_by: change.recorded_by.clone(),
                    verbatim: case.rules.mode == MatchMode::Bytes,
                });
            }
        }
        let failures = by_file.into_iter().filter_map(|(path, (case, edits))| {
            let (format, file) = (formats::named(case.format), &case.origin.file);
            let written =
                corpus::file_text(case).and_then(|text| format.rewrite(file, &text, edits));
            Some((path.to_owned(), written.err()?))
        });
        failures.collect()
    }

    fn write_data_files(&mut self) -> BTreeMap<PathBuf, Diagnostic> {
        let changes = self.acceptances.iter().flat_map(|Acceptance { case, outcome, .. }| {
            outcome.iter().flatten().map(move |change| (&**case, change))
        });
        let mut unwritten = data_files::write(changes);
        for one in &mut self.acceptances {
            if let Some(cause) = unwritten.cases.remove(&one.case.id) {
                one.outcome = Err(Refusal::Unwritable(cause));
            }
        }
        unwritten.errors
    }

    fn write_goldens(&self) -> BTreeMap<PathBuf, Diagnostic> {
        let mut done = HashSet::new();
        let wished = self.acceptances.iter().flat_map(|one| self.poll.files(&one.case));
        wished
            .filter(|(path, _)| done.insert(*path))
            .filter_map(|(path, content)| {
                Some((path.clone(), self.poll.write(path, content).err()?))
            })
            .collect()
    }
}
