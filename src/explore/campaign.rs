//! Fuzzes one target: asks inputs in rounds, and shrinks and saves what splits the implementations.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use super::asker::{Asker, Sample, hangs};
use super::shrink::Shrinker;
use super::source::Source;
use super::split::{Split, wording};
use super::{Discovery, Novelty, Target};
use crate::config::{Config, Suite};
use crate::host::Stop;
use crate::model::{AnswerKind, CaseResult, Evidence, Name, Problems};
use crate::run::Pool;

/// A round grows or shrinks to take about this long. Its size changes no input and no finding.
const ROUND_TIME: Duration = Duration::from_millis(400);
const MAX_ROUND: usize = 2048;
/// A run of a fixed number of inputs ends early at this many timeouts, if they are over 1 in 100.
const MAX_HANGS: usize = 5;

#[derive(Debug, Clone, Copy)]
pub enum Budget {
    Inputs(usize),
    Time(Duration),
}

pub struct Settings {
    pub seed: u64,
    pub budget: Budget,
    /// For each finding.
    pub shrink_time: Duration,
    /// How many more inputs of each split are shrunk, in search of another cause.
    pub variants: usize,
    pub save: bool,
}

#[derive(Debug, Default)]
pub struct Counts {
    pub inputs: usize,
    /// The inputs whose answers were compared with something.
    pub compared: usize,
    /// The inputs that all who answered rejected.
    pub rejected: usize,
    pub hangs: usize,
    /// The time spent on inputs, without shrinking.
    pub searching: Duration,
    /// The implementations that answered any input.
    pub answered: BTreeSet<Name>,
    /// Whether timeouts ended the run before its number of inputs.
    pub cut_short: bool,
}

impl Counts {
    fn note(&mut self, result: &CaseResult) {
        let answers = || {
            let silent = [AnswerKind::Unsupported, AnswerKind::Skipped, AnswerKind::Limit];
            result.answers.iter().filter(move |answer| !silent.contains(&answer.outcome.kind()))
        };
        let rejected = answers().all(|answer| answer.outcome.kind() == AnswerKind::Rejection);
        self.inputs += 1;
        self.compared += usize::from(result.verdict.evidence != Evidence::None);
        self.rejected += usize::from(rejected && answers().next().is_some());
        self.hangs += usize::from(hangs(result));
        self.answered.extend(answers().map(|answer| answer.implementation.clone()));
    }
}

/// Hears of a campaign as it goes.
pub trait Observer {
    fn progress(&mut self, counts: &Counts, findings: &[Discovery]);
    fn found(&mut self, finding: &Discovery);
}

pub struct Campaign<'a> {
    config: &'a Config,
    target: &'a Target,
    settings: &'a Settings,
    asker: Asker<'a>,
    source: Source,
    counts: Counts,
    findings: Vec<Discovery>,
    /// For each split, the wordings of the inputs that were shrunk as variants.
    wordings: HashMap<Split, Vec<String>>,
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
        let source = Source::new(config, target, settings.seed, stop)?;
        let asker = Asker::new(config, suite, target, pool);
        let (counts, findings, wordings) = Default::default();
        Ok(Self { config, target, settings, asker, source, counts, findings, wordings })
    }

    /// Where its inputs come from, in words.
    pub fn source(&self) -> String {
        self.source.to_string()
    }

    pub fn run(
        mut self,
        observer: &mut impl Observer,
    ) -> Result<(Counts, Vec<Discovery>), Problems> {
        self.recall()?;
        let (began, mut round) = (Instant::now(), 1);
        while !self.asker.is_closed() && !self.counts.cut_short {
            let done = self.counts.inputs;
            let end = match self.settings.budget {
                Budget::Inputs(all) if done < all => all.min(done + round),
                Budget::Time(time) if began.elapsed() < time || done == 0 => done + round,
                _ => break,
            };
            let clock = Instant::now();
            let results = self.asker.ask(self.source.samples(done..end)?)?;
            let time = clock.elapsed();
            self.counts.searching += time;
            round = if time < ROUND_TIME { MAX_ROUND.min(round * 2) } else { round.div_ceil(2) };
            self.take(results, observer)?;
            observer.progress(&self.counts, &self.findings);
        }
        self.findings.retain(|finding| finding.count > 0);
        Ok((self.counts, self.findings))
    }

    /// Learns how the saved and the known cases split the implementations today.
    fn recall(&mut self) -> Result<(), Problems> {
        let cases = Vec::from_iter(self.target.recorded.iter().filter(|case| case.skip.is_none()));
        let results = self.asker.ask(cases.iter().map(|case| Sample::of(case)))?;
        for (case, result) in cases.iter().zip(results) {
            let Some(split) = Split::of(&result) else { continue };
            let novelty = Novelty::Recorded(case.id.clone());
            self.findings.push(Discovery { split, result, count: 0, novelty });
        }
        Ok(())
    }

    fn take(
        &mut self,
        results: Vec<CaseResult>,
        observer: &mut impl Observer,
    ) -> Result<(), Problems> {
        for result in results {
            if self.asker.is_closed() || self.counts.cut_short {
                break;
            }
            self.counts.note(&result);
            if let Some(split) = Split::of(&result) {
                self.classify(split, result, observer)?;
            }
            let Counts { hangs, inputs, .. } = self.counts;
            self.counts.cut_short = matches!(self.settings.budget, Budget::Inputs(all) if inputs < all)
                && hangs >= MAX_HANGS
                && hangs * 100 > inputs;
        }
        Ok(())
    }

    fn classify(
        &mut self,
        split: Split,
        result: CaseResult,
        observer: &mut impl Observer,
    ) -> Result<(), Problems> {
        let alike = self.findings.iter().position(|finding| finding.split == split);
        if let Some(index) = alike.filter(|_| !self.is_variant(&split, &result)) {
            self.findings[index].count += 1;
            return Ok(());
        }
        let time = self.settings.shrink_time;
        let (result, minimal) =
            Shrinker::new(&mut self.asker, &mut self.source, &split, result, time).run()?;
        let input = result.case.steps[0].input.node().to_value();
        let same =
            |old: &&mut Discovery| old.split == split && old.input().node().to_value() == input;
        if let Some(old) = self.findings.iter_mut().find(same) {
            old.count += 1;
            return Ok(());
        }
        let mut finding = Discovery { split, result, count: 1, novelty: Novelty::Unstable };
        if self.recurs(&finding)? {
            let save = || finding.save(self.config, self.target, self.settings.seed);
            let saved = self.settings.save.then(save).transpose()?;
            finding.novelty = Novelty::New { minimal, saved };
        }
        observer.found(&finding);
        self.findings.push(finding);
        Ok(())
    }

    /// Whether an input of a split that was seen before is worth shrinking too: at first any is, and
    /// then one whose messages are worded in a new way.
    fn is_variant(&mut self, split: &Split, result: &CaseResult) -> bool {
        let most = self.settings.variants;
        if most == 0 || hangs(result) {
            return false;
        }
        let (seen, wording) = (self.wordings.entry(split.clone()).or_default(), wording(result));
        let alike = seen.iter().filter(|old| **old == wording).count();
        let wanted = seen.len() < most && alike < most.div_ceil(4);
        seen.extend(wanted.then_some(wording));
        wanted
    }

    /// Whether a vector would fail as the finding did. After Ctrl-C that cannot be asked, and it is
    /// better kept than lost.
    fn recurs(&mut self, finding: &Discovery) -> Result<bool, Problems> {
        let again = self.asker.confirm(Sample::of(&finding.result.case))?;
        Ok(again.is_none_or(|again| {
            Split::of(&again).as_ref() == Some(&finding.split)
                && again.verdict.marks.iter().all(|mark| mark.instability.is_none())
        }))
    }
}
