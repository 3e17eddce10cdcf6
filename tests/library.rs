//! The library API.

mod support;

use orchestrator::{CaseStatus, Evidence, Runner, Status};
use serde_json::json;
use support::Project;

#[test]
fn a_suite_run_from_rust_gives_each_case_and_a_readable_failure() {
    let project = Project::of(
        &["a", "b"],
        json!([{"id": "x", "input": {"output": 1, "by": {"b": {"output": 2}}}, "expected": 1}]),
    );
    let results = Runner::new(project.path("Config.toml")).run().unwrap();
    let case = &results.cases()[0];
    assert_eq!((case.status, case.evidence), (CaseStatus::Failed, Evidence::Absolute));
    assert_eq!(
        (case.implementations["a"], case.implementations["b"]),
        (Status::Passed, Status::Failed)
    );
    assert!(!results.is_success() && results.to_string().contains("not the expected value: b"));
    assert!(
        Runner::new(project.path("Config.toml")).implementation("a").run().unwrap().is_success()
    );
    project.assert_no_process_is_left();
}

#[test]
fn a_run_that_cannot_be_trusted_is_an_error() {
    let project = Project::of(&["a"], json!([{"id": "x", "input": 1}]));
    let error = |runner: Runner| runner.run().unwrap_err().to_string();
    let runner = Runner::new(project.path("Config.toml"));
    assert!(error(runner.clone()).contains("nothing was verified"));
    assert!(error(runner.clone().tag("none")).contains("no case is selected"));
    assert!(error(runner.suite("nightly")).contains("no suite `nightly`"));
}

#[test]
fn a_suite_can_be_run_from_an_async_test() {
    let project = Project::of(&["a"], json!([{"id": "x", "input": 1, "expected": 1}]));
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let results = runtime.block_on(async { Runner::new(project.path("Config.toml")).run() });
    assert!(results.unwrap().is_success());
}
