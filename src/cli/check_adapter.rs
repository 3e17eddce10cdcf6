//! `check-adapter`.

use serde_json::json;

use super::app::App;
use super::exit::{Exit, ExitResult};
use crate::check_adapter::{Check, check_adapter};
use crate::config::Suite;
use crate::host::Context;
use crate::model::{Diagnostic, Event};
use crate::report::text::{clipped, count};

#[derive(Debug, clap::Args)]
pub struct CheckAdapterArgs {
    /// The implementation's id in the config, or `all`
    id: String,
}

pub fn run(app: &App, args: &CheckAdapterArgs) -> ExitResult {
    let (config, _) = app.load()?;
    let context = Context::new(&config, None, &app.stop)?;
    let (mut errors, mut warnings, mut records) = (0, 0, Vec::new());
    let mut chosen = config.choose(&Suite::everything(), std::slice::from_ref(&args.id))?;
    chosen.retain(|implementation| {
        implementation.piped_adapter().is_some() || implementation.id == args.id
    });
    if chosen.is_empty() {
        let problem = Diagnostic::error(
            "there is no adapter to check, only plain programs, URLs or recordings",
        );
        return Err(problem.hint("try them with `orchestrator call METHOD INPUT`").into());
    }
    for implementation in &chosen {
        let id = &implementation.id;
        app.console.print(&format!("{}\n", app.console.paint.strong(id)));
        check_adapter(&context, implementation, &|| app.aside(Event::Building(id)), |check| {
            let (status, problem) = (status(&check), check.problem.as_ref());
            errors += usize::from(problem.is_some_and(Diagnostic::is_error));
            warnings += usize::from(problem.is_some_and(|problem| !problem.is_error()));
            app.console.print(&line(app, &check));
            let (cause, hint) =
                (problem.map(|problem| &problem.cause), problem.map(|problem| &problem.hint));
            records.push(json!({ "implementation": id, "check": check.name, "status": status, "cause": cause, "hint": hint }));
        })?;
    }
    app.console.print(&format!("{}, {}\n", count(errors, "error"), count(warnings, "warning")));
    app.console.print_json(&records);
    Ok(Exit::failed_if(errors > 0))
}

fn status(check: &Check) -> &'static str {
    match &check.problem {
        None => "ok",
        Some(problem) if problem.is_error() => "error",
        Some(_) => "warning",
    }
}

fn line(app: &App, check: &Check) -> String {
    let (paint, label) = (app.console.paint, format!("{:<7}", status(check)));
    let Some(problem) = &check.problem else {
        return format!("  {}  {}\n", paint.good(&label), check.name);
    };
    let lines: Vec<String> = problem.to_string().lines().map(|line| clipped(line, 1000)).collect();
    let label = if problem.is_error() { paint.bad(&label) } else { paint.note(&label) };
    format!("  {label}  {}: {}\n", check.name, lines.join("\n           "))
}
