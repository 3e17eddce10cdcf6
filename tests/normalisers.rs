//! A corpus's `normalize` table, from the config to the verdict.

mod support;

use serde_json::{Value, json};
use support::Project;

fn project(ids: &[&str], normalize: &str, vectors: Value) -> Project {
    Project::of(ids, vectors).config(&format!("[[corpus]]\n[corpus.normalize]\n{normalize}"))
}

/// The status of each pair of an output and its expected value.
fn statuses(normalize: &str, pairs: &[[Value; 2]]) -> Vec<String> {
    let vector = |(index, [output, expected]): (usize, &[Value; 2])| json!({"id": index.to_string(), "input": {"output": output}, "expected": expected});
    let vectors = pairs.iter().enumerate().map(vector).collect();
    project(&["a"], normalize, vectors).run(&["--json"]).column("/status")
}

#[test]
fn a_sibling_field_chooses_the_normaliser() {
    let normalize = "'**/value' = [{ as = 'float', when = { type = 'float' } }, \
                     { as = 'rfc3339', when = { type = 'time' } }]";
    let pair =
        |kind, values: [&str; 2]| values.map(|value| json!([{"type": kind, "value": value}]));
    let pairs = [
        pair("float", ["1e3", "1000"]),
        pair("string", ["1e3", "1000"]),
        pair("time", ["10:00:00.50", "10:00:00.5"]),
        pair("float", ["10:00:00.50", "10:00:00.5"]),
    ];
    assert_eq!(statuses(normalize, &pairs), ["passed", "failed", "passed", "failed"]);
}

#[test]
fn items_are_normalised_before_their_order_is_dropped() {
    let normalize = "'/a' = 'unordered'\n'/a/*' = 'trim'\n'/n' = 'unordered'\n\
                     '/n/*' = { as = 'tolerance', absolute = 0.01 }";
    let pairs = [
        [json!({"a": [" y", "x"]}), json!({"a": ["y", " x"]})],
        [json!({"n": [9.999, 5]}), json!({"n": [5, 10]})],
        [json!({"b": ["y", "x"]}), json!({"b": ["x", "y"]})],
    ];
    assert_eq!(statuses(normalize, &pairs), ["passed", "passed", "failed"]);
}

#[test]
fn under_a_tolerance_answers_agree_only_if_each_pair_does() {
    let vector = |id, [a, b, c]: [f64; 3]| json!({"id": id, "input": {"by": {"a": {"output": a}, "b": {"output": b}, "c": {"output": c}}}});
    let vectors = json!([vector("close", [1.0, 1.05, 1.1]), vector("chain", [1.1, 1.0, 1.2])]);
    let project = project(&["a", "b", "c"], "'' = { as = 'tolerance', absolute = 0.1 }", vectors);
    assert_eq!(project.run(&["--json"]).column("/status"), ["passed", "failed"]);
}

#[test]
fn a_bad_normaliser_is_refused_at_its_line() {
    for (normaliser, cause) in [
        ("'flaot'", "float"),
        ("'tolerance'", "needs a bound"),
        ("[{ as = 'float', absolute = 1 }]", "belong to"),
        ("{ as = 'tolerance', absolute = nan }", "finite number above zero"),
        ("{ as = 'tolerance', absolute = -1 }", "finite number above zero"),
        ("{ as = 'tolerance', relative = 5 }", "share below 1"),
        ("{ as = 'trim', wehn = {} }", "when"),
    ] {
        let project = project(&[], &format!("'/x' = {normaliser}"), json!([]));
        project.run(&["--validate-only"]).exits(2).says("Config.toml:4").says(cause);
    }
}
