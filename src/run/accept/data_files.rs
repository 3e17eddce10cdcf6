//! New expected values for the cases of data files, which each file's own writer puts in place.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::proposal::Change;
use crate::json::Json;
use crate::judge::same_answer;
use crate::model::{Case, Diagnostic, MatchMode, Outcome, Recording, Slot};

/// What was not written.
#[derive(Default)]
pub struct Unwritten {
    /// Why, by the case's id.
    pub cases: BTreeMap<String, String>,
    pub errors: BTreeMap<PathBuf, Diagnostic>,
}

pub fn write<'a>(changes: impl Iterator<Item = (&'a Case, &'a Change)>) -> Unwritten {
    let numbered = changes.filter_map(|(case, change)| match &case.steps[change.step].slot {
        Slot::Places { writer, number } => Some((writer, *number, case, change)),
        _ => None,
    });
    // Two corpora may read one file, so files are told apart by their writers.
    let mut by_writer = BTreeMap::new();
    for (writer, number, case, change) in numbered {
        let key = Arc::as_ptr(writer).addr();
        by_writer.entry(key).or_insert((writer, BTreeMap::new())).1.insert(number, (case, change));
    }
    let mut files = Vec::from_iter(by_writer.into_values());
    files.sort_by_key(|(_, cases)| cases.values().next().map(|(case, _)| case.index));

    let mut unwritten = Unwritten::default();
    for (writer, cases) in files {
        let recordings = cases.iter().map(|(number, (case, it))| (*number, recording(case, it)));
        let refused = writer.write(&recordings.collect());
        for (number, (case, _)) in cases {
            let cause = match &refused {
                Ok(refused) => refused.get(&number).map(|it| format!("it cannot be written: {it}")),
                Err(error) => {
                    unwritten.errors.insert(case.origin.file.path.clone(), error.clone());
                    Some(error.to_string())
                }
            };
            unwritten.cases.extend(cause.map(|cause| (case.id.clone(), cause)));
        }
    }
    unwritten
}

fn recording<'a>(case: &'a Case, change: &'a Change) -> Recording<'a> {
    let output = |json: &Json| Outcome::Output(json.clone());
    Recording {
        expected: &change.expected,
        verbatim: case.rules.mode == MatchMode::Bytes,
        same: Box::new(move |left, right| same_answer(&case.rules, &output(left), &output(right))),
    }
}
