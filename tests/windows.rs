//! What is particular to Windows. `make windows` runs this under Wine.
#![cfg(windows)]

mod support;

use serde_json::json;
use support::{PUPPET, PYTHON, Project, puppet};

#[test]
fn a_batch_file_is_found_on_the_path_without_its_extension() {
    let config = "path = ['bin']\n[[implementation]]\nid = 'a'\ncommand = ['adapter']";
    let project = Project::new(config).vectors(json!([{"id": "x", "input": 1, "expected": 1}]));
    project.write("bin/adapter.cmd", format!("@\"{}\" -S \"{PUPPET}\" a\r\n", *PYTHON));
    project.run(&[]).exits(0).says("1 passed");
    project.assert_no_process_is_left();
}

#[test]
fn ids_and_patterns_have_forward_slashes() {
    let corpus = "[[corpus]]\npath = 'c'\nformat = 'golden'\nmethod = 'm'\n[corpus.golden]\n\
        inputs = ['**/*.in']\nreject_paths = ['deep/bad/**']\nexpected = [{ file = '{stem}.out' }]\n";
    let project = Project::new(puppet("a") + corpus);
    project.write("c/deep/bad/x.in", "1");
    let run = project.run(&["--json"]).exits(1);
    assert_eq!(run.column("/id"), ["deep/bad/x.in"]);
    run.says("c/deep/bad/x.in").says("reject");
}

#[test]
fn stored_files_are_replaced_run_after_run() {
    let project = Project::of(&["a"], json!([{"id": "x", "input": 2, "expected": 1}]));
    project.run(&["--record-known", "--reason", "r", "--cache", "c.csv", "--report"]).exits(0);
    project.run(&["--cache", "c.csv", "--report"]).exits(0).says("1 known");
    assert!(project.read("c.csv").contains("t/x"));
}

#[test]
fn the_python_starter_passes() {
    let project = Project::empty();
    project.run(&["init"]).exits(0);
    project.run(&["new-adapter", "python"]).exits(0);
    project.run(&[]).exits(0);
    project.run(&["check-adapter", "python"]).exits(0);
}

#[test]
fn a_replaced_program_is_built_again_though_its_command_omits_the_extension() {
    let config = "path = ['bin']\n[[implementation]]\nid = 'a'\nbuild = ['make']\n\
        exec.t = { command = ['./tool'], stdout_as = 'json' }";
    let by_dates = "from os.path import exists, getmtime\nimport shutil\n\
        if not exists('tool.cmd') or getmtime('tool.cmd') < getmtime('source'):\n    \
        shutil.copyfile('source', 'tool.cmd')";
    let project = Project::new(config).vectors(json!([{"id": "x", "input": 1, "expected": 1}]));
    project.write("bin/make.cmd", format!("@\"{}\" -S make.py\r\n", *PYTHON));
    project.write("make.py", by_dates);
    project.write("source", "@echo 2\r\n");
    project.run(&[]).exits(1).says("1 failed");
    project.write("tool.cmd", "@echo 1\r\n");
    project.run(&[]).exits(1).says("1 failed");
}
