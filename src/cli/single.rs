//! One case put to every implementation, for the commands that show it in their own way.

use std::mem;

use super::args::ReportArgs;
use super::dispatch::App;
use super::exit::{Ending, Exit};
use super::run::announce;
use crate::config::{Config, Suite};
use crate::corpus::Query;
use crate::model::{CaseResult, Event, Plan, Problems, Summary};
use crate::report::Reports;
use crate::run::{Pool, plan};

pub struct Single {
    pub plan: Plan,
    pub result: CaseResult,
    pub summary: Summary,
}

impl Single {
    /// Starts the implementations, lets `ask` put the case to them, and stops them.
    pub fn ask(
        app: &App,
        config: &Config,
        suite: Suite,
        ask: impl FnOnce(&mut Pool) -> Option<CaseResult>,
    ) -> Result<Self, Problems> {
        let mut pool = app.pool(config, &suite)?;
        let mut plan = plan(config, &Query { suite, digest: true, ..Query::default() }, &pool);
        let result = ask(&mut pool);
        pool.shut_down(&mut |event| app.aside(event));
        let errors = mem::take(&mut pool.errors);
        let Some(result) = result else { return Err(Problems(errors)) };
        plan.selection.filter = vec![result.case.id.clone()];
        plan.selection.implementations.clone_from(&app.global.implementations);
        let (complete, stale) = (errors.is_empty(), result.verdict.stale.clone());
        let mut summary = Summary { errors, complete, stale, ..Summary::default() };
        summary.tally.add(result.verdict.status);
        Ok(Self { plan, result, summary })
    }

    /// Prints the errors, and writes the reports that were asked for.
    pub fn finish(&self, app: &App, config: &Config, reports: &ReportArgs) -> Ending {
        let Self { plan, result, summary } = self;
        app.console.diagnostics(&summary.errors);
        let mut reports = Reports::new(reports.destinations(app, config))?;
        for event in [Event::Began(plan), Event::Judged(result), Event::Ended(plan, summary)] {
            reports.event(event);
        }
        announce(app, reports)?;
        Ok(Exit::from(summary))
    }
}
