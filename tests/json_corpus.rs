//! `format = "json"`.

mod support;

use serde_json::{Value, json};
use support::{Project, puppet};

fn project(layout: &str, file: impl ToString) -> Project {
    let corpus = "[[corpus]]\npath = 'cases'\nformat = 'json'\nmethod = 'm'\n[corpus.json]";
    let project = Project::new(format!("{}{corpus}\n{layout}", puppet("a")));
    project.write("cases/t.json", file.to_string());
    project
}

fn ids(project: &Project) -> Vec<String> {
    project.run(&["--list"]).exits(0).stdout.lines().map(Into::into).collect()
}

fn inputs(project: &Project) -> Vec<Value> {
    let input =
        |line: &String| serde_json::from_str::<Value>(line).unwrap()["params"]["input"].take();
    project.requests("a").iter().map(input).collect()
}

const FLAT: &str = "cases = '/*'\ninput = '/in'\nexpected = '/out'\n";

#[test]
fn an_input_takes_fields_from_the_case_and_its_group() {
    let layout = "cases = '/*/tests/*'\nname = ['../../title', '/title']\nexpected = '/out'\n\
                  input = { base = '../../base', n = '/n' }";
    let file = json!([
        {"title": "two", "base": 2, "tests": [
            {"title": "right", "n": 1, "out": {"base": 2, "n": 1}},
            {"title": "wrong", "n": null, "out": 0},
        ]},
        {"title": "ten", "base": 10, "tests": [{"title": "right", "n": 3, "out": {"base": 10, "n": 3}}]},
    ]);
    let run = project(layout, file).run(&["--json"]).exits(1);
    assert_eq!(run.column("/id"), ["t/two/right", "t/two/wrong", "t/ten/right"]);
    assert_eq!(run.column("/status"), ["passed", "failed", "passed"]);
    assert_eq!(run.column("/evidence")[0], "absolute");
}

#[test]
fn values_reach_the_adapter_as_the_file_spells_them() {
    let project = project(
        "cases = '/*'\ninput = { v = '/0' }",
        r#"[[[9007199254740993, -0.0, 1e400, "\ud800", {"k": 1, "k": 2}]]]"#,
    );
    project.run(&[]);
    let sent = r#"{"v":[9007199254740993,-0.0,1e400,"\ud800",{"k":1,"k":2}]}"#;
    assert!(project.requests("a")[0].contains(sent), "{:?}", project.requests("a"));
}

#[test]
fn keys_and_indexes_can_name_a_case() {
    let layout = "cases = '/*/*'\nname = ['../#', '#']\ninput = '/0'";
    assert_eq!(
        ids(&project(layout, json!({"x": [[1], [2]], "y": [[3]]}))),
        ["t/x/0", "t/x/1", "t/y/0"]
    );
}

#[test]
fn strings_among_cases_and_groups_are_comments() {
    let file = json!(["about", {"tests": ["first", {"in": 1, "out": 1}, "last"]}]);
    let project = project(&FLAT.replace("/*", "/*/tests/*"), file);
    assert_eq!(project.run(&["--json", "--strict"]).exits(0).column("/status"), ["passed"]);
}

#[test]
fn a_row_that_lacks_the_chosen_column_is_a_comment() {
    let layout = "cases = '/*'\ncomment_unless = '/1'\ninput = '/0'\nexpected = '/1'";
    let project = project(layout, json!([["a comment"], ["x", "x"]]));
    project.run(&[]).exits(0);
    assert_eq!(inputs(&project), [json!("x")]);
}

#[test]
fn a_flag_marks_a_rejection_unless_it_is_false_or_null() {
    let file = json!([
        {"in": {"reject": {}}, "bad": true},
        {"in": 1, "out": 1, "bad": true},
        {"in": 2, "out": 2, "bad": false},
        {"in": 3, "out": 3, "bad": null},
        {"in": {"error": -32603}, "bad": true},
    ]);
    let run = project(&format!("{FLAT}rejection = {{ at = '/bad' }}"), file).run(&["--json"]);
    assert_eq!(run.column("/status"), ["passed", "failed", "passed", "passed", "failed"]);
}

#[test]
fn a_value_marks_a_rejection_whose_name_and_code_are_compared() {
    let mark = "rejection = { at = '/is', equals = 'invalid', name = '/why', code = '/code' }";
    let refusal = |name, code| json!({"reject": {"name": name, "code": code}});
    let file = json!([
        {"is": "valid", "in": 1, "out": 1},
        {"is": "invalid", "why": "odd", "code": 4, "in": refusal("odd", 4)},
        {"is": "invalid", "why": "odd", "code": 4, "in": refusal("even", 4)},
        {"is": "invalid", "why": "odd", "code": 4, "in": refusal("odd", 5)},
    ]);
    let run = project(&format!("{FLAT}{mark}"), file).run(&["--json"]);
    assert_eq!(run.column("/status"), ["passed", "passed", "failed", "failed"]);
}

#[test]
fn a_nameless_case_keeps_its_id_when_the_file_is_rearranged() {
    let before =
        ids(&project(FLAT, r#"[{"in": {"a": 1, "b": 2}, "out": 0}, {"in": 5, "out": 0}]"#));
    let after = ids(&project(FLAT, r#"[{"in": 5, "out": 1}, {"out": 0, "in": {"b":2,"a":1}}]"#));
    assert_ne!(before[0], before[1]);
    assert_eq!([&before[0], &before[1]], [&after[1], &after[0]]);
}

#[test]
fn cases_that_share_a_name_are_all_kept() {
    let case = |name, n| json!({"name": name, "in": n, "out": n});
    let file = json!([case("x", 1), case("x", 2), case("x", 1), case("y", 1), case("y", 1)]);
    let ids = ids(&project(&format!("{FLAT}name = ['/name']"), file));
    assert!(
        ids[0].starts_with("t/x#") && ids[1].starts_with("t/x#") && ids[0] != ids[1],
        "{ids:?}"
    );
    assert_eq!(ids[2..], [format!("{}#2", ids[0]), "t/y".into(), "t/y#2".into()]);
}

#[test]
fn a_missing_field_is_an_error_at_its_case_unless_it_is_optional() {
    let file = "[\n{\"in\": 1, \"out\": 1},\n{\"in\": 2}\n]";
    project(FLAT, file).run(&[]).exits(2).says("cases/t.json:3").says("nothing at \"/out\"");
    let run = project(&format!("{FLAT}optional = ['/out']"), file).run(&["--json"]).exits(0);
    assert_eq!(run.column("/status"), ["passed", "skipped"]);
}

#[test]
fn a_group_with_no_list_of_cases_is_not_passed_over_in_silence() {
    let file = "[{\"tests\": [{\"in\": 1, \"out\": 1}]},\n{\"test\": []}]";
    let project = project(&FLAT.replace("/*", "/*/tests/*"), file);
    project.run(&["--validate-only"]).exits(0).says("t.json:2").says("has no `tests`");
    project.run(&["--validate-only", "--strict"]).exits(2);
}

#[test]
fn only_the_chosen_files_are_read() {
    let project = project(&format!("{FLAT}files = ['*.json']"), json!([{"in": 1, "out": 1}]));
    project.write("cases/other/broken.json", "{");
    assert_eq!(ids(&project).len(), 1);
}

#[test]
fn a_bad_layout_is_refused_with_its_cause() {
    for (layout, cause) in [
        ("cases = '/*'\ninput = 'in'", "starts with a slash"),
        ("cases = '/*'\ninput = { a = '../../a' }", "above the top of the file"),
        ("cases = '/*'\ninput = ''\nexpected = '/out'", "would see what is expected"),
        ("cases = '/*'\ninput = '..'\nrejection = { at = '/bad' }", "would see what is expected"),
        ("cases = '/*'\ninput = '/in'\noptional = ['/inn']", "is not used"),
        ("cases = '/*'\ninput = '/in'\nexpect = '/out'", "expected"),
    ] {
        project(layout, "[]").run(&[]).exits(2).says("Config.toml:").says(cause);
    }
}
