//! Blame, with real processes: each exit, hang and broken reply is blamed on its own case, or
//! listed as a fault of the run. No other case suffers.
//!
//! `src/host/simulation` tries far more schedules, on simulated ones.

use crate::generator::{Reply, Report, law};

const LOSSES: [&str; 5] = ["exit", "exit-0", "kill", "cut", "no-id"];

#[test]
fn a_lost_process_costs_what_an_error_in_its_place_would() {
    law(|trial, world, report| {
        let mut asked = Vec::new();
        for (_, case) in world.cases() {
            let answers = report
                .on(case)
                .answers()
                .filter(|(id, answer)| answer.is_opinion() && !world.implementation(id).recorded);
            asked.extend(answers.map(|(id, answer)| (case, id, case.step(&answer.step))));
        }
        let (mut faulty, mut calm, mut once) = (world.clone(), world.clone(), None);
        faulty.implementations.iter_mut().for_each(|it| it.workers = trial.rng.usize(1..=2));
        let mut faults = vec![trial.pick(&LOSSES), trial.pick(&LOSSES), "noise"];
        faults.push(if trial.seed % 4 == 1 { "hang" } else { trial.pick(&LOSSES) });
        faults.extend(trial.seed.is_multiple_of(2).then_some("exit-once"));
        // Close together and often on one implementation, so that they meet in one pipe.
        let (start, first) = (trial.rng.usize(..asked.len() - 40), trial.pick(&asked).1);
        let mut near = asked[start..start + 40].to_vec();
        trial.rng.shuffle(&mut near);
        near.sort_by_cached_key(|(_, id, _)| *id != first && trial.percent(90));
        for (case, id, step) in near {
            let is_taken = |(on, method): &(String, String)| {
                on == id && case.steps.iter().any(|step| step.method == *method)
            };
            // An entry for a crash excuses no timeout.
            let would_differ = faults.last() == Some(&"hang") && !world.entries(case).is_empty();
            if would_differ || faulty.faults.keys().any(is_taken) {
                continue;
            }
            let Some(fault) = faults.pop() else { break };
            faulty.faults.insert((id.to_owned(), step.method.clone()), fault);
            match fault {
                "noise" => {}
                "exit-once" => once = Some(id),
                _ => calm.step_mut(case, &step.name).always(id, Reply::Crash),
            }
            if fault == "hang" {
                let entry = &world.implementation(id).id;
                let own = faulty.implementations.iter_mut().find(|it| it.id == *entry).unwrap();
                own.more = "timeout = '2s'";
            }
        }
        let project = faulty.project();
        let (lost, calm) = (Report::of(&project, &[]), calm.run(&[]));
        for (_, case) in world.cases() {
            let decided = lost.on(case).decided().replace("timeout", "crashed");
            trial.same(case, &format!("{:?}", faulty.faults), decided, calm.on(case).decided());
        }
        let listed = Vec::from_iter(lost.faults.iter().map(|it| it["implementation"].as_str()));
        let breach = || format!("{:?} gave the faults {:?}", faulty.faults, lost.faults);
        trial.run_holds(listed == Vec::from_iter(once.map(Some)), breach);
        project.assert_no_process_is_left();
    });
}
