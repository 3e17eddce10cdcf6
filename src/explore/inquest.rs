//! Follows one lead to its finding: an old one, or a new one that is shrunk and confirmed.

use std::time::{Duration, Instant};

use super::asker::{Asker, Sample};
use super::casebook::Casebook;
use super::discovery::{Discovery, Novelty};
use super::ingredients::Ingredients;
use super::lead::Lead;
use super::settings::{Budget, Settings};
use super::shrink::{Failure, Likeness, Shrinker};
use super::source::Source;
use super::stability::{self, Unstable};
use crate::model::Problems;

/// A finding that is made as the time runs out gets this long to be confirmed.
const GRACE: Duration = Duration::from_millis(500);

pub struct Inquest<'a, 'b> {
    pub asker: &'a mut Asker<'b>,
    pub source: &'a mut Source,
    pub casebook: &'a mut Casebook,
    pub settings: &'a Settings,
    /// Only the very same shrunk input makes a variant an old finding.
    pub is_variant: bool,
    /// How much longer the campaign has spent on findings than on searching.
    pub excess: Duration,
}

impl Inquest<'_, '_> {
    /// The index of the finding. `earlier` are the inputs that were asked just before.
    pub fn run(mut self, failure: Failure, earlier: &[Sample]) -> Result<usize, Problems> {
        let (lead, old) = (failure.lead.clone(), self.casebook.findings.len());
        let mut stages = Vec::new();
        let finding = self.conclude(failure, earlier, &mut stages)?;
        for stage in stages {
            self.casebook.note(&stage.lead, Ingredients::of(stage.input()), finding);
        }
        self.casebook.note_shrinking(&lead, finding, finding >= old);
        Ok(finding)
    }

    fn conclude(
        &mut self,
        mut failure: Failure,
        earlier: &[Sample],
        stages: &mut Vec<Failure>,
    ) -> Result<usize, Problems> {
        if let Some(unstable) = stability::when_repeated(self.asker, &failure, earlier)? {
            return Ok(self.unstable(failure, unstable));
        }
        let (deadline, mut minimal) = (self.shrinking_deadline(), true);
        // The clue is held at first, or a rare bug would give way to a common one. Once the input is
        // small it is let go, so that one bug with several clues ends in one input.
        let likenesses: [Likeness; 2] = [Lead::is_like, Lead::has_symptom_of];
        for likeness in likenesses.into_iter().take(if failure.lead.is_costly() { 1 } else { 2 }) {
            let source = &mut *self.source;
            let shrink = |asker: &mut Asker| Shrinker::new(asker, source, failure, likeness).run();
            (failure, minimal) = self.asker.until(deadline, shrink)?;
            stages.push(failure.clone());
            if let Some(old) = self.old_finding(&failure, minimal) {
                return Ok(old);
            }
            if !minimal {
                break;
            }
        }
        // Shrinking that ran out of time may have left a process in a hang.
        let is_cut_short = deadline.is_some_and(|end| Instant::now() >= end);
        let end = if is_cut_short { deadline } else { self.asker.deadline };
        let grace = end.map(|end| end.max(Instant::now() + GRACE));
        if let Some(unstable) = self.asker.until(grace, |it| stability::when_fresh(it, &failure))? {
            return Ok(self.unstable(failure, unstable));
        }
        if let Some(wider) = self.with_everyone(&failure, grace)? {
            failure = wider;
            if let Some(old) = self.old_finding(&failure, minimal) {
                return Ok(old);
            }
        }
        Ok(self.casebook.add(Discovery::new(failure.result, Novelty::New { minimal, saved: None })))
    }

    /// Under a time limit, findings may get ahead of the search by a quarter of it. Past that, each
    /// gets a fiftieth.
    fn shrinking_deadline(&self) -> Option<Instant> {
        let time = match self.settings.budget {
            Budget::Time(all) => {
                self.settings.shrink_time.min((all / 4).saturating_sub(self.excess).max(all / 50))
            }
            Budget::Inputs(_) => self.settings.shrink_time,
        };
        Instant::now().checked_add(time).into_iter().chain(self.asker.deadline).min()
    }

    fn old_finding(&self, failure: &Failure, minimal: bool) -> Option<usize> {
        match (minimal, self.is_variant) {
            (true, true) => self.casebook.with_same_input(failure),
            (true, false) => self.casebook.with_same_cause(failure),
            // What else it still holds says nothing of its cause.
            (false, _) => self.casebook.with_same_lead(&failure.lead),
        }
    }

    /// The failure with the answers of the implementations that were left out, if any were.
    fn with_everyone(
        &mut self,
        failure: &Failure,
        deadline: Option<Instant>,
    ) -> Result<Option<Failure>, Problems> {
        if self.asker.left_out.is_empty() {
            return Ok(None);
        }
        let left_out = std::mem::take(&mut self.asker.left_out);
        let results = self.asker.until(deadline, |it| it.ask([Sample::of(&failure.result.case)]));
        self.asker.left_out = left_out;
        Ok(results?.pop().and_then(|result| {
            let mut leads = Lead::all(&result, &Ingredients::of(failure.input()));
            leads.retain(|lead| !lead.is_hang());
            Some(Failure { lead: leads.into_iter().next()?, result })
        }))
    }

    /// An implementation is unstable once, on however many inputs.
    fn unstable(&mut self, failure: Failure, unstable: Unstable) -> usize {
        let is_same = |old: &Discovery| matches!(&old.novelty, Novelty::Unstable(it) if it.implementation == unstable.implementation);
        let old = self.casebook.findings.iter().position(is_same);
        old.unwrap_or_else(|| {
            self.casebook.add(Discovery::new(failure.result, Novelty::Unstable(unstable)))
        })
    }
}
