//! `stop`: nothing that a process stands for, such as a container, outlives it.

mod support;

use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use support::{PUPPET, PYTHON, Project, wait_until};

/// A container is a folder under `up`. As with a real one, its name cannot be taken twice, and no
/// signal to the process removes it.
fn boxed(name: &str, keys: &str, inputs: &[Value]) -> Project {
    let start = "mkdir up/$0 && echo $0 >> started && exec \"$@\"";
    let command = json!(["sh", "-c", start, name, *PYTHON, "-S", PUPPET, "a"]);
    let stop = json!(["sh", "-c", "rmdir up/$0 && echo $0 >> stopped", name]);
    let config =
        format!("[[implementation]]\nid = 'a'\ncommand = {command}\nstop = {stop}\n{keys}");
    let case = |(index, input)| json!({"id": format!("{index}"), "input": input, "expected": 1});
    let project = Project::new(config).vectors(inputs.iter().enumerate().map(case).collect());
    fs::create_dir(project.path("up")).unwrap();
    project
}

#[track_caller]
fn assert_each_was_stopped(project: &Project, at_least: usize) {
    let [mut started, mut stopped] = ["started", "stopped"].map(|name| project.log(name));
    started.sort();
    stopped.sort();
    assert_eq!(started, stopped);
    assert!(started.len() >= at_least, "{started:?}");
}

#[test]
fn stop_follows_an_exit_a_timeout_a_recheck_and_the_end_of_the_run() {
    let inputs = [json!({"exit": 3}), json!({"hang": true}), json!(2), json!(1)];
    for (name, keys) in [("{process}", "workers = 2"), ("fixed", "")] {
        let project = boxed(name, &format!("timeout = '2s'\n{keys}"), &inputs);
        let run = project.run(&["--json"]).exits(1).omits("warning:").omits("flaky");
        let statuses = run.column("/implementations/a/status");
        assert_eq!(statuses, ["crashed", "timeout", "failed", "passed"], "{name}");
        assert_each_was_stopped(&project, 3);
    }
}

#[test]
fn stop_follows_ctrl_c() {
    let project = boxed("{process}", "timeout = '5m'", &[json!({"touch": "busy", "hang": true})]);
    let mut child = project.command(&[]).stdout(Stdio::null()).spawn().unwrap();
    wait_until("the adapter hangs", || project.has("busy"));
    let signalled = Command::new("kill").args(["-INT", &child.id().to_string()]).status();
    assert!(signalled.unwrap().success() && !child.wait().unwrap().success());
    assert_each_was_stopped(&project, 1);
}

#[test]
fn stop_follows_the_processes_of_check_adapter() {
    let project = boxed("{process}", "", &[json!(1)]);
    project.run(&["check-adapter", "a"]);
    assert_each_was_stopped(&project, 1);
}

#[test]
fn stop_follows_each_call_of_a_plain_program_whose_input_stays_as_it_is() {
    let config = r#"[[implementation]]
        id = "a"
        exec.t.command = ["sh", "-c", 'echo $0 >> started; printf %s "$1"', "{process}", "{/text}"]
        stop = ["sh", "-c", "echo $0 >> stopped", "{process}"]"#;
    let case = |id| json!({"id": id, "input": {"text": "{process}"}, "expected": "{process}"});
    let project = Project::new(config).vectors(json!([case("x"), case("y")]));
    project.run(&[]).exits(0);
    assert_each_was_stopped(&project, 2);
    assert_ne!(project.log("started")[0], project.log("started")[1]);
}

#[test]
fn a_stop_that_fails_is_a_warning() {
    let project = Project::of(&["a"], json!([{"id": "x", "input": 1, "expected": 1}]));
    let project = project.config("stop = ['sh', '-c', 'echo no engine >&2; exit 4']");
    project.run(&[]).exits(0).says("exited with code 4").says("| no engine");
}

#[test]
fn a_stop_that_would_end_the_wrong_process_is_refused() {
    boxed("fixed", "workers = 2", &[]).run(&[]).exits(2).says("the other `workers`");
    let project = Project::of(&["a"], json!([])).config("stop = ['true', '{process}']");
    project.run(&[]).exits(2).says("in `stop` and in every command");
}
