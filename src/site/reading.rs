//! What the site takes from one report.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::shares::{Share, Shares};
use crate::config::Implementation;
use crate::model::{Diagnostic, Digest, Name};
use crate::store::{AnswerRecord, Header, Report, StoredResult};

/// What is kept of every run. Users' sites hold it, so a key that is added needs a default.
#[derive(Serialize, Deserialize)]
pub struct Run {
    /// RFC 3339 in UTC, so that it sorts as text.
    pub started: String,
    pub suite: String,
    pub commit: Option<String>,
    pub corpus_digest: Digest,
    /// The address and the commit of each `git` corpus.
    pub corpora: Vec<(String, String)>,
    pub scores: Vec<Score>,
}

#[derive(Serialize, Deserialize)]
pub struct Score {
    pub id: Name,
    pub name: String,
    pub version: String,
    pub shares: Shares,
    /// In hex, a bit for each case number: whether it got that case wrong.
    wrong: String,
}

/// What is kept of the latest run alone. Each list follows the run's implementations.
#[derive(Default, Serialize, Deserialize)]
pub struct Details {
    pub groups: BTreeMap<String, Vec<Shares>>,
    pub tags: BTreeMap<String, Vec<Shares>>,
    /// The numbers of the cases that it got wrong.
    pub failures: Vec<BTreeMap<String, Vec<usize>>>,
    /// How many cases it does not support, by group.
    pub unsupported: Vec<BTreeMap<String, usize>>,
}

/// Numbers for the cases that anyone ever got wrong. They never change.
#[derive(Default)]
pub struct CaseNumbers {
    pub ids: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl CaseNumbers {
    pub fn new(ids: Vec<String>) -> Self {
        Self { numbers: ids.iter().cloned().zip(0..).collect(), ids }
    }

    fn of(&mut self, id: &str) -> usize {
        *self.numbers.entry(id.to_owned()).or_insert_with(|| {
            self.ids.push(id.to_owned());
            self.ids.len() - 1
        })
    }
}

impl Run {
    pub fn score(&self, id: &str) -> Option<&Score> {
        self.scores.iter().find(|score| score.id == id)
    }

    /// Such as "2026-01-31 06:00".
    pub fn time(&self) -> String {
        self.started.get(..16).unwrap_or(&self.started).replace('T', " ")
    }

    /// A name for its file, which sorts by time and is the same whenever the report is added.
    pub fn key(&self) -> String {
        let ids = String::from_iter(self.scores.iter().flat_map(|score| [&score.id, "\0"]));
        let digest = Digest::of(format!("{}\0{ids}", self.corpus_digest));
        let digits = String::from_iter(self.started.chars().filter(char::is_ascii_digit));
        format!("{digits:0<17}-{}", hex::encode(&digest.as_bytes()[..4]))
    }
}

impl Score {
    pub fn got_wrong(&self, case: usize) -> bool {
        let digit = self.wrong.as_bytes().get(case / 4).and_then(|it| char::from(*it).to_digit(16));
        digit.is_some_and(|digit| digit >> (case % 4) & 1 == 1)
    }
}

fn bits<'a>(cases: impl Iterator<Item = &'a usize>) -> String {
    let mut digits = Vec::new();
    for case in cases {
        digits.resize(digits.len().max(case / 4 + 1), 0);
        digits[case / 4] |= 1 << (case % 4);
    }
    digits.into_iter().filter_map(|digit| char::from_digit(digit, 16)).collect()
}

/// Why a run cannot stand for its suite.
fn flaw(header: &Header) -> Option<String> {
    let mut ids = header.implementations.iter().map(|one| &one.id);
    match header.shard {
        _ if !header.complete => Some("is of an incomplete run".to_owned()),
        _ if !header.errors.is_empty() => Some("is of a run that cannot be trusted".to_owned()),
        Some(shard) if shard.count > 1 => {
            Some(format!("is only shard {shard}: `merge` them first"))
        }
        _ if !(header.selection.filter.is_empty() && header.selection.tags.is_empty()) => {
            Some("is of a run that --filter or --tag narrowed".to_owned())
        }
        _ if humantime::parse_rfc3339(&header.generated_at).is_err() => {
            Some("has a `generated_at` that is no time in UTC".to_owned())
        }
        // An id becomes the name of a file.
        _ => ids
            .find(|id| !Implementation::is_valid_id(id))
            .map(|id| format!("has `{id}` as the id of an implementation")),
    }
}

pub fn read(report: &Report, numbers: &mut CaseNumbers) -> Result<(Run, Details), Diagnostic> {
    let header = &report.header;
    if let Some(flaw) = flaw(header) {
        let hint = "a site shows only whole runs, so it was left as it is";
        return Err(Diagnostic::error(flaw).in_file(report.path.display()).hint(hint));
    }
    let count = header.implementations.len();
    let (failures, unsupported) = (vec![BTreeMap::new(); count], vec![BTreeMap::new(); count]);
    let mut details = Details { failures, unsupported, ..Details::default() };
    let mut totals = vec![Shares::default(); count];
    let summaries = header.causes.iter().filter_map(|it| Some((it.id.get(..8)?, &*it.summary)));
    let summaries: HashMap<&str, &str> = summaries.collect();
    for result in report.results()? {
        let result = result?;
        // A case that was put to nobody is no part of anyone's score.
        if result.implementations.is_empty() {
            continue;
        }
        let answers = header.implementations.iter().map(|one| result.implementations.get(&one.id));
        let shares = Vec::from_iter(answers.clone().map(Share::of));
        let add = |row: &mut Vec<Shares>| {
            row.resize(count, Shares::default());
            row.iter_mut().zip(&shares).for_each(|(cell, share)| cell.add(*share));
        };
        add(&mut totals);
        add(details.groups.entry(result.group().to_owned()).or_default());
        result.tags.iter().for_each(|tag| add(details.tags.entry(tag.clone()).or_default()));
        for (place, answer) in answers.enumerate() {
            match (shares[place], answer) {
                (Share::Wrong, Some(answer)) => {
                    let (id, number) = (&header.implementations[place].id, numbers.of(&result.id));
                    for cause in causes(&result, id, answer, &summaries) {
                        details.failures[place].entry(cause).or_default().push(number);
                    }
                }
                (Share::Unsupported, _) => {
                    *details.unsupported[place].entry(result.group().to_owned()).or_default() += 1
                }
                _ => {}
            }
        }
    }
    let scores = header.implementations.iter().zip(totals).zip(&details.failures);
    let scores = scores.map(|((one, shares), failures)| Score {
        id: one.id.clone(),
        name: one.name.clone(),
        version: one.version.clone(),
        shares,
        wrong: bits(failures.values().flatten()),
    });
    let run = Run {
        started: header.generated_at.clone(),
        suite: header.suite.clone(),
        commit: header.commit.clone(),
        corpus_digest: header.corpus_digest,
        corpora: header.fetched.iter().map(|it| (it.git.clone(), it.commit.clone())).collect(),
        scores: scores.collect(),
    };
    Ok((run, details))
}

/// In words, why an answer is wrong. A report of version 0.1.0 gives only its status.
fn causes(
    result: &StoredResult,
    id: &str,
    answer: &AnswerRecord<'_>,
    summaries: &HashMap<&str, &str>,
) -> Vec<String> {
    let own = result.causes.iter().filter(|cause| cause.get(9..) == Some(id));
    let own = Vec::from_iter(own.filter_map(|it| Some(summaries.get(it.get(..8)?)?.to_string())));
    match &answer.reason {
        _ if !own.is_empty() => own,
        Some(reason) => vec![format!("known: {reason}")],
        None => vec![answer.status.to_string()],
    }
}
