//! `update`.

use serde::Serialize;

use super::app::App;
use super::exit::{Exit, ExitResult};
use crate::config::{Config, Rev};
use crate::model::{Diagnostic, Problems};
use crate::report::text::{count, safe};
use crate::store::Known;
use crate::update::{self, Changes, Move};

/// Without `--verbose` or `--json`, no more cases of a kind are printed.
const MAX_CASES: usize = 50;

#[derive(Debug, clap::Args)]
pub struct UpdateArgs {
    /// Only the corpora whose `git` holds this text
    repository: Option<String>,
    /// A commit, a tag or a branch [default: the newest commit]
    #[arg(long, value_parser = |text: &str| Rev::try_from(text.to_owned()))]
    rev: Option<Rev>,
}

#[derive(Serialize)]
struct Printed<'a> {
    corpora: &'a [Move],
    #[serde(flatten)]
    changes: &'a Option<Changes>,
}

pub fn run(app: &App, args: &UpdateArgs) -> ExitResult {
    let config = Config::load(&app.global.config)?;
    let (known, mut warnings) = (Known::load(&config)?, Vec::new());
    let only = args.repository.as_deref().unwrap_or_default();
    let moves = update::plan(&config, only, args.rev.as_ref(), &mut warnings)?;
    let changes = Changes::of(&config, &moves, &known.entries, &mut warnings).map_err(
        |Problems(mut problems)| {
            let cause = "the new commit cannot be read, so nothing was changed";
            problems.push(Diagnostic::error(cause).in_file(config.file.display()));
            Problems(problems)
        },
    )?;
    if app.stop.is_set() {
        return Ok(Exit::Interrupted);
    }
    update::apply(&config, &moves)?;
    app.console.diagnostics(&warnings);
    let mut lines =
        Vec::from_iter(moves.iter().map(|Move { git, path, from, to, .. }| match from == to {
            true => format!("{git}, {path}: stays at {to}"),
            false => format!("{git}, {path}: {from} -> {to}"),
        }));
    if let Some(changes) = changes.as_ref().filter(|_| moves.iter().any(|it| it.from != it.to)) {
        lines.extend(listed(changes, if app.console.verbose { usize::MAX } else { MAX_CASES }));
    }
    app.console.print(&lines.iter().map(|line| safe(line) + "\n").collect::<String>());
    app.console.print_json(&Printed { corpora: &moves, changes: &changes });
    Ok(Exit::Success)
}

fn listed(Changes { new, changed, gone, stale }: &Changes, most: usize) -> Vec<String> {
    let stale = Vec::from_iter(stale.iter().map(ToString::to_string));
    let mut lines = Vec::new();
    for (kind, all) in [("new", new), ("changed", changed), ("gone", gone), ("stale", &stale)] {
        lines.extend(all.iter().take(most).map(|item| format!("  {kind:8}{item}")));
        if all.len() > most {
            lines.push(format!(
                "  {kind:8}... and {} more, which --verbose lists",
                all.len() - most
            ));
        }
    }
    lines.push(format!(
        "{}, {} changed, {} gone; {} made stale",
        count(new.len(), "new case"),
        changed.len(),
        gone.len(),
        count(stale.len(), "known divergence")
    ));
    if !stale.is_empty() {
        lines.push("look at them in a run, then renew or drop them with --record-known".into());
    }
    lines
}
