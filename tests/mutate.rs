//! `mutate`, and the example that is made of mutants.

mod support;

use std::process::Command;

use serde_json::json;
use support::{Project, puppet};

/// Its "source" is the list of cases, which the build checks for a forbidden word.
fn project(mutants: &str) -> Project {
    let build = "build = ['sh', '-c', '! grep broken vectors/t.json']\n";
    let project = Project::new(puppet("a") + build + "[audit]\nwire_paths = ['notes.txt']\n");
    project.write("notes.txt", "first\n");
    project.write("mutants.toml", mutants);
    project.vectors(json!([{"id": "x", "input": {"output": "good"}, "expected": "good"}]))
}

fn mutant(id: &str, checks: &str, find: &str, with: &str) -> String {
    format!(
        "[[mutant]]\nid = '{id}'\n{checks}\n\
         replace = [{{ files = ['vectors/*.json'], find = '{find}', with = '{with}' }}]\n"
    )
}

const SUITE: &str = "caught_by = ['default']";

#[test]
fn each_mutant_is_caught_survives_or_is_invalid_and_the_tree_is_untouched() {
    let mutants = [
        mutant("wrong", SUITE, r#""output": "good""#, r#""output": "bad""#),
        mutant("harmless", SUITE, r#""x""#, r#""y""#),
        mutant("absent", SUITE, "nowhere", "x"),
        mutant("ambiguous", SUITE, "good", "bad"),
        mutant("unbuildable", SUITE, r#""output": "good""#, r#""output": "broken""#),
    ];
    let project = project(&mutants.concat());
    let before = project.read("vectors/t.json");
    let run = project.run(&["mutate", "--json"]).exits(1).says("caught by default: t/x");
    let report = run.says("occurs 2 times").says("cannot be built").json();
    let fates = report["mutants"].as_array().unwrap().iter().map(|trial| &trial["status"]);
    assert_eq!(Vec::from_iter(fates), ["caught", "survived", "invalid", "invalid", "invalid"]);
    assert_eq!(project.read("vectors/t.json"), before);
    assert!(project.pids().is_empty() && !project.path(".orchestrator").exists());
    project.run(&["mutate", "--only", "wrong"]).exits(0);
}

#[test]
fn a_gate_catches_a_patch_unless_the_mutant_does_not_build() {
    let patched = "caught_by = ['audit:wire_paths']\npatch = 'second.patch'";
    let project = project(&format!(
        "[[mutant]]\nid = 'patched'\n{patched}\n{}",
        mutant("unbuildable", patched, r#""x""#, r#""broken""#)
    ));
    project
        .write("second.patch", "--- a/notes.txt\n+++ b/notes.txt\n@@ -1 +1 @@\n-first\n+second\n");
    let run = project.run(&["mutate"]).exits(1).says("caught by audit:wire_paths: notes.txt");
    run.says("1 caught, 0 survived, 1 invalid");
    project.write("notes.txt", "other\n");
    project.run(&["mutate", "--only", "patched"]).exits(1).says("INVALID").says("does not apply");
}

#[test]
fn a_check_that_should_miss_a_mutant_and_catches_it_fails_the_command() {
    let checks = "caught_by = ['default']\nmissed_by = ['other']";
    let project = project(&mutant("m", checks, r#""output": "good""#, r#""output": "bad""#));
    let run = project.config("[[suite]]\nid = 'other'").run(&["mutate"]);
    run.exits(1).says("caught by other, which should miss it");
}

#[test]
fn no_mutant_is_tried_unless_the_unmutated_copy_passes() {
    let project = project(&mutant("m", SUITE, "x", "y"));
    let run = project.vectors(json!([{"id": "x", "input": 1, "expected": 2}])).run(&["mutate"]);
    run.exits(2).says("default fails: t/x").omits("caught");
}

#[test]
fn a_file_outside_the_copy_is_never_edited() {
    let outside = Project::empty().vectors(json!([{"id": "shared", "input": 1, "expected": 1}]));
    let project =
        project(&mutant("m", SUITE, "shared", "y").replace("vectors/*.json", "link/*.json"));
    std::os::unix::fs::symlink(outside.path("vectors"), project.path("link")).unwrap();
    project.run(&["mutate"]).exits(1).says("outside the copy");
    assert!(outside.read("vectors/t.json").contains("shared"));
}

#[test]
fn a_bad_file_of_mutants_is_refused_with_its_line() {
    let misspelt = project(&mutant("m", "caught_by = ['audit:wire_path']", "x", "y"));
    misspelt.run(&["mutate"]).exits(2).says("mutants.toml:3").says("`audit:wire_paths`");
    project("").run(&["mutate"]).exits(2).says("has no [[mutant]]");
}

#[test]
fn the_shared_bugs_pass_the_cross_check_and_fail_their_gates() {
    let config = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shared-bug/Config.toml");
    let run = Project::empty().run(&["mutate", "--config", config]).exits(0);
    run.says("missed by agreement, as declared").says("3 mutants: 3 caught");
}

#[test]
fn a_build_that_fills_a_path_folder_fills_the_copys_and_its_tools_are_still_found() {
    let build = "build = ['install-it', 'vectors/t.json', 'bin/built']\n";
    let project = Project::new("path = ['bin']\n".to_owned() + &puppet("a") + build)
        .vectors(json!([{"id": "x", "input": {"output": "good"}, "expected": "good"}]));
    project.write("mutants.toml", mutant("m", SUITE, r#""output": "good""#, r#""output": "bad""#));
    project.write(".gitignore", "bin\n");
    project.write("bin/built", "the user's");
    std::os::unix::fs::symlink("/bin/cp", project.path("bin/install-it")).unwrap();
    let init = Command::new("git").args(["init", "-q"]).current_dir(project.root()).status();
    assert!(init.unwrap().success());
    project.run(&["mutate"]).exits(0).says("1 caught");
    assert_eq!(project.read("bin/built"), "the user's");
}
