//! Finds the earlier cases that change an implementation's answer to a later one.

use std::num::NonZeroUsize;

use crate::config::{Config, Implementation};
use crate::host::Stop;
use crate::model::{Case, Outcome, Problems};
use crate::run::{Policy, Pool, is_unchanged};

/// How often fresh processes must agree before their answer counts as the case's own.
const FRESH_ASKS: usize = 4;

pub enum Cause<'a> {
    /// The implementation is not asked this case.
    NotAsked,
    /// The earlier cases change nothing.
    Independent { alone: Outcome },
    /// Its answer changes with nothing else changed.
    Flaky,
    /// With any of these cases left out, the answer is what it is alone.
    Cases { cases: Vec<&'a Case>, alone: Outcome, after: Outcome },
}

pub struct Bisection<'a> {
    pub config: &'a Config,
    pub implementation: &'a Implementation,
    pub case: &'a Case,
    pub stop: &'a Stop,
    /// Told the number of cases in each run.
    pub progress: &'a dyn Fn(usize),
}

impl<'a> Bisection<'a> {
    pub fn run(&self, earlier: &'a [Case]) -> Result<Cause<'a>, Problems> {
        let alone = self.answers_after(&[])?;
        let silent = |outcome: &_| matches!(outcome, Outcome::Skipped(_) | Outcome::Unsupported(_));
        let Some(last) = alone.last().filter(|last| !silent(last)) else {
            return Ok(Cause::NotAsked);
        };
        let changes =
            |cases: &[&Case]| self.answers_after(cases).map(|after| self.change(&alone, &after));
        let reproduces = |cases: &[&Case]| changes(cases).map(|change| change.is_some());
        let earlier = Vec::from_iter(earlier.iter().filter(|c| c.allows(&self.implementation.id)));
        let changed = reproduces(&earlier)?;
        for _ in 1..FRESH_ASKS {
            if reproduces(&[])? {
                return Ok(Cause::Flaky);
            }
        }
        if !changed {
            return Ok(Cause::Independent { alone: last.clone() });
        }
        let cases = fewest(&earlier, reproduces)?;
        Ok(match changes(&cases)? {
            Some((alone, after)) if !cases.is_empty() => Cause::Cases { cases, alone, after },
            _ => Cause::Flaky,
        })
    }

    /// The first step's outcomes that differ.
    fn change(&self, alone: &[Outcome], after: &[Outcome]) -> Option<(Outcome, Outcome)> {
        let mut pairs = alone.iter().zip(after);
        let (alone, after) =
            pairs.find(|(one, other)| !is_unchanged(&self.case.rules, one, other))?;
        Some((alone.clone(), after.clone()))
    }

    /// What one new process says to the case once it has answered `earlier`.
    fn answers_after(&self, earlier: &[&Case]) -> Result<Vec<Outcome>, Problems> {
        (self.progress)(earlier.len());
        let adapter = Implementation {
            workers: Some(NonZeroUsize::MIN),
            max_faults: Some(NonZeroUsize::MAX),
            ..self.implementation.clone()
        };
        let mut pool = Pool::start(self.config, &[adapter], None, self.stop, &mut |_| {})?;
        let policy = Policy::default();
        pool.ask_each(&policy, earlier.iter().copied().cloned(), drop);
        // Sent alone and only once, the case is blamed for an exit that a second try would hide.
        let once = Policy { inspect: true, ..policy };
        let results = pool.ask(&once, [self.case.clone()]);
        pool.finish(&mut |_| {}).trusted()?;
        let answers = results.into_iter().flat_map(|result| result.answers);
        Ok(answers.map(|answer| answer.outcome).collect())
    }
}

/// A part of `all`, which `holds`, that still holds and from which no item can be dropped. Each item
/// that is needed costs a binary search for the shortest start of the list that holds.
fn fewest<T: Copy, E>(all: &[T], holds: impl Fn(&[T]) -> Result<bool, E>) -> Result<Vec<T>, E> {
    let (mut rest, mut kept) = (all, Vec::new());
    while !rest.is_empty() && !holds(&kept)? {
        let (mut fails, mut enough) = (0, rest.len());
        // Where the mere number of cases matters, every one is needed, and one try shows that.
        let mut middle = enough - 1;
        while enough - fails > 1 {
            match holds(&[&rest[..middle], &kept].concat())? {
                true => enough = middle,
                false => fails = middle,
            }
            middle = fails.midpoint(enough);
        }
        kept.insert(0, rest[enough - 1]);
        rest = &rest[..enough - 1];
    }
    // A case that undoes another's harm can mislead the search into keeping too much.
    for index in (0..kept.len()).rev() {
        let without = [&kept[..index], &kept[index + 1..]].concat();
        if holds(&without)? {
            kept = without;
        }
    }
    Ok(kept)
}
