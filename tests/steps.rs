//! Cases of several steps.

mod support;

use serde_json::json;
use support::Project;

#[test]
fn steps_share_a_session_that_no_other_case_interrupts() {
    let steps = json!([{"name": "one", "input": {"hex": "ab"}}, {"name": "two", "input": [{"$from": "one/hex"}], "expected": ["ab"]}]);
    let vectors = (0..30).map(|id| json!({"id": format!("{id}"), "steps": steps}));
    let project = Project::of(&["a", "b"], vectors.collect());
    project.run(&[]).exits(0);
    let params: Vec<_> = project
        .requests("a")
        .iter()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["params"].take())
        .collect();
    assert_eq!(params.len(), 60);
    assert_ne!(params[0]["session"], params[2]["session"]);
    for pair in params.chunks(2) {
        assert_eq!(pair[0]["session"], pair[1]["session"]);
        assert_eq!((pair[0].get("session_end"), &pair[1]["session_end"]), (None, &json!(true)));
    }
}

#[test]
fn a_round_trip_is_evidence_only_where_what_went_round_was_checked() {
    let steps = json!([{"name": "encode", "input": {"hex": "ab"}}, {"name": "decode", "input": {"$from": "encode/hex"}, "expected": "ab"}]);
    let project = Project::of(&["a", "b"], json!([{"id": "x", "steps": steps}]));
    assert_eq!(project.run(&["--json"]).exits(0).column("/evidence"), ["horizontal"]);
    assert_eq!(
        project.run(&["--json", "--impl", "a"]).exits(2).column("/implementations/a/status"),
        ["unverified"]
    );
}

#[test]
fn a_failure_names_its_step() {
    let steps = json!([{"name": "first", "input": 1, "expected": 1}, {"name": "second", "input": 1, "expected": 2}]);
    let run = Project::of(&["a"], json!([{"id": "x", "steps": steps}]))
        .run(&["--json"])
        .exits(1)
        .says("step `second`");
    assert_eq!(run.column("/implementations/a/step"), ["second"]);
}

#[test]
fn after_an_exit_the_case_is_replayed_from_its_first_step() {
    let steps = json!([{"name": "open", "input": "open"}, {"name": "boom", "input": {"exit": 3}}]);
    let project = Project::new("recheck = 0\n".to_owned() + &support::puppet("a"))
        .vectors(json!([{"id": "x", "steps": steps}]));
    project.run(&[]).exits(1).says("step `boom`: crashed: a");
    assert_eq!(
        project.requests("a").iter().map(|line| line.contains("open")).collect::<Vec<_>>(),
        [true, false, true, false]
    );
}

#[test]
fn an_implementation_that_stops_early_has_not_passed() {
    let after = |input| json!([{"name": "one", "input": input}, {"name": "two", "input": {"$from": "one/hex"}, "expected": 1}]);
    let project = Project::of(
        &["a", "b"],
        json!([
            {"id": "rejected", "steps": after(json!({"reject": {}}))},
            {"id": "no-field", "steps": after(json!({"other": 1}))},
            {"id": "unsupported", "parity_class": "intended", "steps": [{"name": "one", "input": 1, "expected": 1}, {"name": "two", "input": {"error": 2}}]},
        ]),
    );
    let run = project.run(&["--json"]).exits(1).says("the output of step `one` has no /hex");
    assert_eq!(run.column("/status"), ["failed", "failed", "skipped"]);
}

#[test]
fn a_reference_to_no_earlier_step_is_refused() {
    let steps = json!([{"name": "encode", "input": 1}, {"name": "decode", "input": {"$from": "encod/hex"}}]);
    Project::of(&["a"], json!([{"id": "x", "steps": steps}]))
        .run(&[])
        .exits(2)
        .says("did you mean `encode`?");
}
