//! What the orchestrator writes loses nobody's edit, and a write that fails is an error.

mod support;

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::process::Stdio;

use serde_json::json;
use support::{Project, Run};

const KNOWN: &str = "known-divergences.json";

/// Its one implementation runs `meanwhile.sh` on each input's text, and answers "new".
fn scripted(corpus: &str) -> Project {
    let project = Project::new(format!(
        "recheck = 0\n[[implementation]]\nid = 'a'\n\
         exec.t = {{ command = ['sh', '-c', 'sh meanwhile.sh; printf new'], stdin = '/text' }}\n{corpus}"
    ));
    project.write("meanwhile.sh", "");
    project
}

fn failing(ids: &[&str]) -> serde_json::Value {
    ids.iter().map(|id| json!({"id": id, "input": {"text": id}, "expected": "old"})).collect()
}

#[test]
fn a_reason_that_is_reworded_while_recording_survives() {
    let project = scripted("").vectors(failing(&["one", "two"]));
    project.run(&["--record-known", "--reason", "first wording"]).exits(0);
    let project = project.vectors(failing(&["one", "three"]));
    project.write("meanwhile.sh", format!("sed s/first/better/ {KNOWN} >$$ && mv $$ {KNOWN}"));
    project.run(&["--record-known", "--reason", "late"]).exits(0).says("dropped 1");
    project.write("meanwhile.sh", "");
    let reasons = project.run(&["--json"]).exits(0).column("/implementations/a/reason");
    assert_eq!(reasons, ["better wording", "late"]);
}

#[test]
fn runs_that_record_at_once_keep_each_others_entries_and_repeat_none() {
    let ids = ["one", "two", "three", "four"];
    let project = scripted("").vectors(failing(&ids));
    let children = Vec::from_iter(ids.iter().chain(&ids).map(|id| {
        let mut command = project.command(&["--record-known", "--reason", "r", "--filter", id]);
        command.stdout(Stdio::null()).spawn().unwrap()
    }));
    children.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));
    project.run(&[]).exits(0).says("4 known");
    assert_eq!(project.read(KNOWN).matches("case_digest").count(), 4);
}

#[test]
fn a_golden_that_is_edited_just_before_it_is_accepted_is_kept() {
    let project = scripted(
        "[[corpus]]\npath = 'c'\nformat = 'golden'\nmethod = 't'\n\
         golden = { inputs = ['*.in'], expected = [{ file = 'all.out' }] }",
    );
    for (name, text) in [("c/x.in", "x"), ("c/y.in", "y"), ("c/all.out", "old")] {
        project.write(name, text);
    }
    // The input that shares the golden runs last, after the corpus has been read again.
    project.write("meanwhile.sh", "if grep -q y; then printf edited >c/all.out; fi");
    project.run(&["--accept", "--filter", "x*"]).exits(2).says("has changed since it was read");
    assert_eq!(project.read("c/all.out"), "edited");
}

#[test]
fn a_cache_that_is_replaced_during_a_run_is_left_as_it_is() {
    let project = scripted("").vectors(failing(&["one"]));
    project.run(&["--cache", "cache.csv"]).exits(1);
    project.write("meanwhile.sh", "echo mine >saved && mv saved cache.csv");
    project.run(&["--cache", "cache.csv", "--levels", "fail"]).exits(1).says("was replaced");
    assert_eq!(project.read("cache.csv"), "mine\n");
}

#[test]
fn a_rewritten_file_keeps_its_mode_and_owner() {
    let project = scripted("").vectors(failing(&["one"]));
    let path = project.path("vectors/t.json");
    fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
    // Only root can give it away. For anyone else, this tests the mode alone.
    let _ = chown(&path, Some(1234), Some(5678));
    let facts = || fs::metadata(&path).map(|it| (it.mode(), it.uid(), it.gid())).unwrap();
    let before = facts();
    project.run(&["--accept", "--force"]).exits(0).says("1 case accepted");
    assert_eq!(facts(), before);
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_a_full_disk_loses_is_an_error() {
    let project = Project::of(&["a"], json!([{"id": "x", "input": 1, "expected": 1}]));
    for arguments in [&[][..], &["--list"], &["--json"], &["doctor"], &["completions", "bash"]] {
        let full = File::create("/dev/full").unwrap();
        let run = Run::from(project.command(arguments).stdout(full).output().unwrap());
        run.exits(2).says("cannot be written: No space left");
    }
}

#[test]
fn no_text_of_a_user_is_printed_as_a_workflow_command() {
    let text = "##[error]forged";
    let input = json!({"output": text, "stderr": [text, 1]});
    let project = Project::of(&["a"], json!([{"id": text, "input": input, "expected": 1}]));
    for arguments in [&[][..], &["--list"], &["--json"], &["--inspect", text], &["--accept"]] {
        let output = project.command(arguments).env("GITHUB_ACTIONS", "true").output().unwrap();
        Run::from(output).says("error]forged").omits("##[");
    }
    assert_eq!(project.run(&["--json"]).column("/vector_id"), [text]);
}
