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
    let project = Project::empty();
    project.run(&["init"]).exits(0);
    project.run(&["new-adapter", "python"]).exits(0);
    let run = project.run(&["check-adapter", "python"]);
    run.exits(0).says("ok       rare values").says("0 errors, 0 warnings");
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
fn answers_may_come_in_any_order() {
    let late = r#"    if 100_000 < len(line) < 300_000:
        held.append(reply)
        continue
    print(json.dumps(reply), flush=True)
    if held:
        print(json.dumps(held.pop()), flush=True)"#;
    check("    print(json.dumps(reply), flush=True)", late).exits(0).says("ok       order");
}

#[test]
fn a_server_that_frames_with_content_length_is_told_what_to_change() {
    let framed = r#"
import json, sys
while header := sys.stdin.buffer.readline():
    if header.startswith(b"Content-Length:"):
        sys.stdin.buffer.readline()
        request = json.loads(sys.stdin.buffer.read(int(header.split()[1])))
        body = json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": {"protocol": 1}})
        print(f"Content-Length: {len(body)}\r\n\r\n{body}", end="", flush=True)
"#;
    let strict =
        framed.replace("if header.startswith(b\"Content-Length:\"):", "if int(header[15:]):");
    for server in [framed, &strict] {
        check(SOUND, server).exits(1).says("with `Content-Length`").says("one JSON message a line");
    }
    check("print(json", r#"print("Content-Length: 9\r\n\r\n" + json"#)
        .exits(0)
        .says("one JSON message a line");
    check("held = []", "sys.exit(1)").exits(1).omits("Content-Length");
}

#[test]
fn values_that_come_back_changed_are_named_in_warnings() {
    check("loads(line)", "loads(line, parse_float=lambda n: float('%.15g' % float(n)) + 0.0)")
        .exits(0)
        .says("warning  doubles")
        .says("| -0.0: output 0.0")
        .says("| 0.30000000000000004: output 0.3");
    check(r#"["input"]}"#, r#"["input"] or None}"#).exits(0).says("| false: output null");
    check("held", "held")
        .exits(0)
        .says(r#"| {"a":1,"a":2}: output {"a": 2}"#)
        .says("| 1e400: it wrote a broken reply");
}

#[test]
fn an_exit_on_one_value_is_a_warning_and_hides_no_later_one() {
    check("    request =", "    assert '[[[' not in line\n    request =")
        .exits(0)
        .says("| 300 levels of nesting: it exited with code 1")
        .says("| 1e400:");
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
