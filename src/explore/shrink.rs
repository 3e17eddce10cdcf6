//! Makes a failing input as small as it can be while it splits the implementations the same way.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_128;

use super::asker::{Asker, Sample, hangs};
use super::reductions::reductions;
use super::schema::ANYTHING;
use super::source::{MAX_SIZE, Source};
use super::split::Split;
use crate::json::Json;
use crate::model::{CaseResult, Problems};

/// Shrinking one input ends after this many timeouts.
const MAX_HANGS: usize = 12;
/// Candidates go this many at a time, unless a failing one costs a timeout or a process.
const BATCH: usize = 16;
/// A generator with no `fuzz.expect` is asked for this many inputs of each size.
const SEEDS_A_SIZE: u32 = 8;

pub struct Shrinker<'a, 'b> {
    asker: &'a mut Asker<'b>,
    source: &'a mut Source,
    split: &'a Split,
    best: CaseResult,
    tried: HashSet<u128>,
    hangs: usize,
    began: Instant,
    time: Duration,
}

impl<'a, 'b> Shrinker<'a, 'b> {
    pub fn new(
        asker: &'a mut Asker<'b>,
        source: &'a mut Source,
        split: &'a Split,
        failure: CaseResult,
        time: Duration,
    ) -> Self {
        let (tried, began) = (HashSet::new(), Instant::now());
        Self { asker, source, split, best: failure, tried, hangs: 0, began, time }
    }

    /// The smallest failure that was found, and whether no reduction of it is left to try.
    pub fn run(mut self) -> Result<(CaseResult, bool), Problems> {
        let Sample { input, expected, must_accept } = Sample::of(&self.best.case);
        let expects = expected.is_some() || must_accept;
        let modelled = match self.source.generator().filter(|_| expects) {
            Some(generator) => generator.expect(std::slice::from_ref(&input))?.is_some(),
            None => false,
        };
        // An expected value holds for its own input alone. With no model to ask for another, the
        // input can be changed only if the implementations split by themselves.
        if expects && !modelled && !self.adopt(vec![input.into()])? {
            self.regenerate()?;
            return Ok((self.best, false));
        }
        while self.pass(modelled)? {}
        let minimal = !self.is_spent();
        Ok((self.best, minimal))
    }

    fn is_spent(&self) -> bool {
        self.hangs >= MAX_HANGS || self.began.elapsed() > self.time || self.asker.is_closed()
    }

    /// Makes the first sample that splits the same way the best, and says whether there was one.
    fn adopt(&mut self, samples: Vec<Sample>) -> Result<bool, Problems> {
        let results = self.asker.ask(samples)?;
        self.hangs += results.iter().filter(|result| hangs(result)).count();
        let old = self.best.case.steps[0].clone();
        // A suite's `input` is merged in again, which can undo a reduction.
        let found = results.into_iter().find(|result| {
            let new = &result.case.steps[0];
            Split::of(result).as_ref() == Some(self.split)
                && (new.input != old.input
                    || new.expected != old.expected
                    || new.must_accept != old.must_accept)
        });
        Ok(found.map(|result| self.best = result).is_some())
    }

    /// Goes once through the reductions, and says whether any held.
    fn pass(&mut self, modelled: bool) -> Result<bool, Problems> {
        let (mut position, mut improved) = (0, false);
        while let Some(reached) = self.step(position, modelled)? {
            // The boldest reductions fail cheaply, and each success is dear: start from them again.
            position = if self.split.is_costly() { 0 } else { reached };
            improved = true;
        }
        Ok(improved)
    }

    /// Tries the reductions from `position` on, and gives the position of the batch that held.
    fn step(&mut self, position: usize, modelled: bool) -> Result<Option<usize>, Problems> {
        let (value, schema) =
            (self.best.case.steps[0].input.node().to_value(), &self.source.schema);
        let schema = if schema.admits(&value) { schema.clone() } else { ANYTHING.clone() };
        let size = if self.split.is_costly() { 1 } else { BATCH };
        let mut candidates = reductions(&value, &schema).enumerate().skip(position).peekable();
        while let Some(&(reached, _)) = candidates.peek().filter(|_| !self.is_spent()) {
            let admitted = candidates.by_ref().filter(|(_, candidate)| schema.admits(candidate));
            let inputs = admitted.map(|(_, candidate)| Json::from(&candidate));
            let untried = inputs.filter(|input| !self.tried.contains(&key(input)));
            let inputs = Vec::from_iter(untried.take(size));
            let samples = match self.source.generator().filter(|_| modelled) {
                Some(generator) => generator.expect(&inputs)?.unwrap_or_default(),
                None => inputs.iter().cloned().map(Sample::from).collect(),
            };
            if self.adopt(samples)? {
                self.tried.insert(key(&self.best.case.steps[0].input));
                return Ok(Some(reached));
            }
            self.tried.extend(inputs.iter().map(key));
        }
        Ok(None)
    }

    /// Looks for a shorter failure among the generator's own inputs, from its least size up.
    fn regenerate(&mut self) -> Result<(), Problems> {
        let length = self.best.case.steps[0].input.text().len();
        for size in 0..=MAX_SIZE {
            let spent = self.is_spent();
            let Some(generator) = self.source.generator().filter(|_| !spent) else { break };
            let mut samples = generator.generate((0..SEEDS_A_SIZE).map(|seed| (seed, size)))?;
            samples.retain(|sample| sample.input.text().len() < length);
            samples.sort_by_key(|sample| sample.input.text().len());
            if self.adopt(samples)? {
                break;
            }
        }
        Ok(())
    }
}

fn key(input: &Json) -> u128 {
    xxh3_128(input.text().as_bytes())
}
