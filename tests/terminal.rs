//! What a person reads: the run's output, and `--inspect`.

mod support;

use std::process::Command;

use serde_json::json;
use support::{Project, Run};

/// Without the lines that hold times or paths of this machine.
fn steady(text: &str) -> String {
    let lines =
        text.lines().filter(|line| !line.contains("time answering") && !line.contains("by hand"));
    let without_time = |line: &str| {
        line.rsplit_once(" (")
            .filter(|(_, end)| [" us)", " ms)", " s)"].iter().any(|unit| end.ends_with(unit)))
            .map_or(line, |(start, _)| start)
            .to_owned()
    };
    lines.map(without_time).collect::<Vec<_>>().join("\n")
}

fn mixed() -> Project {
    Project::of(
        &["go", "python", "zig"],
        json!([
            {"id": "fine", "input": 1, "expected": 1},
            {"id": "odd one", "description": "rounding", "input": {"output": {"n": "2.5"}, "by": {"zig": {"output": {"n": "2.50"}, "stderr": ["careful", 1]}}}},
            {"id": "wrong", "input": {"output": [1, 2], "by": {"go": {"reject": {"name": "no"}}}}, "expected": [1, 3]},
            {"id": "later", "input": 1, "expected": 1, "skip": true, "skip_reason": "not yet"},
        ]),
    )
}

#[test]
fn a_run_shows_a_table_then_each_failure_then_a_summary() {
    // With requests in flight together, which of them a line of stderr goes with is up to timing.
    let project = mixed().config("isolation = 'case'");
    insta::assert_snapshot!(steady(&project.run(&[]).exits(1).stdout));
}

#[test]
fn inspect_shows_the_case_the_request_each_answer_and_the_verdict() {
    let project = mixed();
    insta::assert_snapshot!(steady(&project.run(&["--inspect", "odd one"]).exits(1).stdout));
    assert_eq!(project.requests("zig").len(), 1);
}

#[test]
fn inspect_runs_a_skipped_or_ignored_case_and_suggests_near_ids() {
    let project = mixed().config("[[suite]]\nid = 'default'\nallow_tests = ['wrong']\n[[skip_test]]\ndesc = 'no'\ntests = ['fine']\nimplementations = ['go']");
    project.run(&["--inspect", "t/later"]).exits(0).says("not yet").says("verdict: passed");
    project.run(&["--inspect", "fine"]).exits(0).says("go: passed");
    project.run(&["--inspect", "t/worng"]).exits(2).says("did you mean `t/wrong`");
    project.write("vectors/u.json", project.read("vectors/t.json"));
    project.run(&["--inspect", "fine"]).exits(2).says("`t/fine` or `u/fine`");
}

#[test]
fn the_command_to_paste_sends_the_same_request() {
    for text in ["it's $HOME `x` \\n é".to_owned(), "long".repeat(50_000)] {
        let project = Project::of(&["a"], json!([{"id": "x", "input": text, "expected": text}]));
        let run = project.run(&["--inspect", "x"]).exits(0);
        let command =
            run.stdout.lines().find_map(|line| line.trim().strip_prefix("by hand")).unwrap();
        Run::from(Command::new("sh").args(["-c", command]).current_dir("/").output().unwrap())
            .exits(0)
            .says("\"output\"");
        let requests = project.requests("a");
        assert_eq!(requests, [requests[0].clone(), requests[0].clone()]);
    }
}

#[test]
fn a_two_megabyte_output_gives_a_short_diff() {
    let expected = "x".repeat(1_500_000) + "y" + &"x".repeat(499_999);
    let project = Project::of(
        &["a"],
        json!([{"id": "x", "input": {"size": 2_000_000}, "expected": expected}]),
    );
    for arguments in [&[][..], &["--inspect", "x"]] {
        assert!(
            project.run(arguments).exits(1).says("byte 1500000").says("xxyxx").text().len() < 6000
        );
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let nasty = "\u{1b}[2J\0\r\u{9b}\u{202e}";
    let input = json!({"raw": format!("{{\"\\u001b\": \"{}\"}}", "\u{9b}"), "stderr": [nasty, 1], "noise": nasty});
    let project = Project::of(
        &["a"],
        json!([{"id": nasty, "description": nasty, "input": input, "expected": {nasty: nasty}}]),
    );
    project.run(&["--filter", "*", "--verbose"]).exits(1);
    for arguments in [&[][..], &["--verbose"], &["--list"]] {
        assert!(!project.run(arguments).text().contains(['\u{1b}', '\0', '\r', '\u{9b}']));
    }
}

#[test]
fn colour_is_used_only_when_wanted_and_never_under_no_color() {
    let project = mixed();
    let coloured = |variables: &[(&str, &str)]| {
        project.command(&[]).envs(variables.to_vec()).output().unwrap().stdout.contains(&0x1b)
    };
    assert!(coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
    assert!(!coloured(&[]));
}

#[test]
fn fail_fast_stops_at_the_first_failure_and_exit_zero_hides_only_failures() {
    let project = mixed();
    let run = project.run(&["--json", "--fail-fast"]).exits(1);
    assert_eq!(
        (run.column("/status"), &run.json()["complete"]),
        (vec!["passed".to_owned(), "failed".to_owned()], &json!(false))
    );
    project.run(&["--exit-zero"]).exits(0).says("FAILED");
}

#[test]
fn rejections_with_different_names_are_shown_apart() {
    let input = json!({"reject": {"name": "parse"}, "by": {"c": {"reject": {"name": "eval"}}}});
    let vectors = json!([{"id": "x", "input": input, "expected": 1}]);
    let run = Project::of(&["a", "b", "c"], vectors).run(&[]).exits(1).omits("answers agree");
    run.says("rejection (parse): a says no  (in the words of a)")
        .says("rejection (eval): c says no");
}

#[test]
fn a_group_cannot_pose_as_a_workflow_command() {
    let project = Project::new(support::puppet("a"));
    let file = json!({"id": "::error::x", "vectors": [{"id": "y", "input": 1, "expected": 1}]});
    project.write("vectors/t.json", file.to_string());
    project.run(&[]).exits(0).says("error::x").omits("\n::");
}
