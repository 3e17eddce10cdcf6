//! Running a suite, which is what the bare command does.

use std::env;
use std::path::{Path, PathBuf};

use super::args::{ReportArgs, RunArgs};
use super::dispatch::App;
use super::exit::{Ending, Exit};
use super::{accept, cache};
use crate::config::{Config, Suite};
use crate::corpus::Query;
use crate::model::{Diagnostic, Problems, Selection, Summary};
use crate::report::text::count;
use crate::report::{Destinations, Job, Reports, Terminal};
use crate::run::{Options, Recorder, Sink, Source, run_suite};
use crate::store::Known;

impl RunArgs {
    pub fn request(&self, app: &App, suite: Suite) -> Query {
        let implementations = app.global.implementations.clone();
        let selection =
            Selection { filter: self.filter.clone(), tags: self.tag.clone(), implementations };
        Query { suite, selection, shard: self.shard, strict: self.strict, digest: false }
    }
}

impl ReportArgs {
    pub fn destinations(&self, app: &App, config: &Config) -> Destinations {
        self.destinations_beside(app, &config.file)
    }

    fn destinations_beside(&self, app: &App, config: &Path) -> Destinations {
        let default = self.report.then(|| config.with_file_name("report"));
        let path = |name| env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from);
        let github = env::var_os("GITHUB_ACTIONS").is_some_and(|set| set == "true").then(|| Job {
            workspace: path("GITHUB_WORKSPACE").unwrap_or_else(|| ".".into()),
            root: config.with_file_name("."),
            summary: path("GITHUB_STEP_SUMMARY"),
        });
        Destinations {
            stdout: app.global.json,
            folder: self.report_dir.clone().or(default),
            github,
        }
    }

    /// Reports a run that could not begin, so that the reports of the last one do not stand for it.
    fn refused(&self, app: &App, mut problems: Problems) -> Problems {
        let mut to = self.destinations_beside(app, &app.global.config);
        // With no config, this is likely the wrong folder to write to.
        to.folder = to.folder.filter(|_| app.global.config.is_file());
        let suite = app.global.suite.as_deref().unwrap_or(Suite::DEFAULT);
        let reports = Reports::refused(to, suite, &problems);
        problems.0.extend(reports.and_then(|reports| announce(app, reports)).err());
        problems
    }
}

pub fn run(app: &App, args: &RunArgs) -> Ending {
    let (config, suite) = app.load().map_err(|problems| args.reports.refused(app, problems))?;
    let shuffle = args.shuffle.map(|seed| seed.unwrap_or_else(|| fastrand::u32(..).into()));
    shuffle.iter().for_each(|seed| app.console.print(&format!("shuffled with --shuffle {seed}\n")));
    let (request, jobs, stop) = (args.request(app, suite), app.global.jobs, app.stop.clone());
    let options =
        Options { request, jobs, fail_fast: args.fail_fast, shuffle, gathering: args.accept, stop };
    match &args.reason {
        _ if args.accept => accept::run(app, args, &config, &options),
        Some(reason) => record_known(app, args, &config, &options, reason),
        None => Ok(Exit::from(&cache::run(app, args, &config, &options, &mut |_| {})?)),
    }
}

/// Runs a suite with the terminal and the reports listening, and `also`.
pub fn reported(
    app: &App,
    args: &ReportArgs,
    config: &Config,
    options: &Options,
    source: Source<'_>,
    also: &mut Sink<'_>,
) -> Result<Summary, Problems> {
    let destinations = args.destinations(app, config);
    let mut options = options.clone();
    options.request.digest = destinations.any();
    let (mut terminal, mut reports) = (Terminal::new(app.console), Reports::new(destinations)?);
    let summary = run_suite(config, &options, source, &mut |event| {
        reports.event(event);
        terminal.event(event);
        also(event);
    })
    .map_err(|problems| args.refused(app, problems))?;
    announce(app, reports)?;
    Ok(summary)
}

/// Says what changed, and which reports were written.
pub fn announce(app: &App, reports: Reports) -> Result<(), Diagnostic> {
    reports.finish(app.console)
}

fn record_known(
    app: &App,
    args: &RunArgs,
    config: &Config,
    options: &Options,
    reason: &str,
) -> Ending {
    if reason.trim().is_empty() {
        return Err(Diagnostic::error("--reason is blank")
            .hint("say why the answers diverge")
            .into());
    }
    let mut known = Known::load(&config.file)?;
    let mut recorder = Recorder::new(&known, config, &options.request.suite, reason);
    let summary = cache::run(app, args, config, options, &mut |event| recorder.event(event))?;
    if Exit::from(&summary) > Exit::Failed {
        return Err(
            Diagnostic::error("nothing was recorded, since the run cannot be trusted").into()
        );
    }
    if !(recorder.added.is_empty() && recorder.removed.is_empty()) {
        recorder.apply(&mut known);
        known.save(&config.file)?;
    }
    let (added, removed) = (count(recorder.added.len(), "divergence"), recorder.removed.len());
    app.console.print(&format!(
        "{}: recorded {added}, and dropped {removed} that no longer held\n",
        Known::FILE
    ));
    Ok(Exit::failed_if(recorder.left > 0 || !summary.faults.is_empty() || !summary.complete))
}
