//! Tries a law on each seed, and shows the smallest cases that break it.

use std::fmt::{Debug, Write};

use fastrand::Rng;

use super::draw::percent;
use super::report::Report;
use super::sample::{Sample, seeds};
use super::world::{Case, World};

pub struct Trial<'a> {
    pub seed: u64,
    pub rng: Rng,
    world: &'a World,
    report: &'a Report,
    checks: usize,
    breaches: Vec<String>,
}

/// Gives `check` each seed's world, and the report of a plain run of it.
#[track_caller]
pub fn law(check: impl Fn(&mut Trial<'_>, &World, &Report)) {
    let (mut checks, mut breaches) = (0, Vec::new());
    for seed in seeds() {
        println!("LAW_SEEDS={seed}..{}", seed + 1);
        let Sample { world, report } = &*Sample::of(seed);
        let rng = Rng::with_seed(!seed);
        let mut trial = Trial { seed, rng, world, report, checks, breaches };
        check(&mut trial, world, report);
        (checks, breaches) = (trial.checks, trial.breaches);
    }
    breaches.sort_by_key(String::len);
    let (count, shown) = (breaches.len(), &breaches[..breaches.len().min(3)]);
    assert!(count == 0, "{count} of {checks} checks fail, such as:\n\n{}", shown.join("\n"));
    assert!(checks > 0 || seeds().count() < 3, "no seed gave the law anything to check");
}

impl Trial<'_> {
    pub fn percent(&mut self, chance: u8) -> bool {
        percent(&mut self.rng, chance)
    }

    pub fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        self.rng.choice(among).unwrap().clone()
    }

    pub fn same<T: PartialEq + Debug>(&mut self, case: &Case, what: &str, left: T, right: T) {
        self.holds(case, left == right, || format!("{what}:\n  {left:?}\n  {right:?}"));
    }

    pub fn holds(&mut self, case: &Case, holds: bool, breach: impl FnOnce() -> String) {
        self.checks += 1;
        if !holds {
            let (seed, id) = (self.seed, &case.id);
            self.breaches.push(format!("seed {seed}, {id}: {}\n{}", breach(), self.describe(case)));
        }
    }

    /// For what is said of a whole run.
    pub fn run_holds(&mut self, holds: bool, breach: impl FnOnce() -> String) {
        self.checks += 1;
        self.breaches.extend((!holds).then(|| format!("seed {}: {}\n", self.seed, breach())));
    }

    /// Every case that `other` has was decided as in `report`.
    pub fn all_alike(&mut self, what: &str, report: &Report, other: &Report) {
        let world = self.world;
        for (_, case) in world.cases() {
            if let Some(verdict) = other.results.iter().find(|it| it.id == case.id) {
                self.same(case, what, report.on(case).decided(), verdict.decided());
            }
        }
    }

    /// All of the seed's world that bears on a case.
    fn describe(&self, case: &Case) -> String {
        let (world, mut text) = (self.world, String::new());
        let (corpus, case) = world.cases().find(|(_, it)| it.id == case.id).unwrap();
        let roles = [
            world.ids_where(|it| it.oracle),
            world.ids_where(|it| it.baseline),
            world.ids_where(|it| it.recorded),
        ];
        writeln!(text, "oracles, baseline, recorded: {roles:?}; {:?}", world.suite).unwrap();
        writeln!(text, "{}\n{}", corpus.entry().replace('\n', "; "), case.vector()).unwrap();
        for step in &case.steps {
            for (id, replies) in step.replies.iter().filter(|(id, _)| case.allows(id)) {
                let [first, second] = replies.each_ref().map(|reply| reply.text());
                let second = if first == second { "the same" } else { &second };
                writeln!(text, "{id} {}: {first} or {second}", step.name).unwrap();
            }
        }
        for skip in world.skips.iter().filter(|skip| skip.selects(case)) {
            writeln!(text, "skipped: {:?} on {:?}", skip.field, skip.on).unwrap();
        }
        for entry in world.entries(case) {
            let keys = ["implementation", "step", "producer", "field", "kind", "against", "flaky"];
            let values = keys.map(|key| entry.get(key).map(|value| format!(" {key}={value}")));
            writeln!(text, "known:{}", String::from_iter(values.into_iter().flatten())).unwrap();
        }
        text + &format!("a plain run: {}\n", self.report.on(case).decided())
    }
}
