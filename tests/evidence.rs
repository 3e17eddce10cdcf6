//! `cross`, oracles and `min_evidence`: what a run does beyond agreement.

mod support;

use serde_json::{Value, json};
use support::{Project, Run, puppet, puppet_with};

/// A `cross` case. Each producer writes `{"output": 7}`, unless `written` has other orders for it,
/// and a consumer obeys the orders that it reads.
fn crossed(written: Value, expected: Option<i32>) -> Value {
    let by = written.as_object().unwrap().iter();
    let by = Value::from_iter(by.map(|(id, orders)| (id.clone(), json!({ "output": orders }))));
    let mut read = json!({"name": "read", "method": "read", "input": {"$from": "write"}});
    if let Some(expected) = expected {
        read["expected"] = expected.into();
    }
    let write = json!({"name": "write", "method": "write",
        "input": {"output": {"output": 7}, "by": by}});
    json!([{"id": "x", "cross": true, "steps": [write, read]}])
}

fn only(id: &str, method: &str) -> String {
    puppet_with(id, json!({"hello": {"methods": [method]}}))
}

fn oracle(id: &str) -> String {
    puppet(id) + "oracle = true\n"
}

#[track_caller]
fn statuses(run: &Run, ids: &[&str]) -> String {
    let status = |id| run.column(&format!("/implementations/{id}/status")).remove(0);
    ids.iter().map(status).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_consumer_reads_every_producer_and_what_they_wrote_may_differ() {
    let project = Project::of(&["a", "b", "c"], crossed(json!({"b": {"raw": "7.0"}}), Some(7)));
    assert_eq!(project.run(&["--json"]).exits(0).column("/evidence"), ["vertical"]);
    assert_eq!(project.requests("a").len(), 1 + 3);
}

#[test]
fn compilers_feed_sdks_and_nobody_fails_for_the_role_it_lacks() {
    let config = only("cc", "write") + &only("dd", "write") + &only("sdk", "read");
    let run = Project::new(config).vectors(crossed(json!({}), Some(7))).run(&["--json"]).exits(0);
    assert_eq!(statuses(&run, &["cc", "dd", "sdk"]), "passed passed passed");
}

#[test]
fn the_matrix_has_a_column_only_for_those_who_consume() {
    let project = Project::new(only("cc", "write") + &only("sdk", "read"));
    let run = project.vectors(crossed(json!({}), Some(8))).run(&[]).exits(1);
    run.says("  producer \\ consumer  sdk\n  cc                   failed\n");
}

#[test]
fn an_implementation_with_neither_role_fails_a_required_case() {
    let config = puppet("a") + &puppet("b") + &only("c", "other");
    let run = Project::new(config).vectors(crossed(json!({}), Some(7))).run(&["--json"]).exits(1);
    assert_eq!(statuses(&run, &["a", "b", "c"]), "passed passed failed");
}

#[test]
fn producers_without_a_consumer_fail() {
    let project = Project::new(only("a", "write") + &only("b", "write"));
    project.vectors(crossed(json!({}), Some(7))).run(&[]).exits(1).says("unsupported");
}

#[test]
fn a_bad_producer_is_blamed_and_the_matrix_shows_it() {
    let project = Project::of(&["a", "b", "c"], crossed(json!({"c": {"output": 8}}), Some(7)));
    let run = project.run(&["--json"]).exits(1).says(concat!(
        "  producer \\ consumer  a           b           c\n",
        "  a                    round trip  passed      passed\n",
        "  b                    passed      round trip  passed\n",
        "  c                    failed      failed      failed\n",
    ));
    assert_eq!(statuses(&run, &["a", "b", "c"]), "passed passed failed");
}

#[test]
fn of_two_implementations_the_one_whose_output_nobody_can_read_is_blamed() {
    let project = Project::of(&["a", "b"], crossed(json!({"b": {"output": 8}}), Some(7)));
    assert_eq!(statuses(&project.run(&["--json"]).exits(1), &["a", "b"]), "passed failed");
}

#[test]
fn a_bad_consumer_is_blamed() {
    let misread = json!({"output": 7, "by": {"c": {"output": 8}}});
    let project = Project::of(&["a", "b", "c"], crossed(json!({"a": misread}), Some(7)));
    let run = project.run(&["--json"]).exits(1);
    assert_eq!(statuses(&run, &["a", "b", "c"]), "passed passed failed");
}

#[test]
fn a_consumer_may_not_decline_one_producer_of_a_required_case() {
    let declined = json!({"output": 7, "by": {"c": {"error": 2}}});
    let project = Project::of(&["a", "b", "c"], crossed(json!({"a": declined}), Some(7)));
    project.run(&[]).exits(1).says("required, and unsupported: c reading a");
}

#[test]
fn one_that_lists_a_method_has_its_role_and_may_not_decline_it() {
    let mut vectors = crossed(json!({}), Some(7));
    vectors[0]["steps"][0]["input"]["by"]["c"] = json!({"error": 2});
    let project =
        |c: String| Project::new(puppet("a") + &puppet("b") + &c).vectors(vectors.clone());
    project(puppet("c")).run(&[]).exits(0);
    let listing = project(puppet_with("c", json!({"hello": {"methods": ["write", "read"]}})));
    listing.run(&[]).exits(1).says("required, and unsupported: c");
    listing.run(&["--record-known", "--reason", "not yet"]);
    listing.run(&[]).exits(0);
}

#[test]
fn a_producer_that_refuses_fails_while_the_others_are_still_read() {
    let mut vectors = crossed(json!({}), Some(7));
    vectors[0]["steps"][0]["input"]["by"] = json!({"c": {"reject": {}}});
    let run = Project::of(&["a", "b", "c"], vectors).run(&["--json"]).exits(1);
    assert_eq!(statuses(&run, &["a", "b", "c"]), "passed passed failed");
}

#[test]
fn a_round_trip_within_one_implementation_can_fail_and_never_passes() {
    for cross in [true, false] {
        let [right, wrong] = [7, 8].map(|expected| {
            let mut vectors = crossed(json!({}), Some(expected));
            vectors[0]["cross"] = cross.into();
            Project::of(&["a"], vectors).run(&["--json"])
        });
        assert_eq!(right.exits(2).column("/status"), ["skipped"]);
        assert_eq!(wrong.column("/status"), ["failed"]);
    }
}

#[test]
fn an_oracle_that_reads_a_bad_producer_does_not_disagree_with_itself() {
    let project = Project::new(oracle("o") + &puppet("a") + &puppet("b"));
    let run = project.vectors(crossed(json!({"b": {"output": 8}}), None)).run(&["--json"]);
    let run = run.exits(1).says("not the oracle's answer").omits("oracles disagree");
    assert_eq!(statuses(&run, &["o", "a", "b"]), "passed passed failed");
}

fn dissent(id: &str) -> Value {
    json!({"output": 1, "by": {id: {"output": 2}}})
}

#[test]
fn an_oracle_outranks_a_majority() {
    let project = Project::new(puppet("a") + &puppet("b") + &oracle("o"));
    let run =
        project.vectors(json!([{"id": "x", "input": dissent("o")}])).run(&["--json"]).exits(1);
    assert_eq!(statuses(&run, &["a", "b", "o"]), "failed failed passed");
}

#[test]
fn an_expected_value_outranks_an_oracle() {
    let project = Project::new(puppet("a") + &oracle("o"));
    let run = project.vectors(json!([{"id": "x", "input": dissent("o"), "expected": 1}]));
    assert_eq!(statuses(&run.run(&["--json"]).exits(1), &["a", "o"]), "passed failed");
}

#[test]
fn oracles_that_disagree_fail_the_case_whatever_the_majority() {
    let project = Project::new(oracle("o") + &oracle("p") + &oracle("q"));
    let project = project.vectors(json!([{"id": "x", "input": dissent("q")}]));
    project.run(&[]).exits(1).says("the oracles disagree");
}

#[test]
fn only_an_oracle_that_answers_and_is_compared_gives_absolute_evidence() {
    let project = Project::new(puppet("a") + &puppet("b") + &oracle("o")).vectors(json!([
        {"id": "agreed", "input": 1},
        {"id": "declined", "parity_class": "intended", "input": {"by": {"o": {"error": 2}}}},
        {"id": "alone", "input": 1, "implementations": ["o"]},
    ]));
    let run = project.run(&["--json"]).exits(0);
    assert_eq!(run.column("/evidence"), ["absolute", "horizontal", "none"]);
    assert_eq!(run.column("/status"), ["passed", "passed", "skipped"]);
}

#[test]
fn min_evidence_fails_each_case_that_passed_on_less() {
    let mut round_trip = crossed(json!({}), Some(7))[0].clone();
    (round_trip["id"], round_trip["cross"]) = ("round-trip".into(), false.into());
    let project = Project::of(
        &["a", "b"],
        json!([
            {"id": "agreed", "input": 1},
            {"id": "recorded", "input": 1, "expected": 1, "recorded_by": "a"},
            round_trip,
            crossed(json!({}), Some(7))[0],
            {"id": "pinned", "input": 1, "expected": 1},
            {"id": "skipped", "input": 1, "skip": true, "skip_reason": "why"},
        ]),
    );
    project.run(&[]).exits(0);
    let project = project.config("[[suite]]\nid = 'default'\nmin_evidence = 'vertical'");
    let run = project.run(&["--json"]).exits(1).says("the suite's `min_evidence` is vertical");
    assert_eq!(
        run.column("/status"),
        ["failed", "failed", "failed", "passed", "passed", "skipped"]
    );
}
