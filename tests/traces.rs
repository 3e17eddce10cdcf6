//! The trace view of `--inspect`.

mod support;

use serde_json::{Value, json};
use support::{Project, Run};

/// Inspects a case to which each of `a`, `b`, ... gives the same output, with its own trace.
fn inspect(traces: &[Value], flags: &[&str]) -> Run {
    let ids = &["a", "b", "c"][..traces.len()];
    let orders = |trace| json!({"output": 1, "result": {"trace": trace}});
    let by: Value = ids.iter().zip(traces).map(|(id, trace)| (*id, orders(trace))).collect();
    let project = Project::of(ids, json!([]));
    let vectors = json!({"vectors": [{"id": "x", "input": {"by": by}, "expected": 1}]});
    project.write("vectors/t.json", vectors.to_string());
    let run = project.run(&[&["--inspect", "t/x"], flags].concat()).exits(0);
    let view = run.stdout.split_once("\ntrace: ").map_or("", |(_, view)| view);
    Run { stdout: view.split("\nverdict").next().unwrap().to_owned(), ..run }
}

fn counting(length: usize) -> Value {
    (1..=length).map(|n| json!({"op": format!("op{n}")})).collect()
}

#[test]
fn the_first_step_that_differs_is_shown_with_the_few_before_it() {
    let right: Value = (1..=12).map(|n| json!({"cost": 3, "op": format!("op{n}")})).collect();
    let mut wrong = right.clone();
    (wrong[8]["cost"], wrong[10]["cost"]) = (json!(4), json!(5));
    insta::assert_snapshot!(inspect(&[right.clone(), wrong, right], &[]).stdout, @r"
    first difference at step 9 (steps: a 12, b 12, c 12)
        step    cost  op
        4       3     op4
        5       3     op5
        6       3     op6
        7       3     op7
        8       3     op8
      > 9 a, c  3     op9
      > 9 b     4     op9
      cost in a, c:  3
      cost in b:     4
    ");
}

#[test]
fn a_trace_that_ends_early_differs_where_it_ends() {
    inspect(&[counting(3), counting(2)], &[])
        .says("first difference at step 3")
        .says("> 3 b   (ended)");
}

#[test]
fn a_long_trace_shows_its_ends_unless_verbose() {
    let traces = [counting(150), counting(150)];
    inspect(&traces, &[])
        .says("150 steps, the same in a, b")
        .says("op150")
        .says("110 more")
        .omits("op75");
    inspect(&traces, &["--verbose"]).says("op75");
}

#[test]
fn a_difference_among_100_000_steps_takes_a_few_lines() {
    let mut wrong = counting(100_000);
    wrong[99_990]["op"] = json!("other");
    let run = inspect(&[counting(100_000), wrong], &[]).says("first difference at step 99991");
    assert!(run.stdout.lines().count() < 15, "{}", run.stdout);
}

#[test]
fn a_column_of_one_trace_alone_is_shown_and_not_compared() {
    inspect(&[json!([{"op": "x", "time": 17}]), json!([{"op": "x"}])], &[])
        .says("1 step, the same in a, b")
        .says("17")
        .says("not compared: time (a)");
}

#[test]
fn traces_with_no_column_in_common_are_not_called_the_same() {
    inspect(&[json!([{"x": 1}]), json!([{"y": 1}])], &[]).says("not compared").omits("the same");
}

#[test]
fn a_key_that_one_step_lacks_is_a_difference() {
    inspect(&[json!([{"n": 1}, {"n": 2}]), json!([{"n": 1}, {}])], &[]).says("n in b:  (absent)");
}

#[test]
fn the_spelling_of_a_number_is_no_difference() {
    inspect(&[json!([{"n": 1}]), json!([{"n": 1.0}])], &[]).says("the same in a, b");
}

#[test]
fn a_value_that_the_table_shortens_is_whole_below_it() {
    let [left, right] = ["1", "2"].map(|middle| format!("{0}{middle}{0}", "f".repeat(40)));
    inspect(&[json!([{"top": left}]), json!([{"top": right}])], &[]).says(&left).says(&right);
}

#[test]
fn steps_that_are_not_objects_are_one_column() {
    inspect(&[json!(["p", "q"]), json!(["p", "r"])], &[]).says("value in b:  \"r\"");
}

#[test]
fn an_implementation_without_a_trace_is_named() {
    inspect(&[counting(2), Value::Null], &[]).says("2 steps, from a").says("b gave no trace");
}

#[test]
fn control_characters_in_a_trace_stay_text() {
    inspect(&[json!([{"k\u{1b}": "v\u{1b}[2J\n"}])], &[]).says("[2J\\n").omits("\u{1b}");
}
