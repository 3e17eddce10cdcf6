//! Building only on change, and `doctor`.

mod support;

use serde_json::json;
use support::{Project, puppet};

fn built_by(script: &str) -> Project {
    let keys = format!(
        "build = ['sh', '-c', '{script}']\nsources = ['src/**/*.txt']\ntoolchain = ['cat', 'version']"
    );
    let project =
        Project::new(puppet("a") + &keys).vectors(json!([{"id": "x", "input": 1, "expected": 1}]));
    project.write("src/deep/main.txt", "one");
    project.write("version", "1");
    project
}

#[test]
fn a_build_runs_again_only_when_its_sources_or_toolchain_change() {
    let project = built_by("echo >> builds");
    let builds_after = |file, content| {
        project.write(file, content);
        project.run(&[]).exits(0);
        project.read("builds").len()
    };
    let changes = [
        ("other", ""),
        ("src/notes.md", ""),
        ("src/deep/main.txt", "two"),
        ("src/new.txt", ""),
        ("version", "2"),
        ("version", "2"),
    ];
    assert_eq!(changes.map(|(file, content)| builds_after(file, content)), [1, 1, 2, 3, 4, 4]);
}

#[test]
fn a_failed_build_shows_its_output_and_never_runs_the_old_adapter() {
    let project = built_by("! grep broken src/deep/main.txt");
    project.run(&[]).exits(0);
    project.write("src/deep/main.txt", "broken here");
    for _ in 0..2 {
        project.run(&[]).exits(2).says("a cannot be built").says("| broken here");
    }
    assert_eq!(project.requests("a").len(), 1);
}

#[test]
fn what_was_built_and_then_deleted_is_built_again() {
    let config = "[[implementation]]\nid = 'a'\nbuild = ['cp', '/bin/cat', 'cat']\nsources = ['Config.toml']\n\
        exec.t = { command = ['./cat'], stdin = '' }";
    let project = Project::new(config).vectors(json!([{"id": "x", "input": "x", "expected": "x"}]));
    project.run(&[]).exits(0);
    std::fs::remove_file(project.path("cat")).unwrap();
    project.run(&[]).exits(0).says("building a");
}

#[test]
fn doctor_says_how_far_each_implementation_gets_and_what_to_do() {
    let others = "[[implementation]]\nid = 'lost'\ncommand = ['no-such-program']\nhint = 'apt install it'\n\
        [[implementation]]\nid = 'mute'\ncommand = ['true']";
    let project = built_by("true").config(others);
    project.run(&["doctor", "--impl", "a"]).exits(0).says("puppet 1");
    let run = project
        .run(&["doctor", "--json"])
        .exits(2)
        .says("up to date")
        .says("apt install it")
        .says("check-adapter mute");
    assert_eq!(
        run.json().as_array().unwrap().iter().map(|entry| &entry["ok"]).collect::<Vec<_>>(),
        [true, false, false]
    );
}

#[test]
fn a_command_that_the_build_may_make_is_asked_for_as_a_path() {
    let config = "[[implementation]]\nid = 'a'\nbuild = ['true']\ncommand = ['not-yet-built']\n";
    let project = Project::new(config).vectors(json!([{"id": "x", "input": 1, "expected": 1}]));
    project.run(&[]).exits(2).says("If `build` makes it, give its path");
}

#[test]
fn what_is_optional_locally_must_run_in_ci_and_in_a_merge_there() {
    let lost = "[[implementation]]\nid = 'lost'\ncommand = ['no-such-program']\noptional = 'local'";
    let project = Project::of(&["a"], json!([{"id": "x", "input": 1, "expected": 1}])).config(lost);
    let run = |ci: &str, arguments: &[&str]| {
        support::Run::from(project.command(arguments).env("CI", ci).output().unwrap())
    };
    project.write("local.json", run("", &["--json"]).exits(0).says("lost is optional").stdout);
    run("", &["merge", "local.json"]).exits(0);
    run("", &["--impl", "lost"]).exits(2);
    run("true", &[]).exits(2).says("lost is required where `CI` is set");
    run("true", &["merge", "local.json"]).exits(2).says("lost");
    Project::new(lost.replace("local", "ci")).run(&[]).exits(2).says(r#"true, false or "local""#);
}
