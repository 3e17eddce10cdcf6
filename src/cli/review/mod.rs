//! `review`: a run's failures, cause by cause, each settled with one key.

mod listing;
mod reasons;

use std::collections::HashSet;
use std::io::{self, IsTerminal};

use console::{Key, Term};

use self::listing::{listing, picked};
use self::reasons::Reasons;
use super::app::App;
use super::exit::{Exit, ExitResult};
use super::flags::RunArgs;
use super::{accept, record};
use crate::config::Config;
use crate::judge::symptoms;
use crate::model::{CaseResult, CauseId, Diagnostic, Event, Plan, Problems, Summary, Symptom};
use crate::report::causes::{Cause, Causes};
use crate::report::failure::failure;
use crate::report::text::count;
use crate::report::{Progress, cause_heading, faults, inspection};
use crate::run::{Excuse, Options, Recorder, Source, run_suite};
use crate::store::Known;

const KEYS: &str = "[a]ccept  [r]ecord  record as [f]laky  [i]nspect  [s]kip  [q]uit";

#[derive(Debug, clap::Args)]
pub struct ReviewArgs {
    /// Only the cases whose id, group or name matches; `*` matches anything
    #[arg(long, value_name = "GLOB")]
    filter: Vec<String>,
    /// Only the cases with one of these tags
    #[arg(long, value_name = "TAG")]
    tag: Vec<String>,
    /// Let accepting overwrite expected values that it did not record
    #[arg(long)]
    force: bool,
}

struct Failed {
    result: CaseResult,
    symptoms: Vec<Symptom>,
}

/// What the run found.
struct Found {
    plan: Plan,
    summary: Summary,
    causes: Vec<Cause>,
    /// The smallest first.
    failed: Vec<Failed>,
    recorder: Recorder,
}

struct Review<'a> {
    app: &'a App,
    config: &'a Config,
    options: &'a Options,
    force: bool,
    found: &'a Found,
    /// The cases that have a new expected value, and so fail for no cause any more.
    accepted: HashSet<String>,
    /// By case and cause.
    recorded: HashSet<(String, String)>,
    reasons: Reasons,
    quit: bool,
}

pub fn run(app: &App, args: &ReviewArgs) -> ExitResult {
    if app.global.json || !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
        let hint = "in a script, give --cause to --record-known or to --accept";
        Err(Diagnostic::error("`review` needs a terminal, and prints no JSON").hint(hint))?;
    }
    let (config, suite) = app.load()?;
    let chosen =
        RunArgs { filter: args.filter.clone(), tag: args.tag.clone(), ..Default::default() };
    let options = app.options(app.request(&chosen, suite));
    let found = find(app, &config, &options)?;
    let (accepted, recorded, quit) = Default::default();
    let reasons = Reasons::of(&Known::load(&config)?);
    let (config, options, force, found) = (&config, &options, args.force, &found);
    let mut review =
        Review { app, config, options, force, found, accepted, recorded, reasons, quit };
    for (cause, number) in found.causes.iter().zip(1..) {
        let cases = review.open_cases(cause);
        if !review.quit && !cases.is_empty() {
            let heading = cause_heading(cause, app.console.paint);
            app.console.print(&format!("\n{number} of {}: {heading}", found.causes.len()));
            review.settle(cause, &cases)?;
        }
    }
    Ok(review.conclude())
}

fn find(app: &App, config: &Config, options: &Options) -> Result<Found, Problems> {
    let mut recorder = Recorder::new(&Known::load(config)?, config, &options.request.suite);
    let (mut progress, mut causes) = (Progress::new(app.console), Causes::default());
    let (mut plan, mut failed, mut warnings) = (None, Vec::new(), Vec::new());
    let summary = run_suite(config, options, Source::Live(None), &mut |event| {
        progress.event(event);
        recorder.event(event);
        match (event, &plan) {
            (Event::Began(began), _) => plan = Some(began.clone()),
            (Event::Judged(result), Some(plan)) if !causes.add(result, plan).is_empty() => {
                failed.push(Failed { result: result.clone(), symptoms: symptoms(result) });
            }
            (Event::Diagnostic(warning), _) => warnings.push(warning.clone()),
            (event, _) => app.aside(event),
        }
    })?;
    app.console.diagnostics(&warnings);
    let (summary, plan) = (summary.trusted()?, plan.expect("a trusted run began"));
    causes.finish(&plan);
    failed.sort_by_cached_key(|it| (it.result.case.weight(), it.result.case.id.clone()));
    Ok(Found { plan, summary, causes: causes.list, failed, recorder })
}

fn id_of(cause: &Cause) -> CauseId {
    CauseId::new(&cause.summary, &cause.implementations)
}

impl<'a> Review<'a> {
    fn open_cases(&self, cause: &Cause) -> Vec<&'a CaseResult> {
        let id = id_of(cause);
        let own = self.found.failed.iter().filter(|it| it.symptoms.iter().any(|it| id.covers(it)));
        own.map(|failed| &failed.result).filter(|result| self.is_open(cause, result)).collect()
    }

    fn is_open(&self, cause: &Cause, result: &CaseResult) -> bool {
        let id = &result.case.id;
        !self.accepted.contains(id) && !self.recorded.contains(&(id.clone(), cause.id.clone()))
    }

    /// Asks about these cases of a cause until they are settled or skipped.
    fn settle(&mut self, cause: &Cause, cases: &[&'a CaseResult]) -> Result<(), Problems> {
        let (console, mut cases, mut inspected) = (self.app.console, cases.to_vec(), 0);
        let mut shown = 0;
        while !cases.is_empty() && !self.quit {
            if shown != cases.len() {
                shown = cases.len();
                console.print(&failure(cases[0], &self.found.plan, console.paint));
                console.print(&listing(&cases, Term::stdout().size().1.into()));
            }
            let parts = if cases.len() > 1 { "[p]ick some  [o]ne by one  " } else { "" };
            console.print(&format!("{}\n", console.paint.strong(&format!("{parts}{KEYS}"))));
            match read_key(self.app) {
                'a' => self.accept(cause, &cases),
                key @ ('r' | 'f') => self.record(cause, &cases, key == 'f')?,
                'i' => {
                    let result = cases[inspected % cases.len()];
                    console.print(&inspection(result, None, console, &mut |_, it| it.to_owned()));
                    inspected += 1;
                }
                'o' => return self.settle_each(cause, &cases),
                'p' => {
                    self.settle_some(cause, &cases)?;
                    shown = 0;
                }
                's' => break,
                _ => self.quit = true,
            }
            self.quit |= self.app.stop.is_set();
            cases.retain(|result| self.is_open(cause, result));
        }
        Ok(())
    }

    fn settle_some(&mut self, cause: &Cause, cases: &[&'a CaseResult]) -> Result<(), Problems> {
        let chosen = self.ask("Which, as in 1 3 5-7? A blank line goes back.\n", |typed| {
            picked(typed, cases.len())
        });
        let chosen = Vec::from_iter(chosen.into_iter().flatten().map(|index| cases[index]));
        self.settle(cause, &chosen)?;
        self.app.console.print("\n");
        Ok(())
    }

    /// Asks until `read` understands the reply. A blank line gives nothing.
    fn ask<T>(&self, question: &str, read: impl Fn(&str) -> Result<T, String>) -> Option<T> {
        loop {
            self.app.console.print(question);
            let typed = Term::stdout().read_line().unwrap_or_default();
            if typed.trim().is_empty() || self.app.stop.is_set() {
                return None;
            }
            match read(typed.trim()) {
                Ok(reply) => return Some(reply),
                Err(problem) => self.app.console.print(&format!("{problem}\n")),
            }
        }
    }

    fn settle_each(&mut self, cause: &Cause, cases: &[&'a CaseResult]) -> Result<(), Problems> {
        for (&case, number) in cases.iter().zip(1..) {
            if !self.quit && self.is_open(cause, case) {
                self.app.console.print(&format!("\ncase {number} of {}: ", cases.len()));
                self.settle(cause, &[case])?;
            }
        }
        Ok(())
    }

    /// Runs the cases again, since an earlier decision may have changed their files.
    fn accept(&mut self, cause: &Cause, cases: &[&CaseResult]) {
        let args = RunArgs { force: self.force, cause: vec![id_of(cause)], ..Default::default() };
        let mut options = Options { gathering: true, ..self.options.clone() };
        options.request.selection.filter = cases.iter().map(|it| it.case.id.clone()).collect();
        match accept::run(self.app, &args, self.config, &options) {
            Ok(accepted) => self.accepted.extend(accepted.cases),
            Err(problems) => self.app.console.diagnostics(&problems.0),
        }
    }

    fn record(
        &mut self,
        cause: &Cause,
        cases: &[&CaseResult],
        flaky: bool,
    ) -> Result<(), Problems> {
        let console = self.app.console;
        let Some(reason) = self.ask(&self.reasons.question(), |typed| self.reasons.read(typed))
        else {
            return Ok(());
        };
        let (id, ids) =
            (id_of(cause), HashSet::<&str>::from_iter(cases.iter().map(|it| &*it.case.id)));
        let amendment =
            self.found.recorder.only(Excuse { reason: &reason, flaky }, |case, symptoms| {
                ids.contains(case) && symptoms.iter().any(|symptom| id.covers(symptom))
            });
        console.print(&(record::amend(self.config, &amendment)? + "\n"));
        self.recorded
            .extend(amendment.added.into_iter().map(|entry| (entry.case, cause.id.clone())));
        self.reasons.used(reason);
        Ok(())
    }

    fn conclude(&self) -> Exit {
        let (console, Found { plan, summary, causes, .. }) = (self.app.console, self.found);
        let left = causes.iter().filter(|cause| !self.open_cases(cause).is_empty()).count();
        let stale = self.found.recorder.stale().removed.len();
        console.print(&faults(plan, summary, console));
        if stale > 0 {
            let stale = count(stale, "stale known divergence");
            console.print(&format!("{stale}: --record-known drops such entries\n"));
        }
        let settled = count(causes.len() - left, "cause");
        console.print(&format!("\n{settled} settled, {left} left\n"));
        Exit::failed_if(left > 0 || stale > 0 || !summary.faults.is_empty())
    }
}

/// The next key that means something. Ctrl-C, Ctrl-D and a closed terminal quit.
fn read_key(app: &App) -> char {
    while !app.stop.is_set() {
        match Term::stdout().read_key() {
            Ok(Key::Char(key)) if "arfiopsq".contains(key) => return key,
            Ok(Key::Escape | Key::CtrlC | Key::Char('\u{4}')) | Err(_) => return 'q',
            Ok(_) => {}
        }
    }
    'q'
}
