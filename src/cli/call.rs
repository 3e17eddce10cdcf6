//! `call`: one question to every implementation.

use std::path::Path;

use super::app::App;
use super::exit::ExitResult;
use super::flags::ReportArgs;
use super::single;
use crate::files;
use crate::json::Json;
use crate::model::{
    Answer, Case, CaseResult, CaseStatus, Diagnostic, Origin, Outcome, Parity, Step,
};
use crate::report::failure::findings;
use crate::report::text::{self, columns};
use crate::run::{Need, Policy};

const ANSWER_BYTES: usize = 400;

#[derive(Debug, clap::Args)]
pub struct CallArgs {
    /// Such as hash.sha256
    method: String,
    /// JSON, such as '{"hex": "00"}', or @FILE to read it from a file
    #[arg(allow_hyphen_values = true)]
    input: String,
}

pub fn run(app: &App, args: &CallArgs) -> ExitResult {
    let (config, suite) = app.load()?;
    let step = Step::new(args.method.as_str().into(), input(&args.input)?, None);
    let mut case =
        Case::new("call", &args.method, Origin::default(), vec![step], Default::default());
    // Nothing says that everyone must have this method.
    (case.parity, case.limits) = (Parity::Intended, suite.limits());
    let policy = Policy { inspect: true, ..Policy::default() };
    let single =
        single::ask(app, &config, suite, Need::Answer, |pool| pool.ask(&policy, [case]).pop())?;
    app.console.print(&side_by_side(app, &single.result));
    single::finish(app, &config, &single, &ReportArgs::default())
}

fn input(given: &str) -> Result<Json, Diagnostic> {
    let (shown, text) = match given.strip_prefix('@') {
        Some(file) => (file, files::read_text(Path::new(file), file, files::MAX_FILE_BYTES)?),
        None => ("INPUT", given.to_owned()),
    };
    Json::parse(text.as_str()).map_err(|error| {
        let problem = Diagnostic::error(format!("not JSON: {}", error.cause))
            .in_file(shown)
            .at_offset(&text, error.offset);
        problem.hint(r#"put it in single quotes for the shell, as in '{"text": "abc"}'"#)
    })
}

fn side_by_side(app: &App, result: &CaseResult) -> String {
    let (paint, most) =
        (app.console.paint, if app.console.verbose { usize::MAX } else { ANSWER_BYTES });
    let mut rows = Vec::new();
    for (answer, mark) in result.marked() {
        let time = paint.faint(&text::duration(answer.time));
        rows.push(vec![
            paint.status(mark.status, &answer.implementation),
            time,
            text::outcome(&answer.outcome, most),
        ]);
        let stderr = text::tail(answer.stderr().unwrap_or_default(), 10, "| ");
        rows.extend(stderr.lines().map(|line| vec![String::new(), String::new(), line.to_owned()]));
    }
    let verdict = match result.verdict.status {
        CaseStatus::Passed => format!("\n{}\n", paint.good("The answers agree.")),
        CaseStatus::Failed => {
            let lost =
                |answer: &Answer| matches!(answer.outcome, Outcome::Crash(_) | Outcome::Timeout(_));
            let headline = match result.answers.iter().any(lost) {
                true => "Not every implementation answered.",
                false => "The answers do not agree.",
            };
            format!("\n{}\n{}", paint.bad(headline), findings(result, paint))
        }
        _ => String::new(),
    };
    columns(&rows, "") + &verdict
}
