//! A run, as far as a comparison looks at it.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::model::{
    CaseResult, CaseStatus, Diagnostic, Name, Outcome, Plan, Selection, Shard, Status, Summary,
};
use crate::report::overall::short;
use crate::store::AnswerRecord;

/// Which run it was, and how much of its suite it covered. Stored CSV files hold it, so a key that
/// is added needs a default.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Run {
    pub suite: String,
    pub commit: Option<String>,
    /// RFC 3339 in UTC, so that it sorts as text.
    pub started: String,
    pub complete: bool,
    /// How many cases it lists.
    pub total: usize,
    /// How many errors, faults and stale known divergences it had.
    pub troubles: usize,
    pub selection: Selection,
    pub shard: Option<Shard>,
    pub implementations: Vec<Name>,
    /// For each of them, the name and version that it gave.
    #[serde(default)]
    pub versions: Vec<String>,
}

impl Run {
    /// A run that begins, and is taken to complete until it ends.
    pub fn planned(plan: &Plan) -> Self {
        Self {
            suite: plan.suite.clone(),
            commit: plan.commit.clone(),
            started: humantime::format_rfc3339_millis(plan.started).to_string(),
            complete: true,
            total: 0,
            troubles: 0,
            selection: plan.selection.clone(),
            shard: plan.shard,
            implementations: Vec::from_iter(plan.implementations.iter().map(|one| one.id.clone())),
            versions: Vec::from_iter(
                plan.implementations.iter().map(|one| format!("{} {}", one.name, one.version)),
            ),
        }
    }

    pub fn ended(plan: &Plan, summary: &Summary) -> Self {
        let troubles = summary.errors.len() + summary.faults.len() + summary.stale.len();
        Self {
            complete: summary.complete,
            total: summary.tally.total,
            troubles,
            ..Self::planned(plan)
        }
    }

    /// Why this run may lack a case that `other` has, though the case existed. Shards are dealt
    /// anew when the corpus changes, so not even the same shard is sure to have it.
    pub fn gap(&self, other: &Self) -> Option<String> {
        let narrower = |ours: &[String], theirs: &[String]| !ours.is_empty() && ours != theirs;
        let (ours, theirs) = (&self.selection, &other.selection);
        match self.shard {
            _ if self.suite != other.suite => Some("is of another suite".to_owned()),
            _ if !self.complete => Some("is incomplete".to_owned()),
            Some(shard) if shard.count > 1 => Some(format!("is shard {shard}")),
            _ if narrower(&ours.filter, &theirs.filter) || narrower(&ours.tags, &theirs.tags) => {
                Some("was filtered".to_owned())
            }
            _ => None,
        }
    }

    /// The implementations that ran in `other` and not in this.
    pub fn lacks<'a>(&self, other: &'a Self) -> Vec<&'a str> {
        let missing = other.implementations.iter().filter(|id| !self.implementations.contains(id));
        missing.map(Name::as_str).collect()
    }

    pub fn version(&self, implementation: &Name) -> Option<&String> {
        self.versions.get(self.implementations.iter().position(|id| id == implementation)?)
    }

    /// Such as "commit 1a2b3c4d5e (2026-01-31 06:00 UTC)".
    pub fn label(&self) -> String {
        let time = self.started.get(..16).unwrap_or(&self.started).replace('T', " ");
        match &self.commit {
            Some(commit) => format!("commit {} ({time} UTC)", short(commit)),
            None => format!("the run of {time} UTC"),
        }
    }
}

/// How a case fared.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Statuses {
    pub status: CaseStatus,
    /// On each of the run's implementations; `None` where it gave no answer.
    pub answers: Vec<Option<Status>>,
    /// The [`wrong_answer`] of those that fail, by their place in `answers`. An old CSV report has none.
    pub wrong: Vec<(usize, u32)>,
}

/// A short digest that tells one wrong answer from another. Messages are left out: they hold line
/// numbers and addresses.
pub fn wrong_answer(record: &AnswerRecord<'_>) -> u32 {
    let said = serde_json::to_vec(&(record.kind, record.digest, &record.name, &record.code));
    xxh3_64(&said.expect("these are plain values")) as u32
}

impl Statuses {
    pub fn set(&mut self, result: &CaseResult, plan: &Plan) {
        self.status = result.verdict.status;
        self.answers.clear();
        self.answers.extend(plan.implementations.iter().map(|one| result.status_of(&one.id)));
        self.wrong.clear();
        let failing =
            self.answers.iter().enumerate().filter(|(_, it)| it.is_some_and(Status::fails));
        self.wrong.extend(failing.filter_map(|(place, _)| {
            let (answer, mark) = result.deciding(&plan.implementations[place].id)?;
            let digest = match &answer.outcome {
                Outcome::Output(output) => Some(result.case.rules.mode.digest(output)),
                _ => None,
            };
            let record =
                AnswerRecord { digest, ..AnswerRecord::new(&result.case, answer, mark.status) };
            Some((place, wrong_answer(&record)))
        }));
    }
}

/// Is given a case's id and statuses.
pub type Visit<'a> = dyn FnMut(&str, &Statuses) + 'a;

/// A run that is stored in a file, and can be read through as often as needed.
pub trait Record {
    fn run(&self) -> &Run;
    fn each(&self, visit: &mut Visit<'_>) -> Result<(), Diagnostic>;
}
