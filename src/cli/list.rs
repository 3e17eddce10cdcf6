//! `--list` and `--validate-only`: the commands that read the corpora and start nothing.

use std::io::{self, BufWriter, Write};

use super::app::App;
use super::exit::{Exit, ExitResult};
use super::flags::RunArgs;
use crate::corpus;
use crate::json::quote;
use crate::model::Diagnostic;
use crate::report::Stream;
use crate::report::text::{count, safe};
use crate::store::Known;

fn exit_for(problems: &[Diagnostic]) -> Exit {
    if problems.iter().any(Diagnostic::is_error) { Exit::Untrusted } else { Exit::Success }
}

pub fn list(app: &App, args: &RunArgs) -> ExitResult {
    let (config, suite) = app.load()?;
    let (json, stdout, mut listed) = (app.global.json, io::stdout().lock(), 0);
    let mut out = BufWriter::new(if json { Stream::json(stdout) } else { Stream::text(stdout) });
    let loaded = corpus::load(&config, &app.request(args, suite), |case| {
        listed += 1;
        let written = match json {
            true => write!(out, "{}{}", if listed == 1 { "[" } else { ",\n" }, quote(&case.id)),
            false
                if case.id.contains(char::is_control) || case.id.trim_start().starts_with("::") =>
            {
                writeln!(out, "{}", safe(&case.id))
            }
            false => writeln!(out, "{}", case.id),
        };
        written.is_ok() && !app.stop.is_set()
    });
    let _ = out.write_all(if json && listed > 0 { b"]\n" } else { b"" }).and_then(|()| out.flush());
    let problems = loaded.problems();
    app.console.diagnostics(&problems);
    Ok(exit_for(&problems))
}

pub fn validate(app: &App, args: &RunArgs) -> ExitResult {
    let (config, suite) = app.load()?;
    let (mut files, mut last) = (0, None);
    let loaded = corpus::load(&config, &app.request(args, suite), |case| {
        files +=
            usize::from(last.replace(case.origin.file.clone()).as_ref() != Some(&case.origin.file));
        !app.stop.is_set()
    });
    let mut problems = loaded.problems();
    problems.extend(Known::load(&config).err());
    problems.iter().for_each(|problem| app.console.diagnostic(problem));
    let (errors, warnings): (Vec<_>, Vec<_>) =
        problems.iter().partition(|problem| problem.is_error());
    let read = if errors.is_empty() {
        format!("{} in {}, ", count(loaded.selected, "case"), count(files, "file"))
    } else {
        String::new()
    };
    app.console.print(&format!(
        "{read}{}, {}\n",
        count(errors.len(), "error"),
        count(warnings.len(), "warning")
    ));
    let [errors, warnings] =
        [errors, warnings].map(|list| list.iter().map(ToString::to_string).collect::<Vec<_>>());
    app.console.print_json(&serde_json::json!({ "cases": loaded.selected, "files": files, "errors": errors, "warnings": warnings }));
    Ok(exit_for(&problems))
}
