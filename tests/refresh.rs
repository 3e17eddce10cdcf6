//! Protocol files of an earlier release: `new-adapter --refresh`, and what `doctor` says.

mod support;

use serde_json::json;
use support::{PYTHON, Project};

const FILE: &str = "adapters/python/protocol.py";
const CURRENT: &str = include_str!("../adapters/python/protocol.py");
const EARLIER: &str = include_str!("fixtures/0.1.0/adapters/python/protocol.py");
const REFRESH: [&str; 3] = ["new-adapter", "--refresh", "python"];

fn with_protocol(text: &str) -> Project {
    let project = Project::empty();
    project.run(&["init"]).exits(0);
    project.run(&["new-adapter", "python"]).exits(0);
    project.write(FILE, text);
    project
}

#[test]
fn an_old_copy_still_runs_and_is_replaced_alone() {
    let project = with_protocol(EARLIER);
    let handlers = project.read("adapters/python/handlers.py") + "# mine\n";
    project.write("adapters/python/handlers.py", &handlers);
    let config = project.read("Config.toml");
    project.run(&[]).exits(0);
    project.run(&["check-adapter", "python"]).exits(0);
    project.run(&["doctor"]).exits(0).says("is an old protocol file").says("--refresh python");

    let run = project.run(&["new-adapter", "--refresh", "python", "--json"]).exits(0);
    assert_eq!(run.json()["written"], json!([FILE]));
    assert_eq!(project.read(FILE), CURRENT);
    assert_eq!(project.read("adapters/python/handlers.py"), handlers);
    assert_eq!(project.read("Config.toml"), config);
    project.run(&["doctor"]).exits(0).omits("protocol file");
    project.run(&REFRESH).exits(0).says("current already");
    project.run(&[]).exits(0);
}

#[test]
fn line_ends_and_a_byte_order_mark_are_no_edit() {
    let checked_out = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    with_protocol(&checked_out(EARLIER)).run(&REFRESH).exits(0).omits(".orig");
    with_protocol(&checked_out(CURRENT)).run(&REFRESH).exits(0).says("current already");
}

#[test]
fn each_edited_copy_is_kept_and_named() {
    let (first, second) = (format!("{EARLIER}# first\n"), format!("{CURRENT}# second\n"));
    let project = with_protocol(&first);
    project.run(&["doctor"]).exits(0).says("is an edited protocol file");
    project.run(&REFRESH).exits(0).says("kept as adapters/python/protocol.py.orig");
    project.write(FILE, &second);
    project.run(&REFRESH).exits(0).says("kept as adapters/python/protocol.py.2.orig");
    assert_eq!(project.read(&format!("{FILE}.orig")), first);
    assert_eq!(project.read(&format!("{FILE}.2.orig")), second);
    assert_eq!(project.read(FILE), CURRENT);
}

#[test]
fn a_users_own_file_of_that_name_is_left_alone() {
    let project = with_protocol("# The wire format of my library.\n");
    project.run(&REFRESH).exits(2).says("no protocol file is in the `cwd` of `python`");
    assert_eq!(project.read(FILE), "# The wire format of my library.\n");
    project.run(&["new-adapter", "--refresh", "pyton"]).exits(2).says("did you mean `python`?");
    project.run(&["new-adapter", "go", "--refresh", "python"]).exits(2);
}

#[test]
fn every_language_is_refreshed_by_all() {
    let project = with_protocol(EARLIER);
    let files = [
        ("typescript", "protocol.ts"),
        ("go", "protocol/protocol.go"),
        ("zig", "protocol.zig"),
        ("ruby", "protocol.rb"),
        ("java", "src/Protocol.java"),
        ("rust", "protocol.rs"),
    ];
    let written = files.map(|(language, file)| {
        project.run(&["new-adapter", language]).exits(0);
        let name = format!("adapters/{language}/{file}");
        let text = project.read(&name);
        project.write(&name, format!("{text}\n"));
        (name, text)
    });
    std::fs::remove_file(project.path("adapters/rust/exact.rs")).unwrap();
    project.run(&["new-adapter", "--refresh", "all"]).exits(0).says("turns NaN into null");
    for (name, text) in written {
        assert_eq!(project.read(&name), text);
    }
}

#[test]
fn doctor_shows_a_bad_exit_at_the_end_of_stdin() {
    let command = json!([*PYTHON, "-S", "a.py"]);
    let project = Project::new(format!("[[implementation]]\nid = 'a'\ncommand = {command}"));
    project.write("protocol.py", CURRENT);
    project.write(
        "a.py",
        "import protocol\nprotocol.serve('a', '1', {})\nraise SystemExit('3 leaks')",
    );
    let run = project.run(&["doctor"]).exits(2);
    run.says("a fault of the run").says("exited with code 1").says("3 leaks");
    assert_eq!(project.run(&["doctor", "--json"]).json()[0]["ok"], false);
}
