//! From many failures to their few causes, and what can be done with a cause.

#[path = "support/reported.rs"]
mod reported;
mod support;

use std::process::Command;

use serde_json::{Value, json};
use support::{PYTHON, Project, Run, puppet, puppet_with};

const KNOWN: &str = "known-divergences.json";

/// Of 60 cases, `a` and `b` get `/x` wrong alike in the first 40, and `c` rejects the last 30.
fn two_bugs() -> Project {
    let vector = |number: usize| {
        let mut by = json!({});
        for id in ["a", "b"].into_iter().filter(|_| number < 40) {
            by[id] = json!({"output": {"x": number + 1}});
        }
        if number >= 30 {
            by["c"] = json!({"reject": {"name": "range"}});
        }
        let padding = " ".repeat(if number % 10 == 7 { number } else { 100 });
        let input = json!({"output": {"x": number}, "by": by, "padding": padding});
        json!({"id": format!("v{number}"), "input": input, "expected": {"x": number}})
    };
    let config = ["recheck = 0\n", &puppet("a"), &puppet("b"), &puppet("c")].concat();
    Project::new(config).vectors((0..60).map(vector).collect())
}

fn causes(project: &Project, more: &[&str]) -> Vec<Value> {
    let report = project.run(&[&["--json"], more].concat()).json();
    report["causes"].as_array().unwrap().clone()
}

fn ids(project: &Project, more: &[&str]) -> Vec<String> {
    causes(project, more).iter().map(|cause| cause["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn answers_are_grouped_by_cause_and_a_case_with_two_bugs_counts_under_both() {
    let project = two_bugs();
    let facts = |it: &Value| json!([it["implementations"], it["count"], it["example"]]);
    let found = causes(&project, &[]);
    let expected = [json!([["a", "b"], 80, "t/v7"]), json!([["c"], 30, "t/v47"])];
    assert_eq!(Vec::from_iter(found.iter().map(facts)), expected);
    let text = project.run(&[]).exits(1).stdout;
    let shown = text.lines().filter(|line| line.starts_with("CAUSE") || line.starts_with("FAIL "));
    let second_words = Vec::from_iter(shown.map(|line| line.split(' ').nth(1).unwrap()));
    assert_eq!(json!(second_words), json!([found[0]["id"], "t/v7", found[1]["id"], "t/v47"]));
}

#[test]
fn a_cause_has_one_id_in_any_order_part_or_merge_of_a_run() {
    let project = two_bugs();
    let whole = causes(&project, &[]);
    assert_eq!(causes(&project, &["--shuffle", "3", "--jobs", "1"]), whole);
    assert_eq!(ids(&project, &["--filter", "v33"]), ids(&project, &[]));
    for (shard, folder) in [("1/2", "one"), ("2/2", "two")] {
        project.run(&["--shard", shard, "--report-dir", folder]).exits(1);
    }
    assert_eq!(causes(&project, &["merge", "one", "two"]), whole);
}

#[test]
fn implementations_that_are_wrong_in_different_ways_share_no_cause() {
    let by = json!({"a": {"output": 2}, "b": {"output": 3}});
    let project =
        Project::of(&["a", "b"], json!([{"id": "x", "input": {"by": by}, "expected": 1}]));
    assert_eq!(ids(&project, &[]).len(), 2);
}

#[test]
fn the_output_fits_two_screens_however_many_causes_and_stale_entries_there_are() {
    let project = Project::new(format!("recheck = 0\n{}", puppet("a")));
    let write = |wrong: &str| {
        for group in 0..200 {
            let vector = |id| json!({"id": id, "input": u8::from(id == wrong), "expected": 0});
            let file = json!({"vectors": [vector("one"), vector("two")]});
            project.write(&format!("vectors/m{group}.json"), file.to_string());
        }
    };
    write("one");
    project.run(&["--record-known", "--reason", "r"]).exits(0);
    write("two");
    let run = project.run(&[]).exits(1).says("more causes, with").says("192 more stale");
    assert!(run.text().lines().count() <= 100, "{}", run.text());
    assert_eq!(project.run(&["--verbose"]).stdout.matches("CAUSE").count(), 200);
}

#[test]
fn each_cause_is_recorded_with_its_own_reason_and_the_last_ends_in_ok() {
    let project = two_bugs();
    let ids = ids(&project, &[]);
    let record = |id, reason| project.run(&["--record-known", "--cause", id, "--reason", reason]);
    record(&ids[1], "narrow").exits(1).says("recorded 30").says("80 failures left");
    let before = project.read(KNOWN);
    record(&ids[1], "again").exits(2).says("no failed answer of this run has the cause");
    record("nonsense", "r").exits(2).says("copy the id");
    assert_eq!(project.read(KNOWN), before);
    record(&ids[0], "off by one").exits(0).says("OK  known-divergences.json").omits("FAILED");
    let run = project.run(&["--json", "--filter", "v35"]).exits(0);
    let reasons = ["a", "c"].map(|id| run.column(&format!("/implementations/{id}/reason")));
    assert_eq!(reasons, [["off by one"], ["narrow"]]);
}

#[test]
fn a_cause_in_one_field_leaves_the_other_field_of_the_same_answer_failing() {
    let vector =
        json!({"id": "x", "input": {"output": {"p": 2, "q": 2}}, "expected": {"p": 1, "q": 1}});
    let project = Project::of(&["a"], json!([vector])).config("[[corpus]]\nfields = ['/p', '/q']");
    let before = ids(&project, &[]);
    project.run(&["--record-known", "--cause", &before[0], "--reason", "r"]).exits(1);
    assert_eq!(ids(&project, &[]), before[1..]);
}

/// Two cases whose recorded values are out of date, in different fields.
fn outdated() -> Project {
    let vector = |key: &str| json!({"id": key, "input": {"output": {key: 2}}, "expected": {key: 1}, "recorded_by": "a"});
    Project::of(&["a"], json!([vector("p"), vector("q")]))
}

#[test]
fn accepting_a_cause_leaves_the_other_cases_as_they_are() {
    let project = outdated();
    let before = ids(&project, &[]);
    project.run(&["--accept", "--cause", &before[1]]).exits(1).says("1 case accepted");
    assert_eq!(ids(&project, &[]), before[..1]);
    project.run(&["--accept", "--cause", &before[1]]).exits(2).says("no failed answer");
    project.run(&["--cause", &before[0]]).exits(2).says("--record-known");
}

#[test]
fn a_stale_entry_is_dropped_with_no_reason_and_a_failure_is_not_recorded_without_one() {
    let vector = |id, output| json!({"id": id, "input": output, "expected": 1});
    let project = Project::of(&["a"], json!([vector("x", 2), vector("y", 2)]));
    project.run(&["--record-known"]).exits(2).says("needs --reason");
    assert!(!project.has(KNOWN));
    project.run(&["--record-known", "--reason", "why"]).exits(0);
    let project = project.vectors(json!([vector("x", 1), vector("y", 2)]));
    project.run(&["--record-known"]).exits(0).says("dropped 1");
    project.run(&[]).exits(0).says("1 known");
}

/// Its one case expects 1, and is answered by `tool.sh`.
fn scripted() -> Project {
    let exec = "exec.t = { command = ['sh', 'tool.sh'], stdout_as = 'json' }";
    Project::new(format!("recheck = 0\n[[implementation]]\nid = 'a'\n{exec}"))
        .vectors(json!([{"id": "x", "input": {}, "expected": 1}]))
}

#[test]
fn a_flaky_answer_may_be_right_or_wrong_and_a_crash_is_news_unless_it_was_recorded() {
    let project = scripted();
    let run = |script: &str, arguments: &[&str]| {
        project.write("tool.sh", script);
        project.run(arguments)
    };
    let record = ["--record-known", "--flaky", "--reason", "a race"];
    run("echo 2", &record).exits(0);
    run("echo 3", &[]).exits(0).says("1 known");
    run("echo 1", &["--record-known"]).exits(0).says("1 passed").says("dropped 0");
    run("exit 9", &[]).exits(1).omits("STALE");
    run("exit 9", &record).exits(0);
    ["exit 9", "echo 1", "echo 4"].into_iter().for_each(|script| _ = run(script, &[]).exits(0));
    let project = project.vectors(json!([{"id": "x", "input": {}, "expected": 4}]));
    project.run(&[]).exits(1).says("the case has changed");
}

#[test]
fn diff_takes_folders_and_sees_a_wrong_answer_change_or_become_a_crash() {
    let project = scripted();
    for (folder, script) in
        [("two", "echo 2"), ("same", "echo 2.0"), ("three", "echo 3"), ("gone", "exit 9")]
    {
        project.write("tool.sh", script);
        project.run(&["--report-dir", folder]).exits(1);
    }
    project.run(&["diff", "two", "same"]).exits(0).says("no case changed");
    project.run(&["diff", "two", "three"]).exits(0).says("t/x  a: another wrong answer");
    project.run(&["diff", "two", "gone"]).exits(1).says("t/x  a: failed -> crashed");
    project.run(&["diff", "gone", "two"]).exits(0).says("1 failing differently");
    project.write("tool.sh", "echo 4");
    project.run(&["--report-dir", "two"]).says("1 failing differently");
}

#[test]
fn diff_names_the_versions_on_both_sides() {
    let project = Project::of(&["a"], json!([reported::vector("x", &[])]));
    project.run(&["--report"]).exits(0);
    project.write("Config.toml", puppet_with("a", json!({"hello": {"version": "2"}})));
    project.run(&["--report-dir", "new"]).exits(0);
    for old in ["report", reported::newest(&project, "csv").to_str().unwrap()] {
        project.run(&["diff", old, "new"]).exits(0).says("puppet 1  puppet 2");
    }
}

fn conflict(ours: &str, theirs: &str) -> String {
    format!("<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> other\n")
}

#[test]
fn a_merge_conflict_is_named_in_every_kind_of_file() {
    for (file, text) in [
        (KNOWN, format!("{{\"divergences\": [\n{}]}}", conflict("", ""))),
        ("vectors/t.json", format!("{{\"vectors\": [\r\n{}]}}", conflict("", ""))),
        ("Config.toml", format!("\n{}", conflict("recheck = 1", "recheck = 2"))),
    ] {
        let project = scripted();
        project.write(file, text);
        project.run(&[]).exits(2).says(&format!("{file}:2:")).says("has a merge conflict");
    }
    let project = Project::new(
        "[[implementation]]\nid = 'a'\nexec.m = { command = ['cat'], stdin = '/text' }\n\
         [[corpus]]\npath = 'c'\nformat = 'golden'\nmethod = 'm'\n\
         golden = { inputs = ['*.in'], expected = [{ file = '{stem}.out' }] }",
    );
    project.write("c/x.in", "one\n");
    project.write("c/x.out", conflict("one", "two"));
    project.run(&[]).exits(1).says("the expected value has a merge conflict");
    // A tool that merges may rightly print such text.
    project.write("c/x.in", conflict("one", "two"));
    project.run(&[]).exits(0).omits("conflict");
}

#[test]
fn a_long_value_is_shown_once_and_as_the_lines_that_differ() {
    let text = |middle| format!("{0}{middle}\n{0}", "a line of the text\n".repeat(100));
    let vector = json!({"id": "x", "input": {"output": text("new")}, "expected": text("old")});
    let run = Project::of(&["a", "b", "c", "d"], json!([vector])).run(&["--inspect", "x"]);
    let run = run.exits(1).says("the same as a").says("-  101 old\n    +  101 new\n");
    assert!(run.text().len() < 4000, "{}", run.text());
}

#[test]
fn an_offset_into_hex_counts_bytes() {
    let vector = |id, output, expected| json!({"id": id, "input": output, "expected": expected});
    let vectors = [vector("hex", "0x00ff01", "0x00ff02"), vector("decimal", "1234", "1235")];
    let run = Project::of(&["a"], json!(vectors)).run(&[]).exits(1);
    run.says("byte 2 of the hex (character 7)").says("the output, byte 3\n");
}

#[test]
fn accepting_shows_the_change_in_a_long_value_and_keeps_the_order_of_its_keys() {
    let long = "x".repeat(500);
    let output = format!(r#"{{"a":{{"m":1.0,"n":2}},"added":0,"z":"{long}new"}}"#);
    let project = Project::new(puppet("a"));
    let expected = format!(r#"{{"z":"{long}old","a":{{"n":2,"m":1}}}}"#);
    let input = json!({ "raw": output });
    let vectors = format!(r#"{{"vectors":[{{"id":"x","input":{input},"expected":{expected}}}]}}"#);
    project.write("vectors/t.json", vectors);
    project.run(&["--accept", "--force"]).exits(0).says("xxold").says("xxnew");
    let written = format!(r#""expected":{{"z":"{long}new","a":{{"n":2,"m":1.0}},"added":0}}"#);
    assert!(project.read("vectors/t.json").contains(&written));
}

/// Runs `review` in a terminal, and types each reply when its prompt has appeared.
fn review(project: &Project, replies: &[(&str, &str)]) -> Run {
    let typist = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/support/typist.py");
    let mut command = Command::new(&*PYTHON);
    command.args([
        typist,
        &json!(replies).to_string(),
        env!("CARGO_BIN_EXE_orchestrator"),
        "review",
    ]);
    command.current_dir(project.root()).env("NO_COLOR", "1").output().unwrap().into()
}

const KEYS: &str = "[q]uit";
const WHY: &str = "goes back";

#[test]
fn review_records_inspects_and_skips_cause_by_cause() {
    let project = two_bugs();
    let first =
        [(KEYS, "i"), (KEYS, "r"), (WHY, "\n"), (KEYS, "r"), (WHY, "off by one\n"), (KEYS, "s")];
    review(&project, &first).exits(1).says("defined at").says("1 cause settled, 1 left");
    project.run(&[]).exits(1).says("30 failed, 30 known");
    let second =
        [(KEYS, "o"), (KEYS, "r"), (WHY, "rare\n"), (KEYS, "f"), (WHY, "=\n"), (KEYS, "q")];
    review(&project, &second).exits(1).says("case 3 of 30");
    assert_eq!(project.read(KNOWN).matches("\"flaky\"").count(), 1);
    review(&project, &[(KEYS, "r"), (WHY, "narrow\n")]).exits(0).says("recorded 28");
    project.run(&[]).exits(0).says("60 known");
}

#[test]
fn review_shows_inputs_picks_some_cases_and_repeats_an_earlier_reason_by_its_number() {
    let vector = |number: u8| json!({"id": format!("v{number}"), "input": number, "expected": 0});
    let project = Project::of(&["a"], (1..=5).map(vector).collect());
    let which = "as in 1 3";
    let first = [
        [(KEYS, "p"), (which, "2 6\n"), (which, "1, 3-4\n"), (KEYS, "r")],
        [(WHY, "1\n"), (WHY, "one bug\n"), (KEYS, "o"), (KEYS, "r")],
    ];
    let replies = [&first.concat()[..], &[(WHY, "another\n"), (KEYS, "q")]].concat();
    let run = review(&project, &replies).exits(1).says(" 4  t/v4  4").says("input: 2");
    run.says("`6` is not among 1-5").says("1 stands for no reason");
    review(&project, &[(KEYS, "r"), (WHY, "2\n")]).exits(0).says(" 2  one bug");
    let reasons = project.run(&["--json"]).exits(0).column("/implementations/a/reason");
    assert_eq!(reasons, ["one bug", "another", "one bug", "one bug", "one bug"]);
}

#[test]
fn review_accepts_into_one_file_twice_and_needs_a_terminal() {
    let project = outdated();
    project.run(&["review"]).exits(2).says("needs a terminal");
    review(&project, &[(KEYS, "a"), (KEYS, "\u{3}")]).exits(130);
    project.run(&[]).exits(1).says("1 passed");
    let project = outdated();
    review(&project, &[(KEYS, "a"), (KEYS, "a")]).exits(0).says("2 causes settled");
    project.run(&[]).exits(0).says("2 passed");
}
