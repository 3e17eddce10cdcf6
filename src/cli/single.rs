//! What `--inspect`, `--oneliner` and `call` do before and after they show their one case.

use super::app::App;
use super::exit::{Exit, ExitResult};
use super::flags::{ReportArgs, RunArgs};
use super::reporting::announce;
use crate::config::{Config, Suite};
use crate::model::{CaseResult, Event, Problems};
use crate::report::{Reports, faults};
use crate::run::{Need, Pool, Single, run_single};

pub fn ask(
    app: &App,
    config: &Config,
    suite: Suite,
    need: Need,
    ask: impl FnOnce(&mut Pool) -> Option<CaseResult>,
) -> Result<Single, Problems> {
    let mut options = app.options(app.request(&RunArgs::default(), suite));
    options.request.digest = true;
    run_single(config, &options, need, &mut |event| app.aside(event), ask)
}

/// Prints the faults and errors, and writes the reports that were asked for.
pub fn finish(app: &App, config: &Config, single: &Single, reports: &ReportArgs) -> ExitResult {
    let Single { plan, result, summary } = single;
    app.console.print(&faults(plan, summary, app.console));
    app.console.diagnostics(&summary.errors);
    let mut reports = Reports::new(reports.destinations(app, config)?)?;
    for event in [Event::Began(plan), Event::Judged(result), Event::Ended(plan, summary)] {
        reports.event(event);
    }
    announce(app, reports)?;
    Ok(Exit::from(summary))
}
