//! Config and vector files: what loads, what is refused, and what is selected.

mod support;

use std::os::unix::fs::symlink;

use serde_json::json;
use support::{Project, puppet};

fn passing(ids: &[&str]) -> Project {
    Project::of(
        &["a", "b"],
        ids.iter().map(|id| json!({"id": id, "input": 1, "expected": 1, "tags": [id]})).collect(),
    )
}

#[track_caller]
fn listed(project: &Project, arguments: &[&str]) -> Vec<String> {
    project
        .run(&[&["--list"], arguments].concat())
        .exits(0)
        .stdout
        .lines()
        .map(Into::into)
        .collect()
}

#[test]
fn every_fault_of_a_config_is_reported_at_once_with_its_line() {
    let project = Project::new(
        "[[implementation]]\nid = 'a'\ncomand = ['x']\ntimeout = '3x'\n[[suite]]\nid = 's'\nallow_tests = ['&slo']\nignore_tests = []\n[[set]]\nid = 'slow'\ntests = []\n[[corpus]]\npath = '${NO_SUCH_VARIABLE}'\n",
    );
    insta::assert_snapshot!(project.run(&[]).exits(2).stderr);
}

#[test]
fn every_fault_of_the_vector_files_is_reported_at_once_and_nothing_runs() {
    let project = passing(&["fine"]);
    project.write("vectors/u.json", "{\"vectors\": [\n{\"id\": \"a\", \"input\": 1, \"expectd\": 1, \"x-mine\": 1},\n{\"id\": \"a\", \"input\": 1},\n{\"id\": 3}\n]}");
    project.write("vectors/v.json", "{\"vectors\": [\n  {\"id\": \"a\",}\n]}");
    project.write("vectors/w.json", b"{\n\"name\": \"\xe9\"}");
    insta::assert_snapshot!(project.run(&[]).exits(2).stderr);
    assert!(!project.has("pids"));
    // The same project leaves that file as soon as anything does run.
    for broken in ["u", "v", "w"] {
        std::fs::remove_file(project.path(&format!("vectors/{broken}.json"))).unwrap();
    }
    project.run(&[]).exits(0);
    assert!(project.has("pids"));
}

#[test]
fn a_fault_behind_more_cases_than_are_read_ahead_still_ends_in_exit_2() {
    let project = Project::of(
        &["a"],
        (0..11_000).map(|id| json!({"id": format!("{id}"), "input": 1, "expected": 1})).collect(),
    );
    project.write("vectors/z.json", "{");
    assert_eq!(
        project.run(&["--json"]).exits(2).says("vectors/z.json:1").json()["complete"],
        false
    );
}

#[test]
fn files_whose_names_differ_only_in_letter_case_are_refused() {
    let project = passing(&["x"]);
    project.write("vectors/T.json", project.read("vectors/t.json"));
    project.run(&[]).exits(2).says("vectors/T.json").says("vectors/t.json").says("letter case");
}

#[test]
fn links_are_followed_and_broken_ones_reported() {
    let project = passing(&["x"]);
    project.write("elsewhere/u.json", project.read("vectors/t.json"));
    symlink("../elsewhere", project.path("vectors/linked")).unwrap();
    assert_eq!(listed(&project, &[]), ["linked.u/x", "t/x"]);
    symlink("nowhere", project.path("vectors/dangling")).unwrap();
    symlink(".", project.path("vectors/loop")).unwrap();
    project
        .run(&[])
        .exits(2)
        .says("vectors/dangling: is a link that leads nowhere")
        .says("vectors/loop: is a link to a folder above");
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let project =
        Project::of(&["a"], json!([{"id": "x", "input": {"k": [1]}, "expected": {"k": [1]}}]));
    let clean = project.run(&["--json"]).exits(0).json();
    for file in ["Config.toml", "vectors/t.json"] {
        project.write(file, format!("\u{feff}{}", project.read(file).replace('\n', "\r\n")));
    }
    let saved = project.run(&["--json"]).exits(0).json();
    assert_eq!(
        (&saved["corpus_digest"], &saved["results"][0]["line"]),
        (&clean["corpus_digest"], &clean["results"][0]["line"])
    );
}

#[test]
fn input_past_each_limit_is_refused_under_a_memory_cap() {
    let capped = |project: &Project| -> support::Run {
        let script = format!("ulimit -d 400000 && exec {}", env!("CARGO_BIN_EXE_orchestrator"));
        std::process::Command::new("sh")
            .args(["-c", &script])
            .current_dir(project.root())
            .output()
            .unwrap()
            .into()
    };
    let project =
        Project::of(&["a"], json!([{"id": "x", "input": {"endless": true}, "expected": 1}]));
    capped(&project).exits(1).says("longer than `max_line_bytes`, which is 67108864");
    std::fs::File::create(project.path("vectors/huge.json")).unwrap().set_len(8 << 30).unwrap();
    project.write("vectors/deep.json", "[".repeat(5_000_000));
    capped(&project)
        .exits(2)
        .says("huge.json: is larger than the limit of 268435456 bytes")
        .says("deep.json:1:1025")
        .says("1024 levels");
}

#[test]
fn the_public_bsv_corpus_loads_with_warnings_that_strict_refuses() {
    let corpora = std::env::var("CORPORA")
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/corpora").into());
    let Ok(vectors) = std::fs::canonicalize(format!("{corpora}/bsv/vectors")) else {
        return eprintln!("the BSV corpus is not in {corpora}, so it was not tried");
    };
    let project = Project::new(format!("[[corpus]]\npath = {}", json!(vectors)));
    project
        .run(&["--validate-only"])
        .exits(0)
        .says("1507 cases in 70 files, 0 errors")
        .says("`crypto` is unknown");
    project.run(&["--validate-only", "--strict"]).exits(2);
}

#[test]
fn what_matches_nothing_is_named_and_an_empty_selection_exits_2() {
    let project =
        passing(&["alpha"]).config("[[suite]]\nid = 'nightly'\nallow_tests = ['alfa', 'beta*']");
    project
        .run(&["--filter", "t/alpah"])
        .exits(2)
        .says("--filter `t/alpah` matches no case")
        .says("did you mean `t/alpha`?");
    project
        .run(&["--filter", "alpha", "--filter", "other"])
        .exits(0)
        .says("`other` matches no case");
    project.run(&["--tag", "slow"]).exits(2).says("--tag `slow`");
    project
        .run(&["--suite", "nightly"])
        .exits(2)
        .says("`alfa` matches no case")
        .says("`beta*` matches no case");
    project.run(&["--suite", "nigthly"]).exits(2).says("did you mean `nightly`?");
    project.run(&["--impl", "c"]).exits(2).says("there is no implementation `c`");
}

#[test]
fn a_pattern_matches_an_id_a_group_or_a_name_and_an_exact_id_only_itself() {
    let project = passing(&["axb", "a*b", "f(x) [1] #2?"]);
    assert_eq!(listed(&project, &["--filter", "t"]).len(), 3);
    assert_eq!(listed(&project, &["--filter", "a*"]), ["t/axb", "t/a*b"]);
    assert_eq!(listed(&project, &["--tag", "axb"]), ["t/axb"]);
    for id in ["t/a*b", "t/f(x) [1] #2?"] {
        assert_eq!(listed(&project, &["--filter", id]), [id]);
        project.run(&["--inspect", id]).exits(0).says(id);
    }
}

#[test]
fn sets_ignores_and_skips_list_their_cases_with_a_reason() {
    let project = passing(&["one", "two", "three", "four", "five"]).config(
        "[[suite]]\nid = 'default'\nignore_tests = ['&slow']\n[[suite]]\nid = 'slow'\nallow_tests = ['&slow']\n\
         [[set]]\nid = 'slow'\ntests = ['one']\n[[set]]\nid = 'slow'\ntests = ['two', '&slow']\n\
         [[skip_test]]\ndesc = 'too big'\ntests = ['three']\n[[skip_tests]]\ndesc = 'not on b'\ntests = ['four']\nimplementations = ['b']\n\
         [[skip_paths]]\ndesc = 'bad json'\npaths = ['broken']",
    );
    project.write("vectors/broken/u.json", "not JSON");
    let run = project.run(&["--json"]).exits(0).says("skipped 1 file: bad json");
    assert_eq!(
        run.column("/reason"),
        ["ignored by suite `default`", "ignored by suite `default`", "too big", "-", "-"]
    );
    assert_eq!(run.column("/implementations/b/status"), ["-", "-", "-", "ignored", "passed"]);
    assert_eq!(listed(&project, &["--suite", "slow"]), ["t/one", "t/two"]);
}

#[test]
fn a_skipped_field_leaves_the_rest_of_the_output_judged() {
    let vector = |id, result| json!({"id": id, "input": {"result": {}, "output": {"result": result, "budget": 9}}, "expected": {"result": 1, "budget": 1}});
    let project = Project::of(&["a"], json!([vector("right", 1), vector("wrong", 2)]));
    let project =
        project.config("[[skip_test]]\ndesc = 'old costs'\ntests = ['t']\nfield = '/budget'");
    assert_eq!(project.run(&["--json"]).exits(1).column("/status"), ["passed", "failed"]);
}

#[test]
fn a_suite_can_narrow_the_files_change_the_inputs_and_drop_expected_values() {
    let project = Project::of(
        &["a", "b"],
        json!([{"id": "x", "input": {"n": 1}, "expected": {"n": 1}}]),
    )
    .config(
        "[[suite]]\nid = 'fold'\npaths = ['vectors/t*']\ninput = { fold = true }\nexpected = false",
    );
    project.write("vectors/u.json", "not JSON");
    assert_eq!(
        project.run(&["--json", "--suite", "fold"]).exits(0).column("/evidence"),
        ["horizontal"]
    );
    assert!(project.requests("a")[0].contains(r#""input":{"n":1,"fold":true}"#));
}

#[test]
fn paths_are_relative_to_the_config_and_variables_expand() {
    let project = Project::empty();
    project.write(
        "sub/Config.toml",
        puppet("a") + "[[corpus]]\npath = '${WHERE}/${UNSET_VARIABLE:-cases}'\nprefix = 'own'",
    );
    project.write(
        "sub/data/cases/t.json",
        json!({"vectors": [{"id": "x", "input": 1, "expected": 1}]}).to_string(),
    );
    let output = project
        .command(&["--config", "sub/Config.toml", "--json"])
        .env("WHERE", "data")
        .output()
        .unwrap();
    assert_eq!(support::Run::from(output).exits(0).column("/id"), ["own.t/x"]);
}

#[test]
fn shards_of_one_case_files_are_even_disjoint_and_complete() {
    let project = Project::new(puppet("a"));
    for file in 0..20 {
        project.write(
            &format!("vectors/{file}.json"),
            json!({"vectors": [{"id": "x", "input": 1}]}).to_string(),
        );
    }
    let shards = ["1/4", "2/4", "3/4", "4/4"].map(|shard| listed(&project, &["--shard", shard]));
    assert_eq!(shards.each_ref().map(Vec::len), [5; 4]);
    let (mut joined, mut all) = (shards.concat(), listed(&project, &[]));
    joined.sort();
    all.sort();
    assert_eq!(joined, all);
    project.run(&["--shard", "0/4"]).exits(2);
}

#[test]
fn a_pipe_in_a_corpus_is_refused_and_not_waited_for() {
    let project = Project::of(&["a"], json!([{"id": "v", "input": 1}]));
    let made = std::process::Command::new("mkfifo").arg(project.path("vectors/p.json")).status();
    assert!(made.unwrap().success());
    project.run(&["--list"]).exits(2).says("vectors/p.json: is not a regular file");
}

#[test]
fn a_pattern_of_the_config_that_matches_nothing_is_an_error_under_strict() {
    let project = Project::of(&["a"], json!([{"id": "v", "input": 1}, {"id": "w", "input": 1}]))
        .config("[[suite]]\nid = 'default'\nallow_tests = ['v', 'typo']");
    project.run(&["--validate-only"]).exits(0).says("`typo` matches no case");
    project.run(&["--validate-only", "--strict"]).exits(2);
    project.run(&["--filter", "t/w"]).exits(2).says("outside suite `default`");
}

#[test]
fn a_run_that_cannot_begin_still_prints_its_json() {
    for project in [Project::of(&["a"], json!([{"id": "v"}])), Project::empty()] {
        let report = project.run(&["--json"]).exits(2).json();
        assert_eq!(report["complete"], false);
        assert!(report["errors"][0].is_string(), "{report}");
    }
}
