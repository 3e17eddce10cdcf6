//! A run is green only for the right reasons.

mod support;

use serde_json::{Value, json};
use support::{Project, puppet, puppet_with};

/// Vectors on which puppets `a` and `b` answer with these JSON texts.
fn pairs(pairs: &[(&str, &str)]) -> Value {
    let vector = |(index, (a, b))| json!({"id": format!("{index}"), "input": {"by": {"a": {"raw": a}, "b": {"raw": b}}}});
    pairs.iter().copied().enumerate().map(vector).collect()
}

#[test]
fn only_a_rejection_satisfies_an_expected_error() {
    let inputs = [
        json!({"reject": {}}),
        json!({"signal": 6}),
        json!({"hang": true}),
        json!({"error": -32601}),
        json!({"error": -32603}),
        json!(1),
    ];
    let vectors = inputs
        .iter()
        .enumerate()
        .map(|(id, input)| json!({"id": format!("{id}"), "input": input, "expected_error": {}}));
    let project = Project::new(puppet("a") + "timeout = '2s'").vectors(vectors.collect());
    let run = project.run(&["--json"]).exits(1).says("SIGABRT");
    assert_eq!(
        run.column("/implementations/a/status"),
        ["passed", "crashed", "timeout", "failed", "crashed", "failed"]
    );
}

#[test]
fn a_rejection_must_have_the_name_and_code_that_the_case_gives() {
    let vector = |id, data| json!({"id": id, "input": {"reject": data}, "expected_error": {"name": "odd", "code": 5}});
    let vectors = json!([
        vector("right", json!({"name": "odd", "code": 5})),
        vector("name", json!({"name": "even", "code": 5})),
        vector("code", json!({"name": "odd"}))
    ]);
    assert_eq!(
        Project::of(&["a"], vectors).run(&["--json"]).exits(1).column("/status"),
        ["passed", "failed", "failed"]
    );
}

#[test]
fn a_lone_answer_with_no_expected_value_is_unverified() {
    let run = Project::of(&["a"], json!([{"id": "x", "input": 1}]))
        .run(&["--json"])
        .exits(2)
        .says("nothing was verified");
    assert_eq!(run.column("/implementations/a/status"), ["unverified"]);
    assert_eq!(run.column("/evidence"), ["none"]);
}

#[test]
fn an_implementation_that_declines_everything_is_named() {
    let config = puppet("a") + &puppet_with("idle", json!({"hello": {"methods": ["other.*"]}}));
    let project = Project::new(config)
        .vectors(json!([{"id": "x", "input": 1, "expected": 1, "parity_class": "intended"}]));
    project.run(&[]).exits(2).says("idle started, and verified nothing");
    project.run(&["--filter", "x"]).exits(0);
    project.run(&["--exit-zero"]).exits(2);
}

#[test]
fn parity_classes_decide_what_a_wrong_or_missing_answer_costs() {
    let mut vectors = Vec::new();
    for class in ["required", "intended", "best-effort", "unsupported"] {
        for (what, input) in [("wrong", json!(2)), ("lacking", json!({"error": 2}))] {
            vectors.push(json!({"id": format!("{class}-{what}"), "input": input, "expected": 1, "parity_class": class}));
        }
    }
    let run = Project::of(&["a"], vectors.into()).run(&["--json"]).exits(1);
    assert_eq!(
        run.column("/implementations/a/status"),
        ["failed", "failed", "failed", "unsupported", "warned", "unsupported", "-", "-"]
    );
    assert_eq!(run.json()["skipped"], 5);
}

#[test]
fn a_limit_is_ignored_where_one_was_sent_and_a_crash_where_none_was() {
    let project = Project::of(
        &["a"],
        json!([
            {"id": "said", "input": {"error": 3}, "expected": 1},
            {"id": "over", "input": {"output": 2, "result": {"usage": {"gas": 11}}}, "expected": 1},
            {"id": "at", "input": {"output": 1, "result": {"usage": {"gas": 10}}}, "expected": 1},
        ]),
    )
    .config("[[suite]]\nid = 'limited'\nmax_gas = 10\nmax_steps = 7");
    let limited = project.run(&["--json", "--suite", "limited"]).exits(0);
    assert_eq!(limited.column("/implementations/a/status"), ["ignored", "ignored", "passed"]);
    assert!(project.requests("a")[0].contains(r#""limits":{"gas":10,"steps":7}"#));
    assert_eq!(
        project.run(&["--json"]).exits(1).column("/implementations/a/status"),
        ["crashed", "failed", "passed"]
    );
}

#[test]
fn a_comparison_with_nothing_left_to_look_at_is_never_absolute() {
    let vectors = json!([
        {"id": "empty", "input": {"x": 1}, "expected": {}},
        {"id": "ignored", "input": {"deep": {"note": 1}}, "expected": {"deep": {"note": 2}}},
        {"id": "real", "input": {"x": 1, "y": 2}, "expected": {"x": 1}},
    ]);
    let project = Project::of(&["a", "b"], vectors)
        .config("[[corpus]]\nmatch = 'subset'\nignore = ['**/note']");
    assert_eq!(
        project.run(&["--json"]).exits(0).column("/evidence"),
        ["horizontal", "none", "absolute"]
    );
    assert_eq!(
        project.run(&["--json", "--impl", "a"]).exits(0).column("/status"),
        ["skipped", "skipped", "passed"]
    );
}

#[test]
fn under_subset_extra_keys_are_cross_checked_between_those_that_have_them() {
    let by = json!({"a": {"output": {"x": 1, "y": 1}}, "b": {"output": {"x": 1, "y": 2}}, "c": {"output": {"x": 1}}});
    let project = Project::of(
        &["a", "b", "c"],
        json!([{"id": "x", "input": {"by": by}, "expected": {"x": 1}}]),
    );
    let run = project
        .config("[[corpus]]\nmatch = 'subset'")
        .run(&["--json"])
        .exits(1)
        .says("no side has a majority");
    assert_eq!(
        ["a", "b", "c"].map(|id| run.column(&format!("/implementations/{id}/status")).concat()),
        ["failed", "failed", "passed"]
    );
}

#[test]
fn a_majority_names_the_odd_one_and_a_tie_fails_all() {
    let project = Project::of(
        &["a", "b", "c"],
        json!([{"id": "x", "input": {"output": 1, "by": {"c": {"output": 2}}}}]),
    );
    let run = project.run(&["--json"]).exits(1).says("odd one out: c");
    assert_eq!(run.column("/implementations/a/status"), ["passed"]);
    let tie = project.run(&["--json", "--impl", "a,c"]).exits(1).omits("odd one out");
    assert_eq!(tie.column("/implementations/a/status"), ["failed"]);
}

#[test]
fn rejections_agree_and_crashes_never_do() {
    let project = Project::of(
        &["a", "b"],
        json!([{"id": "no", "input": {"reject": {}}}, {"id": "boom", "input": {"error": -32603}}]),
    );
    assert_eq!(project.run(&["--json"]).exits(1).column("/status"), ["passed", "failed"]);
}

#[test]
fn a_stale_golden_and_a_disagreement_are_both_shown() {
    let project = Project::of(
        &["a", "b"],
        json!([{"id": "x", "input": {"output": 1, "by": {"b": {"output": 2}}}, "expected": 3}]),
    );
    project
        .run(&[])
        .exits(1)
        .says("not the expected value: a, b")
        .says("they also disagree with each other");
}

#[test]
fn a_right_answer_never_fails_for_the_majority_being_wrong() {
    let project = Project::of(
        &["a", "b", "c"],
        json!([{"id": "x", "input": {"output": 1, "by": {"c": {"output": null}}}, "expected": null}]),
    );
    assert_eq!(project.run(&["--json"]).exits(1).column("/implementations/c/status"), ["passed"]);
}

#[test]
fn values_that_sloppy_readers_confuse_differ() {
    let different = [
        ("9007199254740993", "9007199254740992"),
        ("-0.0", "0.0"),
        (r#""\ud800""#, r#""\ufffd""#),
        (r#""AB""#, r#""ab""#),
        (r#"{"k":1,"k":1}"#, r#"{"k":1}"#),
        (r#"{"k":1,"k":2}"#, r#"{"k":2,"k":1}"#),
        (r#"{"k":null}"#, "{}"),
        ("[]", "{}"),
        (r#""a b""#, r#""ab""#),
    ];
    assert_eq!(
        Project::of(&["a", "b"], pairs(&different)).run(&["--json"]).exits(1).json()["failed"],
        different.len()
    );
}

#[test]
fn spelling_does_not_count_unless_bytes_are_asked_for() {
    let deep = |core| "[".repeat(1000) + core + &"]".repeat(1000);
    let same = [
        ("1", "1.0e0"),
        (r#"{"a":1,"b":2}"#, r#"{"b":2,"a":1}"#),
        (r#""é""#, r#""\u00e9""#),
        ("[1,2]", "[1, 2]"),
        (&deep("1"), &deep("1.0")),
    ];
    let project = Project::of(&["a", "b"], pairs(&same));
    assert_eq!(project.run(&["--json"]).exits(0).json()["passed"], 5);
    assert_eq!(
        project.config("[[corpus]]\nmatch = 'bytes'").run(&["--json"]).exits(1).json()["failed"],
        5
    );
}

#[test]
fn an_input_reaches_the_adapter_unchanged_and_in_ascii() {
    let project = Project::new(format!("recheck = 0\n{}{}", puppet("a"), puppet("b")));
    project.write("vectors/t.json", "{\"vectors\": [{\"id\": \"x\", \"input\": [9007199254740993,\n -0.0, 1E400, \"\\ud800 é😀\", {\"k\": 1, \"k\": 2}]}]}");
    project.run(&[]);
    let input = r#"[9007199254740993,-0.0,1E400,"\ud800 \u00e9\ud83d\ude00",{"k":1,"k":2}]"#;
    assert_eq!(
        project.requests("a")[0],
        format!(r#"{{"jsonrpc":"2.0","id":1,"method":"t","params":{{"input":{input}}}}}"#)
    );
}

#[test]
fn invisible_differences_get_an_offset_both_lengths_and_an_escaped_view() {
    let project = Project::of(
        &["a", "b"],
        pairs(&[(r#"{"s":"abc"}"#, r#"{"s":"abc "}"#), (r#""\u00e9""#, r#""e\u0301""#)]),
    );
    let run = project
        .run(&[])
        .exits(1)
        .says("/s, byte 3")
        .says(r#""abc"  (3 bytes)"#)
        .says(r#""abc "  (4 bytes)"#);
    run.says(r#""\u{e9}"  (2 bytes)"#).says(r#""e\u{301}"  (3 bytes)"#);
}

#[test]
fn hex_is_normalised_only_where_asked_and_only_when_it_is_hex() {
    let vectors = pairs(&[
        (r#"{"h":"AB cd\n"}"#, r#"{"h":"abcd"}"#),
        (r#"{"h":"XY"}"#, r#"{"h":"xy"}"#),
        (r#"{"g":"AB"}"#, r#"{"g":"ab"}"#),
    ]);
    let project =
        Project::of(&["a", "b"], vectors).config("[[corpus]]\nnormalize = { '/h' = 'hex' }");
    assert_eq!(project.run(&["--json"]).exits(1).column("/status"), ["passed", "failed", "failed"]);
}

#[test]
fn evidence_follows_where_the_expected_value_came_from() {
    let project = Project::of(
        &["a"],
        json!([{"id": "plain", "input": 1, "expected": 1}, {"id": "recorded", "input": 1, "expected": 1, "recorded_by": "a"}]),
    );
    project.write("vectors/u.json", json!({"reference_impl": "a", "vectors": [{"id": "x", "input": 1, "expected": 1}, {"id": "y", "input": 1, "expected": 1, "evidence": "absolute"}]}).to_string());
    assert_eq!(
        project.run(&["--json"]).exits(0).column("/evidence"),
        ["absolute", "horizontal", "horizontal", "absolute"]
    );
}
