//! One verdict: a case has the same status and evidence however it is run.

use serde_json::{Value, json};

use crate::generator::{Corpus, Expected, Reply, Report, Step, law};
use crate::served::free_port;

#[test]
fn jobs_workers_and_order_change_no_verdict() {
    law(|trial, world, report| {
        let mut twin = world.clone();
        trial.rng.shuffle(&mut twin.implementations);
        twin.implementations.iter_mut().for_each(|it| it.workers = trial.rng.usize(1..=2));
        twin.recheck = 1;
        let [jobs, seed] = [trial.rng.u64(1..=4), trial.seed].map(|number| number.to_string());
        let other = twin.run(&["--jobs", &jobs, "--shuffle", &seed]);
        trial.run_holds(other.total == report.total, || "cases are missing".into());
        trial.all_alike("in another order", report, &other);
    });
}

#[test]
fn a_url_gives_the_verdicts_of_a_pipe() {
    law(|trial, world, report| {
        let mut twin = world.clone();
        // The versions of a `matrix` would need a port each.
        for served in twin.implementations.iter_mut().filter(|it| !it.matrix) {
            served.port = (served.id == "a" || trial.percent(50)).then(free_port);
        }
        let other = twin.run(&[]);
        let is_whole = (other.total, other.code) == (report.total, report.code);
        trial.run_holds(is_whole, || format!("{} cases, exit {:?}", other.total, other.code));
        trial.all_alike("over HTTP", report, &other);
    });
}

#[test]
fn shards_and_their_merge_give_the_verdicts_of_a_whole_run() {
    law(|trial, world, report| {
        let project = world.project();
        for (shard, file, outputs) in [("1/2", "1.json", "all"), ("2/2", "2.json", "once")] {
            let part = Report::of(&project, &["--shard", shard, "--outputs", outputs]);
            trial.all_alike("in a shard", report, &part);
            project.write(file, part.text);
        }
        let merged = Report::of(&project, &["merge", "2.json", "1.json"]);
        let is_whole = (merged.total, merged.code) == (report.total, report.code);
        trial.run_holds(is_whole, || format!("{} cases, exit {:?}", merged.total, merged.code));
        trial.all_alike("merged", report, &merged);
    });
}

#[test]
fn cached_answers_give_the_verdicts_of_fresh_ones() {
    law(|trial, world, report| {
        // The cache is filled under other rules, skips and entries, which must not stick to it.
        let mut earlier = world.unexcused();
        earlier.skips.truncate(world.skips.len() / 2);
        for corpus in &mut earlier.corpora {
            *corpus = Corpus { mode: "exact", ignore: vec!["/x"], ..corpus.clone() };
        }
        let (filled, project) = (earlier.project(), world.project());
        Report::of(&filled, &["--cache", "cache.csv"]);
        project.write("cache.csv", filled.read("cache.csv"));
        let levels = trial.pick(&["panic", "fail", "success", "ignored"]);
        let cached = Report::of(&project, &["--cache", "cache.csv", "--levels", levels]);
        trial.run_holds(cached.reused > 0, || "nothing was reused".into());
        trial.all_alike("cached", report, &cached);
    });
}

#[test]
fn an_answer_is_judged_beside_recordings_as_beside_their_implementations() {
    law(|trial, world, report| {
        let id = trial.pick(&["a", "b"]);
        let mut twin = world.clone();
        twin.recording = report.text.clone();
        twin.implementations.iter_mut().for_each(|it| it.recorded = it.id != id && !it.matrix);
        let recorded = twin.run(&[]);
        for (_, case) in world.cases().filter(|(_, case)| !case.cross) {
            let [live, recorded] = [report, &recorded].map(|report| {
                let verdict = report.on(case);
                (verdict.statuses(|it| twin.implementation(it).is_live()), &verdict.evidence)
            });
            trial.same(case, &format!("{id} beside processes, and recordings"), live, recorded);
        }
    });
}

#[test]
fn inspecting_a_case_gives_its_verdict() {
    law(|trial, world, report| {
        // `--inspect` runs even what is skipped.
        let runs = world.cases().map(|(_, case)| case).filter(|case| {
            !world.is_skipped(case) && !world.ids().iter().any(|id| world.is_skipped_on(case, id))
        });
        let (excused, plain): (Vec<_>, Vec<_>) = runs.partition(|case| {
            !world.entries(case).is_empty() || world.skips.iter().any(|skip| skip.selects(case))
        });
        let project = world.project();
        for case in [trial.pick(&excused), trial.pick(&plain)] {
            let inspected = Report::read(project.run(&["--inspect", &case.id, "--json"]));
            trial.same(case, "inspected", report.on(case).decided(), inspected.on(case).decided());
        }
    });
}

/// An answer that passes, and has all that the rules would compare.
fn right_reply(step: &Step, corpus: &Corpus) -> Reply {
    let mut output = match &step.expected {
        None => return Reply::Output(json!({"w": 0, "more": 1})),
        Some(Expected::Rejection(_)) => return Reply::Rejection("bad"),
        Some(Expected::Output(output)) => output.clone(),
        Some(Expected::Any { outputs, .. }) => outputs[0].clone(),
    };
    if let Value::Object(members) = &mut output {
        let fields = corpus.fields.iter().map(|field| &field[1..]).filter(|it| !it.contains('/'));
        for key in fields.chain((corpus.mode == "subset").then_some("more")) {
            members.entry(key).or_insert(Value::Null);
        }
    }
    Reply::Output(output)
}

#[test]
fn audit_foretells_the_evidence_of_a_run_in_which_all_pass() {
    law(|trial, world, _| {
        let mut twin = world.live().unexcused();
        twin.suite.drops_expected = false;
        twin.implementations.iter_mut().for_each(|it| it.lacks_methods = false);
        for (corpus, case) in world.cases() {
            for step in &case.steps {
                let (reply, step) = (right_reply(step, corpus), twin.step_mut(case, &step.name));
                world.ids().iter().for_each(|id| step.always(id, reply.clone()));
            }
        }
        let ids = Value::from_iter(world.cases().map(|(_, case)| &*case.id));
        let audit = format!("[audit]\nledger = 'ledger.toml'\nrequired = {ids}");
        let project = twin.project().config(&audit);
        let row = |id: &String| format!("[[row]]\nid = '{id}'\ncases = ['{id}']\n");
        let rows = world.cases().map(|(_, case)| row(&case.id));
        project.write("ledger.toml", String::from_iter(rows));
        let (run, audit) = (Report::of(&project, &[]), project.run(&["audit", "--json"]).json());
        for ((_, case), row) in world.cases().zip(audit["ledger"].as_array().unwrap()) {
            let verdict = run.on(case);
            // A miss fails no best-effort case, so its passes are not counted on.
            let counts = verdict.findings.is_empty() && case.parity != "best-effort";
            // A choice that leaves nothing to compare has no number, and is not the one foretold.
            let has_chosen =
                verdict.answers().filter(|(_, it)| it.is_opinion()).all(|(_, answer)| {
                    !matches!(case.step(&answer.step).expected, Some(Expected::Any { .. }))
                        || answer.choice.is_some()
                });
            if counts && has_chosen {
                let ran = if verdict.status == "skipped" { "none" } else { &verdict.evidence };
                trial.same(case, "run, and foretold", Some(ran), row["reaches"].as_str());
            }
        }
    });
}
