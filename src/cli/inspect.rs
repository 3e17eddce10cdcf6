//! `--inspect`: one case, once on each implementation.

use std::mem;

use super::args::RunArgs;
use super::dispatch::App;
use super::exit::{Ending, Exit};
use super::run::announce;
use crate::config::Config;
use crate::model::{
    Answer, CaseStatus, Diagnostic, Digest, Event, Problems, Selection, Summary, shell_word,
};
use crate::report::{Reports, inspection};
use crate::run::{Engine, Policy, plan};
use crate::store::Known;
use crate::{corpus, files};

/// A longer command is saved as a script: a terminal would not take it as one pasted line.
const MAX_COMMAND_BYTES: usize = 3000;

pub fn run(app: &App, args: &RunArgs, id: &str) -> Ending {
    let (config, suite) = app.load()?;
    let mut case = corpus::find(&config, &suite, id)?;
    let skip = case.skip.take();
    case.exemptions.retain(|exemption| exemption.field.is_some());
    let known = Known::load(&config.file)?.by_case(suite.variant());
    let policy =
        Policy { known, min_evidence: suite.min_evidence, inspect: true, ..Policy::default() };
    let destinations = args.reports.destinations(app, &config);
    let mut pool = app.pool(&config, &suite)?;
    let request = corpus::Request { digest: destinations.any(), ..args.request(app, suite) };
    let mut plan = plan(&config, &request, &pool);
    plan.selection = Selection { filter: vec![case.id.clone()], ..plan.selection };

    let result = Engine::new(&mut pool, &policy).collect([case]).pop();
    pool.shut_down(&mut |event| app.aside(event));
    let Some(result) = result else { return Err(Problems(mem::take(&mut pool.errors))) };
    app.console.print(&inspection(
        &result,
        skip.as_deref(),
        app.console,
        &mut |answer, command| by_hand(&config, answer, command),
    ));

    let mut summary = Summary {
        errors: mem::take(&mut pool.errors),
        stale: result.verdict.stale.clone(),
        ..Summary::default()
    };
    summary.tally.add(result.verdict.status);
    summary.complete = summary.errors.is_empty();
    if result.verdict.status == CaseStatus::Skipped {
        summary.errors.push(Diagnostic::error("nothing was verified"));
    }
    app.console.diagnostics(&summary.errors);
    let mut reports = Reports::new(destinations)?;
    [Event::Began(&plan), Event::Judged(&result), Event::Ended(&plan, &summary)]
        .into_iter()
        .for_each(|event| reports.event(event));
    announce(app, reports)?;
    Ok(Exit::from(&summary))
}

fn by_hand(config: &Config, answer: &Answer, command: &str) -> String {
    let name = format!(
        "{}-{}.sh",
        answer.implementation,
        hex::encode(&Digest::of(command).as_bytes()[..4])
    );
    let script = config.state_folder().join("inspect").join(name);
    if command.len() > MAX_COMMAND_BYTES && files::write(&script, format!("{command}\n")).is_ok() {
        return format!("bash {}", shell_word(&script.to_string_lossy()));
    }
    command.to_owned()
}
