//! `init --from`: a guess at the config for a corpus, and what that guess makes of it.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::app::App;
use super::exit::{Exit, ExitResult};
use crate::config::{Config, Suite};
use crate::corpus::{self, Query};
use crate::model::{Case, Diagnostic};
use crate::protocol::Request;
use crate::report::text::{clipped, count, expectation, safe};
use crate::scaffold::{self, Guessed};

const VALUE_BYTES: usize = 1000;
const MAX_PROBLEMS: usize = 5;

#[derive(Debug, clap::Args)]
pub struct InitArgs {
    /// Guess the config for the test suite in this folder or file
    #[arg(long, value_name = "PATH")]
    from: Option<PathBuf>,
}

pub fn run(app: &App, args: &InitArgs) -> ExitResult {
    match &args.from {
        Some(path) => from(app, path),
        None => super::scaffold::init(app),
    }
}

fn from(app: &App, path: &Path) -> ExitResult {
    let (file, console) = (&app.global.config, app.console);
    let Guessed { table, doubts } = scaffold::init_from(file, path)?;
    let name = safe(&file.to_string_lossy());
    let indented =
        table.lines().map(|line| format!("  {}", safe(line)).trim_end().to_owned() + "\n");
    console.print(&format!("wrote {name}, with this guess:\n\n{}\n", indented.collect::<String>()));

    let (config, mut first) = (Config::load(file)?, None);
    let query = Query { suite: Suite::everything(), ..Query::default() };
    let loaded = corpus::load(&config, &query, |case| {
        first.take_if(|first: &mut Case| first.skip.is_some() && case.skip.is_none());
        first.get_or_insert(case);
        !app.stop.is_set()
    });
    let mut problems = loaded.problems();
    problems.sort_by_key(|problem| !problem.is_error());
    let most = if console.verbose { usize::MAX } else { MAX_PROBLEMS };
    console.diagnostics(problems.iter().take(most));
    if problems.len() > most {
        let more = problems.len() - most;
        console.print(&format!("... and {more} more, which --validate-only lists\n"));
    }
    let first = first.filter(|_| !loaded.has_errors());
    console.print_json(&json!({
        "written": [name],
        "cases": loaded.selected,
        "first": first.as_ref().map(|case| json!({ "id": case.id, "request": request(case) })),
        "doubts": doubts,
    }));
    let Some(case) = first else {
        let problem = Diagnostic::error("this guess does not read the corpus").in_file(name);
        return Err(problem.hint("correct it there, and check it with --validate-only").into());
    };
    let most = if console.verbose { usize::MAX } else { VALUE_BYTES };
    let expected = match &case.steps[0].expected {
        Some(expected) => format!("It expects:\n  {}", expectation(expected, most)),
        None => "It has no expected value.".to_owned(),
    };
    console.print(&format!(
        "{}. For the first, {}, an adapter gets:\n  {}\n{expected}\n\n",
        count(loaded.selected, "case"),
        safe(&case.id),
        clipped(&request(&case), most),
    ));
    if !doubts.is_empty() {
        let settle =
            format!("Settle {} marked CHECK or FILL IN in {name}.", count(doubts.len(), "comment"));
        console.print(&format!("{}\n", console.paint.note(&settle)));
    }
    console.print("Next, add an implementation with `orchestrator new-adapter LANGUAGE`.\n");
    Ok(Exit::Success)
}

fn request(case: &Case) -> String {
    let (step, mut line) = (&case.steps[0], String::new());
    let (method, input, limits) = (&step.method, &step.input, case.limits);
    Request { id: 1, method, input, limits, trace: false, session: None }.write(&mut line);
    line.trim_end().to_owned()
}
