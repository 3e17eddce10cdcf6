//! Fuzzes one target: asks inputs in rounds, learns from the answers, and follows up what fails.

use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::asker::{Asker, Sample};
use super::behaviour::behaviours;
use super::casebook::{Account, Casebook};
use super::counts::{Counts, is_rejected};
use super::discovery::{Discovery, Novelty};
use super::ingredients::Ingredients;
use super::input_pool::InputPool;
use super::inquest::Inquest;
use super::lead::Lead;
use super::pace::Pace;
use super::settings::{Budget, Settings};
use super::shrink::Failure;
use super::source::Source;
use super::targets::{Recorded, Target};
use crate::config::{Config, Suite};
use crate::host::Stop;
use crate::model::{CaseResult, Identity, Problems};
use crate::run::Pool;
use crate::store::{Reception, StoredPool};

/// So many inputs are made from one state of the pool, however they are then asked. That is why the
/// speed of the machine changes no input.
const GENERATION: usize = 128;
/// A round grows or shrinks to take about this long.
const ROUND_TIME: Duration = Duration::from_millis(400);
/// A run of a fixed number of inputs ends early at this many timeouts, if they are over 1 in 100.
const MAX_HANGS: usize = 5;
/// So many of the inputs before a failure are replayed, if it does not recur by itself.
const HISTORY: usize = 16;
const SAVE_EVERY: Duration = Duration::from_secs(60);

/// Hears of a campaign as it goes.
pub trait Observer {
    fn progress(&mut self, counts: &Counts, findings: &[Discovery]);
    fn found(&mut self, finding: &Discovery, identities: &[Identity]);
}

pub struct Campaign<'a> {
    config: &'a Config,
    target: &'a Target,
    settings: &'a Settings,
    asker: Asker<'a>,
    source: Source,
    inputs: InputPool,
    /// Where those are kept; none if inputs are not made from them.
    pool_file: Option<PathBuf>,
    /// Made, and not asked yet.
    generation: VecDeque<Sample>,
    made: usize,
    history: VecDeque<Sample>,
    pace: Pace,
    counts: Counts,
    /// The time spent on shrinking and confirming findings.
    following: Duration,
    casebook: Casebook,
}

impl<'a> Campaign<'a> {
    pub fn new(
        config: &'a Config,
        suite: &Suite,
        target: &'a Target,
        settings: &'a Settings,
        pool: &'a mut Pool,
        stop: &Stop,
    ) -> Result<Self, Problems> {
        let mut source = Source::new(config, target, settings.seed, stop)?;
        let folder = settings.pools.as_ref().filter(|_| target.fuzz.generator.is_none());
        let pool_file = folder.map(|folder| folder.join(format!("{}.json", target.fuzz.id)));
        let stored = pool_file.as_deref().map(StoredPool::load).transpose()?.unwrap_or_default();
        stored.words.iter().for_each(|word| source.dictionary.learn(word));
        let inputs = InputPool::new(stored.inputs, |input| source.admits(input));
        let asker = Asker::new(config, suite, target, pool);
        let (generation, made, history, pace, counts, casebook) = Default::default();
        Ok(Self {
            config,
            target,
            settings,
            asker,
            source,
            inputs,
            pool_file,
            generation,
            made,
            history,
            pace,
            counts,
            following: Duration::ZERO,
            casebook,
        })
    }

    /// Where its inputs come from, in words.
    pub fn source(&self) -> String {
        match self.inputs.behaviours() {
            0 => self.source.to_string(),
            count => format!("{} and a pool of {count}", self.source),
        }
    }

    pub fn run(
        mut self,
        observer: &mut impl Observer,
    ) -> Result<(Counts, Vec<Discovery>), Problems> {
        if let Budget::Time(time) = self.settings.budget {
            self.asker.deadline = Instant::now().checked_add(time);
        }
        self.recall()?;
        // For the rounds with everyone, and for those without the slow.
        let (mut sizes, mut saved) = ([1, 1], Instant::now());
        while !self.is_over() {
            if self.asker.deadline.is_some() {
                self.asker.left_out = self.pace.resting();
            }
            let is_quick = !self.asker.left_out.is_empty();
            let (size, clock) = (&mut sizes[usize::from(is_quick)], Instant::now());
            let held = if is_quick { Vec::new() } else { self.pace.release(*size) };
            let samples = if held.is_empty() { self.next_samples(*size)? } else { held };
            let results = self.asker.ask(samples.iter().cloned())?;
            let time = clock.elapsed();
            self.counts.searching += time;
            *size = if time < ROUND_TIME { GENERATION.min(*size * 2) } else { size.div_ceil(2) };
            for (sample, result) in samples.into_iter().zip(results) {
                self.take(sample, result, observer)?;
            }
            self.pace.charge(clock.elapsed(), is_quick);
            observer.progress(&self.counts, &self.casebook.findings);
            if saved.elapsed() > SAVE_EVERY {
                self.save_pool()?;
                saved = Instant::now();
            }
        }
        self.save_pool()?;
        self.casebook.findings.retain(|finding| finding.count > 0);
        Ok((self.counts, self.casebook.findings))
    }

    fn is_over(&self) -> bool {
        let is_done =
            matches!(self.settings.budget, Budget::Inputs(all) if self.counts.inputs >= all);
        is_done || self.asker.is_late() || self.asker.is_closed() || self.counts.cut_short
    }

    fn next_samples(&mut self, most: usize) -> Result<Vec<Sample>, Problems> {
        if self.generation.is_empty() {
            let end = match self.settings.budget {
                Budget::Inputs(all) => all.min(self.made + GENERATION),
                Budget::Time(_) => self.made + GENERATION,
            };
            let mut none = InputPool::default();
            let pool = if self.pool_file.is_some() { &mut self.inputs } else { &mut none };
            self.generation = self.source.samples(self.made..end, pool)?.into();
            self.made = end;
        }
        Ok(self.generation.drain(..most.min(self.generation.len())).collect())
    }

    fn save_pool(&self) -> Result<(), Problems> {
        if let Some(file) = self.pool_file.as_ref().filter(|_| self.settings.save) {
            StoredPool::new(self.source.dictionary.learnt().to_vec(), self.inputs.inputs())
                .save(file)?;
        }
        Ok(())
    }

    /// Learns what is wrong with the saved and the known cases today. A known hang is not waited for.
    fn recall(&mut self) -> Result<(), Problems> {
        let is_modelled = self.source.generator().is_some();
        for alike in self.target.recorded.chunk_by(|a, b| a.hanging == b.hanging) {
            let hanging = &alike[0].hanging;
            self.asker.left_out.clone_from(hanging);
            // New inputs have no expected value unless a generator gives one, and are blamed otherwise.
            for keeps_expected in [false, true].into_iter().filter(|keeps| is_modelled || !keeps) {
                let sample = |Recorded { case, .. }: &Recorded| match keeps_expected {
                    true => Sample::of(case),
                    false => case.steps[0].input.clone().into(),
                };
                for (recorded, result) in
                    alike.iter().zip(self.asker.ask(alike.iter().map(sample))?)
                {
                    let mut finding =
                        Discovery::new(result, Novelty::Recorded(recorded.case.id.clone()));
                    finding.split.add_hangs(hanging);
                    if !finding.split.is_empty() {
                        let index = self.casebook.add(finding);
                        for id in hanging {
                            self.casebook.note(&Lead::hang(id), Ingredients::default(), index);
                        }
                    }
                }
            }
        }
        self.asker.left_out.clear();
        Ok(())
    }

    fn take(
        &mut self,
        sample: Sample,
        result: CaseResult,
        observer: &mut impl Observer,
    ) -> Result<(), Problems> {
        // With no time left to shrink them, more failures would only repeat each other.
        if self.is_over()
            && (!self.asker.is_late() || self.casebook.findings.iter().any(Discovery::is_new))
        {
            return Ok(());
        }
        self.counts.note(&result, &self.asker.left_out);
        self.pace.note(&result);
        let ingredients = Ingredients::of(&result.case.steps[0].input);
        let leads = Lead::all(&result, &ingredients);
        // Its mutants would mostly cost as much.
        if !leads.iter().any(Lead::is_costly) {
            self.learn(&sample, &result, &ingredients, !leads.is_empty());
        }
        let mut findings = BTreeSet::new();
        for lead in leads {
            findings.insert(
                match self.casebook.account(&lead, &ingredients, self.settings.variants) {
                    Account::By(finding) => finding,
                    account => {
                        let failure = Failure { result: result.clone(), lead };
                        self.follow(failure, matches!(account, Account::Variant), observer)?
                    }
                },
            );
        }
        findings.into_iter().for_each(|index| self.casebook.findings[index].count += 1);
        self.history.push_back(sample);
        self.history.drain(..self.history.len().saturating_sub(HISTORY));
        let Counts { hangs, inputs, .. } = self.counts;
        self.counts.cut_short = matches!(self.settings.budget, Budget::Inputs(all) if inputs < all)
            && hangs >= MAX_HANGS
            && hangs * 100 > inputs;
        Ok(())
    }

    fn learn(&mut self, sample: &Sample, result: &CaseResult, input: &Ingredients, fails: bool) {
        let reception = match fails {
            true => Reception::Disputed,
            false if is_rejected(result) => Reception::Rejected,
            false => Reception::Accepted,
        };
        if self.inputs.offer(&sample.input, &behaviours(result, input), reception) {
            if self.pool_file.is_some() {
                self.source.dictionary.learn_from(result);
            }
            if !self.asker.left_out.is_empty() {
                self.pace.hold(sample.clone());
            }
        }
        self.counts.behaviours = self.inputs.behaviours();
    }

    /// Gives the index of the failure's finding, which it saves and announces if it is new.
    fn follow(
        &mut self,
        failure: Failure,
        is_variant: bool,
        observer: &mut impl Observer,
    ) -> Result<usize, Problems> {
        let (clock, excess) =
            (Instant::now(), self.following.saturating_sub(self.counts.searching));
        let Self { asker, source, casebook, settings, .. } = self;
        let old = casebook.findings.len();
        let inquest = Inquest { asker, source, casebook, settings, is_variant, excess };
        let index = inquest.run(failure, self.history.make_contiguous())?;
        self.following += clock.elapsed();
        if index >= old {
            let finding = &mut self.casebook.findings[index];
            if self.settings.save {
                finding.save(self.config, self.target, self.settings.seed)?;
            }
            observer.found(finding, self.asker.identities());
            observer.progress(&self.counts, &self.casebook.findings);
        }
        Ok(index)
    }
}
