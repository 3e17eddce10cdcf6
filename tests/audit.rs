//! `audit`, in real repositories.

mod support;

use std::process::Command;

use serde_json::{Value, json};
use support::{Project, Run};

/// They cannot be started, and an audit never tries.
const IMPLEMENTATIONS: &str = "[[implementation]]\nid = 'a'\ncommand = ['./absent']\n\
                               [[implementation]]\nid = 'b'\ncommand = ['./absent']\n";

fn git(project: &Project, arguments: &str) {
    let mut command = Command::new("git");
    command
        .args(["-c", "user.name=t", "-c", "user.email=t@example.com"])
        .args(arguments.split(' '));
    let output = command.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(project.root()).output();
    Run::from(output.unwrap()).exits(0);
}

fn commit(project: &Project) {
    git(project, "add --all");
    git(project, "commit -m change");
}

fn pinned(id: &str, value: i32) -> Value {
    json!({"id": id, "input": {"x": id, "y": 0}, "expected": value})
}

fn round_trip(id: &str, cross: bool) -> Value {
    json!({"id": id, "cross": cross, "steps": [
        {"name": "write", "input": 1},
        {"name": "read", "input": {"$from": "write"}, "expected": 1},
    ]})
}

fn uncommitted(audit: &str) -> Project {
    let project = Project::new(format!("{IMPLEMENTATIONS}[audit]\n{audit}\n"));
    project.write("codec/encode.py", "old\n");
    git(&project, "init -b main");
    project.vectors(json!([pinned("one", 1), pinned("two", 2)]))
}

fn published(audit: &str) -> Project {
    let project = uncommitted(audit);
    commit(&project);
    project
}

fn audit(project: &Project) -> Run {
    project.run(&["audit", "--base", "HEAD", "--json"])
}

fn edit(project: &Project, file: &str, from: &str, to: &str) {
    assert!(project.read(file).contains(from));
    project.write(file, project.read(file).replace(from, to));
}

/// Appends the entries that the findings offer to a file, with their blanks filled in.
fn paste(project: &Project, run: Run, file: &str) {
    let report = run.exits(1).json();
    let findings = report["gates"].as_array().unwrap().iter().map(|gate| &gate["findings"]);
    let entries = findings.flat_map(|list| list.as_array().unwrap());
    let entries: String = entries.filter_map(|finding| finding["entry"].as_str()).collect();
    let before = if project.has(file) { project.read(file) } else { String::new() };
    project.write(file, before + &entries.replace("\"\"", "\"because\""));
}

const WIRE: &str = "wire_paths = ['codec/**']";

#[test]
fn with_nothing_to_check_or_to_compare_with_it_exits_2() {
    audit(&published("")).exits(2).says("no gate is turned on");
    published(WIRE).run(&["audit", "--base", "nowhere"]).exits(2).says("no commit `nowhere`");
    let project = uncommitted("append_only = true");
    project.write("vectors/broken.json", "{");
    commit(&project);
    project.write("vectors/broken.json", r#"{"vectors": []}"#);
    audit(&project).exits(2).says("HEAD:vectors/broken.json").says("cannot be read");
}

#[test]
fn a_corpus_that_git_ignores_or_a_glob_that_matches_nothing_never_passes() {
    let project = uncommitted("append_only = true");
    project.write(".gitignore", "vectors\n");
    commit(&project);
    audit(&project).exits(2).says("no case to compare with");
    audit(&published("wire_paths = ['codex/**']")).exits(1).says("guards nothing");
}

#[test]
fn a_wire_change_needs_a_reason_for_that_very_content() {
    let project = published(WIRE);
    project.write("codec/encode.py", "old\r\n");
    audit(&project).exits(0);
    project.write("codec/encode.py", "new\n");
    project.write("codec/un\"tracked é.py", "new\n");
    paste(&project, audit(&project).says("tracked é.py"), "audit.toml");
    audit(&project).exits(0);
    project.write("codec/encode.py", "newer\n");
    audit(&project).exits(1).says("the reason on record is for other content");
    edit(&project, "audit.toml", "because", " ");
    audit(&project).exits(2).says("audit.toml:4").says("`reason` is blank");
}

#[test]
fn only_a_case_that_pins_something_new_answers_a_wire_change() {
    let project = published(WIRE);
    project.write("codec/encode.py", "new\n");
    let add = |vector| {
        project.write("vectors/new.json", json!({"method": "t", "vectors": [vector]}).to_string())
    };
    for idle in [
        pinned("one", 1),
        json!({"id": "agreed", "input": 1}),
        json!({"id": "skipped", "input": 1, "expected": 1, "skip": true, "skip_reason": "why"}),
        json!({"id": "nobody", "input": 1, "expected": 1, "implementations": []}),
        json!({"id": "lenient", "input": 1, "expected": 1, "parity_class": "best-effort"}),
        round_trip("own", false),
        round_trip("crossed", true),
    ] {
        add(idle);
        audit(&project).exits(1).says("no expected value was added or changed");
    }
    add(pinned("three", 3));
    audit(&project).exits(0);
    project.write(".gitignore", "new.json\n");
    audit(&project).exits(1);
    project.write(".gitignore", "");
    let project = project.config("[[corpus]]\nmatch = 'subset'");
    git(&project, "add Config.toml");
    git(&project, "commit -m subset");
    let hollow = json!({"vectors": [{"id": "hollow", "input": 1, "expected": {}}]});
    project.write("vectors/new.json", hollow.to_string());
    audit(&project).exits(1).says("no expected value was added or changed");
}

#[test]
fn a_published_case_is_never_removed_renamed_edited_or_quietly_skipped() {
    let with = |key: &str, value: Value| {
        let mut vector = pinned("two", 2);
        vector[key] = value;
        vector
    };
    let mut project = published("append_only = true");
    for (second, cause) in [
        (pinned("three", 3), "`t/two` was removed"),
        (with("id", json!("deux")), "was renamed to `t/deux`"),
        (with("expected", json!(3)), "its expected value changed"),
        (with("input", json!(3)), "its input or method changed"),
        (with("parity_class", json!("best-effort")), "`parity_class` is weaker"),
        (with("implementations", json!(["a"])), "leave out b"),
        (with("skip", json!(true)), "is skipped with no reason"),
    ] {
        project = project.vectors(json!([pinned("one", 1), second]));
        audit(&project).exits(1).says(cause);
    }
    paste(&project, audit(&project), "Config.toml");
    let project = project.vectors(json!([with("description", json!("new")), pinned("one", 1)]));
    audit(&project).exits(0);
}

#[test]
fn a_skip_path_may_retire_a_file_and_not_hide_an_edit() {
    let project = published("append_only = true");
    project.write("vectors/more.json", json!({"vectors": [pinned("three", 3)]}).to_string());
    let project = project.config("[[skip_path]]\ndesc = 'why'\npaths = ['t.json']");
    audit(&project).exits(0);
    commit(&project);
    audit(&project).exits(0);
    let project = project.vectors(json!([]));
    audit(&project).exits(1).says("edited under a `skip_path`");
    project.run(&["audit", "--base", "HEAD^"]).exits(1).says("edited under a `skip_path`");
    project.write("vectors/t.json", "{");
    commit(&project);
    audit(&project).exits(0);
}

#[test]
fn a_changed_golden_needs_provenance_which_goes_stale_with_the_next_change() {
    let project =
        published("provenance = true").vectors(json!([pinned("one", 5), pinned("new", 9)]));
    paste(&project, audit(&project).says("`t/one` changed").omits("t/new"), "audit.toml");
    audit(&project).exits(0);
    commit(&project);
    let mut renamed = pinned("one", 6);
    renamed["id"] = "uno".into();
    let run = audit(&project.vectors(json!([renamed]))).exits(1);
    run.says("`t/uno` changed").says("`t/one` is stale");
}

#[test]
fn a_ledger_row_needs_cases_that_run_and_reach_its_evidence_or_an_issue() {
    let project = uncommitted("ledger = 'ledger.toml'\nrequired = ['r']").vectors(json!([
        pinned("one", 1), round_trip("own", false), round_trip("crossed", true),
        {"id": "lone", "input": 1, "implementations": ["a"]}, pinned("ignored", 1),
    ]));
    let project = project.config("[[suite]]\nid = 'default'\nignore_tests = ['ignored']");
    commit(&project);
    git(&project, "rm -rq --cached Config.toml");
    git(&project, "commit -m unconfigured");
    for (row, code, says) in [
        ("cases = ['t/one']", 0, "r    covered  1      absolute  absolute"),
        ("cases = ['crossed']\nevidence = 'vertical'", 0, "covered"),
        ("status = 'UNCOVERED'\nissue = 'tracked'", 0, "UNCOVERED"),
        ("status = 'UNCOVERED'", 1, "UNCOVERED with no issue"),
        ("status = 'UNCOVERED'\nissue = 'x'\ncases = ['t/one']", 1, "is also UNCOVERED"),
        ("", 1, "has no cases"),
        ("cases = ['t/onee']", 1, "such as `t/one`"),
        ("cases = ['t/ignored']", 1, "no suite runs it"),
        ("cases = ['t/own']\nevidence = 'vertical'", 1, "it is a round trip"),
        ("cases = ['t/lone']\nevidence = 'horizontal'", 1, "reaches none"),
        ("cases = ['t/one']\nevidence = 'none'", 2, "ledger.toml:4"),
    ] {
        project.write("ledger.toml", format!("[[row]]\nid = 'r'\n{row}"));
        audit(&project).exits(code).says(says);
    }
    project.write("ledger.toml", "");
    paste(&project, audit(&project).says("the required row `r` is missing"), "ledger.toml");
    audit(&project).exits(0);
}

#[test]
fn a_ceiling_holds_and_raising_it_takes_a_reason_that_is_new() {
    let project = published("ceilings = { skips = 0, known = 0 }");
    let project =
        project.config("[[skip_test]]\ndesc = 'why'\ntests = ['one']\nimplementations = ['a']");
    audit(&project).exits(1).says("skips: 1, which is above the ceiling of 0");
    edit(&project, "Config.toml", "skips = 0", "skips = 5");
    paste(&project, audit(&project).says("was raised from 0 to 5"), "audit.toml");
    audit(&project).exits(0);
    edit(&project, "Config.toml", "skips = 5", "skips = 1");
    commit(&project);
    edit(&project, "Config.toml", "skips = 1", "skips = 5");
    audit(&project).exits(1).says("was raised from 1 to 5");
}

#[test]
fn loosening_a_gate_in_the_same_change_is_itself_a_finding() {
    let project = published(&format!(
        "{WIRE}\nappend_only = true\nprovenance = true\n[[suite]]\nid = 's'\nmin_evidence = 'vertical'"
    ));
    project.write("Config.toml", format!("{IMPLEMENTATIONS}[audit]\nprovenance = true\n"));
    let run = audit(&project).says("`wire_paths.codec/**`").says("`append_only`");
    paste(&project, run.says("`suite.s.min_evidence`"), "audit.toml");
    audit(&project).exits(0);
}

#[test]
fn comparing_less_or_asking_fewer_needs_a_reason() {
    let config = |bound: &str, more: &str| {
        let normalize =
            format!("normalize = {{ '/n' = {{ as = 'tolerance', absolute = {bound} }} }}");
        format!("[audit]\nappend_only = true\n[[corpus]]\n{normalize}\n[[suite]]\nid = 's'\n{more}")
    };
    let project = uncommitted("");
    let third = "[[implementation]]\nid = 'c'\ncommand = ['./absent']\n";
    project.write("Config.toml", format!("{IMPLEMENTATIONS}{third}{}", config("1e-9", "")));
    commit(&project);
    let looser = config("0.5", "implementations = ['b']\nexpected = false\nmax_gas = 1");
    project.write("Config.toml", format!("{IMPLEMENTATIONS}optional = true\n{looser}"));
    let run = audit(&project)
        .says("from tolerance absolute=1e-9 to tolerance absolute=0.5")
        .says("`suite.s.implementations.a`")
        .says("`suite.s.expected` was weakened from true to false")
        .says("`suite.s.max_gas` was weakened from no limit to 1")
        .says("`implementation.b` was weakened from required to optional")
        .says("`implementation.c` was weakened from on to off");
    paste(&project, run.exits(1), "audit.toml");
    audit(&project).exits(0);
}

#[test]
fn a_config_in_a_subfolder_finds_the_past_of_relative_and_absolute_corpora() {
    for absolute in [false, true] {
        let project = uncommitted("");
        let corpus = if absolute { project.path("vectors") } else { "../vectors".into() };
        let gates = "[audit]\nappend_only = true\nwire_paths = ['../codec']";
        project.write("sub/Config.toml", format!("[[corpus]]\npath = {corpus:?}\n{gates}"));
        commit(&project);
        let arguments = ["audit", "--config", "sub/Config.toml"];
        project.run(&arguments).exits(0);
        project.write("codec/encode.py", "new\n");
        let run = project.vectors(json!([pinned("one", 1)])).run(&arguments).exits(1);
        run.says("`t/two` was removed").says("../codec/encode.py");
    }
}

#[test]
fn the_default_base_is_the_fork_point_and_on_the_trunk_the_last_commit() {
    let project = published(WIRE);
    git(&project, "checkout -b work");
    project.write("codec/encode.py", "new\n");
    commit(&project);
    project.run(&["audit"]).exits(1).says("against main");
    git(&project, "checkout -B main");
    project.run(&["audit"]).exits(1).says("against HEAD^");
    git(&project, &format!("clone --depth 1 file://{} shallow", project.root().display()));
    project.run(&["audit", "--config", "shallow/Config.toml"]).exits(2).says("--unshallow");
}

#[test]
fn a_golden_tree_in_a_submodule_is_read_at_the_base_too() {
    let tree = Project::empty();
    tree.write("add/one.in", "1");
    tree.write("add/one.out", "2");
    git(&tree, "init -b main");
    commit(&tree);
    let project = uncommitted("provenance = true\nappend_only = true").config(
        "[[corpus]]\npath = 'tree'\nformat = 'golden'\nmethod = 'add'\n\
         golden = { inputs = ['**/*.in'], expected = [{ file = '{stem}.out', field = 'text' }] }",
    );
    git(
        &project,
        &format!("-c protocol.file.allow=always submodule add {} tree", tree.root().display()),
    );
    commit(&project);
    audit(&project).exits(0).says("1 published case");
    project.write("tree/add/one.out", "3");
    audit(&project).exits(1).says("`add/one.in` was edited").says("no record vouches");
}

#[test]
fn ignoring_a_field_of_a_published_corpus_takes_a_reason() {
    let project =
        published("append_only = true").config("[[corpus]]\nignore = ['/hex']\nmatch = 'subset'");
    let run = audit(&project).says("`corpus.vectors.ignore./hex`").says("`corpus.vectors.match`");
    paste(&project, run, "audit.toml");
    audit(&project).exits(0);
}

#[test]
fn a_clone_that_cannot_tell_where_the_work_began_exits_2() {
    let project = published("append_only = true");
    git(&project, "checkout -b work");
    let project = project.vectors(json!([pinned("one", 1)]));
    commit(&project);
    (0..2).for_each(|_| git(&project, "commit --allow-empty -m more"));
    git(&project, "checkout main");
    let clone = |options: &str| {
        let clone = Project::empty();
        git(&clone, &format!("clone -b work {options} file://{} .", project.root().display()));
        clone
    };
    clone("--no-single-branch").run(&["audit"]).exits(1).says("`t/two` was removed");
    clone("--single-branch").run(&["audit"]).exits(2).says("has no main branch");
    let both = clone("--depth 2 --no-single-branch");
    both.run(&["audit", "--base", "origin/main"]).exits(2).says("too shallow");
    git(&project, "checkout work");
    let shallow = clone("--depth 2");
    shallow.run(&["audit"]).exits(2).says("git fetch --unshallow");
    git(&shallow, "fetch --unshallow");
    git(&shallow, "fetch origin +refs/heads/*:refs/remotes/origin/*");
    shallow.run(&["audit", "--base", "origin/main"]).exits(1).says("`t/two` was removed");
}

#[test]
fn an_edit_under_a_skip_path_needs_provenance_even_in_a_broken_file() {
    let project = uncommitted("provenance = true");
    project.write("vectors/broken.json", "{");
    project.write("vectors/more.json", json!({"vectors": [pinned("three", 3)]}).to_string());
    let skips = "[[skip_path]]\ndesc = 'why'\npaths = ['broken', 't.json']";
    let project = project.config(skips);
    commit(&project);
    audit(&project).exits(0);
    project.write("vectors/broken.json", "{{");
    paste(&project, audit(&project).says("`vectors/broken.json` was edited under"), "audit.toml");
    audit(&project).exits(0);
    commit(&project);
    audit(&project).exits(0);

    // Nor does the edit pass as new cases when the file is read again.
    edit(&project, "Config.toml", ", 't.json'", "");
    let project = project.vectors(json!([pinned("one", 5)]));
    audit(&project).exits(1).says("`vectors/t.json` was edited under");
    project.write("vectors/broken.json", "{{{");
    audit(&project).exits(1).says("`vectors/broken.json` is stale");
}

#[test]
fn a_new_or_changed_input_of_a_suite_needs_a_reason() {
    let project = published("append_only = true");
    let project = project.config("[[suite]]\nid = 'default'\ninput = { lenient = 1 }");
    paste(&project, audit(&project).says("`suite.default.input`"), "audit.toml");
    audit(&project).exits(0);
    commit(&project);
    edit(&project, "Config.toml", "lenient = 1", "lenient = 2");
    audit(&project).exits(1).says("`suite.default.input`");
}

/// Three inputs that share a golden of four bytes, and one by itself.
fn sharing(audit: &str) -> Project {
    let corpus = "[[corpus]]\npath = 'cases'\nformat = 'golden'\nmethod = 'm'\n[corpus.golden]\n\
                  inputs = ['*/*.in']\nexpected = [{ file = 'code.hex', field = 'code', as = 'line' }]";
    let project = uncommitted(&format!("{audit}\n{corpus}"));
    for name in ["d/a.in", "d/b.in", "d/c.in", "e/a.in"] {
        project.write(&format!("cases/{name}"), name);
    }
    project.write("cases/d/code.hex", "0011 2233\n");
    project.write("cases/e/code.hex", "00\n");
    project.write("sizes.json", r#"{"of": {"d": 4, "e/a.in": 1}}"#);
    commit(&project);
    project
}

#[test]
fn one_edit_of_a_shared_golden_needs_one_provenance() {
    let project = sharing("provenance = true");
    project.write("cases/d/code.hex", "ff\n");
    let report = audit(&project).exits(1).says("shares with 2 other cases").json();
    let findings = report["gates"][0]["findings"].as_array().unwrap();
    assert_eq!(findings.len(), 1);
    project.write("audit.toml", findings[0]["entry"].as_str().unwrap().replace("\"\"", "'spec'"));
    audit(&project).exits(0);
    // That record vouches neither for another golden, nor for a sharer whose input changed too.
    project.write("cases/e/code.hex", "ff\n");
    project.write("cases/d/c.in", "new");
    audit(&project).exits(1).says("`e/a.in` changed").says("`d/c.in` changed").omits("d/b.in");
}

#[test]
fn an_output_stays_near_the_size_of_its_baseline() {
    let project = sharing(
        "sizes = { baseline = 'sizes.json', at = '/of', field = '/code', hex = true, grow = 25, shrink = 50 }",
    );
    for (bytes, code, says) in [
        (5, 0, "2 outputs measured"),
        (6, 1, "`d` grew from 4 to 6 bytes"),
        (2, 0, "2 outputs measured"),
        (1, 1, "`d` shrank from 4 to 1 bytes"),
    ] {
        project.write("cases/d/code.hex", "ab".repeat(bytes));
        audit(&project).exits(code).says(says);
    }
    edit(&project, "Config.toml", "shrink = 50", "shrink = 90");
    audit(&project).exits(1).says("`sizes.shrink` was weakened").omits("shrank");
    edit(&project, "sizes.json", "\"d\"", "\"gone\"");
    audit(&project).exits(1).says("`d` has no baseline").says("`gone` has a baseline");
    edit(&project, "sizes.json", "4", "\"4\"");
    audit(&project).exits(2).says("sizes.json:1").says("a size is a number");
}
