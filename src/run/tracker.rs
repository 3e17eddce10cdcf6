//! Keeps count as results come, and decides at the end whether the run can be trusted.

use super::{Options, Policy, Sink};
use crate::config::{Config, Selector};
use crate::corpus::{self, Loaded};
use crate::model::{
    CaseResult, CaseStatus, Diagnostic, Divergence, Event, Mark, Plan, Stale, Status, Summary,
};
use crate::store::Timings;

pub struct Tracker<'a> {
    plan: &'a Plan,
    summary: Summary,
    timings: Timings,
    /// For each implementation, the most that any of its answers earned, if it gave one.
    earned: Vec<Option<CaseStatus>>,
}

/// What is known once the last case is in.
pub struct Remains<'a> {
    pub config: &'a Config,
    pub options: &'a Options,
    pub policy: &'a Policy,
    pub loaded: Loaded,
}

impl<'a> Tracker<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            summary: Summary::default(),
            timings: Timings::default(),
            earned: vec![None; plan.implementations.len()],
        }
    }

    pub fn note(&mut self, result: &CaseResult, sink: &mut Sink<'_>) {
        self.summary.tally.add(result.verdict.status);
        self.summary.stale.extend_from_slice(&result.verdict.stale);
        self.summary.reused += result.answers.iter().filter(|answer| answer.reused).count();
        self.timings.record(result);
        for (identity, earned) in self.plan.implementations.iter().zip(&mut self.earned) {
            if *earned <= Some(CaseStatus::Skipped) {
                // A producer was put to the test even if nobody could read what it wrote.
                let read = result
                    .marked()
                    .filter(|(answer, _)| answer.producer.as_ref() == Some(&identity.id));
                let earns = |(_, mark): (_, &Mark)| match mark.status {
                    // To be as wrong as the baseline everywhere is what a broken adapter does.
                    _ if mark.inherited => CaseStatus::Skipped,
                    Status::Warned if !identity.is_live() => CaseStatus::Known,
                    status => status.earns(),
                };
                *earned = read.chain(result.deciding(&identity.id)).map(earns).max().max(*earned);
            }
        }
        sink(Event::Judged(result));
    }

    /// Adds what the cases showed to how the `processes` fared.
    pub fn conclude(
        mut self,
        processes: Summary,
        remains: Remains<'_>,
        sink: &mut Sink<'_>,
    ) -> Summary {
        let (config, options, loaded) = (remains.config, remains.options, &remains.loaded);
        let Summary { complete, interrupted, errors, faults, .. } = processes;
        let request = &options.request;
        self.summary.errors = errors;
        for diagnostic in loaded.problems() {
            match diagnostic.is_error() {
                true => self.summary.errors.push(diagnostic),
                false => sink(Event::Diagnostic(&diagnostic)),
            }
        }
        let complete = complete && loaded.finished && self.summary.errors.is_empty();
        let whole = request.selection.filter.is_empty()
            && request.selection.tags.is_empty()
            && request.shard.is_none();
        if complete {
            self.find_orphans(&remains);
            if !options.gathering {
                self.check_trust(whole, sink);
            }
        }
        if complete
            && whole
            && self.summary.reused == 0
            && request.selection.implementations.is_empty()
        {
            self.timings.save(&config.state_folder(), &request.suite.id);
        }
        Summary {
            corpus_digest: loaded.digest,
            fetched: loaded.fetched.clone(),
            skipped_files: loaded.skipped_files.clone(),
            complete,
            interrupted,
            faults,
            busy: self
                .plan
                .implementations
                .iter()
                .map(|identity| self.timings.total(&identity.id))
                .collect(),
            ..self.summary
        }
    }

    /// Finds the known divergences that name no case or no implementation, which the judge never sees.
    fn find_orphans(&mut self, remains: &Remains<'_>) {
        let (request, ids) = (&remains.options.request, remains.config.implementation_ids());
        let selector = Selector::new(remains.config, &request.suite, &request.selection, None);
        // A case that does not exist has no tags, and is in no shard.
        let whole = request.selection.tags.is_empty() && request.shard.is_none();
        let tested = |entry: &&Divergence| {
            let id = entry.implementation.as_str();
            let ran = self.plan.implementations.iter().any(|identity| identity.id == id);
            whole
                && (ran || !ids.contains(&id))
                && selector.would_select(&entry.case)
                && corpus::would_open(remains.config, &request.suite, &entry.file)
        };
        let mut entries = Vec::from_iter(remains.policy.known.values().flatten().filter(tested));
        entries.sort_by_key(|entry| &entry.case);
        for entry in entries {
            let cause = if remains.loaded.lacks(&entry.case, &entry.file) {
                "it names no case"
            } else if !ids.contains(&entry.implementation.as_str()) {
                "it names no implementation of the config"
            } else {
                continue;
            };
            self.summary.stale.push(Stale { entry: entry.clone(), cause: cause.to_owned() });
        }
    }

    fn check_trust(&mut self, whole: bool, sink: &mut Sink<'_>) {
        let Summary { tally, errors, .. } = &mut self.summary;
        if tally.total == 0 {
            let error = Diagnostic::error("no case is selected: there are more shards than cases");
            errors.push(error.hint("`merge` still needs this shard's report"));
        } else if !self.plan.implementations.iter().any(|identity| identity.is_live()) {
            let error = Diagnostic::error("nothing was verified: no implementation under test ran");
            errors
                .push(error.hint("a baseline and a recording are only there to be compared with"));
            return;
        } else if tally.skipped == tally.total {
            let hint = "see the reasons for the skips. A pass needs an answer that matches an \
                        expected value, or a second implementation's";
            errors
                .push(Diagnostic::error("nothing was verified: every case was skipped").hint(hint));
        }
        let has_baseline = self.plan.implementations.iter().any(|identity| identity.baseline);
        for (identity, earned) in
            self.plan.implementations.iter().zip(&self.earned).filter(|_| whole)
        {
            let id = &identity.id;
            match earned {
                None => {
                    let cause = format!("no case of this suite is put to {id}");
                    sink(Event::Diagnostic(&Diagnostic::warning(cause)));
                }
                Some(CaseStatus::Skipped)
                    if identity.is_live() && has_baseline && tally.known > 0 =>
                {
                    let cause = format!("{id} passed no case, so the baseline excuses nothing");
                    let hint = "an adapter that both share may be broken: --inspect a case";
                    errors.push(Diagnostic::error(cause).hint(hint));
                }
                Some(CaseStatus::Skipped) if identity.recorded.is_some() => {
                    let cause = format!("none of the recorded answers of {id} could be compared");
                    let hint = "use a report of this corpus and this suite";
                    errors.push(Diagnostic::error(cause).hint(hint));
                }
                Some(CaseStatus::Skipped) => {
                    let cause = format!(
                        "{id} started, and verified nothing: its answers are all unsupported, \
                         ignored, unverified or warned"
                    );
                    let hint = "check the `methods` in its handshake and the skips that name it, \
                                or leave it out of the suite";
                    errors.push(Diagnostic::error(cause).hint(hint));
                }
                Some(_) => {}
            }
        }
    }
}
