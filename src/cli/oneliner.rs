//! `--oneliner`: one case from the command line, with its steps and its result.

use super::app::App;
use super::exit::ExitResult;
use super::flags::RunArgs;
use super::single;
use crate::formats::oneliner;
use crate::model::{Case, CaseResult, CaseStatus, Outcome};
use crate::report::failure::findings;
use crate::report::text::{self, Paint, clipped, columns};
use crate::report::trace::traces;
use crate::run::{Need, Policy, Pool};

/// An endless loop would otherwise answer with a trace of gigabytes.
const MAX_TRACED_STEPS: u64 = 100_000;
const VALUE_BYTES: usize = 400;

pub fn run(app: &App, args: &RunArgs, spec: &str) -> ExitResult {
    let (config, suite) = app.load()?;
    let case = oneliner::case(&config, spec)?;
    let single = single::ask(app, &config, suite, Need::Verdict, |pool| ask(app, pool, case))?;
    let (result, paint) = (&single.result, app.console.paint);
    let most = if app.console.verbose { usize::MAX } else { VALUE_BYTES };
    let steps = traces(result, app.console.verbose, paint);
    app.console.print(&[steps, answers(result, most, paint), verdict(result, paint)].concat());
    single::finish(app, &config, &single, &args.reports)
}

/// Asks for traces, and asks again without if the case turns out too long for them.
fn ask(app: &App, pool: &mut Pool, case: Case) -> Option<CaseResult> {
    let mut limited = case.clone();
    limited.limits.steps = Some(MAX_TRACED_STEPS);
    let tracing = Policy { inspect: true, ..Policy::default() };
    let result = pool.ask(&tracing, [limited]).pop()?;
    if !result.answers.iter().any(|answer| matches!(answer.outcome, Outcome::Limit(_))) {
        return Some(result);
    }
    app.console
        .print(&format!("more than {MAX_TRACED_STEPS} steps: running again without a trace\n"));
    pool.ask(&Policy::default(), [case]).pop()
}

/// Each distinct answer once, under the names of those that gave it.
fn answers(result: &CaseResult, most: usize, paint: Paint) -> String {
    let mut groups: Vec<(String, Vec<String>)> = Vec::new();
    for answer in &result.answers {
        let rows: Vec<Vec<String>> = match &answer.outcome {
            Outcome::Output(output) => oneliner::describe(output.node())
                .iter()
                .map(|row| row.iter().map(|cell| clipped(cell, most)).collect())
                .collect(),
            other => vec![vec![text::outcome(other, most)]],
        };
        let shown = columns(&rows, "  ");
        match groups.iter_mut().find(|(other, _)| *other == shown) {
            Some((_, names)) => names.push(answer.label()),
            None => groups.push((shown, vec![answer.label()])),
        }
    }
    let block = |(shown, names): (String, Vec<String>)| {
        format!("\n{}\n{shown}", paint.strong(&format!("result of {}", names.join(", "))))
    };
    groups.into_iter().map(block).collect()
}

fn verdict(result: &CaseResult, paint: Paint) -> String {
    match result.verdict.status {
        CaseStatus::Failed => {
            format!("\n{}\n{}", paint.bad("the results differ"), findings(result, paint))
        }
        CaseStatus::Skipped => String::new(),
        _ => format!("\n{}\n", paint.good("the results agree")),
    }
}
