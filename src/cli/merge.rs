//! `merge`.

use std::path::PathBuf;

use super::app::App;
use super::exit::{Exit, ExitResult};
use super::flags::ReportArgs;
use super::reporting::reported;
use crate::config::Config;
use crate::model::Problems;
use crate::run::{Merge, Options, Replay, Source};
use crate::store::Report;

#[derive(Debug, clap::Args)]
pub struct MergeArgs {
    /// The report.json of each shard or machine, or the folder that holds it
    #[arg(value_name = "REPORT", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    reports: ReportArgs,
}

pub fn run(app: &App, args: &MergeArgs) -> ExitResult {
    let config = Config::load(&app.global.config)?;
    let reports = open(&args.paths)?;
    let Merge { request, identities, faults, warnings } =
        Merge::of(&reports, &config, app.global.suite.as_deref(), &app.global.implementations)?;
    app.console.diagnostics(&warnings);
    let options = Options { request, stop: app.stop.clone(), ..Options::default() };
    let source = Source::Stored { identities, faults, earlier: &mut Replay::new(&reports)? };
    args.reports.cover(app, &args.paths, || {
        Ok(Exit::from(&reported(app, &args.reports, &config, &options, source, &mut |_| {})?))
    })
}

/// The reports in the order of their shards, so that the order of the arguments changes nothing.
fn open(paths: &[PathBuf]) -> Result<Vec<Report>, Problems> {
    let (mut reports, mut errors) = (Vec::new(), Vec::new());
    for path in paths {
        match Report::open(path) {
            Ok(report) => reports.push(report),
            Err(error) => errors.push(error),
        }
    }
    reports.sort_by_key(|report| report.header.shard.map(|shard| shard.index));
    if errors.is_empty() { Ok(reports) } else { Err(Problems(errors)) }
}
