//! A run, as far as a comparison looks at it.

use serde::{Deserialize, Serialize};

use crate::model::{
    CaseResult, CaseStatus, Diagnostic, Name, Plan, Selection, Shard, Status, Summary,
};
use crate::report::overall::short;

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
}

impl Statuses {
    pub fn set(&mut self, result: &CaseResult, plan: &Plan) {
        self.status = result.verdict.status;
        self.answers.clear();
        self.answers.extend(plan.implementations.iter().map(|one| result.status_of(&one.id)));
    }
}

/// Is given a case's id and statuses.
pub type Visit<'a> = dyn FnMut(&str, &Statuses) + 'a;

/// A run that is stored in a file, and can be read through as often as needed.
pub trait Record {
    fn run(&self) -> &Run;
    fn each(&self, visit: &mut Visit<'_>) -> Result<(), Diagnostic>;
}
