//! Which earlier CSV report a run is fairly compared with.

use std::cmp::Reverse;
use std::fs;
use std::path::Path;

use super::changes::{Comparison, Record, Run};
use super::csv::StoredCsv;
use crate::model::{Diagnostic, Severity};

/// How many cases of each kind of change are kept by name. The page marks all but the removed.
const LISTED: usize = 1000;

/// Compares with the best readable report of the same suite: one that ran all that `now` selects,
/// then one of another commit, then the newest.
pub fn against_folder(
    folder: &Path,
    now: &Run,
    warnings: &mut Vec<Diagnostic>,
) -> Option<Comparison> {
    let mut passed_over = |problem: Diagnostic| {
        let cause = format!("{}; this run is not compared with it", problem.cause);
        warnings.push(Diagnostic { cause, severity: Severity::Warning, ..problem });
    };
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut earlier: Vec<StoredCsv> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "csv"))
        .filter_map(|path| StoredCsv::open(&path).map_err(&mut passed_over).ok().flatten())
        .filter(|stored| stored.run().suite == now.suite)
        .collect();
    earlier.sort_by_cached_key(|stored| Reverse(merit(stored.run(), now)));
    earlier.into_iter().find_map(|stored| {
        Comparison::new(Box::new(stored), now.clone(), LISTED).map_err(&mut passed_over).ok()
    })
}

fn merit(earlier: &Run, now: &Run) -> (bool, bool, String) {
    // An implementation that was added to the config since is no mark against a whole run.
    let chosen = &earlier.selection.implementations;
    let enough = chosen.is_empty() || chosen == &["all"] || earlier.lacks(now).is_empty();
    let other_commit = now.commit.is_some() && earlier.commit != now.commit;
    (earlier.gap(now).is_none() && enough, other_commit, earlier.started.clone())
}
