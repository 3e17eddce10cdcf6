//! Oracle: a sole oracle's output judges the others as it would as `expected`, and its rejection
//! as `expected_error: {}`.

use serde_json::Value;

use crate::generator::{Answer, Case, Expected, Finding, Report, Skip, Verdict, World, law};

/// The steps with no expected value at which one oracle, and no other, said something.
fn decrees<'a>(world: &World, case: &Case, verdict: &'a Verdict) -> Vec<(&'a str, &'a Answer)> {
    let is_oracle = |id: &str| world.implementation(id).oracle;
    let excused = |entry: &&Value| is_oracle(entry["implementation"].as_str().unwrap());
    // After a choice, an oracle speaks only to those that chose as it did.
    if case.cross || case.has_choices() || world.entries(case).iter().any(excused) {
        return Vec::new();
    }
    let open = case.steps.iter().filter(|step| step.expected.is_none() && !step.must_accept);
    let sole = open.filter_map(|step| {
        let said = verdict.answers().filter(|(_, it)| it.step == step.name && it.is_opinion());
        let said = Vec::from_iter(said.filter(|(id, _)| is_oracle(id)));
        (said.len() == 1).then(|| said[0])
    });
    sole.collect()
}

/// The world with no oracle, and with what they said written down.
fn written_down(world: &World, report: &Report) -> World {
    let mut twin = world.clone();
    for (_, case) in world.cases() {
        for (id, answer) in decrees(world, case, report.on(case)) {
            twin.step_mut(case, &answer.step).expected =
                Some(answer.output().map_or(Expected::Rejection(None), Expected::Output));
            let skipped = world.skipped_fields(case, id).into_iter();
            twin.skips.extend(skipped.map(|field| Skip::of(case, None, Some(field))));
        }
    }
    let oracles = world.ids_where(|it| it.oracle);
    for against in twin.known.iter_mut().filter_map(|entry| entry.get_mut("against")) {
        against.as_array_mut().unwrap().retain(|id| oracles.iter().all(|oracle| id != oracle));
    }
    twin
}

/// Lets the entries and the recording of `twin` stand for its cases as they now are.
fn renew_digests(twin: &mut World, old: &Report, new: &Report) {
    for (old, new) in old.results.iter().zip(&new.results) {
        if old.case_digest != new.case_digest {
            twin.recording = twin.recording.replace(&old.case_digest, &new.case_digest);
            let own = twin.known.iter_mut().filter(|entry| entry["case"] == *old.id);
            own.for_each(|entry| entry["case_digest"] = new.case_digest.as_str().into());
        }
    }
}

#[test]
fn a_sole_oracle_judges_as_its_answer_would_if_it_were_written_down() {
    law(|trial, world, report| {
        let others = world.ids_where(|it| !it.oracle);
        let tested = world.ids_where(|it| !it.oracle && it.is_live());
        if others == world.ids() || tested.is_empty() || world.suite.drops_expected {
            return;
        }
        let mut twin = written_down(world, report);
        let digests = twin.run(&["--impl", &tested[0]]);
        renew_digests(&mut twin, report, &digests);
        let written = twin.run(&["--impl", &others.join(",")]);
        for (corpus, case) in world.cases() {
            let (by_oracle, written) = (report.on(case), written.on(case));
            for (id, Answer { step, .. }) in decrees(world, case, by_oracle) {
                // What is skipped on an oracle is left open, and no expected value can say that.
                let is_whole = world.skipped_fields(case, id).is_empty();
                let is_alone = case.steps.len() == 1;
                if world.entries(case).is_empty() || is_whole && is_alone {
                    let of = |kind| move |it: &Finding| it.kind == kind && it.step == *step;
                    let blamed = [by_oracle.blamed(of("oracle")), written.blamed(of("expected"))];
                    trial.same(case, "who differs from it", &blamed[0], &blamed[1]);
                }
                if is_whole && is_alone && corpus.evidence.is_none() {
                    let [left, right] = [by_oracle, written].map(|verdict| {
                        (verdict.statuses(|id| !world.implementation(id).oracle), &verdict.evidence)
                    });
                    trial.same(case, "by the oracle, and written down", left, right);
                }
            }
        }
    });
}
