//! One copy, put to the suites and gates that its mutant names.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::edit;
use super::file::{Mutant, Mutants, covers, is_audit};
use super::sandbox::{Original, Sandbox};
use crate::audit::gates;
use crate::audit::repo::{Repo, Revision};
use crate::config::{Config, Suite};
use crate::corpus::Query;
use crate::model::{CaseStatus, Diagnostic, Event, Problems};
use crate::run::{Options, Pool, Source, run_suite};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    /// Everything in its `caught_by` failed.
    Caught,
    Survived,
    /// It does not apply, build or start, so it tests nothing.
    Invalid,
}

#[derive(Debug, Serialize)]
pub struct Trial {
    pub id: String,
    pub desc: Option<String>,
    pub status: Fate,
    /// Whether it was caught, and missed by all that should miss it.
    pub passed: bool,
    pub checks: Vec<Check>,
    /// Why it is invalid.
    pub cause: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub name: String,
    pub should_catch: bool,
    /// The cases that failed, or a gate's findings. With none, the check missed the mutant.
    pub failures: Vec<String>,
}

/// What each check found.
type Failures = BTreeMap<String, Vec<String>>;

pub struct Lab<'a> {
    config: &'a Config,
    original: Original,
    /// Its suite is the one whose implementations are built for a mutant that names only gates.
    options: Options,
}

impl<'a> Lab<'a> {
    /// Fails unless an unmutated copy passes every check that the mutants name.
    pub fn open(config: &'a Config, file: &Mutants, options: Options) -> Result<Self, Problems> {
        let lab = Self { config, original: Original::list(config, &file.copy)?, options };
        let checks = file.mutants.iter().flat_map(Mutant::checks).collect();
        let bare = file.mutants.iter().any(|mutant| mutant.checks().all(is_audit));
        let sandbox = Sandbox::new(&lab.original)?;
        let causes = match lab.examine(&sandbox, &checks, bare, || Ok(())) {
            Ok(failures) => Vec::from_iter(failures.iter().filter_map(|(check, failures)| {
                Some(format!("{check} fails: {}", failures.first()?))
            })),
            Err(problems) => vec![sandbox.unmirrored(&problems.to_string())],
        };
        drop(sandbox);
        if causes.is_empty() {
            return Ok(lab);
        }
        let hint = "if only the copy fails, list the ignored files that it needs under `copy`";
        let verdict = Diagnostic::error("the unmutated copy does not pass, so no mutant was tried");
        Err(Problems(causes.iter().map(Diagnostic::error).chain([verdict.hint(hint)]).collect()))
    }

    pub fn try_out(&self, mutant: &Mutant) -> Result<Trial, Diagnostic> {
        let sandbox = Sandbox::new(&self.original)?;
        let (names, bare) = (mutant.checks().collect(), mutant.checks().all(is_audit));
        let found = self
            .examine(&sandbox, &names, bare, || edit::apply(mutant, &sandbox, &self.config.root));
        let checks = Vec::from_iter(found.iter().flat_map(|failures| {
            mutant.checks().map(|name| Check {
                name: name.to_owned(),
                should_catch: mutant.caught_by.iter().any(|wanted| wanted == name),
                failures: failures[name].clone(),
            })
        }));
        let status = match &found {
            Err(_) => Fate::Invalid,
            _ if checks.iter().any(|it| it.should_catch && it.failures.is_empty()) => {
                Fate::Survived
            }
            _ => Fate::Caught,
        };
        let blind = checks.iter().all(|check| check.should_catch || check.failures.is_empty());
        Ok(Trial {
            id: mutant.id.clone(),
            desc: mutant.desc.clone(),
            status,
            passed: status == Fate::Caught && blind,
            checks,
            cause: found.err().map(|problems| sandbox.unmirrored(&problems.to_string())),
        })
    }

    /// Edits the copy and runs the checks. With `bare`, it also builds what no suite would.
    fn examine(
        &self,
        sandbox: &Sandbox<'_>,
        checks: &BTreeSet<&str>,
        bare: bool,
        edit: impl FnOnce() -> Result<(), Diagnostic>,
    ) -> Result<Failures, Problems> {
        let (gates, suites): (Vec<&str>, Vec<&str>) = checks.iter().partition(|it| is_audit(it));
        let base = gates.first().map(|_| sandbox.snapshot()).transpose()?;
        edit()?;
        let mut config = sandbox.config()?;
        config.recheck = 0;
        // The gates come first, while nothing has been built.
        let mut failures = match base {
            Some(base) => self.audit(&config, base, &gates)?,
            None => Failures::new(),
        };
        for id in suites {
            failures.insert(id.to_owned(), self.run(&config, config.suite(Some(id))?)?);
        }
        if bare {
            self.start(&config, &self.options.request.suite)?;
        }
        Ok(failures)
    }

    fn audit(
        &self,
        config: &Config,
        base: Revision,
        checks: &[&str],
    ) -> Result<Failures, Problems> {
        let repo = Repo::find(&config.root)?;
        let outcome = gates::check(config, Some((&repo, base)), &self.options.stop)?;
        let failures = |check: &str| {
            let gates = outcome.gates.iter().filter(|gate| covers(check, gate.gate));
            let findings = gates.flat_map(|gate| &gate.findings).map(|finding| {
                let place = finding.place.trim_start_matches(&*config.root.to_string_lossy());
                format!("{}: {}", place.trim_start_matches('/'), finding.cause)
            });
            findings.collect()
        };
        Ok(checks.iter().map(|check| (check.to_string(), failures(check))).collect())
    }

    /// Builds and starts a suite's implementations, and fails if one cannot be.
    fn start(&self, config: &Config, suite: &Suite) -> Result<(), Problems> {
        let Options { request, jobs, stop, .. } = &self.options;
        let chosen = config.choose(suite, &request.selection.implementations)?;
        let pool = Pool::start(config, &chosen, *jobs, stop, &mut |_| {})?;
        pool.finish(&mut |_| {}).trusted().map(drop)
    }

    fn run(&self, config: &Config, suite: Suite) -> Result<Vec<String>, Problems> {
        let request = Query { suite: suite.clone(), ..self.options.request.clone() };
        let (options, mut failures) = (Options { request, ..self.options.clone() }, Vec::new());
        let summary = run_suite(config, &options, Source::Live(None), &mut |event| {
            if let Event::Judged(result) = event
                && result.verdict.status == CaseStatus::Failed
            {
                failures.push(result.case.id.clone());
            }
        })?;
        failures.extend(summary.stale.iter().map(ToString::to_string));
        let faults = summary.faults.iter();
        failures.extend(faults.map(|fault| format!("{}: {}", fault.implementation, fault.message)));
        if let Err(problems) = summary.trusted() {
            // To crash until it is given up is to be caught; never to start is not.
            self.start(config, &suite)?;
            if failures.is_empty() {
                return Err(problems);
            }
        }
        Ok(failures)
    }
}
