//! Where a run's reports go.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use super::app::App;
use super::exit::ExitResult;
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

    /// Does a command's `work`. If that fails before it has reported, the failure is reported, so
    /// that the reports of the last run do not stand for it. It replaces none of the `inputs`.
    pub fn cover(
        &self,
        app: &App,
        inputs: &[PathBuf],
        work: impl FnOnce() -> ExitResult,
    ) -> ExitResult {
        work().map_err(|mut problems| {
            if !app.has_reported.load(Ordering::Relaxed) {
                let mut to = self.destinations_beside(app, &app.global.config);
                if !self.may_write_folder(app, &to) || inputs.iter().any(|it| replaces(&to, it)) {
                    to.folder = None;
                }
                let suite = app.global.suite.as_deref().unwrap_or(Suite::DEFAULT);
                let reports = Reports::refused(to, suite, &problems);
                problems.0.extend(reports.and_then(|reports| announce(app, reports)).err());
            }
            problems
        })
    }

    fn may_write_folder(&self, app: &App, to: &Destinations) -> bool {
        let file = &app.global.config;
        if let Ok(config) = Config::load(file) {
            return self.destinations(app, &config).is_ok();
        }
        // Its keys are not known, so any of its strings may name a recording.
        let text = files::read_text(file, "", MAX_BYTES).unwrap_or_default();
        let root = file.with_file_name(".");
        // With no config, this is likely the wrong folder to write to.
        file.is_file() && !text.split(['"', '\'']).any(|string| replaces(to, &root.join(string)))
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
    let destinations = args.destinations(app, config)?;
    let mut options = options.clone();
    options.request.digest = destinations.any();
    let mut reports = Reports::new(destinations)?;
    let mut terminal = Terminal::new(app.console, options.recording);
    let summary = run_suite(config, &options, source, &mut |event| {
        reports.event(event);
        terminal.event(event, &reports.causes);
        also(event);
    })?;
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
    app.has_reported.store(true, Ordering::Relaxed);
    reports.finish(app.console)
}
