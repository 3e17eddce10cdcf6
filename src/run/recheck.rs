//! Asks a wrong answer again in fresh processes, to tell a plain bug from state that leaks between
//! cases, and from chance.

use crate::host::{Host, Job};
use crate::judge::same_answer;
use crate::model::{Answer, AnswerKind, CaseResult, Instability, Outcome, Rules};

/// Whether one implementation answered alike twice. Unlike in a vote, a crash is like a crash.
pub fn is_unchanged(rules: &Rules, first: &Outcome, second: &Outcome) -> bool {
    if first.is_opinion() {
        same_answer(rules, first, second)
    } else {
        first.kind() == second.kind()
    }
}

/// Marks the wrong answers that change, and says whether anything was asked. The verdict stands.
pub fn recheck(hosts: &[Host], ticket: u64, result: &mut CaseResult) -> bool {
    let case = &result.case;
    let mut asked = false;
    for host in hosts.iter().filter(|_| !case.cross) {
        let is_wrong = |answer: &Answer| {
            answer.implementation == host.identity.id
                && !answer.reused
                && (answer.outcome.is_opinion() || answer.outcome.kind() == AnswerKind::Crash)
        };
        let Some(index) =
            result.marked().position(|(answer, mark)| mark.status.fails() && is_wrong(answer))
        else {
            continue;
        };
        asked = true;
        let first = &result.answers[index];
        let fresh = || {
            host.ask_fresh(Job::whole(ticket, case.clone()))
                .into_iter()
                .find(|answer| answer.step == first.step)
        };
        let same = |left: &Answer, right: &Answer| {
            is_unchanged(&case.rules, &left.outcome, &right.outcome)
        };
        let Some(second) = fresh().filter(|second| !same(first, second)) else { continue };
        let steady = !host.is_always_fresh()
            && (0..3).all(|_| fresh().is_some_and(|later| same(&second, &later)));
        result.verdict.marks[index].instability =
            Some(if steady { Instability::OrderDependent } else { Instability::Flaky });
    }
    asked
}
