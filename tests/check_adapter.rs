//! `check-adapter` and `call`.

mod support;

use serde_json::json;
use support::{PYTHON, Project, Run, puppet, puppet_with};

const SOUND: &str = r#"
import json, sys
held = []
for line in sys.stdin:
    request = json.loads(line)
    reply = {"jsonrpc": "2.0", "id": request["id"]}
    if request["method"] == "initialize":
        reply["result"] = {"protocol": 1}
    elif request["method"] == "echo":
        reply["result"] = {"output": request["params"]["input"]}
    else:
        reply["error"] = {"code": -32601, "message": "unknown"}
    print(json.dumps(reply), flush=True)
"#;

/// Checks the sound adapter with one piece of it replaced.
fn check(from: &str, to: &str) -> Run {
    assert!(SOUND.contains(from));
    let project = Project::new(format!(
        "[[implementation]]\nid = 'a'\ncommand = {}",
        json!([*PYTHON, "-SE", "a.py"])
    ));
    project.write("a.py", SOUND.replace(from, to));
    project.run(&["check-adapter", "a"])
}

#[test]
fn a_sound_adapter_has_no_finding() {
    check("held", "held").exits(0).says("large integers").says("0 errors, 0 warnings");
}

#[test]
fn an_answer_that_is_not_flushed_or_not_ended_is_explained() {
    check(", flush=True", "")
        .exits(1)
        .says("the answer came only at exit")
        .says("flush after each line");
    check(", flush=True", ", flush=True, end=''").exits(1).says("no line end");
}

#[test]
fn an_id_that_came_back_as_text_is_explained() {
    check(r#"request["id"]"#, r#"str(request["id"])"#).exits(1).says("id as a number");
}

#[test]
fn a_wrong_handshake_and_an_early_exit_are_explained() {
    check(r#""protocol": 1"#, r#""protocol": 2"#).exits(1).says("it speaks protocol 2");
    check("held = []", "import no_such_module")
        .exits(1)
        .says("exited with code 1")
        .says("no_such_module");
}

#[test]
fn rejecting_an_unknown_method_is_an_error() {
    check("-32601", "1").exits(1).says("would pass every case that expects one");
}

#[test]
fn answers_out_of_order_are_an_error() {
    let late = "    if 100_000 < len(line) < 300_000:\n        held.append(reply)\n        continue\n    print(";
    check("    print(", late).exits(1).says("order: it answered request 2 before request 1");
}

#[test]
fn running_on_after_eof_is_an_error() {
    check("flush=True)\n", "flush=True)\nimport time; time.sleep(600)")
        .exits(1)
        .says("kept running after stdin closed");
}

#[test]
fn a_short_line_buffer_and_a_wrong_encoding_are_errors() {
    check("loads(line)", "loads(line[:1_000_000])")
        .exits(1)
        .says("error    large text")
        .says("ok       non-ASCII");
    let latin = "sys.stdout.buffer.write(json.dumps(reply, ensure_ascii=False).encode('latin-1', 'replace')); print(";
    check("print(json.dumps(reply), ", latin)
        .exits(1)
        .says("error    non-ASCII text")
        .says("write UTF-8");
}

#[test]
fn noise_rounded_integers_and_a_missing_echo_are_warnings() {
    check("held = []", "print('Loading...')").exits(0).says("| Loading...");
    check("loads(line)", "loads(line, parse_int=lambda n: int(float(n)))")
        .exits(0)
        .says("large integers come back changed");
    check("\"echo\"", "\"other\"").exits(0).says("it has no `echo`");
}

#[test]
fn call_shows_every_answer_and_fails_when_they_differ() {
    let project = Project::new(
        puppet("a")
            + &puppet("b")
            + &puppet_with("c", json!({"hello": {"methods": ["text.upper"]}})),
    );
    project.run(&["call", "m", "-1"]).exits(0).says("The answers agree").says("unsupported");
    project.write("input.json", r#"{"output": "left", "by": {"b": {"output": "right"}}}"#);
    project.run(&["call", "m", "@input.json"]).exits(1).says("\"left\"").says("\"right\"");
    project
        .run(&["call", "text.uper", "1", "--impl", "c"])
        .exits(2)
        .says("did you mean `text.upper`?");
    project.run(&["call", "m", "{text: 1}"]).exits(2).says("INPUT:1:2: not JSON");
}

#[test]
fn plain_programs_alone_leave_nothing_to_check_and_can_be_called() {
    let project =
        Project::new("[[implementation]]\nid = \"a\"\nexec.m = { command = [\"false\"] }");
    project.run(&["check-adapter", "all"]).exits(2).says("there is no adapter to check");
    project.run(&["call", "m", "1"]).exits(1).says("Not every implementation answered");
}
