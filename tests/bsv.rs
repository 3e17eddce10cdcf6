//! `format = "bsv"`.

mod support;

use serde_json::{Value, json};
use support::{Project, Run};

fn run(vectors: Value) -> Run {
    Project::of(&["a"], vectors).config("[[corpus]]\nformat = 'bsv'").run(&["--json"])
}

#[test]
fn an_expected_value_lists_some_of_the_output_and_may_hold_prose() {
    let run = run(json!([
        {"id": "some", "input": {"a": 1, "b": 2}, "expected": {"a": 1, "note": "x", "schema_note": "y"}},
        {"id": "wrong", "input": {"a": 2}, "expected": {"a": 1, "note": "x"}},
        {"id": "nested", "input": {"a": {}}, "expected": {"a": {"note": "data"}}},
        {"id": "only-prose", "input": {"a": 1}, "expected": {"note": "x"}},
    ]));
    assert_eq!(run.column("/status"), ["passed", "failed", "failed", "skipped"]);
}

#[test]
fn error_and_throws_expect_a_rejection_in_any_wording() {
    let run = run(json!([
        {"id": "error", "input": {"reject": {}}, "expected": {"error": true, "message": "x"}},
        {"id": "throws", "input": {"reject": {}}, "expected": {"throws": true, "error_pattern": "x"}},
        {"id": "echoed", "input": {"throws": true}, "expected": {"throws": true}},
        {"id": "crashed", "input": {"error": -32603}, "expected": {"throws": true}},
    ]));
    assert_eq!(run.column("/status"), ["passed", "passed", "failed", "failed"]);
}

#[test]
fn a_code_is_the_name_of_the_rejection() {
    let expected = json!({"error": true, "code": "ERR_X"});
    let run = run(json!([
        {"id": "same", "input": {"reject": {"name": "ERR_X"}}, "expected": expected},
        {"id": "other", "input": {"reject": {"name": "ERR_Y"}}, "expected": expected},
    ]));
    assert_eq!(run.column("/status"), ["passed", "failed"]);
}

#[test]
fn an_errors_text_is_a_rejection_alone_and_only_wording_beside_an_output() {
    let (alone, beside) =
        (json!({"error": "bad sum"}), json!({"valid": false, "error": "bad sum"}));
    let run = run(json!([
        {"id": "rejected", "input": {"reject": {}}, "expected": alone},
        {"id": "echoed", "input": {"output": alone}, "expected": alone},
        {"id": "invalid", "input": {"output": {"valid": false}}, "expected": beside},
        {"id": "valid", "input": {"output": {"valid": true, "error": "bad sum"}}, "expected": beside},
        {"id": "refused", "input": {"reject": {}}, "expected": beside},
    ]));
    assert_eq!(run.column("/status"), ["passed", "failed", "passed", "failed", "failed"]);
}

#[test]
fn a_repeated_or_unknown_key_is_a_warning_and_the_last_value_counts() {
    let project = Project::new(support::puppet("a") + "[[corpus]]\nformat = 'bsv'");
    let file = r#"{"version": "1", "sources": {}, "version": "1.0.1",
        "vectors": [{"id": "x", "origin": 7, "input": 2, "expected": 1, "expected": 2}]}"#;
    project.write("vectors/m.json", file);
    project.run(&[]).exits(0).says("1 passed");
    let strict = project.run(&["--validate-only", "--strict"]).exits(2);
    strict.says("`version` twice").says("unknown key `sources`").says("unknown key `origin`");
}

#[test]
fn a_skip_reason_skips_only_an_intended_vector() {
    let vector = |class| json!({"id": class, "parity_class": class, "skip_reason": "later", "input": 1, "expected": 1});
    let run = run(json!([vector("intended"), vector("required")]));
    assert_eq!(run.column("/status"), ["skipped", "passed"]);
    assert_eq!(run.column("/reason")[0], "later");
}
