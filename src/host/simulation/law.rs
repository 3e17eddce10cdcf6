//! The Blame law: what was decided, held against what really happened.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use super::schedule::Record;
use crate::host::blame::{Decision, Way};
use crate::host::job::Job;
use crate::host::transport::simulated::{Incident, Manner, Origin, Trouble, World};
use crate::model::{Answer, Outcome};

/// How much the schedules brought about.
#[derive(Debug, Default)]
pub struct Seen {
    pub losses: usize,
    pub blamed: usize,
    pub faults: usize,
    /// One-off losses that passed for those of a case which fails in the same way.
    pub absorbed: usize,
}

impl AddAssign for Seen {
    fn add_assign(&mut self, other: Self) {
        self.losses += other.losses;
        self.blamed += other.blamed;
        self.faults += other.faults;
        self.absorbed += other.absorbed;
    }
}

macro_rules! require {
    ($holds:expr, $($breach:tt)*) => {
        if !$holds {
            return Err(format!($($breach)*));
        }
    };
}

/// What a run decided. Incidents are given by their index.
#[derive(Default)]
struct Decided {
    answered: Vec<u64>,
    unanswered: Vec<u64>,
    blamed: BTreeMap<u64, usize>,
    faults: Vec<usize>,
    given_up: bool,
}

pub fn check(record: &Record) -> Result<Seen, String> {
    let (schedule, world) = (&record.schedule, &*record.schedule.world.borrow());
    let decided = read(record, world)?;
    require!(world.running == 0, "a process is left");

    let mut tickets = [&decided.answered[..], &decided.unanswered].concat();
    tickets.sort_unstable();
    require!(tickets.is_sorted_by(|a, b| a < b), "a case has two results");
    let whole = schedule.interruption.is_none();
    require!(!whole || tickets.len() == schedule.jobs.len(), "a case has no result");
    require!(decided.given_up || decided.unanswered.is_empty(), "a case came back unanswered");
    let has_reason = world.starts == 0 || decided.blamed.len() >= schedule.max_faults;
    require!(!decided.given_up || has_reason, "it was given up for no reason");

    for ticket in &decided.answered {
        let fails = schedule.scripts[*ticket as usize].is_some_and(|script| {
            !script.once && !matches!(script.trouble, Trouble::ExitAfterwards(_))
        });
        require!(!fails || decided.blamed.contains_key(ticket), "case {ticket} got away");
    }
    let (blamed, faults) = (decided.blamed.len(), decided.faults.len());
    let mut seen = Seen { losses: world.incidents.len(), blamed, faults, absorbed: 0 };
    // A run that is cut short is not green, whatever it lists.
    if whole && !decided.given_up {
        for (index, incident) in world.incidents.iter().enumerate() {
            let listed = decided.faults.contains(&index);
            if let Origin::Always(ticket) = incident.origin {
                let explained = !listed || world.manner != Manner::Prompt;
                require!(explained, "incident {index} is a fault, though case {ticket} causes it");
            } else if incident.doomed {
                require!(faults > 0, "the process of incident {index} was doomed for nothing");
            } else if !listed && !decided.blamed.values().any(|blamed| *blamed == index) {
                let may = may_pass_for_another(incident, &decided, &schedule.jobs, world);
                require!(may, "incident {index} is neither blamed on a case nor listed");
                seen.absorbed += 1;
            }
        }
    }
    Ok(seen)
}

fn read(record: &Record, world: &World) -> Result<Decided, String> {
    let mut decided = Decided::default();
    for decision in &record.decisions {
        match decision {
            Decision::Answered(job, answers) if answers.is_empty() => {
                decided.unanswered.push(job.ticket)
            }
            Decision::Answered(job, answers) => {
                decided.answered.push(job.ticket);
                decided.blamed.extend(blamed(job, answers, world)?.map(|it| (job.ticket, it)));
            }
            Decision::Fault(fault) => decided.faults.push(fault.stderr.parse().unwrap()),
            Decision::GiveUp(_) => decided.given_up = true,
            Decision::Warning(text) => return Err(format!("a warning for nothing: {text}")),
        }
    }
    Ok(decided)
}

/// The incident that a case is blamed for. It must be the case's own, and all its other answers right.
fn blamed(job: &Job, answers: &[Answer], world: &World) -> Result<Option<usize>, String> {
    let ticket = job.ticket;
    for (step, answer) in answers.iter().enumerate() {
        require!(answer.step == step, "case {ticket} has its steps out of order");
        if let Outcome::Output(output) = &answer.outcome {
            require!(output.text() == World::output(ticket, step), "case {ticket} got another's");
            continue;
        }
        let index: usize = answer.stderr().unwrap().parse().unwrap();
        let Incident { origin, way, .. } = &world.incidents[index];
        let own = [Origin::Always(ticket), Origin::Once(ticket)].contains(origin);
        require!(own, "case {ticket} suffers for incident {index}");
        let timed_out = matches!(answer.outcome, Outcome::Timeout(_));
        require!(timed_out == matches!(way, Way::Silence { .. }), "case {ticket}: the wrong kind");
        require!(step + 1 == answers.len(), "case {ticket} went on after its process was lost");
        return Ok(Some(index));
    }
    require!(answers.len() == job.steps.len(), "case {ticket} lacks a step");
    Ok(None)
}

/// The law's one exception. A loss that came once cannot be told from that of a case which was
/// waiting, could have been at work, and is blamed for one just like it. No run turns green by
/// this: a case that is known to fail so has no other beside it.
fn may_pass_for_another(loss: &Incident, decided: &Decided, jobs: &[Job], world: &World) -> bool {
    let at_work = if world.manner == Manner::Prompt { 1 } else { usize::MAX };
    loss.waiting.iter().take(at_work).any(|ticket| {
        let alike = decided.blamed.get(ticket).is_some_and(|index| {
            match (&loss.way, &world.incidents[*index].way) {
                (Way::Exit { status, .. }, Way::Exit { status: other, .. }) => status == other,
                (one, other) => ![one, other].iter().any(|way| matches!(way, Way::Exit { .. })),
            }
        });
        alike && (loss.waiting.len() == 1 || !jobs[*ticket as usize].risky)
    })
}
