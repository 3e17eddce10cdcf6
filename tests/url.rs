//! `url`: an implementation that is a service. Every server here is started by its test, on loopback.

#[path = "support/served.rs"]
mod served;
mod support;

use std::cell::RefCell;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};
use std::thread;

use serde_json::{Value, json};
use served::{free_port, remote, served, server};
use support::{Project, puppet, wait_until};

/// A server that the orchestrator did not start.
struct Running(Child);

impl Running {
    fn spawn(project: &Project, port: u16) -> Self {
        let [program, arguments @ ..] = server("a", port);
        let child = Command::new(program).args(arguments).current_dir(project.root()).spawn();
        Self(child.unwrap())
    }

    fn start(project: &Project, port: u16) -> Self {
        let running = Self::spawn(project, port);
        wait_until("the server listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        running
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Cases that expect 1.
fn project(config: String, inputs: &[Value]) -> Project {
    let case = |(index, input)| json!({"id": format!("{index}"), "input": input, "expected": 1});
    Project::new(config).vectors(inputs.iter().enumerate().map(case).collect())
}

#[test]
fn a_server_that_dies_hangs_or_misanswers_costs_that_case_alone() {
    let line = |text: &str| json!({ "line": text });
    let table = [
        (json!({"exit": 3, "stderr": ["last words", 1]}), "crashed", ""),
        (json!({"hang": true}), "timeout", "no answer in 3s"),
        (json!({"http": 500}), "crashed", "HTTP status 500"),
        (json!({"http": 503}), "crashed", "HTTP status 503"),
        (json!({"http": "drop"}), "crashed", "gave no reply"),
        (json!({"http": "page"}), "crashed", "not JSON"),
        (json!({"size": 2000}), "crashed", "`max_line_bytes`"),
        (json!({"size": 2000, "http": "unsized"}), "crashed", "`max_line_bytes`"),
        (line(r#"{"jsonrpc":"2.0","id":99,"result":{"output":1}}"#), "crashed", "with the id"),
        (
            line(r#"{"jsonrpc":"2.0","id":null,"error":{"code":1,"message":""}}"#),
            "crashed",
            "no id",
        ),
        (json!({"output": 1, "http": "indented"}), "passed", ""),
    ];
    let inputs = Vec::from_iter(table.iter().flat_map(|(input, ..)| [input.clone(), json!(1)]));
    let config = format!("max_line_bytes = 1000\n{}timeout = '3s'", served("a", free_port()));
    let project = project(config, &inputs);
    let report = project.run(&["--json"]).exits(1).says("last words").json();
    assert_eq!(report["faults"], json!([]));
    let answer = |index: usize| &report["results"][index]["implementations"]["a"];
    for (index, (input, status, message)) in table.iter().enumerate() {
        let (own, next) = (answer(2 * index), answer(2 * index + 1));
        assert_eq!([&own["status"], &next["status"]], [status, &"passed"], "{input}: {own}");
        assert!(own["message"].to_string().contains(message), "{input}: {own}");
    }
    project.assert_no_process_is_left();
}

#[test]
fn an_exit_that_no_case_explains_is_a_fault_of_the_run() {
    for first in [json!({"output": 1, "exit_once": "once"}), json!({"output": 1, "http": "last"})] {
        let run = project(served("a", free_port()), &[first, json!(1)]).run(&["--json"]).exits(1);
        assert_eq!(run.column("/status"), ["passed", "passed"]);
        run.says("did not recur");
    }
}

#[test]
fn values_cross_http_unchanged() {
    let text = r#"[1.0,123456789012345678901234567890,1e400,"\ud800",{"k":1,"k":2}]"#;
    let project = project(served("a", free_port()), &[json!({ "raw": text })]);
    let vector = format!(r#"{{"id": "echo", "input": {{"show": "request", "v": {text}}}}}"#);
    project
        .write("vectors/u.json", format!(r#"{{"vectors": [{vector}]}}"#).replace(r#","k":2"#, ""));
    assert_eq!(project.run(&["--json"]).exits(1).column("/implementations/a/output")[0], text);
    assert!(project.requests("a")[1].contains(&text.replace(r#","k":2"#, "")));
    project.run(&["--inspect", "t/0"]).exits(1).says("curl --globoff --json");
}

#[test]
fn a_command_whose_port_is_taken_or_that_never_serves_exits_2() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let config = served("a", listener.local_addr().unwrap().port()) + "optional = true";
    let taken = project(config, &[json!(1)]);
    taken.run(&[]).exits(2).says("answers before `command` has started it");
    assert!(taken.pids().is_empty());

    for (code, cause) in [
        ("import sys; sys.exit('no luck')", "no luck"),
        ("import time; time.sleep(600)", "did not answer `initialize` in"),
    ] {
        let (entry, command) = (remote("a", free_port()), json!([*support::PYTHON, "-c", code]));
        let patience = if cause == "no luck" { "30s" } else { "300ms" };
        let config = format!("{entry}command = {command}\nstartup_timeout = '{patience}'");
        project(config, &[json!(1)]).run(&[]).exits(2).says(cause);
    }
}

#[test]
fn changed_reuses_answers_only_of_a_server_that_is_started_here() {
    let reused = |project: &Project| {
        let run = || project.run(&["--json", "--cache", "cache.csv", "--changed"]).exits(0).json();
        [run(), run()].map(|report| report["reused"].clone())
    };
    let (port, sources) = (free_port(), "sources = ['Config.toml']");
    assert_eq!(reused(&project(served("a", port) + sources, &[json!(1)])), [0, 1]);
    let project = project(remote("a", port) + sources, &[json!(1)]);
    let _server = Running::start(&project, port);
    assert_eq!(reused(&project), [0, 0]);
    assert_eq!(project.requests("a").len(), 2);
}

#[test]
fn a_server_from_elsewhere_is_waited_for_and_given_up_if_it_stays_down() {
    let (port, inputs) = (free_port(), [json!(1), json!({"exit": 3}), json!(1)]);
    let watched = project(remote("a", port), &inputs);
    let server = RefCell::new(Running::start(&watched, port));
    thread::scope(|scope| {
        let run = scope.spawn(|| watched.run(&["--json"]));
        wait_until("the run ends", || {
            let mut server = server.borrow_mut();
            if server.0.try_wait().unwrap().is_some() {
                *server = Running::spawn(&watched, port);
            }
            run.is_finished()
        });
        let statuses = run.join().unwrap().exits(1).column("/implementations/a/status");
        assert_eq!(statuses, ["passed", "crashed", "passed"]);
    });

    let port = free_port();
    let alone = project(remote("a", port) + "startup_timeout = '3s'", &inputs);
    let _server = Running::start(&alone, port);
    alone.run(&[]).exits(2).says("a was given up").says("it was lost at t/1");
}

#[test]
fn a_server_that_is_not_there_is_missing_and_its_password_is_not_shown() {
    let port = free_port();
    let entry = remote("a", port).replace("//", "//me:secret@").replace("/'", "/?key=secret'");
    let project = project(puppet("b") + &entry, &[json!(1)]);
    let cause = format!("nothing listens at http://127.0.0.1:{port}/");
    project.run(&["--json"]).exits(2).says(&cause).omits("secret");
    project.config("optional = true").run(&[]).exits(0).says("a is optional");
}

#[test]
fn entries_that_one_server_would_answer_or_that_need_a_process_are_refused() {
    let port = free_port();
    let (a, b) = (remote("a", port), remote("b", port).replace("127.0.0.1", "localhost"));
    for (config, cause) in [
        (a.clone() + &b, "the server of `a` would answer for `b` too"),
        (served("a", port) + &b.replace("/'", "/b'"), "would answer for `b` too"),
        (a.clone() + "workers = 2", "several `workers`"),
        (a.clone() + "isolation = 'case'", "a server that is started here"),
        (a.clone() + "recorded = 'report.json'", "is not `recorded`"),
        (a.replace("http:", "https:"), "there is no TLS"),
        (a.replace("http://", ""), "must be a URL"),
    ] {
        project(config, &[json!(1)]).run(&["--validate-only"]).exits(2).says(cause);
    }
    let paths = project(a + &b.replace("/'", "/b'"), &[json!(1)]);
    paths.run(&["--validate-only"]).exits(0);
    paths.run(&["check-adapter", "a"]).exits(2).says("has no pipes to check");
}
