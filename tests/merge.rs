//! `--shard` and `merge`.

mod support;

use serde_json::{Value, json};
use support::{Project, Run};

/// Cases with every kind of answer and verdict.
fn mixed() -> Project {
    let steps = json!([
        {"name": "write", "input": {"v": 1}},
        {"name": "read", "input": {"$from": "write/v"}, "expected": 1},
    ]);
    let only = |id: &str, orders: Value| json!({"by": {id: orders}, "output": 1});
    Project::of(
        &["a", "b", "c"],
        json!([
            {"id": "right", "input": {"raw": "1.0"}, "expected": 1},
            {"id": "agreed", "input": {"raw": "[9007199254740993, \"\\ud800\"]"}},
            {"id": "odd", "input": only("b", json!({"output": 2}))},
            {"id": "skipped", "input": 1, "skip": true, "skip_reason": "slow"},
            {"id": "crash", "input": only("c", json!({"exit": 3})), "expected": 1},
            {"id": "no", "input": {"reject": {"name": "n", "code": 7}}, "expected_error": {"code": 7}},
            {"id": "lacking", "input": only("a", json!({"error": 2})), "parity_class": "intended"},
            {"id": "exempt", "input": {"output": 1, "result": {"usage": {"gas": 5}}}},
            {"id": "steps", "steps": steps},
            {"id": "cross", "cross": true, "steps": steps},
        ]),
    )
    .config("[[skip_test]]\ndesc = 'why'\ntests = ['exempt']\nimplementations = ['a']")
    .config("[[suite]]\nid = 'plain'\nignore_tests = ['cross']")
}

fn echoes(count: usize) -> Value {
    (0..count).map(|n| json!({"id": format!("v{n}"), "input": n, "expected": n})).collect()
}

/// Runs a part, and keeps its report as the file `name`.
fn part(project: &Project, name: &str, arguments: &[&str]) -> Run {
    let run = project.run(&[&["--json"], arguments].concat());
    project.write(name, &run.stdout);
    run
}

fn shards(project: &Project, count: usize, arguments: &[&str]) -> Vec<Run> {
    let shard = |index: usize| {
        let shard = format!("{index}/{count}");
        part(project, &index.to_string(), &[&["--shard", &shard], arguments].concat())
    };
    (1..=count).map(shard).collect()
}

/// A report without its times.
fn timeless(mut value: Value) -> Value {
    match &mut value {
        Value::Object(members) => {
            members.retain(|key, _| !["generated_at", "seconds", "micros"].contains(&key.as_str()));
            members.values_mut().for_each(|member| *member = timeless(member.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = timeless(item.take())),
        _ => {}
    }
    value
}

#[track_caller]
fn assert_same(merged: &Run, whole: &Run) {
    assert_eq!(merged.code, whole.code, "{}", merged.stderr);
    assert_eq!(timeless(merged.json()), timeless(whole.json()));
}

#[test]
fn merged_shards_give_the_report_and_exit_code_of_a_whole_run_and_start_nothing() {
    let project = mixed();
    let whole = project.run(&["--json"]).exits(1);
    shards(&project, 3, &[]);
    let started = project.pids();
    assert_same(&project.run(&["merge", "3", "1", "2", "--json"]), &whole);
    assert_eq!(project.pids(), started);
}

#[test]
fn runs_of_different_implementations_are_cross_checked_in_their_own_suite() {
    let project = mixed();
    let whole = project.run(&["--json", "--suite", "plain"]).exits(1);
    shards(&project, 2, &["--suite", "plain", "--impl", "c,a"]);
    part(&project, "b", &["--suite", "plain", "--impl", "b"]).exits(0);
    assert_same(&project.run(&["merge", "b", "1", "2", "--json"]), &whole);

    project.run(&["merge", "b"]).exits(0).says("no report has the answers of a, c");
    project.run(&["merge", "b", "--impl", "all"]).exits(2).says("a, c: in no report");
    project.run(&["merge", "b", "--suite", "default"]).exits(2).says("is of suite `plain`");
}

#[test]
fn a_cross_case_is_judged_on_the_pairs_that_ran_together() {
    let project = mixed();
    for (name, ids) in [("ab", "a,b"), ("a", "a"), ("b", "b")] {
        part(&project, name, &["--filter", "cross", "--impl", ids]);
    }
    part(&project, "c", &["--filter", "cross", "--impl", "c"]);
    let merged = project.run(&["merge", "ab", "c", "--json"]).exits(0).says("ran together");
    assert_eq!(merged.column("/evidence"), ["vertical"]);
    assert_eq!(merged.column("/implementations/c/status"), ["unverified"]);
    project.run(&["merge", "a", "b", "c"]).exits(2).says("nothing was verified");
}

#[test]
fn twenty_files_in_four_shards_are_even_disjoint_and_complete() {
    let project = Project::new(support::puppet("a"));
    for file in 0..20 {
        project.write(&format!("vectors/f{file}.json"), json!({"vectors": echoes(1)}).to_string());
    }
    assert!(shards(&project, 4, &[]).iter().all(|run| run.json()["passed"] == 5));
    let merged = project.run(&["merge", "1", "2", "3", "4", "--json"]).exits(0);
    assert_eq!(merged.column("/id"), Vec::from_iter(project.run(&["--list"]).stdout.lines()));
}

#[test]
fn a_shard_with_no_case_or_only_skipped_ones_still_merges() {
    let mut vectors = echoes(2);
    vectors[1]["parity_class"] = json!("unsupported");
    let project = Project::of(&["a"], vectors);
    let codes = Vec::from_iter(shards(&project, 3, &[]).iter().filter_map(|run| run.code));
    assert_eq!(codes, [0, 2, 2]);
    assert_same(&project.run(&["merge", "1", "2", "3", "--json"]), &project.run(&["--json"]));
}

#[test]
fn reports_that_do_not_add_up_to_one_run_exit_2_and_write_nothing() {
    let mut vectors = echoes(5);
    vectors[0]["expected"] = json!("wrong");
    let project = Project::of(&["a"], vectors);
    shards(&project, 2, &[]);
    part(&project, "third", &["--shard", "2/3"]);
    part(&project, "short", &["--shard", "1/2", "--fail-fast"]);
    part(&project, "narrow", &["--shard", "2/2", "--filter", "v*"]);
    project.write("cut", &project.read("2")[..900]);
    let project = project.vectors(echoes(5));
    part(&project, "later", &["--shard", "2/2"]);
    for (reports, cause) in [
        (&["1"][..], "shard 2/2 is missing"),
        (&["1", "2", "1"], "shard 1/2 is repeated"),
        (&["1", "third"], "different splits"),
        (&["short", "2"], "short: is of an incomplete run"),
        (&["1", "narrow"], "another --filter"),
        (&["1", "cut"], "EOF"),
        (&["1", "absent"], "absent: cannot be read"),
        (&["1", "vectors/t.json"], "is not a report"),
        (&["1", "later"], "later: is of a different corpus than 1"),
        (&["1", "2"], "different corpus than the one here"),
    ] {
        project
            .run(&[&["merge", "--report", "--exit-zero"], reports].concat())
            .exits(2)
            .says(cause);
    }
    assert!(!project.path("report").exists());
}

#[test]
fn a_report_is_believed_only_for_its_answers() {
    let project = Project::of(&["a"], json!([{"id": "v", "input": 1, "expected": 2}]));
    let report = part(&project, "1", &[]).exits(1).json();
    let merge_edited = |edit: fn(&mut Value)| {
        let mut report = report.clone();
        edit(&mut report["results"][0]);
        project.write("1", format!("{report:#}"));
        project.run(&["merge", "1"])
    };
    merge_edited(|result| result["status"] = json!("passed")).exits(1);
    merge_edited(|result| result["implementations"]["a"]["output"] = Value::Null)
        .exits(2)
        .says("does not match its digest");
    merge_edited(|result| result["implementations"] = json!({}))
        .exits(2)
        .says("no report has the answer of a to t/v");
    merge_edited(|result| result["id"] = json!("t/other")).exits(2).says("t/other");
}

#[test]
fn what_only_a_live_run_can_see_is_carried_over() {
    let project = Project::of(
        &["a"],
        json!([
            {"id": "once", "input": {"exit_once": "flag", "output": 1}, "expected": 1},
            {"id": "flaky", "input": {"show": "random"}, "expected": 1},
        ]),
    );
    shards(&project, 2, &[]);
    let merged = project.run(&["merge", "1", "2", "--json"]).exits(1);
    assert_eq!(merged.json()["faults"][0]["case"], "t/once");
    assert_eq!(merged.column("/implementations/a/instability"), ["-", "flaky"]);
}

#[test]
fn a_known_divergence_that_no_shard_can_see_is_stale_in_the_merge() {
    let mut vectors = echoes(3);
    vectors[2]["expected"] = json!("wrong");
    let project = Project::of(&["a"], vectors);
    project.run(&["--record-known", "--reason", "old"]).exits(0);
    let project = project.vectors(echoes(2));
    for shard in ["1", "2"] {
        project.run(&["--shard", &format!("{shard}/2"), "--report-dir", shard]).exits(0);
    }
    project.run(&["merge", "1", "2", "--report"]).exits(1).says("it names no case");
    assert!(project.path("report/report.json").exists());
}

#[test]
fn a_known_misreading_is_not_stale_because_the_two_ran_apart() {
    let steps = json!([
        {"name": "write", "input": {"by": {"a": {"output": {"by": {"b": {"output": 2}}, "output": 1}}},
                                    "output": {"output": 1}}},
        {"name": "read", "input": {"$from": "write"}, "expected": 1},
    ]);
    let mut vectors = echoes(1);
    vectors.as_array_mut().unwrap().push(json!({"id": "cross", "cross": true, "steps": steps}));
    let project = Project::of(&["a", "b"], vectors);
    project.run(&["--record-known", "--reason", "b misreads a"]).exits(0).says("recorded 1");
    part(&project, "a", &["--impl", "a"]).exits(0);
    part(&project, "b", &["--impl", "b"]).exits(0);
    project.run(&["merge", "a", "b"]).exits(0).says("ran together");
}

/// One machine's checkout, whose interpreter is wherever `$RUNS` says.
fn checkout(source: &str, version: &str) -> Project {
    let options = json!({"hello": {"version": "${VERSION}"}}).to_string();
    let command = json!(["${RUNS}", "-S", support::PUPPET, "a", options]);
    let config = format!("[[implementation]]\nid = 'a'\ncommand = {command}\nsources = ['lib']");
    let project = Project::new(config).vectors(echoes(2));
    project.write("lib/code.txt", source);
    project.write("lib/__pycache__/left-over", project.root().to_str().unwrap());
    project.write("version", version);
    std::os::unix::fs::symlink(&*support::PYTHON, project.path("python")).unwrap();
    project
}

fn on_machine(project: &Project, arguments: &[&str]) -> Run {
    let mut command = project.command(arguments);
    command.env("RUNS", project.path("python")).env("VERSION", project.read("version"));
    command.output().unwrap().into()
}

/// Merges a shard of each, after `edit` has had its way with the second report.
fn merge_of(here: &Project, there: &Project, edit: impl Fn(String) -> String) -> Run {
    here.write("1", on_machine(here, &["--json", "--shard", "1/2"]).exits(0).stdout);
    here.write("2", edit(on_machine(there, &["--json", "--shard", "2/2"]).exits(0).stdout));
    on_machine(here, &["merge", "1", "2"])
}

#[test]
fn shards_of_the_same_code_merge_whatever_their_paths_and_line_ends() {
    merge_of(&checkout("a\nb\n", "1"), &checkout("a\r\nb\r\n", "1"), |report| report)
        .exits(0)
        .omits("warning");
}

#[test]
fn shards_of_different_code_cannot_be_trusted() {
    let here = checkout("one", "1");
    let with_env = checkout("one", "1").config("env.MODE = 'fast'");
    for (there, cause) in [
        (checkout("two", "1"), "1 and 2 ran different code as a"),
        (with_env, "1 and 2 ran different code as a"),
        (checkout("one", "2"), r#"1 and 2 ran different versions of a, "1" and "2""#),
    ] {
        merge_of(&here, &there, |report| report).exits(2).says(cause);
    }
}

#[test]
fn a_report_with_no_portable_fingerprint_still_merges() {
    let older = |report: String| {
        assert!(report.contains("portable_fingerprint"));
        report.replace("portable_fingerprint", "unknown")
    };
    merge_of(&checkout("one", "1"), &checkout("one", "1"), older).exits(0);
}

#[test]
fn one_that_declines_a_method_which_it_listed_fails_in_the_merge_too() {
    let reading = json!({"output": 1, "by": {"b": {"error": 2}}, "of": {"$from": "write"}});
    let steps = json!([
        {"name": "write", "input": 1},
        {"name": "read", "input": reading, "expected": 1},
    ]);
    let lists = support::puppet_with("b", json!({"hello": {"methods": ["*"]}}));
    let project = Project::new(support::puppet("a") + &lists)
        .vectors(json!([{"id": "x", "cross": true, "steps": steps}]));
    project.write("whole.json", project.run(&["--json"]).exits(1).stdout);
    project.run(&["merge", "whole.json"]).exits(1).says("1 failed");
}
