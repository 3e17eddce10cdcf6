//! What the tests of the reports and of the page share.

// Each test file uses only some of this.
#![allow(dead_code)]

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Project, puppet_with};

pub const HOSTILE: &str = "=1+1 <nil> & \"q\" 'a', `b`%0A\n::error::x\0\u{1b}[31m ]]> </script><!--<script><img src=x onerror=alert(1)>\u{ffff}";

/// A vector that the puppets in `wrong` get wrong, of `a` and `b`.
pub fn vector(id: &str, wrong: &[&str]) -> Value {
    let by =
        serde_json::Map::from_iter(wrong.iter().map(|id| (id.to_string(), json!({"output": 2}))));
    json!({"id": id, "input": {"output": 1, "by": by}, "expected": 1})
}

/// [`HOSTILE`] is in an id, an output, stderr, and a handshake.
pub fn hostile() -> Project {
    let hello = json!({"hello": {"version": HOSTILE, "tier": "runtime", "meta": {"n": 9007199254740993_u64}}});
    let project = Project::new(puppet_with("a", hello));
    let vectors = json!([
        {"id": HOSTILE, "input": {"output": HOSTILE}, "expected": "other"},
        {"id": "crash", "input": {"stderr": [HOSTILE, 1], "exit": 3}, "expected": 1},
        vector("fine", &[]),
    ]);
    project.write("vectors/t.json", format!("{:#}", json!({"id": "=t", "vectors": vectors})));
    project
}

pub fn commit(project: &Project) {
    let user =
        ["-c", "user.name=t", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false"];
    for arguments in [&["init", "-q"][..], &["commit", "-q", "--allow-empty", "-m", "more"]] {
        let mut git = Command::new("git");
        assert!(
            git.args(user).args(arguments).current_dir(project.root()).status().unwrap().success()
        );
    }
}

/// The latest report with this extension.
pub fn newest(project: &Project, extension: &str) -> PathBuf {
    let paths =
        std::fs::read_dir(project.path("report")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().unwrap() == extension).max().unwrap()
}

/// A project with a report of one commit, and at the next a case for each kind of change.
pub fn changed() -> Project {
    let same = [vector("same", &[]), vector("stuck", &["a"])];
    let before = [
        vector("breaks", &[]),
        vector("spreads", &["a"]),
        vector("heals", &["b"]),
        vector("gone", &[]),
    ];
    let after = [
        vector("breaks", &["b"]),
        vector("spreads", &["a", "b"]),
        vector("heals", &[]),
        vector("added", &[]),
    ];
    let project = Project::of(&["a", "b"], json!([&same[..], &before].concat()));
    commit(&project);
    project.run(&["--report"]).exits(1).omits("since");
    commit(&project);
    project.vectors(json!([&same[..], &after].concat()))
}
