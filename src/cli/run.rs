//! Running a suite, which is what the bare command does.

use super::app::App;
use super::exit::{Exit, ExitResult};
use super::flags::RunArgs;
use super::{accept, cache};
use crate::config::Config;
use crate::model::Diagnostic;
use crate::report::text::count;
use crate::run::{Options, Recorder};
use crate::store::Known;

pub fn run(app: &App, args: &RunArgs) -> ExitResult {
    let (config, suite) = app.load().map_err(|problems| args.reports.refused(app, problems))?;
    let shuffle = args.shuffle.map(|seed| seed.unwrap_or_else(|| fastrand::u32(..).into()));
    shuffle.iter().for_each(|seed| app.console.print(&format!("shuffled with --shuffle {seed}\n")));
    let (fail_fast, gathering) = (args.fail_fast, args.accept);
    let options =
        Options { fail_fast, shuffle, gathering, ..app.options(app.request(args, suite)) };
    match &args.reason {
        _ if args.accept => accept::run(app, args, &config, &options),
        Some(reason) => record_known(app, args, &config, &options, reason),
        None => Ok(Exit::from(&cache::run(app, args, &config, &options, &mut |_| {})?)),
    }
}

fn record_known(
    app: &App,
    args: &RunArgs,
    config: &Config,
    options: &Options,
    reason: &str,
) -> ExitResult {
    if reason.trim().is_empty() {
        return Err(Diagnostic::error("--reason is blank")
            .hint("say why the answers diverge")
            .into());
    }
    let known = Known::load(&config.file)?;
    let mut recorder = Recorder::new(&known, config, &options.request.suite, reason);
    let summary = cache::run(app, args, config, options, &mut |event| recorder.event(event))?;
    if !summary.is_trusted() {
        return Err(
            Diagnostic::error("nothing was recorded, since the run cannot be trusted").into()
        );
    }
    Known::amend(&config.file, &recorder.removed, &recorder.added)?;
    let (added, removed) = (count(recorder.added.len(), "divergence"), recorder.removed.len());
    app.console.print(&format!(
        "{}: recorded {added}, and dropped {removed} that no longer held\n",
        Known::FILE
    ));
    Ok(Exit::failed_if(recorder.left > 0 || !summary.faults.is_empty() || !summary.complete))
}
