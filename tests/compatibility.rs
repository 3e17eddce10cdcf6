//! A project that version 0.1.0 stored still works, unchanged.

mod support;

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use support::{Project, Run};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/0.1.0");

fn stored() -> Project {
    let project = Project::empty();
    for entry in walkdir::WalkDir::new(FIXTURE).into_iter().map(Result::unwrap) {
        let name = entry.path().strip_prefix(FIXTURE).unwrap().to_str().unwrap();
        if entry.file_type().is_file() {
            project.write(name, fs::read(entry.path()).unwrap());
        }
    }
    project
}

/// The ids, digests, verdicts and answers of a report.
fn essence(report: &Value) -> Value {
    let pick = |object: &Value, keys: &[&str]| {
        Value::from_iter(keys.iter().map(|key| object[key].clone()))
    };
    let answer =
        |it: &Value| pick(it, &["status", "kind", "digest", "name", "step", "producer", "reason"]);
    let results = report["results"].as_array().unwrap().iter().map(|result| {
        let answers = result["implementations"].as_object().unwrap().iter().map(|(id, own)| {
            let steps = own["answers"].as_array().into_iter().flatten().map(answer);
            json!([id, answer(own), Value::from_iter(steps)])
        });
        json!([
            pick(result, &["id", "case_digest", "status", "evidence"]),
            Value::from_iter(answers)
        ])
    });
    json!([report["corpus_digest"], report["stale"], Value::from_iter(results)])
}

/// Runs it, and checks that its report says what the stored one does.
#[track_caller]
fn as_then(project: &Project, arguments: &[&str]) -> Value {
    let now = project.run(&[arguments, &["--json"]].concat()).exits(0).json();
    let then = serde_json::from_str(&project.read("whole/report.json")).unwrap();
    assert_eq!(essence(&now), essence(&then));
    assert_eq!((&now["passed"], &now["known"]), (&json!(9), &json!(6)));
    now
}

#[test]
fn its_config_and_adapters_give_the_same_ids_digests_and_verdicts() {
    as_then(&stored(), &[]);
}

#[test]
fn its_known_divergences_hold_and_recording_leaves_their_file_as_it_is() {
    let project = stored();
    let before = project.read("known-divergences.json");
    for suite in ["default", "crossed"] {
        let run = project.run(&["--suite", suite, "--record-known", "--reason", "new"]).exits(0);
        run.says("recorded 0 divergences, and dropped 0");
    }
    assert_eq!(project.read("known-divergences.json"), before);
}

#[test]
fn its_cache_answers_every_case_and_changed_sees_an_edit() {
    let project = stored();
    project.write("upper.sh", "exit 7");
    for _ in 0..2 {
        assert_eq!(as_then(&project, &["--cache", "cache.csv"])["reused"], 54);
    }
    project.run(&["--cache", "cache.csv", "--changed"]).exits(1).says("exited with code 7");
    as_then(&stored(), &["--cache", "cache.csv", "--changed"]);
}

#[test]
fn its_shards_merge_with_each_other_and_with_a_new_one() {
    let project = stored();
    as_then(&project, &["merge", "shard1", "shard2"]);
    project.run(&["--shard", "2/2", "--report-dir", "new"]).exits(0);
    as_then(&project, &["merge", "shard1", "new"]);
}

#[test]
fn its_reports_are_baselines_for_a_run_and_for_diff() {
    let project = stored();
    let old_json = project.read("whole/report.json");
    project.write("old/report.json", old_json);
    project.write("upper.sh", project.read("upper.sh").replace("a-z A-Z", "a-v A-V"));
    project.run(&["--report-dir", "whole"]).exits(1).says("2 newly failing");
    for old in ["old/report.json", "whole/report.csv"] {
        let run = project.run(&["diff", old, "whole"]).exits(1).says("2 newly failing");
        run.says("goldens/word.in").says("my-library 0.1.0  my-library 0.1.0");
    }
}

#[test]
fn its_ledger_passes_an_audit() {
    let project = stored();
    let script = "git init -q && git add -A && \
        git -c user.name=t -c user.email=t@example.org -c commit.gpgsign=false commit -qm stored";
    let output = Command::new("sh").args(["-c", script]).current_dir(project.root()).output();
    Run::from(output.unwrap()).exits(0);
    project.run(&["audit"]).exits(0).says("16 published cases").says("covered");
}

#[test]
fn its_report_makes_a_site() {
    let project = stored();
    project.run(&["site", "site", "whole"]).exits(0);
    assert!(project.read("site/implementations/tr.html").contains("known: tr knows only ASCII"));
}
