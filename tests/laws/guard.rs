//! Record, then guard: after `--accept` or `--record-known` succeeds, that run is green, but for
//! `min_evidence`. Then any answer that the rules tell apart from the recorded ones is red.

use serde_json::{Value, json};

use crate::generator::{
    Answer, Case, Corpus, Implementation, LEAVES, Reply, Report, Trial, World, law, overlap, within,
};

/// The places of an output that the rules compare on an implementation.
fn compared(world: &World, corpus: &Corpus, case: &Case, id: &str) -> Vec<&'static str> {
    let skipped = world.skipped_fields(case, id);
    let is_seen = |leaf: &&str| !corpus.ignores(leaf) && !skipped.iter().any(|it| within(leaf, it));
    LEAVES.into_iter().filter(is_seen).collect()
}

/// With a value that no answer was drawn with.
fn altered(mut output: Value, place: &str) -> Reply {
    *output.pointer_mut(place).unwrap() = json!(99);
    Reply::Output(output)
}

#[test]
fn recording_turns_a_run_green_and_any_other_answer_turns_it_red() {
    law(|trial, world, _| {
        let project = world.project();
        let recording = Report::of(&project, &["--record-known", "--reason", "why"]);
        let after = Report::of(&project, &[]);
        let codes = (recording.code, after.code);
        trial.run_holds(codes.0 == Some(1) || codes.1 == Some(0), || format!("exits {codes:?}"));
        let known = World { known: world.read_known(&project), ..world.clone() };
        let (mut twin, mut changed) = (known.clone(), Vec::new());
        for (corpus, case) in world.cases() {
            let verdict = after.on(case);
            let is_green = verdict.stale.is_empty()
                && (verdict.status != "failed" || verdict.lacks_evidence());
            trial.holds(case, is_green, || format!("after recording: {}", verdict.decided()));
            let Some(entry) = trial.rng.choice(known.entries(case)) else { continue };
            let named = verdict.answers().find(|(id, answer)| {
                entry["implementation"] == *id
                    && entry["step"].as_str().unwrap_or_default() == answer.step
                    && entry["producer"].as_str() == answer.producer.as_deref()
            });
            let Some((id, answer)) = named.filter(|(_, it)| it.status == "known") else { continue };
            let lacking = world.implementation(id).lacks_methods && answer.kind == "unsupported";
            // With one of those that it disagreed with left out, nobody can say that it is wrong.
            let unheard = verdict.answers().any(|(other, answer)| {
                answer.status == "ignored"
                    && entry["against"].as_array().is_some_and(|it| it.contains(&other.into()))
            });
            let excuses_all = entry["flaky"] == true && entry["kind"] == "crash";
            if !lacking && !excuses_all && !unheard && !verdict.is_red() {
                let reply = other_reply(trial, entry, answer, &compared(world, corpus, case, id));
                changed.push((case, format!("{id} {} now says {}", answer.step, reply.text())));
                twin.step_mut(case, &answer.step).always(id, reply);
            }
        }
        twin.write_replies(&project);
        let guarded = Report::of(&project, &[]);
        for (case, change) in changed {
            let verdict = guarded.on(case);
            trial.holds(case, verdict.is_red(), || format!("{change}: {}", verdict.decided()));
        }
    });
}

/// A reply that an entry does not excuse.
fn other_reply(trial: &mut Trial<'_>, entry: &Value, answer: &Answer, places: &[&str]) -> Reply {
    if entry["flaky"] == true {
        return Reply::Crash;
    }
    let mut others = vec![Reply::Rejection("worst")];
    others.push(if answer.kind == "crash" { Reply::Output(json!("other")) } else { Reply::Crash });
    if let Some(output) = answer.output() {
        let field = entry["field"].as_str().unwrap_or_default();
        let places = places.iter().filter(|it| overlap(it, field) && output.pointer(it).is_some());
        others.extend(places.flat_map(|place| vec![altered(output.clone(), place); 3]));
    }
    trial.pick(&others)
}

#[test]
fn accepting_turns_a_case_green_and_any_other_answer_turns_it_red() {
    law(|trial, world, _| {
        let mut world = world.clone();
        (world.suite.input, world.suite.drops_expected) = (false, false);
        let (project, ids) = (world.project(), world.ids_where(Implementation::is_live));
        let chosen = trial.rng.usize(1..=ids.len());
        let ids = trial.rng.choose_multiple(ids, chosen);
        let only = ["--impl", &ids.join(",")];
        let accepting = project.run(&[&only[..], &["--accept", "--force", "--json"]].concat());
        let said = accepting.stderr.clone();
        let (before, after) = (Report::read(accepting), Report::of(&project, &only));
        let is_honest =
            before.code == Some(1) || after.results.iter().all(|it| it.stale.is_empty());
        trial.run_holds(is_honest, || "--accept exits with 0, and leaves stale entries".into());
        let (mut twin, mut changed) = (world.clone(), Vec::new());
        for (corpus, case) in world.cases() {
            let told = |word: &str| said.contains(&format!("{word} {} ", case.id));
            if told("LEFT ALONE") {
                continue;
            }
            // One that lacks a method has no say, and fails a required case as it did before.
            let verdict = after.on(case);
            let is_green = verdict.answers().all(|(_, it)| !it.fails() || it.kind == "unsupported")
                && verdict.stale.is_empty();
            let breach = || format!("after --accept {only:?}: {}", verdict.decided());
            trial.holds(case, is_green || told("STALE known divergence"), breach);
            let step = case.steps.last().unwrap();
            if !told("ACCEPTED") || verdict.is_red() || step.expected.is_some() || case.cross {
                continue;
            }
            let given = before.on(case).answers().filter(|(_, it)| it.step == step.name);
            let given = Vec::from_iter(given.filter(|(_, answer)| answer.is_opinion()));
            let Some((id, answer)) = trial.rng.choice(&given) else { continue };
            let outputs = Vec::from_iter(given.iter().filter_map(|(_, answer)| answer.output()));
            let mut places = compared(&world, corpus, case, id);
            places.retain(|place| outputs.iter().all(|output| output.pointer(place).is_some()));
            let reply = match (answer.output(), trial.rng.choice(places)) {
                (Some(output), Some(place)) => altered(output, place),
                (None, _) if given.iter().any(|(_, other)| other.name != answer.name) => {
                    Reply::Output(json!({}))
                }
                _ => Reply::Rejection("worst"),
            };
            // All change together, so that only the recorded value can tell.
            let step = twin.step_mut(case, &step.name);
            ids.iter().for_each(|id| step.always(id, reply.clone()));
            changed.push((case, id.to_string(), reply));
        }
        twin.write_replies(&project);
        let guarded = Report::of(&project, &only);
        for (case, id, reply) in changed {
            let verdict = guarded.on(case);
            let is_flaky = world.entries(case).iter().any(|entry| entry["flaky"] == true);
            let caught = verdict.is_red() || verdict.status_of(&id) == Some("warned") || is_flaky;
            trial
                .holds(case, caught, || format!("all say {}: {}", reply.text(), verdict.decided()));
        }
    });
}
