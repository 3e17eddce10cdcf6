//! The library's public surface.

use std::collections::BTreeMap;
use std::fmt;
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::thread;

use crate::config::Config;
use crate::corpus::Query;
use crate::model::{
    CaseResult, CaseStatus, Conclusion, Event, Evidence, Problems, Selection, Status, Summary,
};
use crate::report::failure::failure;
use crate::report::text::Paint;
use crate::run::{Options, Source, run_suite};

/// Runs a suite as the command does, but prints nothing and writes no report.
#[derive(Debug, Clone)]
#[must_use]
pub struct Runner {
    config: PathBuf,
    suite: Option<String>,
    selection: Selection,
}

/// Why a run cannot be trusted: all that the command exits with 2 for.
#[derive(thiserror::Error)]
#[error(transparent)]
pub struct Error(Problems);

/// As `Display`, so that `?` and `unwrap` in a test print something readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The results of a run that can be trusted. It displays as the failures and a summary.
#[derive(Debug, Clone)]
#[must_use = "a run with failures is still `Ok`: check `is_success`"]
pub struct Results {
    cases: Vec<CaseOutcome>,
    failures: String,
    summary: Summary,
}

/// How one case fared.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct CaseOutcome {
    /// `<group>/<name>`.
    pub id: String,
    /// The case's own status.
    pub status: CaseStatus,
    /// What the verdict rests on.
    pub evidence: Evidence,
    /// The status of each implementation that was asked, by its id.
    pub implementations: BTreeMap<String, Status>,
}

impl Runner {
    /// The default suite of this `Config.toml`.
    pub fn new(config: impl Into<PathBuf>) -> Self {
        Self { config: config.into(), suite: None, selection: Selection::default() }
    }

    /// Like `--suite`.
    pub fn suite(self, id: impl Into<String>) -> Self {
        Self { suite: Some(id.into()), ..self }
    }

    /// Like `--filter`; each call adds a pattern.
    pub fn filter(mut self, pattern: impl Into<String>) -> Self {
        self.selection.filter.push(pattern.into());
        self
    }

    /// Like `--tag`; each call adds a tag.
    pub fn tag(mut self, tag: impl Into<String>) -> Self {
        self.selection.tags.push(tag.into());
        self
    }

    /// Like `--impl`; each call adds an implementation.
    pub fn implementation(mut self, id: impl Into<String>) -> Self {
        self.selection.implementations.push(id.into());
        self
    }

    /// Builds and starts the implementations, runs the cases, and stops every process again.
    /// It blocks until then, and may be called from an async test too.
    pub fn run(self) -> Result<Results, Error> {
        // A run drives tokio runtimes of its own, which a thread that is inside one may not.
        thread::spawn(|| self.run_here()).join().unwrap_or_else(|panic| resume_unwind(panic))
    }

    fn run_here(self) -> Result<Results, Error> {
        let config = Config::load(&self.config).map_err(Error)?;
        let suite = config.suite(self.suite.as_deref()).map_err(|problem| Error(problem.into()))?;
        let request = Query { suite, selection: self.selection, ..Query::default() };
        let (mut plan, mut cases, mut failures) = (None, Vec::new(), String::new());
        let mut listen = |event: Event<'_>| match event {
            Event::Began(began) => plan = Some(began.clone()),
            Event::Judged(result) => {
                cases.push(CaseOutcome::new(result));
                let failed = plan.iter().filter(|_| result.verdict.status == CaseStatus::Failed);
                failures.extend(failed.map(|plan| failure(result, plan, Paint(false))));
            }
            _ => {}
        };
        let summary = run_suite(
            &config,
            &Options { request, ..Options::default() },
            Source::Live(None),
            &mut listen,
        )
        .and_then(Summary::trusted)
        .map_err(Error)?;
        Ok(Results { cases, failures, summary })
    }
}

impl CaseOutcome {
    fn new(result: &CaseResult) -> Self {
        let statuses =
            result.implementations().filter_map(|id| Some((id.to_string(), result.status_of(id)?)));
        Self {
            id: result.case.id.clone(),
            status: result.verdict.status,
            evidence: result.verdict.evidence,
            implementations: statuses.collect(),
        }
    }
}

impl Results {
    /// Whether the command would exit with 0: no case failed, no known divergence is stale, and no
    /// process had a fault.
    pub fn is_success(&self) -> bool {
        self.summary.conclusion() == Conclusion::Passed
    }

    /// Every selected case, in corpus order.
    pub fn cases(&self) -> &[CaseOutcome] {
        &self.cases
    }

    /// The cases with this status.
    pub fn with_status(&self, status: CaseStatus) -> impl Iterator<Item = &CaseOutcome> {
        self.cases.iter().filter(move |case| case.status == status)
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Summary { tally, stale, faults, .. } = &self.summary;
        f.write_str(&self.failures)?;
        stale.iter().try_for_each(|stale| writeln!(f, "STALE known divergence {stale}"))?;
        faults.iter().try_for_each(|fault| {
            writeln!(f, "FAULT {}: {}", fault.implementation, fault.message)
        })?;
        write!(
            f,
            "{} passed, {} failed, {} known, {} skipped",
            tally.passed, tally.failed, tally.known, tally.skipped
        )
    }
}
