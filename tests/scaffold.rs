//! `init` and `new-adapter`. `ci/install-check.sh` builds and runs all seven new adapters.

mod support;

use std::fs;
use std::path::Path;

use support::Project;

fn started() -> Project {
    let project = Project::empty();
    project.run(&["init"]).exits(0).says("  orchestrator new-adapter python\n");
    project
}

fn with_python_and_ruby() -> Project {
    let project = started();
    project.run(&["new-adapter", "python"]).exits(0).says("adapters/python/handlers.py");
    project.run(&["new-adapter", "ruby"]).exits(0).says("orchestrator check-adapter ruby");
    project
}

fn replace(project: &Project, file: &str, old: &str, new: &str) {
    let text = project.read(file);
    assert!(text.contains(old), "no {old:?} in {file}");
    project.write(file, text.replace(old, new));
}

#[test]
fn new_adapters_pass_the_first_vectors() {
    let project = with_python_and_ruby();
    project.run(&["--validate-only", "--strict"]).exits(0);
    assert_eq!(project.run(&["--json"]).exits(0).column("/status"), ["passed"; 5]);
}

#[test]
fn a_bug_in_one_handler_is_blamed_on_its_language() {
    let project = with_python_and_ruby();
    replace(&project, "adapters/python/handlers.py", "//", "/");
    let run = project.run(&["--json", "--filter", "starter/divide-rounds-down"]).exits(1);
    assert_eq!(run.column("/implementations/python/status"), ["failed"]);
    assert_eq!(run.column("/implementations/ruby/status"), ["passed"]);
}

#[test]
fn what_a_handler_prints_stays_off_the_wire() {
    let project = with_python_and_ruby();
    let (python, ruby) = ("adapters/python/handlers.py", "adapters/ruby/handlers.rb");
    replace(&project, python, "    return {\"text", "    print(end='oops')\n    return {\"text");
    replace(&project, ruby, "  { text:", "  print 'oops'\n  { text:");
    project.run(&[]).exits(0).omits("warning");
}

#[test]
fn the_examples_in_the_first_config_work_once_uncommented() {
    let project = started();
    replace(&project, "Config.toml", "#   ", "");
    let run = project.run(&["--suite", "quick", "--json"]).exits(0);
    assert_eq!(run.column("/implementations/tr/status"), ["passed"; 2]);
    project.run(&[]).exits(0);
}

#[test]
fn each_protocol_file_is_the_shipped_one() {
    let project = started();
    for (language, file) in [
        ("typescript", "protocol.ts"),
        ("go", "protocol/protocol.go"),
        ("python", "protocol.py"),
        ("zig", "protocol.zig"),
        ("ruby", "protocol.rb"),
        ("java", "src/Protocol.java"),
        ("rust", "protocol.rs"),
    ] {
        project.run(&["new-adapter", language]).exits(0);
        let name = format!("adapters/{language}/{file}");
        let shipped = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(&name));
        assert_eq!(project.read(&name), shipped.unwrap());
    }
    project.run(&["--validate-only", "--strict"]).exits(0);
}

#[test]
fn init_overwrites_nothing() {
    let project = Project::new("# mine");
    project.run(&["init"]).exits(2).says("Config.toml: exists already");
    assert_eq!(project.read("Config.toml"), "# mine");
    assert!(!project.path("vectors").exists());

    let project = Project::empty();
    project.write("vectors/starter.json", "mine");
    assert_eq!(project.run(&["init", "--json"]).exits(0).json()["written"][0], "Config.toml");
    assert_eq!(project.read("vectors/starter.json"), "mine");
}

#[test]
fn a_project_can_start_in_another_folder() {
    let project = Project::empty();
    let config = ["--config", "my tests/Config.toml"];
    let run = |arguments: &[&str]| project.run(&[&config, arguments].concat()).exits(0);
    run(&["init"]).says("orchestrator --config 'my tests/Config.toml' new-adapter");
    run(&["new-adapter", "python"]);
    run(&[]);
    assert!(project.path("my tests/adapters/python/handlers.py").exists());
}

#[test]
fn the_config_keeps_its_bytes_and_its_line_ends() {
    let project = started();
    let mine = "\u{feff}# mine\r\n[[corpus]]   # why\r\n  path='vectors'\r\n\r\n# no line end";
    project.write("Config.toml", mine);
    project.run(&["new-adapter", "python"]).exits(0);
    let config = project.read("Config.toml");
    assert!(config.starts_with(mine), "{config:?}");
    assert_eq!(config.matches('\n').count(), config.matches("\r\n").count());
    project.run(&[]).exits(0);
}

#[test]
fn one_language_can_have_several_adapters() {
    let project = started();
    project.run(&["new-adapter", "python"]).exits(0);
    project.run(&["new-adapter", "python"]).exits(2).says("new-adapter python python-2");
    project.run(&["new-adapter", "python", "python-2"]).exits(0);
    let run = project.run(&["--json"]).exits(0);
    assert_eq!(run.column("/implementations/python-2/status"), ["passed"; 5]);
}

#[test]
fn a_refused_adapter_changes_nothing() {
    let project = with_python_and_ruby();
    project.write("adapters/go/mine.go", "mine");
    let config = project.read("Config.toml");
    for (arguments, cause) in [
        (["go", "go"], "adapters/go: exists already"),
        (["go", "Python"], "has an implementation `python` already"),
        (["go", "../outside"], "cannot be an id"),
        (["go", "a\"b"], "cannot be an id"),
        (["pyton", "x"], "a similar value exists: 'python'"),
    ] {
        project.run(&["new-adapter", arguments[0], arguments[1]]).exits(2).says(cause);
    }
    assert_eq!(project.read("Config.toml"), config);
    assert_eq!(fs::read_dir(project.path("adapters")).unwrap().count(), 3);
    assert_eq!(fs::read_dir(project.path("adapters/go")).unwrap().count(), 1);
}

#[test]
fn a_config_that_cannot_take_an_entry_is_left_alone() {
    Project::empty().run(&["new-adapter", "go"]).exits(2).says("orchestrator init");
    for (config, cause) in [("\npath = [", "Config.toml:2"), ("implementation = []", "inline")] {
        let project = Project::new(config);
        project.run(&["new-adapter", "go"]).exits(2).says(cause);
        assert_eq!(project.read("Config.toml"), config);
        assert!(!project.path("adapters").exists());
    }
}

#[test]
fn a_suite_that_would_leave_the_new_adapter_out_is_named() {
    let project = with_python_and_ruby();
    let project = project.config("[[suite]]\nid = 'ci'\nimplementations = ['ruby']");
    project.run(&["new-adapter", "go"]).exits(0).says("suite `ci` lists its implementations");
}
