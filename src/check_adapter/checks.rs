//! The checks. Each gets a fresh process, so that one fault does not cause the next.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::values::{self, ECHO, is_echo};
use super::wire::{FRAMING_HINT, Subject, Wire, has_length_header};
use crate::config::Implementation;
use crate::host::{self, Context};
use crate::json::Json;
use crate::model::{Diagnostic, Outcome};
use crate::protocol::show_bytes;

const UNKNOWN: &str = "check-adapter.no-such-method";
const BURST: usize = 500;

pub struct Check {
    pub name: &'static str,
    /// What is wrong, as an error or a warning.
    pub problem: Option<Diagnostic>,
}

type Trial = fn(&mut Wire<'_>, bool) -> Result<(), Diagnostic>;

const OF_ALL: [(&str, Trial); 4] = [
    ("an unknown method", unknown_method),
    ("order", |wire, echoes| in_order(wire, echoes, &[200_000, 1, 50_000, 1, 1])),
    ("a burst of requests", |wire, echoes| in_order(wire, echoes, &[200; BURST])),
    ("exit on EOF", |wire, _| wire.close()),
];
const THROUGH_ECHO: [(&str, Trial); 6] = [
    ("large text", large_text),
    ("non-ASCII text", non_ascii_text),
    ("large integers", values::large_integers),
    ("doubles", values::doubles),
    ("empty values and odd keys", values::shapes),
    ("rare values", values::rare_values),
];

/// Builds the adapter, and gives each check to `report` as it ends. Fails if there is nothing to check.
pub fn check_adapter(
    context: &Arc<Context>,
    implementation: &Implementation,
    building: &dyn Fn(),
    mut report: impl FnMut(Check),
) -> Result<(), Diagnostic> {
    let command = implementation.piped_adapter().ok_or_else(|| {
        let what = match implementation {
            Implementation { url: Some(_), .. } => "answers at a `url`, and has no pipes",
            Implementation { recorded: Some(_), .. } => "is `recorded`, and has no adapter",
            _ => "is made of plain programs, and has no adapter",
        };
        Diagnostic::error(format!("{} {what} to check", implementation.id))
            .hint("try it with `orchestrator call METHOD INPUT`")
    })?;
    let launch =
        host::prepare(context, implementation, building).map_err(|error| error.diagnostic)?;
    let subject = Subject { context, implementation, command, launch };
    let mut wire = Wire::open(&subject)?;
    let identity = wire.shake_hands().map_err(|problem| wire.explain_framing().unwrap_or(problem));
    report(Check { name: "handshake", problem: identity.as_ref().err().cloned() });
    let Ok(identity) = identity else { return Ok(()) };

    let probe = Json::string("probe");
    let answer = wire.ask(ECHO, &probe);
    // An adapter that dies of the probe has shown nothing about its flushing.
    let name =
        if answer.is_err() && wire.has_exited() { "a request for `echo`" } else { "flushing" };
    report(Check { name, problem: answer.as_ref().err().cloned() });
    let Ok(answer) = answer else { return Ok(()) };
    let echoes = !matches!(answer, Outcome::Unsupported(_))
        && (identity.supports(ECHO) || answer == Outcome::Output(probe));

    let mut noise = BTreeSet::from_iter(std::mem::take(&mut wire.noise));
    drop(wire);
    for (name, trial) in OF_ALL
        .iter()
        .chain(THROUGH_ECHO.iter().filter(|_| echoes))
        .take_while(|_| !context.stop.is_set())
    {
        let mut wire = Wire::open(&subject)?;
        report(Check {
            name,
            problem: wire.shake_hands().and_then(|_| trial(&mut wire, echoes)).err(),
        });
        noise.extend(wire.noise);
    }
    if !echoes {
        let problem = Diagnostic::warning(
            "it has no `echo`, so large text, non-ASCII text and other values were not tried",
        );
        report(Check {
            name: "echo",
            problem: Some(problem.hint("add a method `echo` whose output is its input")),
        });
    }
    report(Check { name: "nothing but replies on stdout", problem: noise_problem(&noise) });
    Ok(())
}

fn noise_problem(noise: &BTreeSet<String>) -> Option<Diagnostic> {
    let lines: String = noise.iter().take(5).map(|line| format!("\n| {line}")).collect();
    let hint = match noise.iter().any(|line| has_length_header(line.as_bytes())) {
        true => FRAMING_HINT,
        false => "print only replies there, and all else to stderr",
    };
    (!noise.is_empty())
        .then(|| Diagnostic::warning(format!("there is noise on stdout:{lines}")).hint(hint))
}

fn unknown_method(wire: &mut Wire<'_>, _: bool) -> Result<(), Diagnostic> {
    let cause = match wire.ask(UNKNOWN, &Json::string(""))? {
        Outcome::Unsupported(_) => return Ok(()),
        Outcome::Rejection(_) => {
            "it answered with error 1, a rejection, which would pass every case that expects one"
                .to_owned()
        }
        Outcome::Output(_) => "it answered with an output".to_owned(),
        other => format!("its answer counts as a crash: {}", other.excerpt()),
    };
    Err(Diagnostic::error(cause).hint("answer a method that you lack with error -32601"))
}

/// Sends a request of each size before it reads any answer.
fn in_order(wire: &mut Wire<'_>, echoes: bool, sizes: &[usize]) -> Result<(), Diagnostic> {
    let input = |(index, size): (usize, &usize)| {
        wrapped(&format!("{index}{}", "x".repeat(if echoes { *size } else { 0 })))
    };
    let inputs: Vec<Json> = sizes.iter().enumerate().map(input).collect();
    let ids: Vec<u64> =
        inputs.iter().map(|input| wire.send(if echoes { ECHO } else { UNKNOWN }, input)).collect();
    for (id, input) in ids.into_iter().zip(&inputs) {
        let answer = wire.answer(id)?;
        if echoes {
            unchanged(
                input,
                &answer,
                "one read may hold several requests, or part of one: split the input at newlines",
            )?;
        }
    }
    Ok(())
}

fn wrapped(text: &str) -> Json {
    Json::object([("text", Json::string(text))])
}

fn unchanged(input: &Json, answer: &Outcome, hint: &str) -> Result<(), Diagnostic> {
    if is_echo(input, answer) {
        return Ok(());
    }
    let [sent, got] = [input.text(), answer.text()].map(|text| show_bytes(text.as_bytes()));
    Err(Diagnostic::error(format!(
        "`echo` did not give back what it was sent\n| sent: {sent}\n| {}: {got}",
        answer.kind()
    ))
    .hint(hint))
}

fn echo(wire: &mut Wire<'_>, input: &Json, hint: &str) -> Result<(), Diagnostic> {
    let answer = wire.ask(ECHO, input).map_err(|problem| problem.hint(hint))?;
    unchanged(input, &answer, hint)
}

fn large_text(wire: &mut Wire<'_>, _: bool) -> Result<(), Diagnostic> {
    let hint = "read lines of any length: some line readers stop at 64 KB. If it is only slow on 5 MB, raise `timeout`";
    [70_000, 5_000_000]
        .into_iter()
        .try_for_each(|size| echo(wire, &wrapped(&"x".repeat(size)), hint))
}

fn non_ascii_text(wire: &mut Wire<'_>, _: bool) -> Result<(), Diagnostic> {
    let hint = "write UTF-8 whatever the locale, or escape all that is not ASCII";
    ["é", "e\u{301} \u{2028} \u{85} 😀 \0\r\n"]
        .into_iter()
        .try_for_each(|text| echo(wire, &wrapped(text), hint))
}
