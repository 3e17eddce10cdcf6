//! This run against an earlier one, a case at a time.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64;

use super::found::{Change, Changed, Changes, Section};
use super::{Record, Run, Statuses};
use crate::model::{CaseStatus, Diagnostic, Status};

/// A case of the earlier run, in 16 bytes. Among a million ids, two share a hash once in 10^7 runs.
struct Entry {
    hash: u64,
    statuses: u32,
    seen: bool,
}

pub struct Comparison {
    earlier: Box<dyn Record>,
    now: Run,
    /// Sorted by hash.
    entries: Vec<Entry>,
    /// The different statuses that the entries point to.
    distinct: Vec<Statuses>,
    /// Where each of this run's implementations is among the earlier run's.
    places: Vec<Option<usize>>,
    /// What a case is that the earlier run lacks.
    absent: Change,
    most: usize,
    changes: Changes,
}

impl Comparison {
    /// Keeps the ids of at least `most` cases of each kind of change.
    pub fn new(earlier: Box<dyn Record>, now: Run, most: usize) -> Result<Self, Diagnostic> {
        let (mut entries, mut distinct, mut numbers) = (Vec::new(), Vec::new(), HashMap::new());
        earlier.each(&mut |id, statuses| {
            let number = numbers.get(statuses).copied().unwrap_or_else(|| {
                numbers.insert(statuses.clone(), distinct.len());
                distinct.push(statuses.clone());
                distinct.len() - 1
            });
            entries.push(Entry {
                hash: xxh3_64(id.as_bytes()),
                statuses: number as u32,
                seen: false,
            });
        })?;
        entries.sort_unstable_by_key(|entry| entry.hash);
        entries.dedup_by_key(|entry| entry.hash);
        let baseline = earlier.run().clone();
        let place = |id| baseline.implementations.iter().position(|other| other == id);
        let places = now.implementations.iter().map(place).collect();
        let absent = if baseline.gap(&now).is_some() { Change::Uncompared } else { Change::New };
        let section =
            |change: Change| Section { change, title: change.title(), count: 0, cases: vec![] };
        let changes = Changes {
            since: baseline.label(),
            baseline,
            caveats: Vec::new(),
            regressions: 0,
            sections: Change::ALL.map(section).into(),
        };
        Ok(Self { earlier, now, entries, distinct, places, absent, most, changes })
    }

    fn find(&self, id: &str) -> Option<usize> {
        self.entries.binary_search_by_key(&xxh3_64(id.as_bytes()), |entry| entry.hash).ok()
    }

    /// Takes a case of this run, and says how it changed, if it did.
    pub fn add(&mut self, id: &str, now: &Statuses) -> Option<Change> {
        let entry = self.find(id).map(|index| &mut self.entries[index]);
        let before = entry.map(|entry| {
            entry.seen = true;
            &self.distinct[entry.statuses as usize]
        });
        let change = before.map_or(Some(self.absent), |before| self.classify(before, now))?;
        let regression = change.regresses(now.status);
        let listed = self.changes.sections[change as usize].count < self.most
            || (regression && self.changes.regressions < self.most);
        let case = listed.then(|| Changed {
            id: id.to_owned(),
            note: before.map_or(now.status.to_string(), |before| self.note(before, now)),
            regression,
        });
        let section = &mut self.changes.sections[change as usize];
        section.count += 1;
        section.cases.extend(case);
        self.changes.regressions += usize::from(regression);
        Some(change)
    }

    /// For each of this run's implementations, its status then, if it ran then, and its status now.
    fn pairs(
        &self,
        before: &Statuses,
        now: &Statuses,
    ) -> impl Iterator<Item = (Option<Option<Status>>, Option<Status>)> + Clone {
        let earlier = self.places.iter().map(|place| place.map(|place| before.answers[place]));
        earlier.zip(now.answers.iter().copied())
    }

    /// Goes by implementation, so that a failure on one does not hide a new one on another, and so
    /// that leaving out the one that fails fixes nothing.
    fn classify(&self, before: &Statuses, now: &Statuses) -> Option<Change> {
        let fails = |status: Option<Status>| status.is_some_and(Status::fails);
        let wrong =
            |status| fails(status) || matches!(status, Some(Status::Known | Status::Warned));
        let earns = |status: Option<Status>| status.map(Status::earns).unwrap_or_default();
        let pairs = || self.pairs(before, now);
        let [failed, failing] = [before, now].map(|case| case.status == CaseStatus::Failed);
        // A case can fail with no wrong answer, for lack of evidence.
        let blameless = failed && !before.answers.iter().copied().any(fails);
        if (failing && !failed) || pairs().any(|(was, is)| fails(is) && !fails(was.flatten())) {
            Some(Change::NewlyFailing)
        } else if pairs()
            .any(|(was, is)| was.flatten() == Some(Status::Failed) && is > was.flatten())
        {
            Some(Change::Worse)
        } else if (blameless && now.status == CaseStatus::Passed)
            || pairs().any(|(was, is)| wrong(was.flatten()) && is == Some(Status::Passed))
        {
            Some(Change::Fixed)
        } else if (0..self.places.len()).any(|place| self.fails_otherwise(before, now, place)) {
            Some(Change::Different)
        } else {
            pairs()
                .any(|(was, is)| was.is_some_and(|was| earns(was) != earns(is)))
                .then_some(Change::Other)
        }
    }

    /// Whether the implementation at this place of this run failed both times, and not alike.
    fn fails_otherwise(&self, before: &Statuses, now: &Statuses, place: usize) -> bool {
        let Some(earlier) = self.places[place] else { return false };
        let [was, is] = [(before, earlier), (now, place)].map(|(case, place)| {
            let wrong = case.wrong.iter().find(|(at, _)| *at == place).map(|(_, digest)| *digest);
            Some((case.answers[place].filter(|status| status.fails())?, wrong))
        });
        was.zip(is).is_some_and(|(was, is)| {
            was.0 != is.0 || was.1.zip(is.1).is_some_and(|(was, is)| was != is)
        })
    }

    /// Such as "go, zig: failed -> passed; still failing on java".
    fn note(&self, before: &Statuses, now: &Statuses) -> String {
        let word =
            |status: Option<Status>| status.map_or("not run".to_owned(), |it| it.to_string());
        let (mut moves, mut still) = (Vec::<(String, Vec<&str>)>::new(), Vec::new());
        let pairs = self.now.implementations.iter().zip(self.pairs(before, now));
        for (place, (id, (was, is))) in pairs.enumerate() {
            let same_status = was.flatten() == is;
            let step = match same_status {
                true => "another wrong answer".to_owned(),
                false => format!("{} -> {}", word(was.flatten()), word(is)),
            };
            match moves.iter_mut().find(|(other, _)| *other == step) {
                _ if same_status && !self.fails_otherwise(before, now, place) => {
                    still.extend(is.filter(|is| is.fails()).map(|_| id.as_str()))
                }
                Some((_, ids)) => ids.push(id),
                None => moves.push((step, vec![id])),
            }
        }
        let mut parts =
            Vec::from_iter(moves.iter().map(|(step, ids)| format!("{}: {step}", ids.join(", "))));
        parts.extend(moves.is_empty().then(|| format!("{} -> {}", before.status, now.status)));
        parts.extend((!still.is_empty()).then(|| format!("still failing on {}", still.join(", "))));
        parts.join("; ")
    }

    /// `complete` is whether this run judged every case that it selected.
    pub fn finish(mut self, complete: bool) -> Result<Changes, Diagnostic> {
        self.now.complete = complete;
        let unseen = self.entries.iter().filter(|entry| !entry.seen).count();
        if unseen > 0 && self.now.gap(self.earlier.run()).is_none() {
            let mut cases = Vec::new();
            self.earlier.each(&mut |id, before| {
                if cases.len() < self.most && self.find(id).is_some_and(|at| !self.entries[at].seen)
                {
                    let note = format!("was {}", before.status);
                    cases.push(Changed { id: id.to_owned(), note, regression: false });
                }
            })?;
            let removed = &mut self.changes.sections[Change::Removed as usize];
            (removed.count, removed.cases) = (unseen, cases);
        }
        for section in &mut self.changes.sections {
            section.cases.sort_by_key(|case| !case.regression);
        }
        Ok(Changes { caveats: caveats(self.earlier.run(), &self.now), ..self.changes })
    }
}

fn caveats(earlier: &Run, now: &Run) -> Vec<String> {
    let only = |run: &str, ids: Vec<&str>| {
        (!ids.is_empty()).then(|| format!("Only the {run} run has {}.", ids.join(", ")))
    };
    [
        (now.commit.is_some() && earlier.commit == now.commit)
            .then(|| "Both runs are of the same commit.".to_owned()),
        earlier.gap(now).map(|gap| format!("The earlier run {gap}, so no case counts as new.")),
        now.gap(earlier).map(|gap| format!("The later run {gap}, so no case counts as removed.")),
        only("earlier", now.lacks(earlier)),
        only("later", earlier.lacks(now)),
    ]
    .into_iter()
    .flatten()
    .collect()
}
