//! The inputs that are worth mutating: the smallest for each behaviour. Rare and recent ones get
//! more turns.

use std::collections::HashMap;

use fastrand::Rng;

use super::behaviour::{Behaviour, place};
use super::generate::pick;
use crate::json::{Json, Value};
use crate::store::{KeptInput, Reception, StoredPool};

/// A larger input is slow to run and to shrink.
pub const MAX_INPUT_BYTES: usize = 8 << 10;
/// A place in an output that takes more forms than this holds data, and no more are kept.
const MAX_FORMS: usize = 24;
/// The shares of the turns. Rejections are the most varied, but bugs lie next to what is accepted.
const SHARES: [Reception; 6] = {
    use Reception::{Accepted, Disputed, Rejected};
    [Accepted, Accepted, Accepted, Rejected, Rejected, Disputed]
};

#[derive(Default)]
pub struct InputPool {
    entries: Vec<Entry>,
    indexes: HashMap<Behaviour, usize>,
    forms: HashMap<u32, usize>,
    /// For each reception, its entries with the running sum of their weights.
    weights: [Vec<(f64, usize)>; 3],
}

struct Entry {
    kept: KeptInput,
    value: Value,
}

impl Entry {
    /// Only operations that round the same on every machine go into it.
    fn weight(&self) -> f64 {
        let KeptInput { hits, turns, input, .. } = &self.kept;
        let rarity = 1.0 / f64::from((*hits).max(1)).sqrt();
        rarity / (8.0 + f64::from(*turns)) / (64.0 + input.text().len() as f64)
    }
}

impl InputPool {
    /// Leaves out what is no longer `admitted`, as after a change of the schema.
    pub fn new(inputs: Vec<KeptInput>, admitted: impl Fn(&Value) -> bool) -> Self {
        let entries =
            inputs.into_iter().map(|kept| Entry { value: kept.input.node().to_value(), kept });
        Self::of(entries.filter(|entry| admitted(&entry.value)))
    }

    fn of(entries: impl Iterator<Item = Entry>) -> Self {
        let mut pool = Self::default();
        entries.for_each(|entry| pool.add(entry));
        pool
    }

    fn add(&mut self, entry: Entry) {
        *self.forms.entry(place(entry.kept.behaviour)).or_default() += 1;
        self.indexes.insert(entry.kept.behaviour, self.entries.len());
        self.entries.push(entry);
    }

    pub fn behaviours(&self) -> usize {
        self.entries.len()
    }

    pub fn inputs(&self) -> Vec<KeptInput> {
        self.entries.iter().map(|entry| entry.kept.clone()).collect()
    }

    /// Takes note of an input's behaviours, and says whether one is new.
    pub fn offer(&mut self, input: &Json, behaviours: &[Behaviour], reception: Reception) -> bool {
        let (size, mut is_new) = (input.text().len(), false);
        for &behaviour in behaviours.iter().filter(|_| size <= MAX_INPUT_BYTES) {
            let is_full = |forms: &usize| place(behaviour) != 0 && *forms >= MAX_FORMS;
            match self.indexes.get(&behaviour).map(|index| &mut self.entries[*index]) {
                Some(Entry { kept, value }) => {
                    kept.hits = kept.hits.saturating_add(1);
                    if size < kept.input.text().len() {
                        (kept.input, *value) = (input.clone(), input.node().to_value());
                    }
                }
                None if self.forms.get(&place(behaviour)).is_some_and(is_full) => {}
                None => {
                    let kept =
                        KeptInput { behaviour, reception, hits: 1, turns: 0, input: input.clone() };
                    self.add(Entry { kept, value: input.node().to_value() });
                    is_new = true;
                }
            }
        }
        if self.entries.len() > StoredPool::MAX_INPUTS {
            self.drop_the_most_used();
        }
        is_new
    }

    /// The commonest behaviours stay, since they would only come back as new.
    fn drop_the_most_used(&mut self) {
        let mut entries = std::mem::take(&mut self.entries);
        let wear = |entry: &Entry| {
            let KeptInput { turns, hits, input, .. } = &entry.kept;
            (u64::from(*turns) + 1) * (64 + input.text().len() as u64) / u64::from((*hits).max(1))
        };
        entries.sort_by_key(wear);
        *self = Self::of(entries.into_iter().take(StoredPool::MAX_INPUTS * 7 / 8));
    }

    /// Settles the odds for the turns that follow.
    pub fn weigh(&mut self) {
        self.weights = Default::default();
        for (index, entry) in self.entries.iter().enumerate() {
            let sums = &mut self.weights[entry.kept.reception as usize];
            sums.push((sums.last().map_or(0.0, |(sum, _)| *sum) + entry.weight(), index));
        }
    }

    /// An input to mutate, if there is any.
    pub fn take_turn(&mut self, rng: &mut Rng) -> Option<Value> {
        let shares = SHARES.iter().map(|reception| &self.weights[*reception as usize]);
        let sums = *pick(rng, &Vec::from_iter(shares.filter(|sums| !sums.is_empty())))?;
        let lot = rng.f64() * sums.last()?.0;
        let (_, index) = sums.get(sums.partition_point(|(sum, _)| *sum <= lot))?;
        let Entry { kept, value } = &mut self.entries[*index];
        kept.turns = kept.turns.saturating_add(1);
        Some(value.clone())
    }

    pub fn any(&self, rng: &mut Rng) -> Option<&Value> {
        pick(rng, &self.entries).map(|entry| &entry.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offer(pool: &mut InputPool, input: &str, behaviour: Behaviour) -> bool {
        pool.offer(&Json::string(input), &[behaviour], Reception::Accepted)
    }

    fn turns(pool: &mut InputPool, input: &str) -> usize {
        let mut rng = Rng::with_seed(1);
        pool.weigh();
        (0..1000)
            .filter_map(|_| pool.take_turn(&mut rng))
            .filter(|it| it.as_str() == Some(input))
            .count()
    }

    #[test]
    fn a_behaviour_keeps_its_smallest_input() {
        let mut pool = InputPool::default();
        assert_eq!(["long", "x", "longer"].map(|it| offer(&mut pool, it, 1)), [true, false, false]);
        assert_eq!(pool.inputs()[0].input.text(), "\"x\"");
    }

    #[test]
    fn rare_and_recent_behaviours_get_more_turns() {
        let mut pool = InputPool::default();
        (0..100).for_each(|_| _ = offer(&mut pool, "often", 1));
        offer(&mut pool, "once", 2);
        assert!(turns(&mut pool, "once") > 800);
        offer(&mut pool, "late", 3);
        assert!(turns(&mut pool, "late") > 800);
    }

    #[test]
    fn it_is_bounded() {
        let mut pool = InputPool::default();
        (0..100).for_each(|form| _ = offer(&mut pool, "x", 1 << 32 | form));
        assert_eq!(pool.behaviours(), MAX_FORMS);
        (0..10_000).for_each(|behaviour| _ = offer(&mut pool, "x", behaviour));
        assert!((3000..=StoredPool::MAX_INPUTS).contains(&pool.behaviours()));
    }
}
