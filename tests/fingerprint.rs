//! Whatever an answer depends on is seen by the build and by `--changed`.

mod support;

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;
use std::time::{Duration, SystemTime};

use serde_json::json;
use support::{PYTHON, Project, Run};

const CHANGED: [&str; 5] = ["--config", "app/Config.toml", "--cache", "cache.csv", "--changed"];

/// A project in the folder `app`, whose one case passes while `command` prints 1.
fn printing_one(command: &str, keys: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::empty();
    let exec = format!("exec.t = {{ command = {command}, stdout_as = 'json' }}");
    let config = format!("recheck = 0\n[[implementation]]\nid = 'a'\n{exec}\n{keys}\n");
    project.write("app/Config.toml", config);
    let vectors = json!({"vectors": [{"id": "x", "input": 0, "expected": 1}]});
    project.write("app/vectors/t.json", vectors.to_string());
    for (name, content) in files {
        project.write(name, content);
        fs::set_permissions(project.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    project
}

fn run(project: &Project) -> Run {
    project.run(&CHANGED[..2])
}

/// The answer is reused until the 1 in `file` becomes a 2.
#[track_caller]
fn assert_sees(project: &Project, file: &str) {
    project.run(&CHANGED).exits(0).omits("warning");
    project.run(&CHANGED).exits(0).says("1 reused");
    project.write(file, project.read(file).replace('1', "2"));
    project.run(&CHANGED).exits(1).omits("reused");
}

fn python(script: &str) -> String {
    json!([*PYTHON, "-B", script]).to_string()
}

fn set_age(project: &Project, file: &str, seconds: u64) {
    let time = SystemTime::now() - Duration::from_secs(seconds);
    File::open(project.path(file)).unwrap().set_modified(time).unwrap();
}

fn copied_by(build: &str) -> Project {
    let files = [
        ("app/source", "#!/bin/sh\necho 1\n"),
        ("app/build.sh", "#!/bin/sh\necho >> builds\n. \"$(dirname \"$0\")/steps/copy.sh\"\n"),
        ("app/steps/copy.sh", "sed \"s/1/${DIGIT:-1}/\" source > tool; chmod +x tool\n"),
        ("app/Makefile", "tool: source\n\tcp source tool\n"),
    ];
    printing_one("['./tool']", &format!("build = {build}\nsources = ['source']"), &files)
}

#[test]
fn a_script_that_the_build_script_reads_is_an_input() {
    let project = copied_by("['./build.sh']");
    run(&project).exits(0);
    run(&project).exits(0).omits("building");
    project.write("app/steps/copy.sh", "sed s/1/2/ source > tool");
    run(&project).exits(1);
    assert_eq!(project.read("app/builds").len(), 2);
}

#[test]
fn the_inherited_environment_is_an_input_but_for_what_a_terminal_sets() {
    let project = copied_by("['./build.sh']");
    let with =
        |name, value| Run::from(project.command(&CHANGED).env(name, value).output().unwrap());
    with("TERM", "one").exits(0);
    with("TERM", "another").exits(0).says("1 reused").omits("building");
    with("DIGIT", "2").exits(1);
}

#[test]
fn a_program_that_is_copied_over_the_built_one_is_replaced_even_by_a_tool_that_goes_by_dates() {
    for build in ["['./build.sh']", "['make']"] {
        let project = copied_by(build);
        project.write("app/source", "#!/bin/sh\necho 2\n");
        set_age(&project, "app/source", 60);
        run(&project).exits(1);
        project.write("app/tool", "#!/bin/sh\necho 1\n");
        run(&project).exits(1);
    }
}

#[test]
fn a_source_that_is_put_back_with_its_old_date_is_built() {
    let project = copied_by("['make']");
    run(&project).exits(0);
    project.write("app/source", "#!/bin/sh\necho 2\n");
    set_age(&project, "app/source", 60);
    run(&project).exits(1);
}

#[test]
fn a_source_that_is_edited_while_it_is_built_is_built_again() {
    let project = copied_by("['sh', '-c', 'cp source tool; echo \"#!/bin/sh\\necho 2\" > source']");
    run(&project).exits(0);
    run(&project).exits(1);
}

#[test]
fn the_lock_file_and_the_packages_that_a_build_writes_cost_no_second_build() {
    let install = "#!/bin/sh\nmkdir -p node_modules/a; touch node_modules/a/index.js\n\
        echo '{\"node_modules/a\": {}}' > package-lock.json";
    let files = [("app/package.json", "{}"), ("app/install.sh", install), ("app/main.js", "")];
    let keys = "build = ['./install.sh']\nsources = ['*.json', '*.js']";
    let project = printing_one("['echo', '1']", keys, &files);
    run(&project).exits(0).says("building a");
    run(&project).exits(0).omits("building");
}

#[test]
fn changed_sees_what_the_toolchain_prints() {
    let keys = "toolchain = ['sh', '-c', 'cat v*n']\nsources = ['Config.toml']";
    assert_sees(
        &printing_one("['sh', '-c', 'cat v*n']", keys, &[("app/version", "1")]),
        "app/version",
    );
}

#[test]
fn changed_reuses_nothing_of_code_that_it_cannot_see() {
    let project = printing_one("['sh', '-c', 'cat hid*']", "", &[("app/hidden", "1")]);
    project.run(&CHANGED).exits(0).says("cannot see edits to the code of a");
    project.write("app/hidden", "2");
    project.run(&CHANGED).exits(1);
}

#[test]
fn python_modules_are_seen_however_they_are_found() {
    let import = "import lib; print(lib.N)";
    for (prelude, keys, library) in [
        ("", "", "app/lib.py"),
        ("sys.path.insert(0, os.path.join('deep', 'er'))", "", "app/deep/er/lib.py"),
        ("sys.path.insert(0, '../outside')", "sources = ['main.py']", "outside/lib.py"),
        ("", "env.PYTHONPATH = '../outside'", "outside/lib.py"),
    ] {
        let main = format!("import os, sys\n{prelude}\n{import}");
        let files = [("app/main.py", main.as_str()), (library, "N = 1")];
        assert_sees(&printing_one(&python("main.py"), keys, &files), library);
    }
}

#[test]
fn python_packages_are_seen_when_installed_and_when_installed_by_path() {
    let files = [("app/main.py", "import lib; print(lib.N)"), ("outside/lib.py", "N = 1")];
    let project = printing_one("['env/bin/python', '-B', 'main.py']", "", &files);
    let mut venv = Command::new(&*PYTHON);
    venv.args(["-m", "venv", "--without-pip"]).arg(project.path("app/env"));
    assert!(venv.status().unwrap().success());
    let version = fs::read_dir(project.path("app/env/lib")).unwrap().next().unwrap().unwrap();
    let installed = |name| format!("{}/site-packages/{name}", version.path().display());
    project.write(&installed("lib.py"), "N = 1");
    assert_sees(&project, &installed("lib.py"));

    // As the import hook of an editable install does, this reaches a folder that is on no path.
    let outside = project.path("outside").display().to_string();
    project.write(&installed("lib.py"), format!("exec(open('{outside}/lib.py').read())"));
    let origin = json!({"url": format!("file://{outside}"), "dir_info": {"editable": true}});
    project.write(&installed("lib-1.dist-info/direct_url.json"), origin.to_string());
    assert_sees(&project, "outside/lib.py");
}

#[test]
fn a_data_file_that_the_code_names_is_seen() {
    let files = [("app/main.py", "print(open('table.txt').read())"), ("app/table.txt", "1")];
    assert_sees(&printing_one(&python("main.py"), "", &files), "app/table.txt");
}

#[test]
fn an_edit_in_another_language_or_to_another_adapter_changes_nothing() {
    let other = "cwd = 'a'\n[[implementation]]\nid = 'b'\ncwd = 'b'\n\
        exec.t = { command = ['sh', 'main.py'], stdout_as = 'json' }\nsources = ['b']";
    let files = [("app/a/main.py", "print(1)"), ("app/b/main.py", "echo 1")];
    let project = printing_one(&python("main.py"), other, &files);
    project.run(&CHANGED).exits(0);
    project.write("app/lib.go", "package lib");
    project.write("app/b/main.py", "echo  1");
    project.run(&CHANGED).exits(0).says("1 reused");
}

#[test]
fn what_a_ruby_library_requires_in_turn_is_seen() {
    let files = [
        ("app/main.rb", "require_relative '../outside/lib'\nputs N"),
        ("outside/lib.rb", "require_relative 'lib/inner'"),
        ("outside/lib/inner.rb", "N = 1"),
    ];
    assert_sees(&printing_one("['ruby', 'main.rb']", "", &files), "outside/lib/inner.rb");
}

#[test]
fn a_node_package_that_is_linked_is_seen() {
    let files = [
        ("app/main.js", "console.log(`${require('lib')}`)"),
        ("outside/index.js", "module.exports = 1"),
    ];
    let project = printing_one("['node', 'main.js']", "sources = ['main.js']", &files);
    fs::create_dir(project.path("app/node_modules")).unwrap();
    symlink(project.path("outside"), project.path("app/node_modules/lib")).unwrap();
    assert_sees(&project, "outside/index.js");
}

#[test]
fn the_folders_of_a_class_path_are_seen() {
    let files = [("app/classes/Main.class", ""), ("outside/lib.jar", "1")];
    let command = "['sh', '-c', 'cat ../out*/*', 'classes:../outside/*']";
    assert_sees(&printing_one(command, "sources = ['classes']", &files), "outside/lib.jar");
}

#[test]
fn a_crate_that_is_a_dependency_by_path_is_seen_though_sources_omit_it() {
    let package = |name| format!("[package]\nname = '{name}'\nedition = '2024'\n");
    let manifest = package("tool") + "[dependencies]\nlib.path = '../outside'";
    let files = [
        ("app/Cargo.toml", manifest.as_str()),
        ("app/src/main.rs", "fn main() { print!(\"{}\", lib::N) }"),
        ("outside/Cargo.toml", &package("lib")),
        ("outside/src/lib.rs", "pub const N: u8 = 1;"),
    ];
    let keys =
        "build = ['cargo', 'build', '--offline', '--target-dir', 'target']\nsources = ['src']";
    let project = printing_one("['target/debug/tool']", keys, &files);
    assert_sees(&project, "outside/src/lib.rs");
    project.write("app/target/debug/tool", "#!/bin/sh\necho 1\n");
    run(&project).exits(1);
}

#[test]
fn a_script_with_crlf_line_ends_is_named_wherever_it_is_started() {
    let files =
        [("app/crlf.sh", "#!/bin/sh\r\necho 1\r\n"), ("app/crlf.py", "#!/usr/bin/env python3\r\n")];
    for (command, keys, script) in [
        ("['./crlf.sh']", "", "crlf.sh"),
        ("['sh', '-e', 'crlf.sh']", "optional = true", "crlf.sh"),
        ("['./crlf.py']", "", "crlf.py"),
        ("['true']", "build = ['./crlf.sh']", "crlf.sh"),
        ("['true']", "build = ['sh', '-c', 'true && ./crlf.sh']", "crlf.sh"),
        ("['true']", "[[implementation]]\nid = 'b'\ncommand = ['./crlf.py']", "crlf.py"),
    ] {
        let cause = format!("the script {script} has CRLF line ends");
        run(&printing_one(command, keys, &files)).exits(2).says(&cause);
    }
    run(&printing_one(&python("main.py"), "", &[("app/main.py", "#!/bin/x\r\nprint(1)\r\n")]))
        .exits(0);
}

#[test]
fn a_program_older_than_its_source_is_a_warning_and_under_strict_an_error() {
    let files = [("app/tool", "#!/bin/sh\necho 1\n"), ("app/main.c", "")];
    let strict = ["--config", "app/Config.toml", "--strict"];
    let project = printing_one("['./tool']", "sources = ['*.c']", &files);
    set_age(&project, "app/tool", 60);
    run(&project).exits(0).says("warning: a: tool is older than its source main.c");
    project.run(&strict).exits(2).says("error: a: tool is older than its source main.c");
    set_age(&project, "app/main.c", 120);
    project.run(&strict).exits(0).omits("older");

    let project = printing_one("['./tool', 'main.c']", "sources = ['*.c']", &files);
    set_age(&project, "app/tool", 60);
    project.run(&strict).exits(0).omits("older");
}
