//! `bisect`: the earlier cases that bring a failure about.

use indicatif::ProgressBar;
use serde_json::json;

use super::app::App;
use super::exit::{Exit, ExitResult};
use super::flags::RunArgs;
use crate::corpus;
use crate::explore::bisect::{Bisection, Cause};
use crate::model::{Case, Diagnostic, Shard};
use crate::report::text::{columns, count, outcome, safe};
use crate::run::shuffle;

const ANSWER_BYTES: usize = 160;

#[derive(Debug, clap::Args)]
pub struct BisectArgs {
    /// The case that fails only after others, or that an exit was noticed at
    id: String,
    /// As in the run that failed
    #[arg(long, value_name = "SEED")]
    shuffle: Option<u64>,
    /// As in the run that failed
    #[arg(long, value_name = "GLOB")]
    filter: Vec<String>,
    /// As in the run that failed
    #[arg(long, value_name = "TAG")]
    tag: Vec<String>,
    /// As in the run that failed
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
}

pub fn run(app: &App, args: &BisectArgs) -> ExitResult {
    let (config, suite) = app.load()?;
    let mut case = corpus::find(&config, &suite, &args.id)?;
    case.skip = None;
    let implementations = config.choose(&suite, &app.global.implementations)?;
    let (filter, tag) = (args.filter.clone(), args.tag.clone());
    let request =
        app.request(&RunArgs { filter, tag, shard: args.shard, ..RunArgs::default() }, suite);
    let mut earlier = corpus::collect(&config, &request, |_| true)?;
    args.shuffle.iter().for_each(|seed| shuffle(&mut earlier, *seed));
    earlier.truncate(earlier.iter().position(|other| other.id == case.id).unwrap_or(usize::MAX));
    earlier.retain(|other| other.skip.is_none());

    let (mut found, mut entries) = (false, Vec::new());
    for implementation in &implementations {
        let (who, bar) = (&implementation.id, ProgressBar::new_spinner());
        let progress = |cases| bar.set_message(format!("{who}: after {}", count(cases, "case")));
        let bisection = Bisection {
            config: &config,
            implementation,
            case: &case,
            stop: &app.stop,
            progress: &progress,
        };
        let cause = bisection.run(&earlier);
        bar.finish_and_clear();
        let cause = cause?;
        let (label, cases) = match &cause {
            Cause::NotAsked => continue,
            Cause::Independent { .. } => ("independent", &[][..]),
            Cause::Flaky => ("flaky", &[][..]),
            Cause::Cases { cases, .. } => ("order-dependent", &cases[..]),
        };
        found |= !cases.is_empty();
        let ids = Vec::from_iter(cases.iter().map(|case| &case.id));
        entries.push(json!({ "implementation": who.as_str(), "cause": label, "cases": ids }));
        app.console.print(&format!("{who}: {}", describe(&cause, &case, earlier.len())));
    }
    if entries.is_empty() {
        return Err(Diagnostic::error(format!("no implementation answers `{}`", case.id)).into());
    }
    app.console.print_json(&json!({ "case": case.id, "implementations": entries }));
    Ok(Exit::failed_if(!found))
}

fn describe(cause: &Cause<'_>, case: &Case, earlier: usize) -> String {
    match cause {
        Cause::NotAsked => String::new(),
        Cause::Flaky => {
            "flaky: its answer changes with no change in the earlier cases\n".to_owned()
        }
        Cause::Independent { alone } => format!(
            "the same answer alone and after {}: {}\n",
            count(earlier, "earlier case"),
            outcome(alone, ANSWER_BYTES)
        ),
        Cause::Cases { cases, alone, after } => {
            let row = |case: &&Case| vec![safe(&case.id), safe(&case.origin.to_string())];
            let answers = [("alone", alone), ("after", after)]
                .map(|(when, said)| vec![when.to_owned(), outcome(said, ANSWER_BYTES)]);
            format!(
                "its answer to {} changes after {} of the {earlier} before it:\n{}{}",
                safe(&case.id),
                count(cases.len(), "case"),
                columns(&Vec::from_iter(cases.iter().map(row)), "    "),
                columns(&answers, "  "),
            )
        }
    }
}
