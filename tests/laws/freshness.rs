//! Freshness: after any edit to what an answer depends on, a plain run and `--changed` agree with
//! a run from a clean folder.
//!
//! The implementation prints one digit for each thing that it depends on, so every edit shows.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, SystemTime};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{PYTHON, Project, Run};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Build {
    None,
    Script,
    Make,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Dependency {
    Source,
    Neighbour,
    OutsideLibrary,
    LibraryData,
    Argument,
    ConfiguredVariable,
    InheritedVariable,
    Input,
    Recipe,
    LockFile,
    Compiler,
    BuildVariable,
}

use Dependency::*;

const DEPENDENCIES: [Dependency; 12] = [
    Source,
    Neighbour,
    OutsideLibrary,
    LibraryData,
    Argument,
    ConfiguredVariable,
    InheritedVariable,
    Input,
    Recipe,
    LockFile,
    Compiler,
    BuildVariable,
];

const PROGRAM: &str = "app/out/main.py";

#[derive(Debug)]
struct Setup {
    build: Build,
    lists_sources: bool,
    digits: BTreeMap<Dependency, u8>,
}

impl Setup {
    fn digit(&self, dependency: Dependency) -> u8 {
        self.digits.get(&dependency).copied().unwrap_or_default()
    }

    fn config(&self) -> String {
        let script = if self.build == Build::None { "main.py" } else { "out/main.py" };
        let argument = self.digit(Argument).to_string();
        let command = json!([*PYTHON, "-B", "-S", script, argument, "{/digit}"]);
        let build = match self.build {
            Build::None => "",
            Build::Script => "build = ['sh', 'build.sh']",
            Build::Make => "build = ['make']",
        };
        let sources = if self.lists_sources { "sources = ['main.py']" } else { "" };
        format!(
            "recheck = 0\npath = ['../tools']\n[[implementation]]\nid = 'a'\n{build}\n{sources}\n\
             env = {{ PYTHONPATH = '.:../outside', CONFIGURED = '{}' }}\n\
             exec.t = {{ command = {command} }}\n",
            self.digit(ConfiguredVariable)
        )
    }

    fn files(&self) -> BTreeMap<&'static str, String> {
        let digit = |dependency| self.digit(dependency);
        let source = format!(
            "import os, sys, neighbour, outside, package\n\
             print({}, neighbour.N, outside.N, package.N, *sys.argv[1:], \
             os.environ['CONFIGURED'], os.environ['INHERITED'])\n",
            digit(Source)
        );
        let package = "N = open(__path__[0] + '/tables/' + 'n').read()\n";
        let recipe = format!("mkdir -p out; compiler {} deps.lock > out/main.py", digit(Recipe));
        let compiler = format!(
            "#!/bin/sh\ncat main.py\necho \"print($1, $(cat $2), {}, $FLAG)\"\n",
            digit(Compiler)
        );
        let case = json!({"id": "x", "input": {"digit": digit(Input)}, "expected": "other"});
        BTreeMap::from([
            ("app/Config.toml", self.config()),
            ("app/vectors/t.json", json!({ "vectors": [case] }).to_string()),
            ("app/main.py", source),
            ("app/neighbour.py", format!("N = {}\n", digit(Neighbour))),
            ("app/package/__init__.py", package.to_owned()),
            ("app/package/tables/n", digit(LibraryData).to_string()),
            ("outside/outside.py", format!("N = {}\n", digit(OutsideLibrary))),
            ("app/deps.lock", digit(LockFile).to_string()),
            ("app/Makefile", format!("out/main.py: main.py deps.lock\n\t{recipe}\n")),
            ("app/build.sh", recipe),
            ("tools/compiler", compiler),
        ])
    }

    /// Writes the files that differ. With `old`, they get a date in the past, as from a backup.
    fn write(&self, project: &Project, old: bool) {
        for (name, content) in self.files() {
            if !project.has(name) || project.read(name) != content {
                project.write(name, content);
                fs::set_permissions(project.path(name), fs::Permissions::from_mode(0o755)).unwrap();
                if old {
                    let date = SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30);
                    File::open(project.path(name)).unwrap().set_modified(date).unwrap();
                }
            }
        }
    }

    fn report(&self, project: &Project, flags: &[&str]) -> Value {
        let mut command = project.command(&["--config", "app/Config.toml", "--json"]);
        command.env("INHERITED", self.digit(InheritedVariable).to_string());
        command.env("FLAG", self.digit(BuildVariable).to_string());
        Run::from(command.args(flags).output().unwrap()).exits(1).json()
    }
}

fn output(report: &Value) -> &str {
    report["results"][0]["implementations"]["a"]["output"].as_str().expect("an output")
}

/// Edits each dependency once, in a random order, among other things that happen to a folder.
fn check(seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let build = [Build::None, Build::Script, Build::Make][seed as usize % 3];
    let mut setup = Setup { build, lists_sources: seed.is_multiple_of(2), digits: BTreeMap::new() };
    let mut edits = Vec::from(&DEPENDENCIES[..if build == Build::None { 8 } else { 12 }]);
    rng.shuffle(&mut edits);
    let (project, changed) = (Project::empty(), ["--cache", "cache.csv", "--changed"]);
    setup.write(&project, false);
    let mut before = setup.report(&project, &changed);
    let first_program = project.has(PROGRAM).then(|| project.read(PROGRAM));
    for edit in edits {
        setup.digits.insert(edit, rng.u8(1..10));
        let (old, mishap) = (rng.bool(), rng.u8(..8));
        setup.write(&project, old);
        match (mishap, &first_program) {
            (0, Some(program)) => project.write(PROGRAM, program),
            (1, Some(_)) => fs::remove_file(project.path(PROGRAM)).unwrap(),
            (2, _) => drop(setup.report(&project, &changed[..2])),
            _ => {}
        }
        let context = format!("seed {seed}, {edit:?}, old date {old}, mishap {mishap}: {setup:?}");
        let clean = Project::empty();
        setup.write(&clean, false);
        let wanted = setup.report(&clean, &[]);
        assert_ne!(output(&wanted), output(&before), "the edit does not show: {context}");
        let mut ways = [&[][..], &changed];
        rng.shuffle(&mut ways);
        for flags in ways {
            let report = setup.report(&project, flags);
            assert_eq!(output(&report), output(&wanted), "{flags:?}, {context}");
        }
        before = wanted;
    }
    // Never to skip anything would satisfy the law too.
    assert_eq!(setup.report(&project, &changed)["reused"], 1, "seed {seed}");
}

#[test]
fn after_any_edit_a_plain_run_and_changed_agree_with_a_clean_folder() {
    let seeds = std::env::var("FRESHNESS_SEEDS").map_or(3, |count| count.parse().unwrap());
    (0..seeds).for_each(check);
}
