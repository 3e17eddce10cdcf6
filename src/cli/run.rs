//! Running a suite, which is what the bare command does.

use super::args::{ReportArgs, RunArgs};
use super::dispatch::App;
use super::exit::{Ending, Exit};
use super::{accept, cache};
use crate::config::{Config, Suite};
use crate::corpus::Request;
use crate::model::{Diagnostic, Problems, Selection, Summary};
use crate::report::text::{count, safe};
use crate::report::{Destinations, Reports, Terminal};
use crate::run::{Options, Recorder, Sink, Source, run_suite};
use crate::store::Known;

impl RunArgs {
    pub fn request(&self, app: &App, suite: Suite) -> Request {
        let implementations = app.global.implementations.clone();
        let selection =
            Selection { filter: self.filter.clone(), tags: self.tag.clone(), implementations };
        Request { suite, selection, shard: self.shard, strict: self.strict, digest: false }
    }
}

impl ReportArgs {
    pub fn destinations(&self, app: &App, config: &Config) -> Destinations {
        let default = self.report.then(|| config.file.with_file_name("report"));
        Destinations { stdout: app.global.json, folder: self.report_dir.clone().or(default) }
    }
}

pub fn run(app: &App, args: &RunArgs) -> Ending {
    let (config, suite) = app.load()?;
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
    })?;
    announce(app, reports)?;
    Ok(summary)
}

/// Says which reports were written.
pub fn announce(app: &App, reports: Reports) -> Result<(), Diagnostic> {
    reports
        .finish()?
        .iter()
        .for_each(|path| app.console.print(&format!("wrote {}\n", safe(&path.to_string_lossy()))));
    Ok(())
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
    let mut recorder = Recorder::new(&known, options.request.suite.variant(), reason);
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
