//! `recorded`: the answers of implementations that are not here.

#[path = "support/reported.rs"]
mod reported;
mod support;

use std::fs;

use reported::newest;
use serde_json::{Value, json};
use support::{Project, puppet};

fn case(id: &str, [mine, a, b]: [u8; 3]) -> Value {
    let by = json!({"mine": {"output": mine}, "a": {"output": a}, "b": {"output": b}});
    json!({"id": id, "input": {"by": by}})
}

fn recorded(id: &str) -> String {
    format!("[[implementation]]\nid = '{id}'\nrecorded = 'published.json'\n")
}

/// `mine` is live, and `a` and `b` come from a report of these vectors.
fn downstream(vectors: Value) -> Project {
    let report = Project::of(&["a", "b"], vectors.clone()).run(&["--json"]).stdout;
    let project = Project::new(puppet("mine") + &recorded("a") + &recorded("b")).vectors(vectors);
    project.write("published.json", report);
    project
}

#[test]
fn recorded_answers_vote_and_only_a_live_one_decides_a_case() {
    let steps = json!([
        {"name": "one", "input": {"n": 1}},
        {"name": "two", "input": {"$from": "one/n"}, "expected": 1},
    ]);
    let project = downstream(json!([
        case("all", [1, 1, 1]),
        case("mine-is-odd", [2, 1, 1]),
        case("b-is-odd", [1, 1, 2]),
        {"id": "a-exits", "input": {"output": 1, "by": {"a": {"exit": 3}}}, "expected": 1},
        {"id": "mine-lacks-it", "input": {"by": {"mine": {"error": -32601}}}, "parity_class": "intended"},
        {"id": "steps", "steps": steps},
        {"id": "cross", "steps": steps, "cross": true},
    ]));
    let run = project.run(&["--json"]).exits(1).omits("warning:");
    let (p, f, s) = ("passed", "failed", "skipped");
    assert_eq!(run.column("/status"), [p, f, p, p, s, p, s]);
    assert_eq!(run.column("/implementations/a/status"), [p, p, p, "warned", p, p, "ignored"]);
    assert_eq!(run.column("/implementations/b/status")[2], "warned");
    assert!(project.requests("a").is_empty());
    project.run(&["--inspect", "t/mine-is-odd"]).exits(1).says("odd one out: mine");
}

#[test]
fn reports_give_the_date_and_version_also_at_second_hand() {
    let project = downstream(json!([case("x", [1, 1, 1])]));
    let mut report: Value = serde_json::from_str(&project.read("published.json")).unwrap();
    report["generated_at"] = "2001-02-03T04:05:06Z".into();
    project.write("published.json", report.to_string());
    for _ in 0..2 {
        let run =
            project.run(&["--json", "--report"]).exits(0).says("puppet 1  recorded 2001-02-03");
        assert_eq!(run.json()["implementations"][1]["recorded"], "2001-02-03T04:05:06Z");
        assert!(
            fs::read_to_string(newest(&project, "html")).unwrap().contains("recorded 2001-02-03")
        );
        project.write("published.json", run.stdout);
    }
}

#[test]
fn a_case_that_is_new_or_changed_is_ignored_with_a_warning_whole_merged_or_cached() {
    let project =
        downstream(json!([case("same", [1, 1, 1]), case("changed", [1, 1, 1])])).vectors(json!([
            case("same", [1, 1, 1]),
            case("changed", [1, 2, 2]),
            case("new", [1, 1, 1])
        ]));
    for shard in ["1", "2"] {
        project.write(shard, project.run(&["--json", "--shard", &format!("{shard}/2")]).stdout);
    }
    let cached = &["--json", "--cache", "cache.csv", "--changed"][..];
    for arguments in [&["--json"][..], &["merge", "--json", "1", "2"], cached, cached] {
        let run =
            project.run(arguments).exits(0).says("it is new since").says("it has changed since");
        assert_eq!(run.column("/status"), ["passed", "skipped", "skipped"]);
        assert_eq!(run.column("/implementations/a/status"), ["passed", "ignored", "ignored"]);
        run.omits("cannot see");
    }
}

#[test]
fn a_recording_cannot_make_a_run_green_by_itself() {
    let project = downstream(json!([{"id": "x", "input": 1, "expected": 1}]));
    project.run(&["--impl", "a,b"]).exits(2).says("no implementation under test ran");
    let project = project.vectors(json!([{"id": "y", "input": 1, "expected": 1}]));
    project.run(&[]).exits(2).says("none of the recorded answers of a");
}

#[test]
fn an_answer_that_was_edited_or_compared_more_loosely_is_not_used() {
    let project = downstream(json!([case("x", [7, 8, 8]), case("y", [1, 1, 1])]));
    let report = project.read("published.json");
    project.write("published.json", report.replace(r#""output":"8""#, r#""output":"7""#));
    assert_eq!(
        project.run(&["--json"]).says("was edited").column("/status"),
        ["skipped", "passed"]
    );

    let project = downstream(json!([{"id": "x", "input": {"raw": "[ 1 ]"}, "expected": [1]}]));
    let run = project.config("[[corpus]]\npath = 'vectors'\nmatch = 'bytes'").run(&["--json"]);
    assert_eq!(run.column("/implementations/a/status"), ["ignored"]);
}

#[test]
fn a_report_that_is_missing_broken_or_lacks_the_id_is_named() {
    let project = downstream(json!([case("x", [1, 1, 1])])).config(&recorded("c"));
    project.run(&[]).exits(2).says("published.json has no answers of c");
    let project = project.config("optional = true");
    project.run(&[]).exits(0).says("c is optional");
    project.write("published.json", &project.read("published.json")[..300]);
    project.run(&[]).exits(2).says("published.json").says("EOF");
    fs::remove_file(project.path("published.json")).unwrap();
    project.run(&[]).exits(2).says("published.json does not exist");
    project.config("command = ['x']").run(&[]).exits(2).says("has no `command`");
}

#[test]
fn the_report_of_the_last_release_can_be_the_baseline_and_is_never_replaced() {
    let wrong = json!({"id": "wrong", "input": {"output": 2, "by": {"worse": {"output": 3}}}, "expected": 1});
    let project =
        Project::of(&["mine"], json!([wrong, {"id": "right", "input": 1, "expected": 1}]));
    project.run(&["--report"]).exits(1);
    let keys = "baseline = true\nrecorded_id = 'mine'";
    let project = project.config(&(recorded("old").replace("published", "report/report") + keys));
    project.run(&[]).exits(0).says("1 passed, 0 failed, 1 known");
    project
        .write("Config.toml", project.read("Config.toml").replace(r#","mine","#, r#","worse","#));
    for _ in 0..2 {
        project.run(&["--report"]).exits(2).says("would replace report/report.json");
        project.run(&[]).exits(1);
    }
    project.write("Config.toml", project.read("Config.toml").replace("/report.json", ""));
    project.run(&["--report"]).exits(2).says("would replace report,");
}

#[test]
fn no_way_to_write_a_report_replaces_a_recording() {
    let project = Project::of(&["mine"], json!([{"id": "x", "input": 1, "expected": 1}]));
    project.run(&["--report"]).exits(0);
    let kept = project.read("report/report.json");
    let entry = recorded("old").replace("published", "report/report") + "recorded_id = 'mine'";
    let project = project.config(&entry);
    let config = project.read("Config.toml");
    let refuses = |config: &str, flags: &[&str], why: &str| {
        project.write("Config.toml", config);
        project.run(&[flags, &["--report"]].concat()).exits(2).says(why);
        assert!(project.read("report/report.json") == kept, "{flags:?} replaced it:\n{config}");
    };
    for flags in [&["--inspect", "t/x"][..], &["--accept"], &["--record-known"]] {
        refuses(&config, flags, "would replace report/report.json");
    }
    refuses(&config, &["--suite", "absent"], "absent");
    refuses(&config.replace("recorded =", "recoded ="), &[], "recoded");
    refuses(&format!("{config}[[corpus"), &[], "Config.toml");

    project.write("Config.toml", config.replace("report/report", "elsewhere") + "[[corpus");
    project.run(&["--report"]).exits(2);
    assert!(project.read("report/report.json") != kept, "the last run's report stands for it");
}

#[test]
fn each_output_once_serves_merge_and_recorded_and_none_is_refused_by_both() {
    let big = |size: usize| json!({ "size": size });
    let steps = json!([{"name": "one", "input": big(9000)}, {"name": "two", "input": big(9001)}]);
    let vectors = json!([{"id": "x", "input": big(9002)}, {"id": "steps", "steps": steps}]);
    let (upstream, project) = (Project::of(&["a", "b"], vectors.clone()), downstream(vectors));
    for (outputs, copies, code) in [("all", 8, 0), ("once", 3, 0), ("none", 0, 2)] {
        let report = upstream.run(&["--json", "--outputs", outputs]).exits(0).stdout;
        assert_eq!(report.matches(&"x".repeat(9000)).count(), copies, "{outputs}");
        [&upstream, &project].iter().for_each(|it| it.write("published.json", &report));
        upstream.run(&["diff", "published.json", "published.json"]).exits(0);
        for run in [upstream.run(&["merge", "published.json"]), project.run(&[])] {
            run.exits(code).says(if code == 0 { "2 passed" } else { "--outputs" });
        }
    }
}
