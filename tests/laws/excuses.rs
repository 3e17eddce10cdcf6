//! Narrow excuses: a skip, an `ignore` or a known entry changes no other case and no other field.
//! Where it applies, it only takes away that answer's verdict and vote.

use serde_json::{Value, json};

use crate::generator::{Case, Finding, LEAVES, Reply, Skip, Verdict, World, law, remove, within};

#[test]
fn what_is_skipped_or_ignored_could_be_anything() {
    law(|trial, world, report| {
        let mut twin = world.clone();
        for (corpus, case) in world.cases() {
            for id in world.ids() {
                // A baseline's answer also excuses others, which is no vote.
                let mut skipped = world.skipped_fields(case, &id);
                skipped.retain(|_| !world.implementation(&id).baseline);
                let unseen = LEAVES.into_iter().filter(|leaf| {
                    corpus.ignores(leaf) || skipped.iter().any(|field| within(leaf, field))
                });
                let unseen = Vec::from_iter(unseen);
                for step in &case.steps {
                    let step = twin.step_mut(case, &step.name);
                    if world.is_skipped_on(case, &id) {
                        step.always(&id, Reply::Crash);
                    }
                    for output in step.outputs_of(&id) {
                        for leaf in &unseen {
                            let Some(value) = output.pointer_mut(leaf) else { continue };
                            *value = json!(trial.rng.u16(..));
                        }
                    }
                }
            }
        }
        trial.all_alike("with other values there", report, &twin.run(&[]));
    });
}

#[test]
fn an_entry_that_holds_is_a_skip_to_everyone_else() {
    law(|trial, world, report| {
        let (mut twin, mut excused) = (world.unexcused(), Vec::new());
        for (_, case) in world.cases().filter(|(_, case)| all_hold(world, case, report.on(case))) {
            for entry in world.entries(case) {
                let [id, field] = ["implementation", "field"].map(|key| entry[key].as_str());
                twin.skips.push(Skip::of(case, id, field));
            }
            excused.push(&case.id);
        }
        let skipped = twin.run(&[]);
        for (_, case) in world.cases() {
            let (known, skipped) = (report.on(case), skipped.on(case));
            let entries = world.entries(case);
            if entries.is_empty() {
                trial.same(case, "without others' entries", known.decided(), skipped.decided());
            } else if excused.contains(&&case.id) {
                let is_other = |id: &str| entries.iter().all(|it| it["implementation"] != id);
                let statuses = [known, skipped].map(|verdict| verdict.statuses(is_other));
                trial.same(case, "known, and skipped", &statuses[0], &statuses[1]);
                // With nothing else to go on, a known case says what made its answer wrong.
                if known
                    .answers()
                    .any(|(_, it)| it.status == "passed" || it.fails() && it.is_opinion())
                {
                    trial.same(case, "known, and skipped", &known.evidence, &skipped.evidence);
                }
            }
        }
    });
}

/// Whether the case has entries, and the report shows that each of them holds. A skip cannot
/// name a step.
fn all_hold(world: &World, case: &Case, verdict: &Verdict) -> bool {
    let entries = world.entries(case);
    let is_known = |entry: &&Value| {
        let id = entry["implementation"].as_str().unwrap();
        let siblings = entries.iter().filter(|other| other["implementation"] == id).count();
        verdict.status_of(id) == Some("known") && (siblings == 1 || entry["flaky"].is_null())
    };
    !entries.is_empty()
        && entries.iter().all(is_known)
        && case.steps.len() == 1
        && verdict.stale.is_empty()
        && !world.drifted.contains(&case.id)
}

#[test]
fn a_skip_takes_away_one_vote_in_one_case_or_in_one_field_of_it() {
    law(|trial, world, _| {
        let plain = world.unexcused();
        let (mut wholly, mut unasked, mut partly) = (plain.clone(), plain.clone(), plain.clone());
        let mut skips = Vec::new();
        for ((corpus, case), unasked) in world.cases().zip(unasked.cases_mut()) {
            let mut others = Vec::from_iter(world.ids().into_iter().filter(|id| case.allows(id)));
            if others.len() < 2 || trial.percent(25) {
                skips.push(None);
                continue;
            }
            let id = others.remove(trial.rng.usize(..others.len()));
            let field = trial.rng.choice(&corpus.fields).copied();
            wholly.skips.push(Skip::of(case, Some(&id), None));
            partly.skips.extend(field.map(|field| Skip::of(case, Some(&id), Some(field))));
            unasked.implementations = Some(others);
            skips.push(Some((id, field)));
        }
        let reports = [plain, wholly, unasked, partly].map(|world| world.run(&[]));
        for ((_, case), skip) in world.cases().zip(skips) {
            let [plain, wholly, unasked, partly] = reports.each_ref().map(|it| it.on(case));
            let Some((id, field)) = skip else {
                trial.same(case, "beside skipped cases", plain.decided(), wholly.decided());
                trial.same(case, "beside skipped fields", plain.decided(), partly.decided());
                continue;
            };
            let mut rest = wholly.clone();
            let own = rest.implementations.remove(&id).map(|answer| answer.status);
            let ignored = (!world.is_skipped(case)).then(|| "ignored".to_owned());
            trial.same(case, &format!("{id} when skipped"), own, ignored);
            trial.same(
                case,
                &format!("{id} skipped, or not asked"),
                rest.decided(),
                unasked.decided(),
            );
            // A choice is made in all fields at once, and a reading is of a whole output.
            let Some(field) = field.filter(|_| !case.has_choices() && !case.cross) else {
                continue;
            };
            let what = format!("with {field} skipped on {id}");
            let inside = |finding: &Finding| within(&finding.field, field);
            trial.same(case, &what, wholly.blamed(inside), partly.blamed(inside));
            let compared = |it: &Finding| it.kind == "expected" || it.is_dispute();
            let outside = |finding: &Finding| compared(finding) && !inside(finding);
            trial.same(case, &what, plain.blamed(outside), partly.blamed(outside));
        }
    });
}

#[test]
fn a_field_that_is_ignored_or_skipped_on_all_is_as_if_nobody_had_it() {
    law(|trial, world, _| {
        let (mut excused, mut without) = (world.live().unexcused(), world.live().unexcused());
        let mut fields = Vec::new();
        for (corpus, cut) in excused.corpora.iter_mut().zip(&mut without.corpora) {
            let field = trial.pick(&["/x", "/y", "/n", "/n/p", "/near"]);
            match corpus.mode != "bytes" && trial.rng.bool() {
                true => corpus.ignore.push(field),
                false => {
                    let skips = corpus.cases.iter().map(|case| Skip::of(case, None, Some(field)));
                    excused.skips.extend(skips);
                }
            }
            for step in cut.cases.iter_mut().flat_map(|case| &mut case.steps) {
                step.expected_outputs().iter_mut().for_each(|output| remove(output, field));
                for id in world.ids() {
                    step.outputs_of(&id).for_each(|output| remove(output, field));
                }
            }
            fields.extend(corpus.cases.iter().map(|_| field));
        }
        let reports = [excused, without].map(|world| world.run(&[]));
        for ((_, case), field) in world.cases().zip(fields) {
            // Only passes may differ: what is left of an output can be too little to compare.
            let [excused, without] = reports.each_ref().map(|it| it.on(case).blamed(|_| true));
            trial.same(case, &format!("{field} excused, and left out"), excused, without);
        }
    });
}
