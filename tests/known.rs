//! Known divergences excuse exactly what was recorded.

mod support;

use serde_json::{Value, json};
use support::Project;

const FILE: &str = "known-divergences.json";

/// `c` disagrees with `a` and `b`, and the divergence is recorded.
fn recorded() -> Project {
    let project = Project::of(
        &["a", "b", "c"],
        json!([
            {"id": "odd (1) [*] #", "input": {"output": 1, "by": {"c": {"output": 2}, "d": {"output": 3}}}},
            {"id": "fine", "input": 1, "expected": 1},
        ]),
    );
    project.run(&[]).exits(1);
    project
        .run(&["--record-known", "--reason", "c rounds up"])
        .exits(0)
        .says("recorded 1 divergence");
    project
}

/// Makes the implementation `c` answer as another puppet does.
fn answer_as(project: &Project, other: &str) {
    project.write(
        "Config.toml",
        project.read("Config.toml").replace(r#","c","#, &format!(r#","{other}","#)),
    );
}

fn entries(project: &Project) -> Vec<Value> {
    let file: Value = serde_json::from_str(&project.read(FILE)).unwrap();
    file["divergences"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|group| group["entries"].as_array().unwrap().clone())
        .collect()
}

#[test]
fn a_recorded_divergence_is_known_and_recording_again_changes_nothing() {
    let project = recorded();
    let run = project.run(&["--json"]).exits(0);
    assert_eq!(run.column("/status"), ["known", "passed"]);
    assert_eq!(run.column("/implementations/c/reason"), ["c rounds up", "-"]);
    let before = project.read(FILE);
    project.run(&["--record-known", "--reason", "another"]).exits(0);
    assert_eq!(project.read(FILE), before);
    insta::assert_snapshot!(before);
}

#[test]
fn an_entry_that_now_passes_fails_the_run_until_it_is_dropped() {
    let project = recorded();
    answer_as(&project, "a");
    project.run(&[]).exits(1).says("t/odd (1) [*] # on c: it now passes");
    project.run(&["--record-known", "--reason", "fixed"]).exits(0).says("dropped 1");
    project.run(&[]).exits(0);
}

#[test]
fn another_wrong_answer_is_not_excused() {
    let project = recorded();
    answer_as(&project, "d");
    assert_eq!(
        project.run(&["--json"]).exits(1).says("another wrong answer").column("/status"),
        ["failed", "passed"]
    );
    project.run(&["--record-known", "--reason", "worse"]).exits(0);
    assert_eq!(entries(&project).iter().map(|entry| &entry["excerpt"]).collect::<Vec<_>>(), ["3"]);
}

#[test]
fn an_entry_for_a_changed_or_missing_case_fails_the_run() {
    let project = recorded();
    let vectors = project.read("vectors/t.json");
    project.write("vectors/t.json", vectors.replace("\"d\"", "\"e\""));
    project.run(&[]).exits(1).says("the case has changed");
    project.write("vectors/t.json", vectors.replace("odd", "renamed").replace("\"c\"", "\"e\""));
    project.run(&[]).exits(1).says("it names no case");
    project.run(&["--filter", "fine"]).exits(0);
}

#[test]
fn an_entry_is_not_tested_without_its_case_or_those_it_was_recorded_against() {
    let project = recorded().config("[[suite]]\nid = 'other'\npaths = ['vectors/u.json']\n[[suite]]\nid = 'less'\nignore_tests = ['odd*']");
    project.write(
        "vectors/u.json",
        json!({"vectors": [{"id": "x", "input": 1, "expected": 1}]}).to_string(),
    );
    for arguments in [
        ["--impl", "c"],
        ["--impl", "a,c"],
        ["--impl", "a,b"],
        ["--suite", "other"],
        ["--suite", "less"],
        ["--shard", "2/2"],
    ] {
        project.run(&arguments).exits(0);
    }
    project.run(&["--impl", "a,b", "--record-known", "--reason", "nothing"]).exits(0);
    assert_eq!(entries(&project).len(), 1);
}

#[test]
fn an_entry_for_one_field_leaves_the_others_judged() {
    let by = json!({"a": {"output": {"result": 1, "budget": 2}}, "worse": {"output": {"result": 2, "budget": 2}}});
    let project = Project::of(
        &["a"],
        json!([{"id": "x", "input": {"by": by}, "expected": {"result": 1, "budget": 1}}]),
    );
    let project = project.config("[[corpus]]\nfields = ['/result', '/budget']");
    project.run(&["--record-known", "--reason", "old costs"]).exits(0);
    assert_eq!(entries(&project)[0]["field"], "/budget");
    project.run(&[]).exits(0);
    project.write("Config.toml", project.read("Config.toml").replace(r#","a","#, r#","worse","#));
    project.run(&[]).exits(1).says("/result: not the expected value").omits("STALE");
}

#[test]
fn crashes_and_ties_can_be_known_but_a_failure_to_start_cannot() {
    let project = Project::of(
        &["a", "b"],
        json!([
            {"id": "tie", "input": {"output": 1, "by": {"b": {"output": 2}}}},
            {"id": "crash", "input": {"output": 1, "by": {"b": {"exit": 3}}}, "expected": 1},
        ]),
    );
    project.run(&["--record-known", "--reason", "why"]).exits(0).says("recorded 3");
    assert_eq!(project.run(&["--json"]).exits(0).json()["known"], 2);
    let before = project.read(FILE);
    let project = project.config("[[implementation]]\nid = 'dead'\ncommand = ['false']");
    project.run(&["--record-known", "--reason", "why"]).exits(2).says("nothing was recorded");
    assert_eq!(project.read(FILE), before);
}

#[test]
fn a_suite_that_changes_its_cases_has_entries_of_its_own() {
    let project = recorded().config("[[suite]]\nid = 'crossed'\nexpected = false");
    project.run(&["--suite", "crossed"]).exits(1).omits("STALE");
    project.run(&["--suite", "crossed", "--record-known", "--reason", "here too"]).exits(0);
    project.run(&["--suite", "crossed"]).exits(0);
    project.run(&[]).exits(0);
}

#[test]
fn a_damaged_file_is_an_error_with_its_line_and_a_reason_is_required() {
    let project = recorded();
    project.run(&["--record-known", "--reason", " "]).exits(2).says("--reason");
    project.write(FILE, project.read(FILE).replace("\"digest\"", "\"digets\""));
    project.run(&[]).exits(2).says("known-divergences.json:7:").says("digets");
}

#[test]
fn an_entry_that_names_no_case_is_stale_only_where_it_would_have_been_run() {
    let project = recorded()
        .vectors(json!([{"id": "fine", "input": 1, "expected": 1}]))
        .config("[[suite]]\nid = 'few'\nallow_tests = ['fine']")
        .config("[[suite]]\nid = 'apart'\npaths = ['vectors/u.json']")
        .config("[[suite]]\nid = 'all'\npaths = ['vectors']\nallow_tests = ['t']");
    project.write("vectors/u.json", project.read("vectors/t.json"));
    for arguments in [["--suite", "few"], ["--suite", "apart"], ["--impl", "a,b"]] {
        project.run(&arguments).exits(0);
    }
    project.run(&["--suite", "all"]).exits(1).says("names no case");
}

#[test]
fn a_timeout_is_stale_only_in_a_suite_that_waits_as_long() {
    let project = Project::new(support::puppet("a") + "timeout = '100ms'")
        .vectors(json!([{"id": "slow", "input": {"sleep": 1, "output": 1}, "expected": 1}]))
        .config("[[suite]]\nid = 'patient'\ntimeout = '1m'");
    project.run(&["--record-known", "--reason", "slow"]).exits(0);
    project.run(&["--suite", "patient"]).exits(0).says("1 passed");
    project.run(&[]).exits(0).says("1 known");
    project.write("Config.toml", project.read("Config.toml").replace("100ms", "1m"));
    project.run(&[]).exits(1).says("it now passes");
}

#[test]
fn an_implementation_keeps_its_entries_in_a_file_of_its_own() {
    let project = recorded().config("known_divergences = './c/known.json'");
    project.run(&[]).exits(0).says("1 known");
    project.run(&["--record-known", "--reason", "other"]).exits(0).says("c/known.json");
    assert_eq!(entries(&project), Vec::<Value>::new());
    assert!(project.read("c/known.json").contains("c rounds up"));
    project.run(&[]).exits(0).says("1 known");

    answer_as(&project, "d");
    project.run(&[]).exits(1).says("STALE");
    project.run(&["--record-known", "--reason", "anew"]).exits(0).omits(FILE);
    assert!(!project.read("c/known.json").contains("c rounds up"));
    project.run(&[]).exits(0);
}

#[test]
fn the_file_of_one_implementation_cannot_excuse_another() {
    let project = recorded().config(&(support::puppet("e") + "known_divergences = 'e.json'"));
    std::fs::rename(project.path(FILE), project.path("e.json")).unwrap();
    project.run(&[]).exits(2).says("e.json").says("has an entry for c");
}
