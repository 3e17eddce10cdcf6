//! `matrix`: one entry for several versions.

#[path = "support/reported.rs"]
mod reported;
mod support;

use std::fs;

use reported::newest;
use serde_json::{Value, json};
use support::{Project, puppet};

/// Puppets `lib@1.9`, `lib@1.10` and `lib@2`, which go by their versions alone in `by`.
fn versions() -> String {
    puppet("${matrix.v}").replacen("${matrix.v}", "lib", 1) + "matrix.v = ['1.9', '1.10', '2']\n"
}

fn case(id: &str, outputs: &[u8]) -> Value {
    let names = ["1.9", "1.10", "2", "b", "c"].into_iter().map(String::from);
    let by = Value::from_iter(names.zip(outputs.iter().map(|it| json!({ "output": it }))));
    json!({"id": id, "input": {"by": by}})
}

fn statuses(result: &Value) -> Vec<&str> {
    let ids = ["lib@1.9", "lib@1.10", "lib@2", "b", "c"];
    ids.iter().filter_map(|id| result["implementations"][id]["status"].as_str()).collect()
}

#[test]
fn the_reports_say_in_which_version_each_case_changed() {
    let cases =
        json!([case("same", &[1, 1, 1]), case("late", &[1, 1, 2]), case("back", &[1, 2, 1])]);
    let project = Project::new(versions()).vectors(cases);
    let run = project.run(&["--json", "--report"]).exits(1);
    let changed = [0, 1, 2].map(|index| run.json()["results"][index]["changed_in"].clone());
    assert_eq!(changed, [Value::Null, json!(["lib@2"]), json!(["lib@1.10", "lib@2"])]);
    assert_eq!(run.column("/status"), ["passed", "failed", "failed"]);
    run.says("  changed in lib@1.10, lib@2\n").says("changed in lib@2: 2 cases");
    assert!(
        fs::read_to_string(newest(&project, "html"))
            .unwrap()
            .contains("changed in lib@1.10, lib@2")
    );
}

#[test]
fn versions_have_one_vote_together_and_none_when_they_differ() {
    let (p, f) = ("passed", "failed");
    for (others, outputs, wanted) in [
        (&["b"][..], &[1, 1, 1, 2][..], &[f, f, f, f][..]),
        (&["b"], &[1, 1, 2, 2], &[f, f, p, p]),
        (&["b", "c"], &[1, 1, 1, 2, 2], &[f, f, f, p, p]),
        (&["b", "c"], &[1, 1, 1, 1, 2], &[p, p, p, p, f]),
        (&["b", "c"], &[1, 1, 2, 1, 2], &[f, f, f, f, f]),
    ] {
        let config = versions() + &String::from_iter(others.iter().map(|id| puppet(id)));
        let run =
            Project::new(config).vectors(json!([case("x", outputs)])).run(&["--json"]).exits(1);
        assert_eq!(statuses(&run.json()["results"][0]), wanted, "{outputs:?}");
    }
}

#[test]
fn the_id_names_every_version_wherever_implementations_are_listed() {
    let more = "[[suite]]\nid = 'own'\nimplementations = ['lib']\n\
        [[skip_test]]\ndesc = 'why'\ntests = ['t/skipped']\nimplementations = ['lib']";
    let project = Project::new(versions() + &puppet("b") + more).vectors(json!([
        {"id": "all", "input": 1, "expected": 1},
        {"id": "skipped", "input": 1, "expected": 1},
        {"id": "own", "input": 1, "expected": 1, "implementations": ["lib"]},
    ]));
    let of = |flags: &[&str], index: usize| {
        let report = project.run(&[flags, &["--json", "--strict"]].concat()).exits(0).json();
        statuses(&report["results"][index]).join(" ")
    };
    assert_eq!(of(&["--impl", "lib"], 0), "passed passed passed");
    assert_eq!(of(&["--impl", "lib@2"], 0), "passed");
    assert_eq!(of(&["--suite", "own"], 0), "passed passed passed");
    assert_eq!(of(&[], 1), "ignored ignored ignored passed");
    assert_eq!(of(&[], 2), "passed passed passed");
}

#[test]
fn a_matrix_that_is_malformed_or_changes_nothing_is_refused() {
    let entry = |keys: &str| format!("[[implementation]]\nid = 'lib'\n{keys}\n");
    let used = |matrix: &str| entry(&format!("command = ['x', '${{matrix.v}}']\n{matrix}"));
    for (config, cause) in [
        (used("matrix.v = [1.9, 1.10]"), "with the quotes"),
        (used("matrix.v = []"), "needs one key"),
        (used("matrix = { v = ['1'], w = ['2'] }"), "needs one key"),
        (used("matrix.v = ['1', '1']"), "the id `lib@1`"),
        (used("matrix.v = ['1/2']"), "cannot be an id"),
        (used(""), "no `matrix` with the key `v`"),
        (used("matrix.v = ['1']") + &puppet("lib"), "`lib` cannot name all these versions"),
        (entry("command = ['x', '$${matrix.v}']\nmatrix.v = ['1']"), "the same program"),
        (
            entry("command = ['x']\nbuild = ['y', '${matrix.v}']\nmatrix.v = ['1']"),
            "the same program",
        ),
    ] {
        Project::new(config).run(&[]).exits(2).says(cause);
    }
    let run = Project::new(versions() + "timeuot = '1s'").run(&[]).exits(2);
    assert_eq!(run.text().matches("unknown key").count(), 1, "{}", run.text());
}

#[test]
fn versions_that_build_one_file_are_refused_on_every_run() {
    let config = |file: &str| {
        format!(
            "[[implementation]]\nid = 'lib'\nmatrix.v = ['1', '2']\nsources = ['Config.toml']\n\
             env.V = '${{matrix.v}}'\nbuild = ['sh', '-c', 'echo ${{matrix.v}} > {file}']\n\
             exec.t.command = ['cat', '{file}']"
        )
    };
    let project = Project::new(config("out")).vectors(json!([{"id": "x", "input": 0}]));
    for _ in 0..2 {
        project.run(&[]).exits(2).says("builds out too");
    }
    project.write("Config.toml", config("out-${matrix.v}"));
    project.run(&[]).exits(1).says("changed in lib@2");
}
