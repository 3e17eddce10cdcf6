//! `diff`: what changed between two reports.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::app::App;
use super::exit::{Exit, ExitResult};
use crate::model::Diagnostic;
use crate::report::StoredCsv;
use crate::report::changes::{Changes, Comparison, Record, Run, Statuses, Visit, wrong_answer};
use crate::report::text::{clipped, columns, count};
use crate::store::Report;

/// Without `--verbose` or `--json`, no more cases of a kind are printed.
const MAX_CASES: usize = 50;

#[derive(Debug, clap::Args)]
pub struct DiffArgs {
    /// The earlier report: a report.json, the folder that holds it, or a CSV report
    old: PathBuf,
    /// The later one
    new: PathBuf,
}

#[derive(Serialize)]
struct Printed<'a> {
    #[serde(flatten)]
    changes: &'a Changes,
    run: &'a Run,
}

pub fn run(app: &App, args: &DiffArgs) -> ExitResult {
    let (old, new, console) = (open(&args.old)?, open(&args.new)?, app.console);
    let most = if console.verbose || console.json { usize::MAX } else { MAX_CASES };
    let (run, troubles_before) = (new.run(), old.run().troubles);
    let mut comparison = Comparison::new(old, run.clone(), most)?;
    new.each(&mut |id, statuses| _ = comparison.add(id, statuses))?;
    let changes = comparison.finish(run.complete)?;
    console.print(&versions(&changes.baseline, run));
    console.print(&(changes.render(most, console.paint) + &changes.headline()));
    console.print_json(&Printed { changes: &changes, run });

    let more_troubles = run.troubles > troubles_before;
    if more_troubles {
        let now = count(run.troubles, "failure");
        console.print(&format!(
            "the later run has {now} of its own (errors, faults, stale known divergences), up from {troubles_before}\n"
        ));
    }
    if changes.regressions == 0 && !run.complete {
        let cause = "is of an incomplete run, so it cannot show that nothing regressed";
        return Err(Diagnostic::error(cause).in_file(args.new.display()).into());
    }
    Ok(Exit::failed_if(changes.regressions > 0 || more_troubles))
}

/// A table of what each implementation was in the two runs.
fn versions(old: &Run, new: &Run) -> String {
    let gone = old.implementations.iter().filter(|id| !new.implementations.contains(id));
    let rows = new.implementations.iter().chain(gone).map(|id| {
        let [was, is] =
            [old, new].map(|run| run.version(id).map_or("-".into(), |it| clipped(it, 80)));
        vec![id.to_string(), was, is]
    });
    let heading = ["implementation", "earlier", "later"].map(String::from).to_vec();
    columns(&Vec::from_iter([heading].into_iter().chain(rows)), "") + "\n"
}

fn open(path: &Path) -> Result<Box<dyn Record>, Diagnostic> {
    if path.extension().is_none_or(|extension| extension != "csv") {
        return Ok(Box::new(StoredJson::from(Report::open(path)?)));
    }
    let foreign = || Diagnostic::error("is not a report of any case").in_file(path.display());
    Ok(Box::new(StoredCsv::open(path)?.ok_or_else(foreign)?))
}

struct StoredJson {
    report: Report,
    run: Run,
}

impl From<Report> for StoredJson {
    fn from(report: Report) -> Self {
        let header = &report.header;
        let run = Run {
            suite: header.suite.clone(),
            commit: header.commit.clone(),
            started: header.generated_at.clone(),
            complete: header.complete,
            total: header.total,
            troubles: header.errors.len() + header.faults.len() + header.stale.len(),
            selection: header.selection.clone(),
            shard: header.shard,
            implementations: header.implementations.iter().map(|one| one.id.clone()).collect(),
            versions: header
                .implementations
                .iter()
                .map(|one| format!("{} {}", one.name, one.version))
                .collect(),
        };
        Self { report, run }
    }
}

impl Record for StoredJson {
    fn run(&self) -> &Run {
        &self.run
    }

    fn each(&self, visit: &mut Visit<'_>) -> Result<(), Diagnostic> {
        self.report.results()?.try_for_each(|result| {
            let result = result?;
            let status = |id| result.implementations.get(id).map(|answer| answer.status);
            let answers = self.run.implementations.iter().map(status).collect();
            let wrong = self.run.implementations.iter().enumerate().filter_map(|(place, id)| {
                let record = result.implementations.get(id).filter(|it| it.status.fails())?;
                Some((place, wrong_answer(record)))
            });
            visit(&result.id, &Statuses { status: result.status, answers, wrong: wrong.collect() });
            Ok(())
        })
    }
}
