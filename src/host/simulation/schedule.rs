//! One seed's cases, faults and workers, and their run.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use fastrand::Rng;

use crate::host::blame::{Decision, Settings, Streak};
use crate::host::driver::Driver;
use crate::host::job::Job;
use crate::host::transport::simulated::{Manner, Script, Simulated, TIMEOUT, Trouble, World};
use crate::json::Json;
use crate::model::{Case, Origin, Step};

pub struct Schedule {
    pub jobs: Vec<Job>,
    pub scripts: Vec<Option<Script>>,
    pub workers: usize,
    pub isolated: bool,
    pub max_faults: usize,
    /// After this many turns of the workers, the user presses Ctrl-C.
    pub interruption: Option<usize>,
    pub world: RefCell<World>,
}

/// A schedule that has run, and all that its workers decided.
pub struct Record {
    pub schedule: Schedule,
    pub decisions: Vec<Decision>,
}

fn draw_script(rng: &mut Rng, steps: usize, manner: Manner) -> Script {
    // Few codes, so that one exit can pass for another.
    let code = rng.u8(1..3);
    let troubles = [
        Trouble::Exit(code),
        Trouble::Exit(code),
        Trouble::ExitMidLine(code),
        Trouble::ExitAfterwards(code),
        Trouble::Hang,
        Trouble::Cut,
        Trouble::Garbage,
        Trouble::NullId,
    ];
    let trouble = troubles[rng.usize(..troubles.len())];
    let step =
        if trouble == Trouble::ExitAfterwards(code) { steps - 1 } else { rng.usize(..steps) };
    // An adapter that holds replies back, against the protocol, shows a single hang as one of the
    // oldest case. Only trying that case again could tell, and every hang would then cost double.
    let once = rng.bool() && (trouble, manner) != (Trouble::Hang, Manner::Batching);
    Script { step, trouble, once }
}

fn job(ticket: u64, steps: usize, risky: bool) -> Job {
    let step = Step::new("m".into(), Json::string(""), None);
    let name = ticket.to_string();
    let case = Case::new("t", &name, Origin::default(), vec![step; steps], Arc::default());
    Job { risky, ..Job::whole(ticket, case.into()) }
}

impl Schedule {
    pub fn draw(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let manner = [Manner::Prompt, Manner::Batching, Manner::Concurrent][rng.usize(..3)];
        let (rarity, mut jobs, mut scripts) = (rng.u8(2..12), Vec::new(), Vec::new());
        for ticket in 0..rng.u64(1..20) {
            let steps = if rng.u8(..5) == 0 { rng.usize(2..4) } else { 1 };
            let script = (rng.u8(..rarity) == 0).then(|| draw_script(&mut rng, steps, manner));
            let known = script.is_some_and(|script| !script.once) && rng.u8(..3) == 0;
            jobs.push(job(ticket, steps, known));
            scripts.push(script);
        }
        let mut rarely = |most| (rng.u8(..16) == 0).then(|| rng.usize(1..most));
        let (max_faults, starts, interruption) = (rarely(4), rarely(6), rarely(30));
        let (isolated, leaks) = (rarely(2).is_some(), rarely(2).is_some());
        let (workers, signals) = (rng.usize(..6).saturating_sub(2).max(1), rng.usize(..3));
        let world = World {
            rng,
            manner,
            scripts: scripts.clone(),
            signals,
            leaks,
            starts: starts.unwrap_or(usize::MAX),
            running: 0,
            incidents: Vec::new(),
        };
        let max_faults = max_faults.unwrap_or(usize::MAX);
        Self { jobs, scripts, workers, isolated, max_faults, interruption, world: world.into() }
    }

    /// Lets the workers take turns at random, each doing what `worker::work` does in one round.
    pub fn run(self) -> Record {
        let settings = Settings {
            implementation: "a".into(),
            timeout: TIMEOUT,
            isolated: self.isolated,
            streak: Streak::new(self.max_faults),
        };
        let driver = |_| Driver::new(Simulated::new(&self.world), settings.clone());
        let mut drivers: Vec<_> = (0..self.workers).map(driver).collect();
        let (mut queue, mut decisions) = (VecDeque::from(self.jobs.clone()), Vec::new());
        let mut given_up = false;
        for turn in 0..self.interruption.unwrap_or(usize::MAX) {
            assert!(turn < 10_000, "it goes on for ever");
            if queue.is_empty() && !drivers.iter().any(Driver::is_busy) {
                break;
            }
            let driver = &mut drivers[self.world.borrow_mut().rng.usize(..self.workers)];
            if given_up {
                driver.give_up();
            }
            queue.drain(..driver.room().0.min(queue.len())).for_each(|job| driver.queue(job));
            let new = driver.step().expect("nothing is lacking");
            given_up |= new.iter().any(|decision| matches!(decision, Decision::GiveUp(_)));
            decisions.extend(new);
        }
        decisions.extend(drivers.into_iter().flat_map(|mut driver| driver.end()));
        Record { schedule: self, decisions }
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Schedule { jobs, scripts, workers, isolated, world, .. } = &self.schedule;
        let world = world.borrow();
        writeln!(f, "{:?}, {workers} workers, isolated: {isolated}", world.manner)?;
        for (job, script) in jobs.iter().zip(scripts).filter(|(_, script)| script.is_some()) {
            writeln!(f, "case {}, known: {}, {script:?}", job.ticket, job.risky)?;
        }
        for (index, incident) in world.incidents.iter().enumerate() {
            writeln!(f, "incident {index}: {incident:?}")?;
        }
        self.decisions.iter().try_for_each(|decision| match decision {
            Decision::Answered(job, answers) => {
                let shown = answers.iter().map(|answer| (answer.outcome.text(), answer.stderr()));
                writeln!(f, "case {}: {:?}", job.ticket, shown.collect::<Vec<_>>())
            }
            Decision::Fault(fault) => writeln!(f, "{fault:?}"),
            Decision::Warning(text) | Decision::GiveUp(text) => writeln!(f, "{text}"),
        })
    }
}
