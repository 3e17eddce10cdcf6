//! Makes a failing input as small as it can be while the same thing is wrong with it.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_128;

use super::asker::{Asker, Sample, hangs};
use super::ingredients::Ingredients;
use super::lead::Lead;
use super::reductions::all_reductions;
use super::schema::ANYTHING;
use super::source::{MAX_SIZE, Source};
use super::split::Split;
use crate::json::Json;
use crate::model::{Answer, CaseResult, Problems};

/// Shrinking one input ends after this many timeouts.
const MAX_HANGS: usize = 12;
/// Candidates go this many at a time after one has held, and twice as many each time that none has.
const BATCH: usize = 8;
const MAX_BATCH: usize = 64;
/// A generator with no `fuzz.expect` is asked for this many inputs of each size.
const SEEDS_A_SIZE: u32 = 8;

/// A failing input, and the one thing about it that is followed.
#[derive(Clone)]
pub struct Failure {
    pub result: CaseResult,
    pub lead: Lead,
}

impl Failure {
    pub fn input(&self) -> &Json {
        &self.result.case.steps[0].input
    }
}

/// Whether a candidate's lead is the one that is followed.
pub type Likeness = fn(&Lead, &Lead) -> bool;

/// It stops at its asker's deadline.
pub struct Shrinker<'a, 'b> {
    asker: &'a mut Asker<'b>,
    source: &'a mut Source,
    likeness: Likeness,
    best: Failure,
    tried: HashSet<u128>,
    hangs: usize,
}

impl<'a, 'b> Shrinker<'a, 'b> {
    pub fn new(
        asker: &'a mut Asker<'b>,
        source: &'a mut Source,
        failure: Failure,
        likeness: Likeness,
    ) -> Self {
        let tried = HashSet::from([key(failure.input())]);
        Self { asker, source, likeness, best: failure, tried, hangs: 0 }
    }

    /// The smallest failure that was found, and whether no reduction of it is left to try.
    pub fn run(mut self) -> Result<(Failure, bool), Problems> {
        let step = &self.best.result.case.steps[0];
        let (input, expects) = (step.input.clone(), step.expects_something());
        let modelled = match self.source.generator().filter(|_| expects) {
            Some(generator) => generator.expect(std::slice::from_ref(&input))?.is_some(),
            None => false,
        };
        // An expected value holds for its own input alone. With no model to ask for another, the
        // input can be changed only if the implementations split by themselves.
        if expects && !modelled && !self.drop_expected(input)? {
            self.regenerate()?;
            return Ok((self.best, false));
        }
        while self.pass(modelled)? {}
        let minimal = !self.is_spent();
        Ok((self.best, minimal))
    }

    fn is_spent(&self) -> bool {
        self.hangs >= MAX_HANGS || self.asker.is_late() || self.asker.is_closed()
    }

    fn drop_expected(&mut self, input: Json) -> Result<bool, Problems> {
        let ingredients = Ingredients::of(&input);
        let mut results = self.asker.ask([input.into()])?;
        let alike = results.pop_if(|result| Split::of(result) == Split::of(&self.best.result));
        let failure = alike.and_then(|result| {
            Some(Failure { lead: Lead::all(&result, &ingredients).into_iter().next()?, result })
        });
        Ok(failure.map(|failure| self.best = failure).is_some())
    }

    /// The places of the samples that are worth the risk of a hang: those to which the
    /// implementations that never hang give the same kinds of answer as before.
    fn screen(&mut self, samples: &[Sample]) -> Result<Vec<usize>, Problems> {
        let results =
            if self.best.lead.is_hang() { None } else { self.asker.ask_safely(samples)? };
        let Some(results) = results else { return Ok((0..samples.len()).collect()) };
        let kind = |answer: &Answer| (answer.implementation.clone(), answer.outcome.kind());
        let before = Vec::from_iter(self.best.result.answers.iter().map(kind));
        let is_alike =
            |at: &usize| results[*at].answers.iter().all(|it| before.contains(&kind(it)));
        Ok((0..results.len()).filter(is_alike).collect())
    }

    /// Makes the first sample that holds the best, and gives its place among them.
    fn adopt(&mut self, samples: Vec<Sample>) -> Result<Option<usize>, Problems> {
        let places = self.screen(&samples)?;
        let results = self.asker.ask(places.iter().map(|place| samples[*place].clone()))?;
        self.hangs += results.iter().filter(|result| hangs(result)).count();
        let Failure { result: old, lead: followed } = &self.best;
        let found = places.into_iter().zip(results).find_map(|(place, result)| {
            let (new, old) = (&result.case.steps[0], &old.case.steps[0]);
            // A suite's `input` is merged in again, which can undo a reduction.
            if result.verdict.findings.is_empty()
                || (new.input == old.input
                    && new.expected == old.expected
                    && new.must_accept == old.must_accept)
            {
                return None;
            }
            let holds = |lead: &Lead| {
                (self.likeness)(lead, followed) || followed.is_more_tangled_than(lead)
            };
            let lead = Lead::all(&result, &Ingredients::of(&new.input)).into_iter().find(holds)?;
            Some((place, Failure { result, lead }))
        });
        Ok(found.map(|(place, failure)| {
            self.best = failure;
            place
        }))
    }

    /// Goes once through the reductions, and says whether any held.
    fn pass(&mut self, modelled: bool) -> Result<bool, Problems> {
        let (mut position, mut improved) = (0, false);
        while let Some(reached) = self.step(position, modelled)? {
            // The boldest reductions fail cheaply, and each success is dear: start from them again.
            // Else go back as far as the list has got shorter, or a bit more.
            position = if self.best.lead.is_costly() { 0 } else { reached * 3 / 4 };
            improved = true;
        }
        Ok(improved)
    }

    /// Tries the reductions from `position` on, and gives the position of the batch that held.
    fn step(&mut self, position: usize, modelled: bool) -> Result<Option<usize>, Problems> {
        let value = self.best.input().node().to_value();
        let is_bound = self.source.admits(&value);
        let schema = if is_bound { self.source.schema.clone() } else { ANYTHING.clone() };
        let (mut size, most) = if self.best.lead.is_costly() { (1, 1) } else { (BATCH, MAX_BATCH) };
        let mut candidates = all_reductions(&value, &schema).enumerate().skip(position).peekable();
        while let Some(&(reached, _)) = candidates.peek().filter(|_| !self.is_spent()) {
            let mut inputs = Vec::new();
            while inputs.len() < size && !self.is_spent() {
                let Some((_, candidate)) = candidates.next() else { break };
                let input = Json::from(&candidate);
                if self.tried.insert(key(&input)) && (!is_bound || self.source.admits(&candidate)) {
                    inputs.push(input);
                }
            }
            let samples = match self.source.generator().filter(|_| modelled) {
                Some(generator) => generator.expect(&inputs)?.unwrap_or_default(),
                None => inputs.iter().cloned().map(Sample::from).collect(),
            };
            let keys = Vec::from_iter(samples.iter().map(|sample| key(&sample.input)));
            if let Some(place) = self.adopt(samples)? {
                // Those behind it may hold too, and may come up again.
                keys[place + 1..].iter().for_each(|key| _ = self.tried.remove(key));
                return Ok(Some(reached));
            }
            size = most.min(size * 2);
        }
        Ok(None)
    }

    /// Looks for a shorter failure among the generator's own inputs, from its least size up.
    fn regenerate(&mut self) -> Result<(), Problems> {
        let length = self.best.input().text().len();
        for size in 0..=MAX_SIZE {
            let spent = self.is_spent();
            let Some(generator) = self.source.generator().filter(|_| !spent) else { break };
            let mut samples = generator.generate((0..SEEDS_A_SIZE).map(|seed| (seed, size)))?;
            samples.retain(|sample| sample.input.text().len() < length);
            samples.sort_by_key(|sample| sample.input.text().len());
            if self.adopt(samples)?.is_some() {
                break;
            }
        }
        Ok(())
    }
}

fn key(input: &Json) -> u128 {
    xxh3_128(input.text().as_bytes())
}
