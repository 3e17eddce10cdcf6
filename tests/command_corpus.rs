//! `format = "command"`.

mod support;

use std::process::Stdio;

use serde_json::json;
use support::{Project, puppet, wait_until};

fn project(script: &str) -> Project {
    let corpus = "[[corpus]]\nformat = 'command'\npath = 'cases.sh'\ncommand = ['sh', 'cases.sh']";
    let project = Project::new(format!("max_file_bytes = 100000\n{}{corpus}", puppet("a")));
    project.write("cases.sh", script);
    project
}

fn printing(lines: impl AsRef<[u8]>) -> Project {
    let project = project("cat lines");
    project.write("lines", lines);
    project
}

const GOOD: &str = r#"{"id": "good", "method": "m", "input": 1, "expected": 1}"#;

#[test]
fn each_line_is_a_vector_in_the_group_of_its_method_or_its_id() {
    let wrong = json!({"id": "own/wrong", "input": 1, "expected": 2});
    let refused = json!({"id": "refused", "input": {"reject": {}}, "expected_error": {}});
    let project =
        printing(format!("\u{FEFF}{GOOD}\r\n\r\n{wrong}\n{refused}")).config("method = 'n'");
    let run = project.run(&["--json"]).exits(1);
    assert_eq!(run.column("/id"), ["m/good", "own/wrong", "n/refused"]);
    assert_eq!(run.column("/status"), ["passed", "failed", "passed"]);
}

#[test]
fn every_bad_line_is_named() {
    let lines =
        [GOOD, "hello", r#"{"id": "x", "input": 1}"#, &GOOD.replace("expected", "expect"), ""];
    printing([lines.join("\n").as_bytes(), b"\"\xFF\""].concat())
        .run(&[])
        .exits(2)
        .says("the output of `sh cases.sh`:2:1: not JSON")
        .says(":3: the vector has no method")
        .says(":4: unknown key `expect`")
        .says(":5: is not UTF-8");
}

#[test]
fn a_program_that_fails_midway_runs_no_case() {
    let project = project(&format!("echo '{GOOD}'; echo 'out of ink' >&2; exit 3"));
    project.run(&[]).exits(2).says("`sh cases.sh`").says("3").says("out of ink");
    assert!(project.requests("a").is_empty());
}

#[test]
fn a_silent_missing_or_endless_program_is_an_error() {
    project("true").run(&["--list"]).exits(2).says("printed no vector");
    project("yes").run(&["--list"]).exits(2).says("more than `max_file_bytes`");
    Project::new("[[corpus]]\nformat = 'command'\ncommand = ['./absent']")
        .run(&["--list"])
        .exits(2)
        .says("`./absent` cannot be started");
}

#[test]
fn a_skipped_path_keeps_the_program_from_running() {
    let project = project("touch ran").config("[[skip_path]]\ndesc = 'slow'\npaths = ['cases.sh']");
    project.run(&["--list"]);
    assert!(!project.path("ran").exists());
}

#[test]
fn an_interrupt_ends_the_program_and_its_children() {
    let project = project("sleep 600 & echo $! > pids; wait");
    let mut child = project.command(&["--list"]).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the program has started", || !project.pids().is_empty());
    let pid = rustix::process::Pid::from_child(&child);
    rustix::process::kill_process(pid, rustix::process::Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    project.assert_no_process_is_left();
}
