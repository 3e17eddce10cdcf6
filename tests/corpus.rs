//! What holds for a corpus of any format: it has cases, its files are real, and errors show their place.

mod support;

use std::process::Command;

use serde_json::json;
use support::{Project, puppet};

const GOLDEN: &str = "[[corpus]]\npath = 'c'\nformat = 'golden'\nmethod = 'm'\n\
    [corpus.golden]\ninputs = ['*.in']\nexpected = [{ file = '../{stem}.out' }]\n";

fn passing() -> Project {
    Project::of(&["a", "b"], json!([{"id": "x", "input": 1, "expected": 1}]))
}

fn with_upstream(more: &str) -> Project {
    let project = passing().config(&format!("[[corpus]]\n[[corpus]]\npath = 'upstream'\n{more}"));
    std::fs::create_dir(project.path("upstream")).unwrap();
    project
}

#[test]
fn a_corpus_of_any_format_with_no_case_is_an_error() {
    for format in ["vectors", "bsv", "plutus", "runar", "ethereum"] {
        let project = with_upstream(&format!("format = '{format}'"));
        project.run(&[]).exits(2).says("upstream: the corpus has no case").says("submodule");
    }
    let project = with_upstream("");
    project.write("upstream/none.json", r#"{"vectors": []}"#);
    project.run(&["--filter", "x"]).exits(2).says("has no case").omits("submodule");
}

#[test]
fn a_corpus_that_paths_or_skip_path_leave_out_may_be_empty() {
    let skipped = with_upstream("[[skip_path]]\ndesc = 'd'\npaths = ['upstream/']");
    skipped.run(&[]).exits(0);
    let emptied = with_upstream("[[skip_path]]\ndesc = 'd'\npaths = ['**/u.json']");
    emptied.write("upstream/u.json", "");
    emptied.run(&[]).exits(0);
    let suites = "[[suite]]\nid = 'own'\npaths = ['vectors/*.json']\n\
        [[suite]]\nid = 'both'\npaths = ['vectors', 'upstream/fast/**']";
    let narrowed = with_upstream(suites);
    narrowed.run(&["--suite", "own"]).exits(0);
    narrowed.run(&["--suite", "both"]).exits(2).says("has no case");
}

#[test]
fn an_empty_vectors_folder_is_only_a_warning() {
    let project = with_upstream("");
    std::fs::rename(project.path("vectors/t.json"), project.path("upstream/t.json")).unwrap();
    project.run(&[]).exits(0).says("warning: vectors: holds no vector");
}

#[test]
fn a_git_lfs_pointer_is_neither_an_input_nor_a_golden_nor_a_vector_file() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    for (name, line_end) in [("c/x.in", "\n"), ("x.out", "\r\n"), ("vectors/t.json", "\n")] {
        let project = passing().config("[[corpus]]").config(GOLDEN);
        project.write("c/x.in", "version https://git-lfs.github.com/spec/v1 is only quoted here");
        project.write("x.out", "one");
        project.run(&["--validate-only"]).exits(0);
        project.write(name, pointer.replace('\n', line_end));
        project.run(&[]).exits(2).says(&format!("{name}: is a Git LFS pointer"));
    }
}

#[test]
fn a_named_pipe_is_refused_once_and_never_opened() {
    for (pipe, other) in [("c/x.in", "x.out"), ("x.out", "c/x.in")] {
        let project = Project::new(puppet("a") + GOLDEN);
        project.write("c/notes", "");
        project.write(other, "one");
        assert!(Command::new("mkfifo").arg(project.path(pipe)).status().unwrap().success());
        let run = project.run(&[]).exits(2);
        assert_eq!(run.stderr.matches("is not a regular file").count(), 1, "{}", run.stderr);
    }
}

#[test]
fn a_suites_input_is_merged_into_what_a_from_stands_for() {
    let case = |id, first, second, expected| {
        json!({"id": id, "steps": [
            {"name": "one", "input": first},
            {"name": "two", "input": second, "expected": expected},
        ]})
    };
    let vectors = json!([
        case(
            "whole",
            json!({"v": 7}),
            json!({"$from": "one"}),
            json!({"v": 7, "o": {"fold": true}})
        ),
        case(
            "part",
            json!({"v": {"w": 1}}),
            json!({"o": {"$from": "one/v"}}),
            json!({"o": {"w": 1, "fold": true}})
        ),
        case("number", json!({"v": 7}), json!({"$from": "one/v"}), json!({"o": {"fold": true}})),
    ]);
    let project = Project::of(&["a", "b"], vectors)
        .config("[[suite]]\nid = 'default'\ninput = { o = { fold = true } }");
    assert_eq!(project.run(&["--json"]).exits(1).column("/status"), ["passed", "passed", "failed"]);
    project.run(&[]).says("gives no object");
}

#[test]
fn an_error_in_a_very_long_line_shows_a_window_of_it_as_text() {
    let project = passing();
    let filler = "é".repeat(100_000);
    let vector =
        format!("{{\"id\":\"{filler}\",\t\"notes\":\"漢\u{202e}\u{9b}\",\"inptu\":\"{filler}\"}}");
    project.write("vectors/t.json", format!("{{\"vectors\":\r\n[{vector}]}}\r\n"));
    insta::assert_snapshot!(project.run(&[]).exits(2).stderr);
}

#[test]
fn an_id_with_control_characters_can_be_pasted_from_the_list() {
    let ids = ["a\u{1b}[1m\n", "nul\0", "back\\slash\t", "zero\u{200b}width"];
    let vectors = ids
        .iter()
        .enumerate()
        .map(|(n, id)| json!({"id": id, "input": 700 + n, "expected": 700 + n}));
    let project = Project::of(&["a"], vectors.collect());
    let list = project.run(&["--list"]).exits(0).stdout;
    assert_eq!(list.lines().count(), ids.len());
    for (n, line) in list.lines().enumerate() {
        project.run(&["--inspect", line]).exits(0).says(&format!("\"input\":{}", 700 + n));
    }
}

#[test]
fn accepting_a_filtered_case_edits_its_file_unless_that_changed_meanwhile() {
    let vectors = json!([{"id": "x", "input": 1}, {"id": "y", "input": 2}]);
    let project = Project::of(&["a", "b"], vectors);
    project.run(&["--accept", "--filter", "y"]).exits(0);
    let written: serde_json::Value = serde_json::from_str(&project.read("vectors/t.json")).unwrap();
    assert_eq!(written["vectors"][0], json!({"id": "x", "input": 1}));
    assert_eq!(written["vectors"][1]["expected"], 2);

    let edit =
        "exec.t = { command = ['sh', '-c', 'echo >> vectors/t.json; echo 1'], stdout_as = 'json' }";
    let project = project.config(&format!("[[implementation]]\nid = 'editor'\n{edit}"));
    project.run(&["--accept", "--filter", "x"]).exits(2).says("has changed since it was read");
}

/// A corpus of `format = "json"` in the folder `c`, with these keys.
fn data(keys: &str) -> Project {
    let corpus = "[[corpus]]\npath = 'c'\nformat = 'json'\nmethod = 'm'\n[corpus.json]\n";
    Project::new(format!("{}{}{corpus}input = '/in'\n{keys}\n", puppet("a"), puppet("b")))
}

#[test]
fn an_error_shows_its_line_in_every_syntax() {
    for (syntax, text, shown) in [
        (
            "json",
            r#"{"t": [{"in": 1}, {"ni": 2}]}"#,
            "1 | {\"t\": [{\"in\": 1}, {\"ni\": 2}]}\n    |                   ^^^^^^^^^\n",
        ),
        ("yaml", "\u{feff}t:\r\n  - in: 1\r\n  - ni: 2\r\n", "3 |   - ni: 2\n    |   ^^^^^^^\n"),
        ("yaml", "t:\n  - in: é: 2\n", "2 |   - in: é: 2\n    |          ^\n"),
        ("yaml", "t:\n  - in: .nan\n", "2 |   - in: .nan\n    |   ^^^^^^^^^^\n"),
        ("toml", "[[t]]\nin = 1\n[[t]]\nni = 2\n", "3 | [[t]]\n    | ^^^^^\n"),
        ("ndjson", "[{\"in\": 1}]\n[{\"ni\": 2}]\n", "2 | [{\"ni\": 2}]\n    | ^^^^^^^^^^^\n"),
    ] {
        let project = data(&format!("syntax = '{syntax}'\ncases = '/*/*'"));
        project.write(&format!("c/f.{syntax}"), text);
        project.run(&["--validate-only"]).exits(2).says(shown);
    }
}

#[test]
fn a_git_lfs_pointer_is_not_given_to_a_converter() {
    let project =
        data("cases = '/*'\nconvert = ['sh', '-c', 'echo \"[{\\\"in\\\": 1}]\"', '{path}']");
    project.write("c/f.bin", "anything");
    project.run(&["--validate-only"]).exits(0);
    project.write("c/f.bin", "version https://git-lfs.github.com/spec/v1\noid sha256:4d\nsize 9\n");
    project.run(&["--validate-only"]).exits(2).says("is a Git LFS pointer");
}

#[test]
fn an_optional_place_that_no_case_has_is_told_unless_the_suite_leaves_files_out() {
    let project = data("cases = '/*'\nexpected = '/out'\noptional = ['/out']")
        .config("[[suite]]\nid = 'part'\npaths = ['c/one.json']");
    let warning = "no case of c has the `optional` place \"/out\"";
    project.write("c/one.json", r#"[{"in": 1, "output": 2}]"#);
    let report = project.run(&["--json"]).exits(0).json();
    assert_eq!(report["warnings"], json!([warning]));
    project.run(&["--strict"]).exits(2).says(warning);
    project.write("c/two.json", r#"[{"in": 1, "out": 1}]"#);
    project.run(&["--strict"]).exits(0);
    project.run(&["--strict", "--suite", "part"]).exits(0);
}

#[test]
fn among_many_skips_each_case_gets_the_first_that_matches_it() {
    let vector =
        |id: &str| json!({"id": id, "input": 1, "expected": 1, "tags": [format!("is-{id}")]});
    let ids = ["7-x", "x-8", "plain", "tagged", "both", "free"];
    let skip = |desc: &str, keys: String| format!("[[skip_test]]\ndesc = '{desc}'\n{keys}\n");
    let stars =
        (0..20).map(|n| skip(&format!("star {n}"), format!("tests = ['t/{n}-*', '*-{n}']")));
    let paths = (0..20).map(|n| format!("[[skip_path]]\ndesc = 'p'\npaths = ['**/b{n}?.json']\n"));
    let others = [
        skip("by name", "tests = ['plain', 't/7-x']".into()),
        skip("by tag", "tags = ['is-tagged']".into()),
        skip("by both", "tags = ['is-both']\ntests = ['bo*', 'free']".into()),
    ];
    let project = Project::of(&["a"], ids.map(vector).into_iter().collect())
        .config(&stars.chain(paths).chain(others).collect::<String>());
    project.write("vectors/b17x.json", "not JSON");
    let reasons = project.run(&["--json"]).exits(0).column("/reason");
    assert_eq!(reasons, ["star 7", "star 8", "by name", "by tag", "by both", "-"]);
}

/// Three files of 4,000 cases, `a/a0` and so on, which is enough for an index.
fn large() -> Project {
    let project = Project::new(puppet("p"));
    for file in ["a", "b", "c"] {
        let vector = |n| json!({"id": format!("{file}{n}"), "input": n, "expected": n});
        let vectors = Vec::from_iter((0..4000).map(vector));
        project.write(&format!("vectors/{file}.json"), json!({"vectors": vectors}).to_string());
    }
    project
}

#[test]
fn inspecting_a_large_corpus_again_reads_only_the_files_that_can_hold_the_case() {
    let project = large();
    let edit = |file: &str, old, new| project.write(file, project.read(file).replacen(old, new, 1));
    project.run(&["--inspect", "b7"]).exits(0);

    // Damage that keeps the size and the date shows whether the file is opened.
    let (whole, path) = (project.read("vectors/a.json"), project.path("vectors/a.json"));
    let date = path.metadata().unwrap().modified().unwrap();
    edit("vectors/a.json", "{", "!");
    std::fs::File::options().write(true).open(path).unwrap().set_modified(date).unwrap();
    project.run(&["--inspect", "c/c9"]).exits(0);
    project.run(&["--inspect", "nowhere"]).exits(2).says("a.json");
    project.write("vectors/a.json", whole);

    edit("vectors/b.json", r#""expected":7,"#, r#""expected":8,"#);
    project.run(&["--inspect", "b7"]).exits(1);
    edit("vectors/c.json", r#""c1""#, r#""b7""#);
    project.run(&["--inspect", "b7"]).exits(2).says("2 cases end in `b7`");

    let index = project.path(".orchestrator/index").read_dir().unwrap().next().unwrap();
    std::fs::write(index.unwrap().path(), "{\"vectors/a.json\": ").unwrap();
    project.run(&["--inspect", "a5"]).exits(0);
}

#[test]
fn an_id_that_repeats_late_in_a_large_corpus_is_an_error() {
    let project = large();
    project.run(&["--list"]).exits(0).says("c/c3999");
    project.write("vectors/d.json", r#"{"id": "a", "vectors": [{"id": "a17", "input": 1}]}"#);
    project.run(&["--validate-only"]).exits(2).says("`a/a17` is already used at vectors/a.json");
}
