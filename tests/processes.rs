//! A fault on the wire or in a process costs one case, and leaves nothing behind.

mod support;

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};
use support::{PUPPET, PYTHON, Project, Run, puppet, puppet_with, wait_until};

/// Cases that pass, but for the one at index `odd`, which has this input.
fn with_one(count: usize, odd: usize, input: Value) -> Value {
    let vector = |id| json!({"id": format!("{id}"), "input": if id == odd { input.clone() } else { json!(1) }, "expected": 1});
    (0..count).map(vector).collect()
}

#[track_caller]
fn assert_only_fails(run: &Run, index: usize, status: &str) {
    let statuses = run.column("/implementations/a/status").into_iter().enumerate();
    assert_eq!(
        statuses.filter(|(_, status)| status != "passed").collect::<Vec<_>>(),
        [(index, status.to_owned())]
    );
}

#[cfg(unix)]
fn signal(name: &str, pid: u32) {
    assert!(
        std::process::Command::new("kill")
            .args(["-s", name, &pid.to_string()])
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn banners_marks_line_ends_extra_members_and_notifications_do_no_harm() {
    let options = json!({"banner": "Welcome!", "prefix": "\u{feff}", "ending": "\r\n"});
    let project = Project::new(puppet_with("a", options)).vectors(json!([
        {"id": "extra", "input": {"line": r#"{"jsonrpc":"2.0","id":@,"error":null,"x":1,"result":{"output":1,"y":2}}"#}, "expected": 1},
        {"id": "notification", "input": {"output": 1, "noise": r#"{"jsonrpc":"2.0","method":"log"}"#}, "expected": 1},
        {"id": "stray-id", "input": {"output": 1, "noise": r#"{"jsonrpc":"2.0","id":999,"result":{"output":2}}"#}, "expected": 1},
        {"id": "logged", "input": {"output": 1, "noise": r#"{"id":4,"result":{"output":2}}"#}, "expected": 1},
        {"id": "surrogate", "input": {"line": r#"{"jsonrpc":"2.0","id":@,"error":{"code":1,"message":"\ud800","x":1}}"#}, "expected_error": {}},
    ]));
    project
        .run(&[])
        .exits(0)
        .says("warning: a: noise on stdout (3 in all), starting with: Welcome!");
}

#[test]
fn a_cut_off_reply_fails_its_case_alone() {
    let project = Project::of(
        &["a"],
        with_one(10, 2, json!({"line": r#"{"jsonrpc":"2.0","id":@,"result":{"outp"#})),
    );
    assert_only_fails(&project.run(&["--json"]).exits(1).says(r#""result":{"outp"#), 2, "crashed");
}

#[test]
fn a_byte_that_is_not_utf8_fails_its_case_alone_and_is_shown() {
    let project = Project::of(&["a"], with_one(10, 2, json!({"raw": "\"BYTE\""})));
    project.write("vectors/t.json", project.read("vectors/t.json").replace("BYTE", "\\udcff"));
    assert_only_fails(&project.run(&["--json"]).exits(1).says(r#""\xff""#), 2, "crashed");
}

#[test]
fn a_reply_that_could_be_read_two_ways_is_a_crash() {
    for body in [
        r#""result":{}"#,
        r#""result":{"output":2,"output":1}"#,
        r#""result":{"output":1},"error":{"code":1}"#,
    ] {
        let project = Project::of(
            &["a"],
            with_one(3, 1, json!({"line": format!(r#"{{"jsonrpc":"2.0","id":@,{body}}}"#)})),
        );
        assert_only_fails(&project.run(&["--json"]).exits(1), 1, "crashed");
    }
}

#[test]
fn an_endless_line_is_refused_at_the_configured_size() {
    let project = Project::new("max_line_bytes = 1000000\n".to_owned() + &puppet("a"))
        .vectors(with_one(5, 1, json!({"endless": true})));
    assert_only_fails(
        &project.run(&["--json"]).exits(1).says("`max_line_bytes`, which is 1000000"),
        1,
        "crashed",
    );
}

#[test]
fn much_stderr_neither_blocks_nor_fails() {
    let vectors = (0..5).map(|id| json!({"id": format!("{id}"), "input": {"output": 1, "stderr": ["warning ", 131_072]}, "expected": 1}));
    Project::of(&["a"], vectors.collect()).run(&[]).exits(0).omits("warning");
}

#[test]
fn an_exit_is_blamed_on_its_case_while_later_ones_are_queued() {
    let project =
        Project::of(&["a"], with_one(300, 200, json!({"exit": 7, "stderr": ["last words", 1]})));
    let run = project.run(&["--json"]).exits(1).says("exited with code 7").says("| last words");
    assert_only_fails(&run, 200, "crashed");
    assert_eq!(run.json()["faults"], json!([]));
}

#[test]
fn an_exit_that_does_not_recur_is_a_fault_of_the_run() {
    let project = Project::of(&["a"], with_one(10, 4, json!({"output": 1, "exit_once": "flag"})));
    let report =
        project.run(&["--json"]).exits(1).says("FAULT a: the process exited with code 9").json();
    assert_eq!((&report["passed"], &report["faults"][0]["case"]), (&json!(10), &json!("t/4")));
}

#[test]
fn a_hang_times_out_once_and_the_rest_run() {
    let project = Project::new(puppet("a") + "timeout = '2s'").vectors(with_one(
        10,
        4,
        json!({"hang": true}),
    ));
    assert_only_fails(&project.run(&["--json"]).exits(1), 4, "timeout");
    assert_eq!(project.requests("a").iter().filter(|line| line.contains("hang")).count(), 1);
    project.assert_no_process_is_left();
}

#[test]
fn an_adapter_that_stops_reading_times_out_on_the_large_request() {
    let config = puppet_with("a", json!({"deaf_after": 2})) + "timeout = '2s'";
    let project = Project::new(config).vectors(with_one(4, 2, json!("x".repeat(5 << 20))));
    assert_only_fails(&project.run(&["--json"]).exits(1), 2, "timeout");
}

#[test]
fn time_spent_behind_other_requests_does_not_count() {
    let vector = |id| json!({"id": format!("{id}"), "input": {"output": 1, "sleep": if id < 200 { 0.0 } else { 0.5 }}, "expected": 1});
    Project::new(puppet("a") + "timeout = '3s'")
        .vectors((0..208).map(vector).collect())
        .run(&[])
        .exits(0);
}

fn stubborn_behind_a_wrapper(input: Value) -> Project {
    let wrapper = "import subprocess, sys; subprocess.call(sys.argv[1:], stdin=0, stdout=1)";
    let command =
        json!([*PYTHON, "-S", "-c", wrapper, *PYTHON, PUPPET, "a", r#"{"stubborn": true}"#]);
    Project::new(format!("[[implementation]]\nid = 'a'\ntimeout = '5m'\ncommand = {command}"))
        .vectors(with_one(3, 1, input))
}

#[test]
fn a_process_that_ignores_eof_and_sigterm_behind_a_wrapper_is_killed() {
    let project = stubborn_behind_a_wrapper(json!(1));
    project.run(&[]).exits(0).says("warning: a: it still ran 5s after its stdin closed");
    project.assert_no_process_is_left();
}

#[test]
fn no_process_is_left_when_the_orchestrator_itself_is_killed() {
    let project =
        stubborn_behind_a_wrapper(json!({"touch": "reached", "orphan": true, "hang": true}));
    let mut child = project.command(&[]).stdout(Stdio::null()).spawn().unwrap();
    wait_until("the child of the adapter runs", || project.pids().len() == 2);
    child.kill().unwrap();
    child.wait().unwrap();
    project.assert_no_process_is_left();
}

#[test]
fn an_exit_is_noticed_though_a_child_holds_stdout() {
    let project = Project::new(puppet("a") + "timeout = '1m'").vectors(with_one(
        3,
        1,
        json!({"orphan": true, "exit": 1}),
    ));
    assert_only_fails(&project.run(&["--json"]).exits(1), 1, "crashed");
    project.assert_no_process_is_left();
}

#[test]
#[cfg(unix)]
fn an_implementation_that_cannot_start_is_one_error_and_the_others_run() {
    let broken = "[[implementation]]\nid = 'gone'\ncommand = ['no-such-program']\n\
        [[implementation]]\nid = 'dies'\ncommand = ['sh', '-c', 'echo no module >&2; exit 4']";
    let project = Project::of(&["a"], with_one(5000, 0, json!(1))).config(broken);
    let run = project
        .run(&["--report"])
        .exits(2)
        .says("`no-such-program` was not found")
        .says("| no module")
        .says("hint:");
    assert_eq!(run.stderr.matches("error:").count(), 2);
    let report: Value = serde_json::from_str(&project.read("report/report.json")).unwrap();
    assert_eq!((&report["passed"], &report["complete"]), (&json!(5000), &json!(false)));
}

#[test]
#[cfg(unix)]
fn optional_excuses_a_missing_toolchain_and_nothing_else() {
    let with = |command| {
        Project::of(&["a"], with_one(1, 0, json!(1))).config(&format!(
            "[[implementation]]\nid = 'b'\noptional = true\ncommand = ['{command}']"
        ))
    };
    with("no-such-program").run(&[]).exits(0).says("b is optional, and left out");
    with("no-such-program").run(&["--impl", "a,b"]).exits(2);
    with("false").run(&[]).exits(2);
}

#[test]
fn an_implementation_is_given_up_after_max_faults_in_a_row() {
    let vectors = (0..50).map(|id| json!({"id": format!("{id}"), "input": {"output": 1, "by": {"b": {"exit": 1}}}, "expected": 1}));
    let project = Project::new("max_faults = 3\n".to_owned() + &puppet("a") + &puppet("b"))
        .vectors(vectors.collect());
    let report = project.run(&["--json"]).exits(2).says("b was given up: 3 cases in a row").json();
    assert_eq!((&report["failed"], &report["passed"]), (&json!(3), &json!(47)));
}

#[test]
fn slow_starters_do_not_time_out_on_their_first_case() {
    let config = (0..7).map(|id| {
        puppet_with(&format!("p{id}"), json!({"start_cpu": 0.6}))
            + "timeout = '1s'\nstartup_timeout = '2m'\n"
    });
    Project::new(config.collect::<String>()).vectors(with_one(3, 0, json!(1))).run(&[]).exits(0);
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_leaves_a_partial_report_and_no_process() {
    let project = Project::new(puppet("a") + "timeout = '5m'").vectors(with_one(
        5,
        1,
        json!({"touch": "reached", "hang": true}),
    ));
    let child = project
        .command(&["--report"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("the slow case runs", || project.path("reached").exists());
    signal("INT", child.id());
    Run::from(child.wait_with_output().unwrap()).exits(130).says("INTERRUPTED");
    let report: Value = serde_json::from_str(&project.read("report/report.json")).unwrap();
    assert_eq!((&report["complete"], &report["passed"]), (&json!(false), &json!(1)));
    project.assert_no_process_is_left();
}

#[test]
fn a_reader_that_leaves_after_one_line_causes_no_panic() {
    let project = Project::of(&["a"], with_one(9000, 5, json!(2)));
    for (flag, code) in [("--verbose", 1), ("--json", 1), ("--list", 0)] {
        let mut child =
            project.command(&[flag]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        Run::from(child.wait_with_output().unwrap()).exits(code).omits("panicked");
    }
    project.assert_no_process_is_left();
}

#[test]
fn one_process_answers_every_case_unless_cases_are_isolated() {
    for (keys, processes) in [("", 1), ("isolation = 'case'", 6)] {
        let project = Project::new(puppet("a") + keys).vectors(with_one(6, 0, json!(1)));
        project.run(&[]).exits(0);
        assert_eq!(project.pids().len(), processes);
    }
}

#[test]
fn workers_share_slow_cases_as_far_as_jobs_allows() {
    let vectors = (0..6).map(
        |id| json!({"id": format!("{id}"), "input": {"output": 1, "sleep": 0.3}, "expected": 1}),
    );
    for (arguments, processes) in [(&[][..], 3), (&["--jobs", "1"], 1)] {
        let project = Project::new(puppet("a") + "workers = 3").vectors(vectors.clone().collect());
        project.run(arguments).exits(0);
        assert_eq!(project.pids().len(), processes);
    }
}

#[test]
fn with_several_workers_a_case_known_to_be_slow_starts_first() {
    let project = Project::new(puppet("a") + "workers = 2").vectors(with_one(
        200,
        199,
        json!({"output": 1, "sleep": 1}),
    ));
    project.run(&[]).exits(0);
    project.write("requests-a", "");
    project.run(&[]).exits(0);
    // First in its own process: the other one may do all the rest while this one starts.
    let slow = project.requests("a").into_iter().find(|line| line.contains("sleep")).unwrap();
    assert!(slow.contains(r#""id":1,"#), "{slow}");
}

#[test]
fn a_fast_implementation_waits_for_a_slow_one_rather_than_pile_up_answers() {
    let first = json!({"id": "first", "input": {"output": 1, "by": {"slow": {"touch": "reached", "hang": true}}}});
    let large = (0..100).map(|id| json!({"id": format!("{id}"), "input": {"size": 1 << 20}}));
    let project = Project::new(puppet("fast") + &puppet("slow") + "timeout = '5m'")
        .vectors([first].into_iter().chain(large).collect());
    let mut child = project.command(&["--jobs", "2"]).stdout(Stdio::null()).spawn().unwrap();
    wait_until("the fast one is well ahead", || project.requests("fast").len() > 15);
    std::thread::sleep(std::time::Duration::from_secs(2));
    let asked = project.requests("fast").len();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(asked < 25, "{asked} answers of a megabyte were held");
}

// On Windows another thread reads stderr, so a log can arrive ahead of earlier answers.
#[cfg(unix)]
#[test]
fn what_a_slow_case_logs_early_is_shown_with_its_failure() {
    let project = Project::of(
        &["a"],
        with_one(300, 200, json!({"stderr": ["about to hang", 1], "hang": true})),
    );
    project.config("timeout = '2s'").run(&[]).exits(1).says("| about to hang");
}
