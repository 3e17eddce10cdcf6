//! `baseline`: a branch is no worse than the last release.

mod support;

use serde_json::{Value, json};
use support::{Project, puppet};

fn against_old(cases: &[Value]) -> Project {
    let mut cases = cases.to_vec();
    cases.iter_mut().zip(0..).for_each(|(case, id)| case["id"] = format!("{id}").into());
    Project::new(puppet("new") + &puppet("old") + "baseline = true\n").vectors(cases.into())
}

/// A case that expects 1.
fn case(new: Value, old: Value) -> Value {
    json!({"input": {"by": {"new": new, "old": old}}, "expected": 1})
}

fn says(output: impl Into<Value>) -> Value {
    json!({"output": output.into()})
}

fn open(new: Value, old: Value) -> Value {
    json!({"input": case(new, old)["input"]})
}

#[test]
fn only_what_is_worse_than_the_baseline_fails() {
    let (crash, reject) = (|| json!({"error": -32603}), |name| json!({"reject": {"name": name}}));
    let table = [
        (case(says(1), says(1)), "passed passed"),
        (case(says(1), says(2)), "passed warned"),
        (case(says(1), json!({"exit": 3})), "passed warned"),
        (case(says(2), says(2)), "known warned"),
        (case(reject("a"), reject("a")), "known warned"),
        (case(reject("a"), reject("b")), "failed warned"),
        (case(says(2), says(1)), "failed passed"),
        (case(says(2), says(3)), "failed warned"),
        (case(crash(), crash()), "failed warned"),
        (open(says(2), says(2)), "passed passed"),
        (open(says(2), says(3)), "failed passed"),
        (open(says(2), crash()), "skipped warned"),
    ];
    let project = against_old(&table.clone().map(|(case, _)| case));
    let run = project.run(&["--json"]).exits(1).says("not the baseline's answer: new");
    let pairs = run.column("/status").into_iter().zip(run.column("/implementations/old/status"));
    let found = Vec::from_iter(pairs.map(|(case, old)| format!("{case} {old}")));
    assert_eq!(found, table.map(|(_, wanted)| wanted));
    assert_eq!(run.column("/evidence")[9], "horizontal");
    assert_eq!(run.column("/implementations/new/reason")[3], "the baseline gives the same answer");

    project.run(&["--record-known", "--reason", "why"]).exits(0).says("recorded 5 divergences");
    project.run(&[]).exits(0);
}

#[test]
fn a_field_that_is_as_wrong_as_before_is_excused_while_another_is_mended() {
    let fields = |new: [u8; 2]| {
        let mut case = case(says(json!({"a": new[0], "b": new[1]})), says(json!({"a": 2, "b": 2})));
        case["expected"] = json!({"a": 1, "b": 1});
        case
    };
    let project = against_old(&[fields([1, 2]), fields([3, 2]), fields([1, 1])]);
    let project = project.config("[[corpus]]\npath = 'vectors'\nfields = ['/a', '/b']");
    assert_eq!(project.run(&["--json"]).column("/status"), ["known", "failed", "passed"]);
}

#[test]
fn the_baseline_passes_no_case_for_a_branch_that_is_skipped() {
    let project = against_old(&[case(says(1), says(1)), case(says(2), says(1))]);
    let skip = "[[skip_test]]\ndesc = 'why'\ntests = ['t/1']\nimplementations = ['new']";
    assert_eq!(project.config(skip).run(&["--json"]).column("/status"), ["passed", "skipped"]);
}

#[test]
fn a_baseline_cannot_make_a_run_green_by_itself() {
    let project = against_old(&[case(says(1), says(1))]);
    project.run(&["--impl", "old"]).exits(2).says("no implementation under test ran");
    project.run(&["--impl", "old", "--inspect", "t/0"]).exits(2);
    project.config("requires = ['no-such-program']").run(&[]).exits(2).says("old cannot run");
    against_old(&[case(says(2), says(2))]).run(&[]).exits(2).says("new passed no case");
    against_old(&[case(says(1), says(2))]).run(&[]).exits(0);
}

#[test]
fn a_baseline_that_is_the_branch_or_could_be_missing_is_refused() {
    let twin = puppet("new").replacen("\"new\"", "\"old\"", 1);
    for (config, cause) in [
        (twin + "baseline = true", "would run the code of `new`"),
        (puppet("old") + "baseline = true\noptional = 'local'", "cannot be `optional`"),
        (puppet("old") + "baseline = true\noracle = true", "cannot be an `oracle`"),
        (format!("baseline = true\n{}baseline = true", puppet("old")), "one baseline"),
    ] {
        Project::new(puppet("new") + &config).run(&[]).exits(2).says(cause);
    }
}

#[test]
fn accept_takes_the_new_answer_and_never_the_baselines() {
    let project = against_old(&[open(says("fresh"), says("stale"))]);
    project.run(&["--accept", "--impl", "old"]).exits(2).says("old is not under test");
    project.run(&["--accept"]).exits(0).says(r#"+ "fresh"  (from new)"#);
    project.run(&[]).exits(0);
}

#[test]
fn a_product_that_nobody_can_read_is_not_excused_by_the_baseline_misreading_it() {
    let write = json!({"by": {"new": says(says(2)), "old": says(says(1))}});
    let steps = json!([
        {"name": "write", "input": write},
        {"name": "read", "input": {"$from": "write"}, "expected": 1},
    ]);
    let run = against_old(&[json!({"cross": true, "steps": steps})]).run(&["--json"]).exits(1);
    assert_eq!(run.column("/implementations/new/status"), ["failed"]);
}
