//! `init --from`: the config that it guesses reads the corpus, and no expected value is guessed in silence.

mod support;

use serde_json::{Value, json};
use support::{Project, Run, puppet};

fn init(files: &[(&str, &str)]) -> (Project, Run) {
    let project = Project::empty();
    files.iter().for_each(|(name, text)| project.write(&format!("suite/{name}"), text));
    let run = project.run(&["init", "--from", "suite"]);
    (project, run)
}

fn corpus(project: &Project) -> Value {
    toml::from_str::<Value>(&project.read("Config.toml")).unwrap()["corpus"][0].take()
}

#[test]
fn groups_of_cases_give_names_inputs_marks_and_an_expected_value_to_check() {
    let groups = json!({"version": 1, "groups": [{"title": "ten", "base": 10, "tests": [
        {"name": "small", "terms": [1, 2], "expectedSum": 3, "tags": ["quick"], "op": "add"},
        {"name": "bad", "terms": ["z"], "carry": 1, "throws": true, "op": "add"},
    ]}]});
    let (project, run) = init(&[("a/sums.json", &groups.to_string()), ("README.md", "")]);
    run.exits(0)
        .says("2 cases. For the first, sums/ten/small")
        .says(r#""method":"suite.add","params":{"input":{"base":10,"terms":[1,2]}}"#)
        .says("CHECK: going by names, the right answer is at [\"/expectedSum\"]")
        .says("CHECK: \"/throws\" marks the cases that must be rejected: 1 of 2");
    assert_eq!(corpus(&project)["path"], "suite/a");
    assert_eq!(corpus(&project)["json"]["optional"], json!(["/carry"]));
    project.run(&["--list", "--strict", "--tag", "quick"]).exits(0).says("sums/ten/small");
}

#[test]
fn the_guess_runs_as_it_is_in_each_syntax_and_a_wrong_answer_fails() {
    for (name, text) in [
        ("t.yml", "same:\n  in: 1\n  out: 1\nother:\n  in: 1\n  out: 2\n"),
        ("t.toml", "[[case]]\ninput = 1\nwant = 1\n[[case]]\ninput = 2\nwant = 1\n"),
        ("t.jsonl", "{\"input\": 1, \"result\": 1}\r\n{\"input\": 2, \"result\": 1}\r\n"),
    ] {
        let (project, run) = init(&[(name, text)]);
        run.exits(0).says("CHECK");
        let run = project.config(&puppet("a")).run(&["--json"]).exits(1);
        assert_eq!(run.column("/status"), ["passed", "failed"], "{name}");
    }
}

#[test]
fn where_no_name_tells_the_expected_value_it_is_left_to_fill_in() {
    for files in [
        &[("t.json", r#"[{"text": "a", "digest": "0c"}]"#)][..],
        &[("t.json", r#"[["a comment"], ["a", "0c"]]"#)],
        &[("a.x", ""), ("a.x.ast", ""), ("a.x.tokens", "")],
        &[("a.x", ""), ("b.x", "")],
    ] {
        let (project, run) = init(files);
        run.exits(0).says("FILL IN: `expected`").says("It has no expected value");
        assert!(project.read("Config.toml").contains("# FILL IN: `expected`"));
    }
}

#[test]
fn what_is_not_read_is_not_left_out_in_silence() {
    let text = r#"{"good": [{"in": 1, "out": 1}, {"in": 2, "out": 2}], "bad": [{"in": 3}]}"#;
    init(&[("t.json", text)]).1.exits(0).says("CHECK: /bad/* is not read");
    let files = [("a/t.json", text), ("b/one", ""), ("b/two", "")];
    init(&files).1.exits(0).says("CHECK: files outside `path`, which are not read: 2");
}

#[test]
fn golden_trees_are_told_by_extension_or_by_folder() {
    let (project, run) = init(&[
        ("ok/a.cfg", "x"),
        ("ok/a.json", "1"),
        ("invalid/b.cfg", ""),
        ("ok/c.cfg.txt.bak", ""),
    ]);
    run.exits(0)
        .says("2 cases")
        .says("CHECK: files that are not read: 1")
        .says("CHECK: by their names");
    let golden = json!({"inputs": ["**/*.cfg"], "reject_paths": ["invalid/**"],
                        "expected": [{"file": "{stem}.json", "as": "json"}]});
    assert_eq!(corpus(&project)["golden"], golden);

    let names =
        ["a/input.md", "a/expected.html", "b/input.md", "b/expected.html", "c/input.md", "c/error"];
    let (project, run) = init(&names.map(|name| (name, "text")));
    run.exits(0).says("3 cases").says("CHECK: an input with `error` beside it");
    let golden = json!({"inputs": ["**/input.md"], "reject_marker": "error",
                        "expected": [{"file": "expected.html"}]});
    assert_eq!(corpus(&project)["golden"], golden);
}

#[test]
fn goldens_are_found_in_a_folder_beside_the_inputs_and_rejections_by_their_names() {
    let names = ["a.x", "b.x", "error_text.x", "c_fail.x"].map(|name| format!("input/{name}"));
    let goldens = ["a.x", "b.x", "error_text.x"].map(|name| format!("expected_x/{name}"));
    let files = Vec::from_iter(names.iter().chain(&goldens).map(|name| (&**name, "text")));
    let (project, run) = init(&files);
    run.exits(0).says("4 cases");
    let golden = json!({"inputs": ["**/input/*"], "reject_paths": ["**/*_fail.*"],
                        "expected": [{"file": "../expected_x/{name}"}]});
    assert_eq!(corpus(&project)["golden"], golden);
    project.run(&["--validate-only", "--strict"]).exits(0);
}

#[test]
fn cases_in_two_syntaxes_are_not_taken_for_inputs_and_their_goldens() {
    let cases = r#"[{"in": 1, "out": 1}, {"in": 2, "out": 2}]"#;
    let (project, run) = init(&[("t.json", cases), ("t.yml", cases)]);
    run.exits(0).says("2 cases").says("CHECK: as many files in another syntax");
    assert_eq!(corpus(&project)["format"], "json");
}

#[test]
fn may_fail_is_told_from_must_fail_a_document_from_prose_and_cases_from_other_folders() {
    let cases = json!([
        {"doc": {}, "can_fail": true, "expected": 1},
        {"doc": {}, "must_fail": true},
    ]);
    let (project, run) = init(&[("t.json", &cases.to_string()), ("schema/s.json", "{}")]);
    run.exits(0);
    let layout = json!({"files": ["*.json"], "cases": "/*", "input": {"doc": "/doc"},
                        "either": {"at": "/can_fail"}, "rejection": {"at": "/must_fail"},
                        "expected": "/expected"});
    assert_eq!(corpus(&project)["json"], layout);
    let groups = r#"{"g": {"base": 1, "testcases": [["a", "b"], ["c", "d"]]}}"#;
    init(&[("t.json", groups)]).1.exits(0).says("cases = \"/*/testcases/*\"");
}

#[test]
fn a_fixed_layout_is_preferred_to_a_general_one() {
    let vectors = r#""vectors": [{"id": "x", "input": {}, "expected": {}}]"#;
    for (name, text, format) in [
        ("v/t.json", format!("{{{vectors}}}"), "vectors"),
        ("v/t.json", format!("{{\"brc\": [], {vectors}}}"), "bsv"),
        ("v/t.json", format!("{{\"curve\": 1, {vectors}}}"), "json"),
    ] {
        let (project, run) = init(&[(name, &text)]);
        run.exits(0).says("1 case");
        assert_eq!(corpus(&project)["format"], format);
    }
}

#[test]
fn odd_names_stay_text_and_paths_start_at_the_config() {
    let project = Project::empty();
    let cases = json!([{"a/\"b\n": 1, "out${X}\u{1b}": 2}]);
    project.write("${odd} [1]/t.json", cases.to_string());
    let run = project.run(&["init", "--from", "${odd} [1]/t.json", "--config", "sub/Config.toml"]);
    run.exits(0).says(r#"{"input":{"a/\"b\n":1}}"#).says("It expects:\n  2").omits("\u{1b}");
}

#[test]
fn nothing_is_overwritten_and_a_guess_that_fails_says_so() {
    let (project, run) = init(&[("LICENSE", "")]);
    run.exits(2).says("nothing that looks like cases");
    project.run(&["init", "--from", "none"]).exits(2).says("none: cannot be read");
    assert!(!project.has("Config.toml"));
    project.write("suite/a.json", r#"[{"in": 1, "out": 1}]"#);
    project
        .write("suite/b.in", "version https://git-lfs.github.com/spec/v1\noid sha256:4d\nsize 9\n");
    project.write("suite/b.out", "");
    project
        .run(&["init", "--from", "suite"])
        .exits(2)
        .says("Git LFS")
        .says("does not read the corpus");
    let config = project.read("Config.toml");
    project.run(&["init", "--from", "suite/a.json"]).exits(2).says("exists already");
    assert_eq!(project.read("Config.toml"), config);
}
