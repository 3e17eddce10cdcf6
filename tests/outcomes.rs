//! Holding answers to the kind of outcome alone: `must_accept`, and suites that ask other questions.

#[path = "support/planted.rs"]
#[allow(dead_code)]
mod planted;
mod support;

use serde_json::json;
use support::Project;

#[test]
fn a_rejection_of_what_must_be_accepted_fails_even_if_all_reject() {
    let no = json!({"reject": {}});
    let project = Project::of(
        &["a", "b", "c"],
        json!([
            {"id": "agree", "input": 1, "must_accept": true},
            {"id": "differ", "input": {"by": {"a": {"output": 1}, "b": {"output": 2}, "c": {"output": 2}}}, "must_accept": true},
            {"id": "all-reject", "input": no, "must_accept": true},
            {"id": "most-reject", "input": {"by": {"a": {"output": 1}, "b": no, "c": no}}, "must_accept": true},
            {"id": "may-reject", "input": no, "must_accept": false},
        ]),
    );
    let run = project.run(&["--json"]).exits(1).says("rejected what must be accepted: a, b, c");
    assert_eq!(run.column("/status"), ["passed", "failed", "failed", "failed", "passed"]);
    // The two that reject do not outvote the third, whose lone answer is no pass either.
    assert_eq!(run.column("/implementations/a/status")[3], "unverified");
    assert_eq!(run.column("/evidence")[0], "horizontal");
    project.run(&["--accept", "--filter", "all-reject"]).exits(1);
    assert!(!project.read("vectors/t.json").contains("expected_error"));
    project.run(&["--record-known", "--reason", "no parser"]);
    project.run(&[]).exits(0);
}

#[test]
fn a_step_that_must_be_accepted_cannot_be_avoided_by_rejecting_the_one_before() {
    let steps = json!([
        {"name": "write", "input": {"reject": {}}},
        {"name": "read", "input": {"$from": "write"}, "must_accept": true},
    ]);
    let project = Project::of(&["a", "b"], json!([{"id": "x", "steps": steps}]));
    project.run(&[]).exits(1).says("stopped early: a, b");
}

#[test]
fn must_accept_contradicts_an_expected_rejection() {
    let vector = json!([{"id": "x", "input": 1, "must_accept": true, "expected_error": {}}]);
    Project::of(&["a"], vector).run(&[]).exits(2).says("`must_accept` or `expected_error`");
}

#[test]
fn outcome_only_forgets_the_values_and_keeps_their_kind() {
    let (no, named) = (json!({"reject": {}}), json!({"name": "other"}));
    let project = Project::of(
        &["a", "b"],
        json!([
            {"id": "other-output", "input": 1, "expected": 2},
            {"id": "other-rejection", "input": no, "expected_error": named},
            {"id": "either", "input": no, "expected_any": [1], "expected_error": named},
            {"id": "rejected", "input": no, "expected": 2},
            {"id": "accepted", "input": 1, "expected_error": named},
        ]),
    );
    let project = project.config("\n[[suite]]\nid = 'kinds'\noutcome_only = true");
    let run = project.run(&["--suite", "kinds", "--json"]).exits(1);
    assert_eq!(run.column("/status"), ["passed", "passed", "passed", "failed", "failed"]);
}

#[test]
fn a_suite_can_put_another_method_to_those_that_a_case_leaves_out() {
    let vector = json!([{"id": "x", "input": 1, "expected": 2, "implementations": ["a"]}]);
    let suite = "\n[[suite]]\nid = 'all'\nmethod = 'parse'\nallowlists = false\n";
    let project = Project::of(&["a", "b"], vector).config(suite);
    project.run(&["--suite", "all"]).exits(2).says("not those of this `method`");
    let project = project.config("outcome_only = true");
    project.run(&["--suite", "all"]).exits(0).says("1 passed");
    assert!(project.requests("b").iter().any(|request| request.contains("\"parse\"")));
}

#[test]
fn a_generated_input_that_all_reject_is_found_and_stays_one_that_the_generator_made() {
    let rejects = "reject() if x['a'] > 999 or x['a'] % 300 else None";
    let maker = "{'input': {'a': x['size'] * 300}, 'must_accept': True} \
                 if method == 'fuzz.generate' else reject(2)";
    let project = Project::new(["a", "b"].map(|id| planted::planted(id, rejects)).concat());
    let entry = format!("[[fuzz]]\nid = 't'\ngenerator = {}", planted::command("generator", maker));
    let project = project.config(&entry);
    let run = project.run(&["fuzz", "--json", "--seed", "1", "--num", "20"]).exits(1);
    assert_eq!(run.json()["targets"][0]["findings"][0]["input"], json!({"a": 1200}));
    project.run(&[]).exits(1).says("rejected what must be accepted: a, b");
}
