//! Plain programs as implementations.

mod support;

use serde_json::{Value, json};
use support::{Project, Run};

fn program(calls: &str, vectors: Value) -> Project {
    Project::new(format!(
        "[[implementation]]\nid = 'p'\ntimeout = '3s'\n[implementation.exec]\nt = {calls}"
    ))
    .vectors(vectors)
}

fn one(input: Value, expected: Value) -> Value {
    json!([{"id": "x", "input": input, "expected": expected}])
}

#[test]
fn stdin_comes_from_the_input_and_stdout_fills_a_field() {
    let text = "abc\r\n ".repeat(100_000);
    let calls = "{ command = ['tr', 'a-z', 'A-Z'], stdin = '/text', stdout = 'text' }";
    program(calls, one(json!({"text": text}), json!({"text": text.to_uppercase()})))
        .run(&[])
        .exits(0);
}

#[test]
fn arguments_reach_the_program_as_they_are_and_through_no_shell() {
    let hostile = "$(touch owned); `x` '\" {/n} *";
    let project = program(
        "{ command = ['printf', '%s|%s|%s%s', '{/a}', 'n={/n}', '{}', '{{/n}'] }",
        one(json!({"a": hostile, "n": 5}), json!(format!("{hostile}|n=5|{{}}{{/n}}"))),
    );
    project.run(&[]).exits(0);
    assert!(!project.path("owned").exists());
}

#[test]
fn an_input_file_keeps_its_name_stays_in_its_folder_and_is_removed() {
    let calls = r#"[
        { command = ['basename', '{file}'], file = { content = '/hex', name = '{/name}', as = 'bytes' }, stdout = 'name' },
        { command = ['sh', '-c', 'echo "$1" > where; cat "$1"', 'sh', '{file}'], file = { content = '/hex', name = 'f', as = 'bytes' }, stdout = 'hex', stdout_as = 'bytes' },
    ]"#;
    let project = program(
        calls,
        one(
            json!({"name": "../../A.runar.ts", "hex": "00ff"}),
            json!({"name": "A.runar.ts\n", "hex": "00ff"}),
        ),
    );
    project.run(&[]).exits(0);
    assert!(!std::path::Path::new(project.read("where").trim()).parent().unwrap().exists());
}

#[test]
fn json_passes_through_unchanged() {
    let project = program(
        "{ command = ['cat'], stdin = '', stdin_as = 'json', stdout_as = 'json' }",
        json!([]),
    );
    project.write("vectors/t.json", r#"{"vectors": [{"id": "x", "input": [9007199254740993, "\ud800"], "expected": [9007199254740993, "\ud800"]}]}"#);
    project.run(&[]).exits(0);
}

#[test]
fn only_the_listed_exit_codes_are_rejections() {
    let scripts =
        ["exit 65", "exit 1", "kill -SEGV $$", "echo $$ >> pids; exec sleep 600", "printf '\\377'"];
    let vectors =
        scripts.iter().map(|script| json!({"id": script, "input": script, "expected_error": {}}));
    let project =
        program("{ command = ['sh'], stdin = '', reject_codes = [65] }", vectors.collect());
    let run = project.run(&["--json"]).exits(1).says("SIGSEGV").says("stdout is not UTF-8");
    assert_eq!(
        run.column("/implementations/p/kind"),
        ["rejection", "crash", "crash", "timeout", "crash"]
    );
    project.assert_no_process_is_left();
}

#[test]
fn a_field_that_the_input_lacks_is_a_crash_and_another_method_is_unsupported() {
    let vectors = json!([{"id": "x", "input": {}, "expected_error": {}}, {"id": "y", "method": "u", "input": {}, "expected": 1}]);
    let run = program("{ command = ['cat'], stdin = '/text' }", vectors)
        .run(&["--json"])
        .exits(1)
        .says("the input has no /text");
    assert_eq!(run.column("/implementations/p/kind"), ["crash", "unsupported"]);
}

#[test]
fn calls_run_in_parallel() {
    let meets = |own, other| json!({"id": own, "input": format!("touch {own}; until [ -e {other} ]; do sleep 0.05; done"), "expected": ""});
    program("{ command = ['sh'], stdin = '' }", json!([meets("a", "b"), meets("b", "a")]))
        .run(&["--jobs", "2"])
        .exits(0);
}

#[test]
fn the_command_to_paste_repeats_the_call() {
    let calls = "{ command = ['cat', '-', '{file}'], stdin = '/a', file = { content = '/b', name = 'x.txt' } }";
    let project = program(calls, one(json!({"a": "it's\n", "b": "é\\n"}), json!("it's\né\\n")));
    let run = project.run(&["--inspect", "x"]).exits(0);
    let command = run.stdout.lines().find_map(|line| line.trim().strip_prefix("by hand")).unwrap();
    assert_eq!(
        Run::from(std::process::Command::new("sh").args(["-c", command]).output().unwrap()).stdout,
        "it's\né\\n"
    );
}

#[test]
fn a_mistake_in_a_call_is_reported_at_its_line() {
    program("{ command = ['cat'], stdinn = '/text' }", json!([]))
        .run(&[])
        .exits(2)
        .says("Config.toml:5:")
        .says("did you mean `stdin`");
    program("{ command = ['cat'], stdin = 'text' }", json!([]))
        .run(&[])
        .exits(2)
        .says("write \"/text\"");
    program("[{ command = ['a'] }, { command = ['b'] }]", json!([]))
        .run(&[])
        .exits(2)
        .says("a `stdout` field of its own");
}

#[test]
fn an_argument_can_depend_on_the_input() {
    let calls = "{ command = ['echo', { if = '/fold', then = ['fold={/fold}', { if = '/n', then = ['n'] }], else = ['plain'] }] }";
    let inputs = [
        (json!({"fold": true}), "fold=true"),
        (json!({"fold": 0, "n": ""}), "fold=0 n"),
        (json!({"fold": false, "n": 1}), "plain"),
        (json!({"fold": null}), "plain"),
        (json!({}), "plain"),
    ];
    let vector = |(id, (input, words))| json!({"id": format!("{id}"), "input": input, "expected": format!("{words}\n")});
    program(calls, inputs.into_iter().enumerate().map(vector).collect())
        .run(&[])
        .exits(0)
        .says("5 passed");
}

#[test]
fn a_choice_that_cannot_work_is_an_error_in_the_config() {
    for (command, cause) in [
        ("[{ if = '/a', then = ['echo'] }]", "but not the program"),
        ("['echo', { if = '/a' }]", "`if` needs arguments"),
        ("['echo', { if = '/a', than = ['x'] }]", "`than`"),
    ] {
        let project = program(&format!("{{ command = {command} }}"), one(json!({}), json!("")));
        project.run(&[]).exits(2).says("Config.toml:5").says(cause);
    }
}

#[test]
fn the_temporary_folder_is_the_same_token_in_every_answer() {
    let script = r#"echo "$1 in $(cd "$(dirname "$1")" && pwd -P)""#;
    let calls = format!(
        "{{ command = {}, file = {{ content = '', name = 'f.c' }} }}",
        json!(["sh", "-c", script, "sh", "{file}"])
    );
    let project = program(&calls, one(json!(1), json!("{tmp}/f.c in {tmp}\n")));
    std::fs::create_dir(project.path("real")).unwrap();
    std::os::unix::fs::symlink("real", project.path("link")).unwrap();
    Run::from(project.command(&[]).env("TMPDIR", project.path("link")).output().unwrap()).exits(0);
}

#[test]
fn a_suite_input_that_no_command_uses_is_told() {
    let suite = "[[suite]]\nid = 'default'\ninput = { fold = true }";
    let with = |calls| program(calls, one(json!({}), json!(""))).config(suite);
    let warning = "sets /fold in every input, but no command of p uses that";
    let unused = with("{ command = ['true'] }");
    unused.run(&[]).exits(0).says(warning);
    unused.run(&["--strict"]).exits(2).says(warning);
    with("{ command = ['true', { if = '/fold', then = ['x'] }] }").run(&["--strict"]).exits(0);
    with("{ command = ['true'], stdin = '' }").run(&["--strict"]).exits(0);
}

#[test]
fn a_failure_shows_the_message_before_a_long_stack_trace() {
    let script = "import sys\nsys.exit('Exception: the real cause' + '\\n\\tat Frame.call(Frame.java:1)' * 3000)";
    let calls = format!("{{ command = {} }}", json!([*support::PYTHON, "-S", "-c", script]));
    program(&calls, one(json!(1), json!(1))).run(&[]).exits(1).says("| Exception: the real cause");
}
