//! Where a run's reports go.

use std::env;
use std::path::{Path, PathBuf};

use super::app::App;
use super::flags::ReportArgs;
use crate::config::{Config, MAX_BYTES, Suite};
use crate::files;
use crate::model::{Diagnostic, Problems, Summary};
use crate::report::{Destinations, GithubJob, Reports, Terminal};
use crate::run::{Options, Sink, Source, run_suite};
use crate::store::Report;

impl ReportArgs {
    /// Never over a recording: a wrong answer would be compared with itself in the next run, and pass.
    pub fn destinations(&self, app: &App, config: &Config) -> Result<Destinations, Diagnostic> {
        let to = self.destinations_beside(app, &config.file);
        let mut recordings = config.implementations.iter().filter_map(|it| it.recorded.as_ref());
        let Some(file) = recordings.find(|file| replaces(&to, &config.root.join(file))) else {
            return Ok(to);
        };
        let cause = format!("the report would replace {}, which is `recorded`", file.display());
        Err(Diagnostic::error(cause).hint("keep the recording elsewhere, or use --report-dir"))
    }

    fn destinations_beside(&self, app: &App, config: &Path) -> Destinations {
        let default = self.report.then(|| config.with_file_name("report"));
        let path = |name| env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from);
        let github =
            env::var_os("GITHUB_ACTIONS").is_some_and(|set| set == "true").then(|| GithubJob {
                workspace: path("GITHUB_WORKSPACE").unwrap_or_else(|| ".".into()),
                root: config.with_file_name("."),
                summary: path("GITHUB_STEP_SUMMARY"),
            });
        let repository = config.with_file_name(".").canonicalize().ok().and_then(|folder| {
            folder.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned)
        });
        Destinations {
            repository,
            stdout: app.global.json,
            folder: self.report_dir.clone().or(default),
            outputs: self.outputs,
            github,
            paint: app.console.paint,
        }
    }

    /// Reports that the config or the suite could not be loaded.
    pub fn unloaded(&self, app: &App, problems: Problems) -> Problems {
        let config = &app.global.config;
        let mut to = self.destinations_beside(app, config);
        // Its keys are not known, so any of its strings may name a recording.
        let text = files::read_text(config, "", MAX_BYTES).unwrap_or_default();
        let root = config.with_file_name(".");
        let names_it = text.split(['"', '\'']).any(|string| replaces(&to, &root.join(string)));
        // With no config, this is likely the wrong folder to write to.
        to.folder = to.folder.filter(|_| config.is_file() && !names_it);
        refused(app, to, problems)
    }
}

/// Reports a run that could not begin, so that the reports of the last one do not stand for it.
fn refused(app: &App, to: Destinations, mut problems: Problems) -> Problems {
    let suite = app.global.suite.as_deref().unwrap_or(Suite::DEFAULT);
    let reports = Reports::refused(to, suite, &problems);
    problems.0.extend(reports.and_then(|reports| announce(app, reports)).err());
    problems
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
    let destinations = args.destinations(app, config)?;
    let mut options = options.clone();
    options.request.digest = destinations.any();
    let mut reports = Reports::new(destinations.clone())?;
    let mut terminal = Terminal::new(app.console, options.recording);
    let summary = run_suite(config, &options, source, &mut |event| {
        reports.event(event);
        terminal.event(event, &reports.causes);
        also(event);
    })
    .map_err(|problems| refused(app, destinations, problems))?;
    announce(app, reports)?;
    Ok(summary)
}

/// Whether this report, or the one in this folder, would be written over.
fn replaces(to: &Destinations, report: &Path) -> bool {
    let written = to.folder.as_ref().and_then(|it| it.join("report.json").canonicalize().ok());
    written.is_some() && Report::file(report).canonicalize().ok() == written
}

/// Says what changed, and which reports were written.
pub fn announce(app: &App, reports: Reports) -> Result<(), Diagnostic> {
    reports.finish(app.console)
}
