//! A thread that takes one implementation's jobs in its turn, and passes on what is decided.

use super::blame::{Decision, Settings, Streak};
use super::driver::Driver;
use super::job::{Job, Message};
use super::shared::Shared;
use super::transport::{Shortage, Transport};
use super::turns::Turn;
use crate::model::{Answer, Diagnostic};

/// Works until the queue closes.
pub fn work(shared: &Shared, transport: impl Transport) {
    let mut driver = Driver::new(transport, shared.settings.clone());
    let (mut turn, mut newest) = (None::<Turn<'_>>, 0);
    while !shared.stop.is_set() {
        if shared.is_given_up() {
            driver.give_up();
        }
        let (count, bytes) = driver.room();
        let jobs = match &turn {
            Some(turn) if count > 0 && !turn.is_wanted(shared.rank(newest)) => {
                shared.queue.take(count, bytes)
            }
            _ => Vec::new(),
        };
        if jobs.is_empty() && !driver.is_busy() {
            drop(turn);
            turn = shared.wait_for_turn();
            if turn.is_none() {
                break;
            }
            continue;
        }
        for job in jobs {
            newest = job.ticket;
            driver.queue(job);
        }
        match driver.step() {
            Ok(decisions) => shared.deliver(publish(shared, decisions, true)),
            Err(shortage) => halt(shared, &shortage),
        }
    }
    publish(shared, driver.end(), true);
}

/// Answers one job apart from the queue. However that goes, the implementation is not given up.
pub fn work_aside(shared: &Shared, transport: impl Transport, job: Job) -> Vec<Answer> {
    let settings = Settings { streak: Streak::new(usize::MAX), ..shared.settings.clone() };
    let (mut driver, mut done) = (Driver::new(transport, settings), Vec::new());
    let _turn = shared.context.turns.acquire(0, &shared.stop);
    let _alone = shared.recheck.write();
    driver.queue(job);
    while !shared.stop.is_set() && driver.is_busy() {
        match driver.step() {
            Ok(decisions) => done.extend(publish(shared, decisions, false)),
            Err(shortage) => halt(shared, &shortage),
        }
    }
    publish(shared, driver.end(), false);
    done.pop().map(|(_, answers)| answers).unwrap_or_default()
}

/// Sends all but the answers, which it gives back by ticket.
fn publish(
    shared: &Shared,
    decisions: Vec<Decision>,
    may_give_up: bool,
) -> Vec<(u64, Vec<Answer>)> {
    let mut done = Vec::with_capacity(decisions.len());
    for decision in decisions {
        match decision {
            Decision::Answered(job, answers) => done.push((job.ticket, answers)),
            Decision::Fault(fault) => shared.send(Message::Fault(fault)),
            Decision::Warning(cause) => {
                let cause = format!("{}: {cause}", shared.implementation.id);
                shared.send(Message::Warning(Diagnostic::warning(cause)));
            }
            Decision::GiveUp(cause) if may_give_up => shared.give_up(&cause),
            Decision::GiveUp(_) => {}
        }
    }
    done
}

fn halt(shared: &Shared, shortage: &Shortage) {
    shared.send(Message::Halt(shortage.diagnostic()));
    shared.stop.set();
}
