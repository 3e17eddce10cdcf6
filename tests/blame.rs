//! Who is blamed, with real processes. `src/host/simulation` tries the same rules on many schedules.

mod support;

use serde_json::{Value, json};
use support::{PYTHON, Project, puppet, puppet_with};

/// Cases `t/0`, `t/1`.. that expect 1, with these inputs.
fn cases(inputs: impl IntoIterator<Item = Value>) -> Value {
    let vector = |(id, input)| json!({"id": format!("{id}"), "input": input, "expected": 1});
    inputs.into_iter().enumerate().map(vector).collect()
}

fn passing(count: usize) -> impl Iterator<Item = Value> {
    std::iter::repeat_n(json!(1), count)
}

#[test]
fn a_known_crash_hides_no_other_exit() {
    let odd = [json!({"output": 1, "exit_once": "calm"}), json!({"exit": 9})];
    let project = Project::of(&["a"], cases(passing(50).chain(odd)));
    project.write("calm", "");
    project.run(&["--record-known", "--reason", "r"]).exits(0);
    project.run(&[]).exits(0);
    std::fs::remove_file(project.path("calm")).unwrap();
    let report = project.run(&["--json"]).exits(1).json();
    assert_eq!((&report["failed"], &report["faults"][0]["case"]), (&json!(0), &json!("t/50")));
}

#[test]
fn an_exit_with_an_error_after_the_last_answer_is_a_fault_in_every_command() {
    let leaky = puppet_with("a", json!({"last_words": "8 bytes leaked"}));
    let project = Project::new(leaky).vectors(cases(passing(1)));
    for command in [&[][..], &["--inspect", "t/0"], &["call", "t", "1"]] {
        let run = project.run(command).exits(1).says("exited with code 23 after its last answer");
        run.says("until its stdin closes, and then exit with 0").says("8 bytes leaked");
    }
}

#[test]
fn an_error_with_no_id_is_a_crash_of_its_own_case_with_its_message() {
    let line = r#"{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"bad token"}}"#;
    let inputs = passing(50).chain([json!({"line": line})]).chain(passing(10));
    let run = Project::of(&["a"], cases(inputs)).run(&["--json"]).exits(1).says("bad token");
    let statuses = run.column("/implementations/a/status");
    assert_eq!((&*statuses[50], &run.json()["passed"]), ("crashed", &json!(60)));
    assert_eq!(run.json()["faults"], json!([]));
}

#[test]
fn replies_may_come_in_any_order() {
    let adapter = r#"
import json, os
rest = b""
while chunk := os.read(0, 1 << 20):
    *lines, rest = (rest + chunk).split(b"\n")
    if len(lines) > 1:
        open("reordered", "w").close()
    for request in map(json.loads, reversed(lines)):
        result = {"protocol": 1, "output": request["params"].get("input")}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"#;
    let command = json!([*PYTHON, "-c", adapter]);
    let vectors = (0..500).map(|n| json!({"id": format!("{n}"), "input": n, "expected": n}));
    let project = Project::new(format!("[[implementation]]\nid = 'a'\ncommand = {command}"))
        .vectors(vectors.collect());
    project.run(&[]).exits(0).says("500 passed").omits("warning");
    assert!(project.has("reordered"));
}

#[test]
#[cfg(unix)]
fn asking_again_costs_no_case_of_an_adapter_that_cannot_run_twice() {
    let inputs = [json!(2), json!({"output": 1, "sleep": 1}), json!({"exit": 1})];
    let project = Project::new(puppet_with("a", json!({"alone": true})))
        .vectors(cases(inputs.into_iter().chain(passing(300))));
    let report = project.run(&["--json"]).exits(1).json();
    assert_eq!((&report["passed"], &report["failed"]), (&json!(301), &json!(2)));
}

#[test]
fn a_timeout_on_the_first_request_says_that_start_up_may_be_the_cause() {
    let hint = "start-up may be the cause";
    let with =
        |inputs: [Value; 2]| Project::new(puppet("a") + "timeout = '2s'").vectors(cases(inputs));
    with([json!({"hang": true}), json!(1)]).run(&[]).exits(1).says(hint);
    with([json!(1), json!({"hang": true})]).run(&[]).exits(1).omits(hint);
}

#[test]
#[cfg(unix)]
fn with_too_few_descriptors_the_run_is_an_error_and_nobody_fails() {
    let program = "[[implementation]]\nid = 'p'\nworkers = 3\n[implementation.exec]\n\
        t = { command = ['cat', '{file}'], file = { content = '', name = 'f' }, stdout_as = 'json' }";
    let project = Project::new(program).vectors(cases(passing(6)));
    let codes = Vec::from_iter((5..60).map(|most| {
        // Only the orchestrator is short: the shell leaves the hard limit, and `cat` needs few.
        let script = format!("ulimit -Sn {most}; exec \"$0\"");
        let mut command = std::process::Command::new("sh");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_orchestrator")]);
        let run = support::Run::of(command.current_dir(project.root()));
        assert!(matches!(run.code, Some(0 | 2)), "with {most}: {}", run.text());
        run.omits("panicked").omits("FAIL ").omits("crashed").code
    }));
    assert_eq!((codes[0], codes[codes.len() - 1]), (Some(2), Some(0)));
}

#[test]
#[cfg(target_os = "linux")]
fn with_too_little_memory_the_run_ends_even_if_backtraces_are_asked_for() {
    let program = "[[implementation]]\nid = 'p'\n[implementation.exec]\n\
        t = { command = ['cat', '{file}'], file = { content = '', name = 'f' }, stdout_as = 'json' }";
    let project = Project::new(program).vectors(cases(passing(1)));
    let runs = Vec::from_iter((6_000..26_000).step_by(500).map(|kibibytes| {
        let script = format!("ulimit -Sd {kibibytes}; exec \"$0\"");
        let mut command = std::process::Command::new("sh");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_orchestrator")]);
        let run = support::Run::of(command.env("RUST_BACKTRACE", "1").current_dir(project.root()));
        assert!(matches!(run.code, Some(0 | 2)), "with {kibibytes}: {}", run.text());
        run.omits("FAIL ").omits("crashed")
    }));
    assert!(runs.iter().any(|run| run.stderr.contains("thread")), "none lacked room for a thread");
}

#[test]
#[cfg(unix)]
fn with_no_temporary_folder_the_run_is_an_error_and_nothing_is_recorded() {
    let program = "[[implementation]]\nid = 'p'\n[implementation.exec]\n\
        t = { command = ['cat', '{file}'], file = { content = '', name = 'f' }, stdout_as = 'json' }";
    let project = Project::new(program).vectors(cases(passing(1)));
    let mut command = project.command(&["--record-known", "--reason", "r"]);
    let run = support::Run::from(command.env("TMPDIR", project.path("absent")).output().unwrap());
    run.exits(2).says("the orchestrator cannot write a file in").says("no implementation is at");
    assert!(!project.has("known-divergences.json"));
}
