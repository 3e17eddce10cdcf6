//! State that leaks between cases: asking again in fresh processes, `bisect` and `--shuffle`.

#[path = "support/planted.rs"]
mod planted;
mod support;

use planted::{pair, planted};
use serde_json::{Value, json};
use support::{Project, Run};

/// The cases `t/0` to `t/{count - 1}`, each of which expects its own number back.
fn numbered(config: &str, count: u32) -> Project {
    let vector = |n: u32| json!({"id": n.to_string(), "input": n, "expected": n});
    Project::new(config).vectors((0..count).map(vector).collect())
}

fn asked(project: &Project) -> Vec<u32> {
    project.read("inputs-bad").lines().map(|line| line.parse().unwrap()).collect()
}

/// Runs the `bisect` command that a run printed.
fn follow(project: &Project, run: &Run) -> Value {
    let text = run.text();
    let command = text.lines().find(|line| line.contains("orchestrator bisect")).expect(&text);
    let words = Vec::from_iter(command.split_whitespace().skip(1).chain(["--json"]));
    project.run(&words).exits(0).json()["implementations"].clone()
}

fn culprits(cases: &[&str]) -> Value {
    json!([{"implementation": "bad", "cause": "order-dependent", "cases": cases}])
}

#[test]
fn a_leak_fails_is_marked_and_is_traced_to_the_fewest_cases() {
    let project = numbered(&pair("-1 if x == 25 and 3 in seen and 17 in seen else None"), 30);
    let run = project.run(&[]).exits(1).says("bad is order-dependent");
    assert_eq!(follow(&project, &run), culprits(&["t/3", "t/17"]));
    let report = project.run(&["--json"]).exits(1);
    assert_eq!(report.column("/implementations/bad/instability")[25], "order-dependent");
}

#[test]
fn a_leak_that_raises_an_error_is_marked_too() {
    let project = numbered(&pair("1/0 if x == 4 and 1 in seen else None"), 5);
    let run = project.run(&[]).exits(1).says("bad is order-dependent");
    assert_eq!(follow(&project, &run), culprits(&["t/1"]));
}

#[test]
fn an_exit_that_did_not_recur_is_traced() {
    let bug = "exit() if x == 1 and 0 in seen else None";
    let project = numbered(&pair(bug), 3);
    let run = project.run(&[]).exits(1).says("did not recur when the same cases were sent");
    assert_eq!(follow(&project, &run), culprits(&["t/0"]));
}

#[test]
fn answers_that_change_between_fresh_processes_are_flaky() {
    let project = numbered(&pair("os.urandom(8).hex() if x == 1 else None"), 2);
    project.run(&[]).exits(1).says("bad is flaky").omits("order-dependent");
    project.run(&["bisect", "1"]).exits(1).says("bad: flaky");
}

#[test]
fn a_plain_bug_is_neither() {
    let project = numbered(&pair("-1 if x == 1 else 1/0 if x == 2 else None"), 3);
    project.run(&[]).exits(1).omits("flaky").omits("order-dependent");
    project
        .run(&["bisect", "t/1"])
        .exits(1)
        .says("bad: the same answer alone and after 1 earlier case");
}

#[test]
fn only_so_many_cases_are_asked_again_and_no_known_one() {
    let project = numbered(&format!("recheck = 2\n{}", pair("-1")), 4);
    project.run(&["--record-known", "--reason", "wrong"]).exits(0);
    let mut first = asked(&project);
    first.sort();
    assert_eq!(first, [0, 0, 1, 1, 2, 3]);
    project.write("inputs-bad", "");
    project.run(&[]).exits(0);
    assert_eq!(asked(&project), [0, 1, 2, 3]);
}

#[test]
fn a_shuffle_repeats_with_its_seed_and_reports_in_corpus_order() {
    let project = numbered(&planted("bad", "None"), 20);
    let run = project.run(&["--json", "--shuffle"]).exits(0);
    assert_eq!(run.column("/vector_id"), Vec::from_iter((0..20).map(|n| n.to_string())));
    let order = asked(&project);
    assert!(order.len() == 20 && !order.is_sorted());
    let seed = run.stderr.split("--shuffle ").nth(1).unwrap().lines().next().unwrap();
    project.run(&["--shuffle", seed]).exits(0);
    assert_eq!(asked(&project)[20..], order);
}

#[test]
fn a_leak_that_only_a_shuffle_shows_is_traced_in_that_order() {
    let project = numbered(&pair("-1 if x < 9 and 9 in seen else None"), 10);
    project.run(&[]).exits(0);
    let run = project.run(&["--shuffle", "1"]).exits(1);
    assert_eq!(follow(&project, &run), culprits(&["t/9"]));
}
