//! Where a run's reports go.

use std::env;
use std::path::{Path, PathBuf};

use super::app::App;
use super::flags::ReportArgs;
use crate::config::{Config, Suite};
use crate::model::{Diagnostic, Problems, Summary};
use crate::report::{Destinations, GithubJob, Reports, Terminal};
use crate::run::{Options, Sink, Source, run_suite};
use crate::store::Report;

impl ReportArgs {
    pub fn destinations(&self, app: &App, config: &Config) -> Destinations {
        self.destinations_beside(app, &config.file)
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

    /// Reports a run that could not begin, so that the reports of the last one do not stand for it.
    pub fn refused(&self, app: &App, mut problems: Problems) -> Problems {
        let mut to = self.destinations_beside(app, &app.global.config);
        // With no config, this is likely the wrong folder to write to.
        to.folder = to.folder.filter(|_| app.global.config.is_file());
        let suite = app.global.suite.as_deref().unwrap_or(Suite::DEFAULT);
        let reports = Reports::refused(to, suite, &problems);
        problems.0.extend(reports.and_then(|reports| announce(app, reports)).err());
        problems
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
    refuse_to_replace_a_recording(config, &destinations)?;
    let mut options = options.clone();
    options.request.digest = destinations.any();
    let mut reports = Reports::new(destinations)?;
    let mut terminal = Terminal::new(app.console, options.recording);
    let summary = run_suite(config, &options, source, &mut |event| {
        reports.event(event);
        terminal.event(event, &reports.causes);
        also(event);
    })
    .map_err(|problems| args.refused(app, problems))?;
    announce(app, reports)?;
    Ok(summary)
}

/// Otherwise a wrong answer would be compared with itself in the next run, and pass.
fn refuse_to_replace_a_recording(config: &Config, to: &Destinations) -> Result<(), Diagnostic> {
    let written = to.folder.as_ref().and_then(|it| it.join("report.json").canonicalize().ok());
    let is_written = |file: &&PathBuf| {
        written.is_some() && Report::file(&config.root.join(file)).canonicalize().ok() == written
    };
    match config.implementations.iter().filter_map(|it| it.recorded.as_ref()).find(is_written) {
        Some(file) => {
            let cause = format!("the report would replace {}, which is `recorded`", file.display());
            Err(Diagnostic::error(cause).hint("keep the recording elsewhere, or use --report-dir"))
        }
        None => Ok(()),
    }
}

/// Says what changed, and which reports were written.
pub fn announce(app: &App, reports: Reports) -> Result<(), Diagnostic> {
    reports.finish(app.console)
}
