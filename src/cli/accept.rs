//! `--accept`.

use std::collections::HashSet;
use std::fmt::Write;

use super::app::App;
use super::exit::Exit;
use super::flags::RunArgs;
use super::record::no_such_cause;
use super::reporting::announce;
use crate::config::{Config, Implementation};
use crate::corpus::Query;
use crate::judge::symptoms;
use crate::model::{
    Case, CaseResult, CauseId, Diagnostic, Event, Expectation, Fault, Problems, Stale, Summary,
};
use crate::report::failure::findings;
use crate::report::text::{contrast, count, expectation, safe};
use crate::report::{Progress, Reports};
use crate::run::{Acceptance, Acceptor, Change, Options, Policy, Source, run_suite};
use crate::store::Known;

const VALUE_BYTES: usize = 160;

pub struct Accepted {
    /// The ids of the cases that were changed.
    pub cases: Vec<String>,
    pub exit: Exit,
}

pub fn run(
    app: &App,
    args: &RunArgs,
    config: &Config,
    options: &Options,
) -> Result<Accepted, Problems> {
    if let Some(suite) = options.request.suite.variant() {
        let cause = format!("suite `{suite}` changes its cases, so it has nothing to accept");
        return Err(Diagnostic::error(cause).hint("use a suite that runs them as written").into());
    }
    let options = &only_live(config, options)?;
    let (mut acceptor, known) = (Acceptor::new(args.force), Known::load(config)?);
    let mut details = Details::new();
    let (mut idle, mut others) = (Vec::from_iter(&args.cause), HashSet::new());
    let mut note = |result: &CaseResult| {
        if !args.cause.is_empty() {
            let symptoms = symptoms(result);
            let covers = |id: &CauseId| symptoms.iter().any(|symptom| id.covers(symptom));
            idle.retain(|id| !covers(id));
            if !args.cause.iter().any(covers) {
                others.extend((!symptoms.is_empty()).then(|| result.case.id.clone()));
                return;
            }
        }
        if acceptor.note(result, false).is_some() {
            details.insert(result.case.index, findings(result, app.console.paint));
        }
    };
    let Summary { mut faults, mut stale, .. } =
        trust(gather(app, args, config, options, &mut note)?)?;
    idle.first().map_or(Ok(()), |id| Err(no_such_cause(id)))?;
    faults.extend(judge_sharers(app, config, options, &known, &mut acceptor)?);

    let unchanged = acceptor.unchanged;
    let (acceptances, mut errors) = acceptor.write(&faults);
    for acceptance in &acceptances {
        app.console.print(&describe(app, config, acceptance));
        app.console.print(details.get(&acceptance.case.index).map_or("", String::as_str));
    }
    for fault in &faults {
        let label = app.console.paint.bad("FAULT");
        app.console.print(&format!("{label} {}: {}\n", fault.implementation, safe(&fault.message)));
    }
    let kept = acceptances.iter().filter(|acceptance| acceptance.outcome.is_err()).count();
    let changed = acceptances.iter().filter(|acceptance| acceptance.outcome.is_ok());
    let cases = Vec::from_iter(changed.map(|acceptance| acceptance.case.id.clone()));
    cases.iter().for_each(|id| _ = others.remove(id));
    outdate(&mut stale, &known, &cases);
    for stale in &stale {
        let label = app.console.paint.bad("STALE");
        app.console.print(&format!("{label} known divergence {}\n", safe(&stale.to_string())));
    }
    if !stale.is_empty() {
        app.console.print("--record-known drops the entries that are stale\n");
    }
    let accepted = count(cases.len(), "case");
    app.console.print(&format!("{accepted} accepted, {kept} left alone, {unchanged} unchanged\n"));
    if !others.is_empty() {
        app.console
            .print(&format!("still failing for other causes: {}\n", count(others.len(), "case")));
    }
    let is_green = kept == 0 && faults.is_empty() && others.is_empty() && stale.is_empty();
    let exit = Exit::failed_if(!is_green);
    if acceptances.is_empty() && unchanged == 0 {
        errors.push(Diagnostic::error("no case was answered, so there was nothing to accept"));
    }
    match errors.is_empty() {
        true => Ok(Accepted { cases, exit }),
        false => Err(Problems(errors)),
    }
}

/// Brings `stale` up to date with what was accepted: an entry is about its case as that was.
fn outdate(stale: &mut Vec<Stale>, known: &Known, accepted: &[String]) {
    let mut by_case = known.by_case(None);
    let accepted_ids: HashSet<&String> = accepted.iter().collect();
    stale.retain(|stale| !accepted_ids.contains(&stale.entry.case));
    let entries = accepted.iter().filter_map(|case| by_case.remove(case)).flatten();
    stale.extend(entries.map(|entry| Stale { entry, cause: "its case has a new value".into() }));
}

/// An older answer must neither be accepted, nor keep a new one from it.
fn only_live(config: &Config, options: &Options) -> Result<Options, Diagnostic> {
    let (mut options, all) = (options.clone(), &config.implementations);
    let Query { suite, selection, .. } = &mut options.request;
    let is_named = |it: &Implementation| selection.implementations.iter().any(|id| it.is_named(id));
    if let Some(Implementation { id, .. }) = all.iter().find(|it| !it.is_live() && is_named(it)) {
        return Err(Diagnostic::error(format!(
            "{id} is not under test, so its answers cannot be accepted"
        )));
    }
    let live = all.iter().filter(|entry| entry.is_live() && suite.runs(&entry.id));
    suite.implementations = Some(live.map(|entry| entry.id.to_string()).collect());
    Ok(options)
}

/// The findings of the cases that are left alone, by index.
type Details = std::collections::HashMap<usize, String>;

/// Runs the suite. The terminal is not told of failures, since most are about to be accepted.
fn gather(
    app: &App,
    args: &RunArgs,
    config: &Config,
    options: &Options,
    note: &mut dyn FnMut(&CaseResult),
) -> Result<Summary, Problems> {
    let destinations = args.reports.destinations(app, config)?;
    let mut options = Options { fail_fast: false, ..options.clone() };
    options.request.digest = destinations.any();
    let (mut reports, mut warnings) = (Reports::new(destinations)?, Vec::new());
    let mut progress = Progress::new(app.console);
    let summary = run_suite(config, &options, Source::Live(None), &mut |event| {
        progress.event(event);
        reports.event(event);
        match event {
            Event::Judged(result) => note(result),
            Event::Diagnostic(warning) => warnings.push(warning.clone()),
            event => app.aside(event),
        }
    })?;
    app.console.diagnostics(&warnings);
    announce(app, reports)?;
    Ok(summary)
}

/// Nothing is written unless every implementation had its say on every case.
fn trust(summary: Summary) -> Result<Summary, Problems> {
    summary.trusted().map_err(|mut problems| {
        problems.0.push(Diagnostic::error("nothing was accepted, since the run is incomplete"));
        problems
    })
}

fn judge_sharers(
    app: &App,
    config: &Config,
    options: &Options,
    known: &Known,
    acceptor: &mut Acceptor,
) -> Result<Vec<Fault>, Problems> {
    let suite = &options.request.suite;
    let cases = acceptor.sharers(config, suite)?;
    if cases.is_empty() {
        return Ok(Vec::new());
    }
    let sharing = count(cases.len(), "more input");
    app.console.print(&format!("running {sharing} of the same goldens\n"));
    let policy = Policy { known: known.by_case(None), ..Policy::default() };
    let mut pool = app.pool(config, suite)?;
    pool.ask_each(&policy, cases, |result| _ = acceptor.note(&result, true));
    Ok(trust(pool.finish(&mut |event| app.aside(event)))?.faults)
}

fn describe(app: &App, config: &Config, acceptance: &Acceptance) -> String {
    let (paint, case) = (app.console.paint, &acceptance.case);
    let (id, place) = (safe(&case.id), paint.faint(&safe(&case.origin.to_string())));
    match &acceptance.outcome {
        Ok(changes) => {
            let lines: String = changes.iter().map(|change| lines(config, case, change)).collect();
            format!("{} {id}  {place}\n{lines}", paint.good("ACCEPTED"))
        }
        Err(refusal) => {
            format!("{} {id}  {place}\n  {}\n", paint.bad("LEFT ALONE"), safe(&refusal.to_string()))
        }
    }
}

fn lines(config: &Config, case: &Case, change: &Change) -> String {
    let (step, mut out) = (&case.steps[change.step], String::new());
    if !step.name.is_empty() {
        let _ = writeln!(out, "  step {}", safe(&step.name));
    }
    let new = match (&step.expected, &change.expected) {
        (Some(Expectation::Output(old)), Expectation::Output(new)) => {
            let [old, new] = contrast([old, new].map(|it| it.node().compact()), VALUE_BYTES);
            let _ = writeln!(out, "  - {old}");
            new
        }
        (old, new) => {
            out.extend(old.iter().map(|old| format!("  - {}\n", expectation(old, VALUE_BYTES))));
            expectation(new, VALUE_BYTES)
        }
    };
    let _ = writeln!(out, "  + {new}  (from {})", change.recorded_by);
    for golden in &change.goldens {
        let path = golden.path.strip_prefix(&config.root).unwrap_or(&golden.path);
        let _ = writeln!(out, "  wrote {}", safe(&path.to_string_lossy()));
    }
    out
}
