//! `--cache`, `--levels` and `--changed`.

mod support;

use std::process::Stdio;

use serde_json::{Value, json};
use support::{Project, Run, puppet, puppet_with, wait_until};

fn cached(project: &Project, more: &[&str]) -> Run {
    project.run(&[&["--cache", "cache.csv"], more].concat())
}

/// Asking wrong answers again would blur the count of requests.
fn project(implementations: &str, vectors: Value) -> Project {
    Project::new(format!("recheck = 0\n{implementations}")).vectors(vectors)
}

fn echoes(count: usize) -> Value {
    (0..count).map(|n| json!({"id": format!("v{n}"), "input": n, "expected": n})).collect()
}

fn one_of_each_level() -> Project {
    project(
        &puppet("a"),
        json!([
            {"id": "good", "input": {"output": "good"}, "expected": "good"},
            {"id": "bad", "input": {"output": "bad"}, "expected": "right"},
            {"id": "broken", "input": {"error": -32000}, "expected": 1},
            {"id": "alone", "input": {"output": "alone"}},
        ]),
    )
}

/// The inputs that `a` is sent during `run`.
fn asked(project: &Project, run: impl FnOnce() -> Run) -> Vec<Value> {
    let before = project.requests("a").len();
    run();
    let input = |line: &String| line.parse::<Value>().unwrap()["params"]["input"].take();
    project.requests("a")[before..].iter().map(input).collect()
}

fn rows(project: &Project) -> Vec<Vec<String>> {
    let reader = csv::ReaderBuilder::new().has_headers(false).from_path(project.path("cache.csv"));
    reader.unwrap().deserialize().map(Result::unwrap).collect()
}

fn save_rows(project: &Project, rows: &[Vec<String>]) {
    let mut writer = csv::Writer::from_path(project.path("cache.csv")).unwrap();
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
}

#[test]
fn reused_answers_are_judged_again_and_give_the_same_results() {
    let project = project(
        &(puppet("a") + &puppet("b")),
        json!([
            {"id": "odd", "input": {"raw": "[9007199254740993,\t-0.0, \"\\ud800é\"]"}, "expected": 1},
            {"id": "no", "input": {"reject": {"name": "n", "code": 7}}, "expected_error": {"code": 7}},
            {"id": "gone", "input": {"exit": 3, "stderr": ["=\u{0},\"\n", 1]}, "expected": 1},
            {"id": "=1,\"2\"\n", "input": {"result": {"usage": {"gas": 5}}, "output": null}},
            {"id": "steps", "steps": [
                {"name": "one", "input": 1}, {"name": "two", "input": {"$from": "one"}, "expected": 1}
            ]},
        ]),
    );
    let first = cached(&project, &["--json"]).exits(1).json();
    let again = || {
        let run = cached(&project, &["--json"]).exits(1).says("12 reused answers");
        assert_eq!(run.json()["results"], first["results"]);
        run.omits("warning:")
    };
    assert!(asked(&project, again).is_empty());
    assert!(rows(&project).concat().iter().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
}

#[test]
fn a_changed_case_or_limit_is_run_again() {
    let project = project(&puppet("a"), echoes(2));
    cached(&project, &[]).exits(0);
    let mut vectors = echoes(2);
    vectors[1]["input"] = json!(5);
    let project = project.vectors(vectors).config("[[suite]]\nid = 'small'\nmax_gas = 9");
    assert_eq!(asked(&project, || cached(&project, &[]).exits(1)), [5]);
    assert_eq!(asked(&project, || cached(&project, &["--suite", "small"])), [0, 5]);
    assert_eq!(rows(&project).len(), 3, "the replaced rows are gone");
}

#[test]
fn deleted_rows_are_run_again_and_those_outside_the_filter_are_kept() {
    let project = project(&puppet("a"), echoes(3));
    cached(&project, &[]).exits(0);
    let mut kept = rows(&project);
    kept.retain(|row| row[0] != "t/v1");
    save_rows(&project, &kept);
    assert_eq!(asked(&project, || cached(&project, &["--filter", "v1"]).omits("warning")), [1]);
    assert!(asked(&project, || cached(&project, &[]).says("3 reused answers")).is_empty());
}

#[test]
fn a_file_that_a_spreadsheet_sorted_and_saved_still_reads_with_its_long_answers() {
    let long = json!({"id": "long", "input": {"size": 100_000}, "expected": "x".repeat(100_000)});
    let project = project(&puppet("a"), json!([long, {"id": "n", "input": 1, "expected": 1}]));
    cached(&project, &[]).exits(0);
    let mut rows = rows(&project);
    assert!(rows.concat().iter().all(|cell| cell.len() <= 32_767));
    rows[1..].reverse();
    let mut writer = csv::WriterBuilder::new()
        .delimiter(b';')
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::Always)
        .from_writer("\u{feff}".as_bytes().to_vec());
    rows.iter().for_each(|row| writer.write_record(row.iter().rev()).unwrap());
    project.write("cache.csv", writer.into_inner().unwrap());
    assert!(asked(&project, || cached(&project, &[]).exits(0).omits("warning")).is_empty());

    rows.retain(|row| !row[4].contains("2 of"));
    save_rows(&project, &rows);
    assert_eq!(asked(&project, || cached(&project, &[]).exits(0)), [json!({"size": 100_000})]);
}

#[test]
fn an_edited_row_is_never_a_pass() {
    let project = one_of_each_level();
    cached(&project, &["--filter", "bad"]).exits(1);
    project.write("cache.csv", project.read("cache.csv").replace("\"bad\\", "\"right\\"));
    let run = || cached(&project, &["--filter", "bad"]).exits(1).says("cache.csv:2: this row is");
    assert_eq!(asked(&project, run).len(), 1);
}

#[test]
fn a_row_that_is_cut_short_or_not_text_costs_only_itself() {
    let project = project(&puppet("a"), echoes(3));
    cached(&project, &[]).exits(0);
    let text = project.read("cache.csv");
    let mut bytes = text.as_bytes()[..text.rfind("output").unwrap()].to_vec();
    bytes[text.find("t/v0").unwrap()] = 0xFF;
    project.write("cache.csv", bytes);
    assert_eq!(asked(&project, || cached(&project, &[]).exits(0).says("and 1 more")), [0, 2]);
    cached(&project, &[]).says("3 reused answers").omits("warning");
}

#[test]
fn a_file_that_is_not_a_cache_is_refused_and_kept() {
    let project = project(&puppet("a"), echoes(1));
    project.write("cache.csv", "name,price\ntea,3\n");
    cached(&project, &[]).exits(2).says("cache.csv: is not a cache: it has no column `case`");
    assert_eq!(project.read("cache.csv"), "name,price\ntea,3\n");
    project.run(&["--cache", "vectors"]).exits(2).says("it is not a file");
}

#[test]
fn levels_rerun_only_the_answers_at_those_levels() {
    let project = one_of_each_level();
    cached(&project, &[]).exits(1);
    let at = |levels| asked(&project, || cached(&project, &["--levels", levels]).exits(1));
    assert_eq!(at("FAIL,panic"), [json!({"output": "bad"}), json!({"error": -32000})]);
    assert_eq!(at("success"), [json!({"output": "good"})]);
    assert_eq!(at("Ignored"), [json!({"output": "alone"})]);
    cached(&project, &["--levels", "failed"]).exits(2).says("success, fail, panic, ignored");
    project.run(&["--levels", "fail"]).exits(2).says("--cache");
}

#[test]
fn a_level_follows_the_latest_verdict() {
    let project = project(&puppet("a"), json!([{"id": "v", "input": {"show": "random"}}]));
    cached(&project, &[]).exits(2);
    let project = project.config(&puppet("b"));
    assert!(asked(&project, || cached(&project, &[]).exits(1)).is_empty());
    assert_eq!(asked(&project, || cached(&project, &["--levels", "fail"])).len(), 1);
}

#[test]
fn a_changed_implementation_is_a_warning_until_it_is_asked_again() {
    let sources = "sources = ['a.txt']\n";
    let project = project(&(puppet("a") + sources + &puppet("b")), echoes(2));
    project.write("a.txt", "old");
    cached(&project, &[]).exits(0);
    project.write("a.txt", "new");
    for _ in 0..2 {
        cached(&project, &[]).exits(0).says("a has changed since it gave 2").omits("b has changed");
    }
    let changed = || cached(&project, &["--changed"]).omits("warning");
    assert_eq!(asked(&project, changed), [0, 1]);
    assert_eq!(project.requests("b").len(), 2);
    cached(&project, &[]).omits("warning");

    project.write("Config.toml", puppet_with("a", json!({"hello": {"version": "2"}})) + sources);
    assert_eq!(asked(&project, || cached(&project, &["--changed"])), [0, 1]);
}

#[test]
fn a_killed_run_resumes_and_its_cache_is_its_own_while_it_lives() {
    let mut vectors = echoes(3);
    vectors[2]["input"] = json!({"sleep": 30, "output": 2});
    let project = project(&(puppet("a") + "timeout = '10m'"), vectors);
    let mut command = project.command(&["--cache", "cache.csv"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("two answers are cached", || project.log("cache.csv").len() == 3);
    let second = cached(&project, &[]);
    child.kill().unwrap();
    child.wait().unwrap();
    second.exits(2).says("is in use by another run");
    cached(&project.vectors(echoes(3)), &[]).exits(0).says("2 reused answers");
}

#[test]
fn a_cross_case_is_reused_only_among_those_who_read_each_other() {
    let steps = json!([
        {"name": "write", "input": 1}, {"name": "read", "input": {"$from": "write"}, "expected": 1}
    ]);
    let vectors = json!([{"id": "x", "cross": true, "steps": steps}]);
    let project = project(&(puppet("a") + &puppet("b")), vectors);
    cached(&project, &["--impl", "a"]).exits(2);
    cached(&project, &["--impl", "b"]).exits(2);
    cached(&project, &[]).exits(0).omits("reused");
    cached(&project, &[]).exits(0).says("6 reused answers").says("1 vertical");
    cached(&project, &["--impl", "a"]).exits(2).omits("reused");
}

#[test]
fn inspect_never_uses_the_cache() {
    let project = project(&puppet("a"), echoes(1));
    cached(&project, &[]).exits(0);
    let before = project.read("cache.csv");
    assert_eq!(asked(&project, || cached(&project, &["--inspect", "v0"]).exits(0)), [0]);
    assert_eq!(project.read("cache.csv"), before);
}

#[test]
fn every_report_and_a_merge_say_that_answers_are_of_an_older_build() {
    let project = project(&puppet("a"), echoes(1));
    cached(&project, &[]).exits(0);
    project.write("Config.toml", puppet_with("a", json!({"hello": {"version": "2"}})));
    let mut command = project.command(&["--cache", "cache.csv", "--report"]);
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", project.path("job.md"));
    let run = Run::from(command.output().unwrap()).exits(0);
    let page = run.stdout.lines().find(|line| line.ends_with(".html")).unwrap();
    for file in ["report/report.json", "report/junit.xml", "job.md", &page["wrote ".len()..]] {
        assert!(project.read(file).contains("a has changed since"), "{file}");
    }
    project.run(&["merge", "report"]).exits(0).says("a has changed since");
}

#[test]
fn an_implementation_whose_methods_differ_has_changed() {
    let script = format!("exec {} {} a \"$(cat hell?)\"", *support::PYTHON, support::PUPPET);
    let config = format!("[[implementation]]\nid = 'a'\ncommand = {}", json!(["sh", "-c", script]));
    let project = project(&config, echoes(1));
    for (methods, code, says) in
        [(["t", "u"], 0, "1 passed"), (["u", "t"], 0, "1 reused"), (["u", "v"], 1, "1 failed")]
    {
        project.write("hello", json!({"hello": {"methods": methods}}).to_string());
        cached(&project, &["--changed"]).exits(code).says(says);
    }
}
