//! `doctor`: for each implementation, whether its toolchain is found, it builds, and it answers.

use std::sync::mpsc::channel;

use serde_json::json;

use super::app::App;
use super::exit::{Exit, ExitResult};
use crate::config::Suite;
use crate::host::{Context, Host, Message, Stage};
use crate::model::{Diagnostic, Event, Severity, with_tail};
use crate::report::text::{columns, count, safe};
use crate::scaffold::ProtocolCopy;

pub fn run(app: &App) -> ExitResult {
    let (config, suite) = app.load()?;
    let suite = if app.global.suite.is_some() { suite } else { Suite::everything() };
    let context = Context::new(&config, app.global.jobs, &app.stop)?;
    let (paint, mut exit, mut records) = (app.console.paint, Exit::Success, Vec::new());
    for implementation in config
        .choose(&suite, &app.global.implementations)?
        .iter()
        .take_while(|_| !app.stop.is_set())
    {
        let (sender, messages) = channel();
        let started = Host::start(&context, implementation, sender, &|| {
            app.aside(Event::Building(&implementation.id))
        });
        let started = started.map(|host| (host.identity.clone(), host.built));
        let built = match &started {
            _ if implementation.build.is_none() => "nothing to build",
            Ok((_, false)) => "up to date",
            _ => "built",
        };
        let answers = started.as_ref().map_or(String::new(), |(identity, _)| {
            let methods = identity
                .methods
                .as_ref()
                .map_or("any method".to_owned(), |methods| count(methods.len(), "method"));
            safe(&format!("{} {}, {methods}", identity.name, identity.version))
        });
        let problem = started.as_ref().err();
        let stages = [
            (Stage::Toolchain, "toolchain", "found"),
            (Stage::Build, "build", built),
            (Stage::Handshake, "answers", &answers),
        ];
        let rows = stages
            .into_iter()
            .filter(|(stage, ..)| problem.is_none_or(|problem| *stage <= problem.stage))
            .map(|(stage, label, fine)| {
                match problem.is_some_and(|problem| problem.stage == stage) {
                    true => vec![label.to_owned(), paint.bad("no")],
                    false => vec![label.to_owned(), paint.good("ok"), fine.to_owned()],
                }
            });
        app.console.print(&format!(
            "{}\n{}",
            paint.strong(&implementation.id),
            columns(&rows.collect::<Vec<_>>(), "  ")
        ));
        // The host is gone by now, so an exit code at the end of stdin is among the messages.
        let mut diagnostics: Vec<_> = messages.try_iter().filter_map(diagnostic).collect();
        diagnostics.extend(problem.map(|problem| problem.diagnostic.clone()));
        let copy = ProtocolCopy::find(&config, implementation).transpose();
        diagnostics.extend(copy.and_then(|copy| match copy {
            Ok(copy) => copy.warning(&config, &implementation.id),
            Err(unreadable) => Some(Diagnostic { severity: Severity::Warning, ..unreadable }),
        }));
        for diagnostic in &diagnostics {
            app.console.print(&format!("  {}", paint.diagnostic(diagnostic)));
        }
        let (errors, warnings): (Vec<_>, Vec<_>) =
            diagnostics.into_iter().partition(Diagnostic::is_error);
        exit = exit.max(if errors.is_empty() { Exit::Success } else { Exit::Untrusted });
        let problem = problem.map(|problem| &problem.diagnostic).or(errors.first());
        let warnings: Vec<_> = warnings.iter().map(ToString::to_string).collect();
        records.push(json!({ "id": implementation.id, "ok": problem.is_none(), "problem": problem.map(ToString::to_string), "warnings": warnings }));
    }
    app.console.print_json(&records);
    Ok(exit)
}

fn diagnostic(message: Message) -> Option<Diagnostic> {
    match message {
        Message::Answers(_) => None,
        Message::Fault(fault) => {
            let cause = format!("a fault of the run: {}", fault.message);
            Some(Diagnostic::error(with_tail(cause, &fault.stderr)))
        }
        Message::Warning(said) | Message::GivenUp(said) | Message::Halt(said) => Some(said),
    }
}
