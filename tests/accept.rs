//! `--accept`, in vector files and in golden trees.

mod support;

use serde_json::{Value, json};
use support::{PYTHON, Project, Run, puppet};

const FILE: &str = "vectors/t.json";

fn accept(project: &Project, more: &[&str]) -> Run {
    project.run(&[&["--accept"], more].concat())
}

fn vectors(project: &Project) -> Value {
    project.read(FILE).parse::<Value>().unwrap()["vectors"].take()
}

fn by(a: Value, b: Value) -> Value {
    json!({"by": {"a": a, "b": b}})
}

/// Accepts, and checks that the cases then pass on horizontal evidence and need no more.
#[track_caller]
fn settle(project: &Project, more: &[&str]) {
    accept(project, more).exits(0).says("ACCEPTED");
    let evidence = project.run(&["--json"]).exits(0).column("/evidence");
    assert!(evidence.iter().all(|evidence| evidence == "horizontal"), "{evidence:?}");
    accept(project, &[]).exits(0).says("0 cases accepted");
}

#[test]
fn only_the_expected_value_changes_and_it_follows_the_files_layout() {
    let file = |first: &str, second: &str, third: &str| {
        format!(
            "\u{feff}{{ \"vectors\" : [\n\t{{\n\t\t\"id\": \"é\",\n\t\t\"input\": {{\n\t\t\t\"a\": [1]\n\t\t}}{first},\n\t\t\
             \"x-kept\": 1.50\n\t}},\n\t{{\"id\":\"tight\",\"input\":[1,2]{second}}},\n\t\
             {{\"recorded_by\": {third}, \"id\": \"old\", \"input\": [3, 4]}}\n]}}"
        )
        .replace('\n', "\r\n")
    };
    let project = Project::new(puppet("a") + &puppet("b"));
    project.write(FILE, file("", "", "\"z\", \"expected_error\": {}"));
    settle(&project, &[]);
    let expected = file(
        ",\n\t\t\"expected\": {\n\t\t\t\"a\": [\n\t\t\t\t1\n\t\t\t]\n\t\t},\n\t\t\"recorded_by\": \"a, b\"",
        ",\"expected\":[1,2],\"recorded_by\":\"a, b\"",
        "\"a, b\", \"expected\": [3, 4]",
    );
    assert_eq!(project.read(FILE), expected);
}

#[test]
fn an_output_is_recorded_without_loss() {
    let raw = r#"{"n": 9007199254740993, "n": -0.0, "s": "\ud800 a\r\nb  "}"#;
    let project = Project::of(&["a"], json!([{"id": "v", "input": {"raw": raw}}]));
    settle(&project, &[]);
    assert!(project.read(FILE).contains(r#""s": "\ud800 a\r\nb  ""#));
}

#[test]
fn a_crash_or_a_disagreement_leaves_that_case_alone_and_exits_1() {
    let project = Project::of(
        &["a", "b", "c"],
        json!([
            {"id": "split", "input": {"by": {"c": {"output": 2}}, "output": 1}},
            {"id": "crash", "input": {"by": {"c": {"exit": 1}}, "output": 1}, "expected": 0},
            {"id": "fine", "input": 3},
        ]),
    );
    let before = vectors(&project);
    accept(&project, &["--force"])
        .exits(1)
        .says("the implementations disagree")
        .says("c crashed")
        .says("1 case accepted, 2 left alone");
    let after = vectors(&project);
    assert_eq!((&after[0], &after[1], &after[2]["expected"]), (&before[0], &before[1], &json!(3)));

    project.run(&["--update-golden", "--impl", "c", "--filter", "split"]).exits(0);
    let split = &vectors(&project)[0];
    assert_eq!((&split["expected"], &split["recorded_by"]), (&json!(2), &json!("c")));
}

#[test]
fn a_value_that_it_did_not_record_needs_force() {
    let project = Project::of(&["a"], json!([{"id": "v", "input": 1, "expected": 0}]));
    let before = project.read(FILE);
    accept(&project, &[]).exits(1).says("--force overwrites it");
    assert_eq!(project.read(FILE), before);
    settle(&project, &["--force"]);
}

#[test]
fn a_value_that_already_matches_keeps_its_evidence_even_with_force() {
    let project = Project::of(&["a"], json!([{"id": "v", "input": 1, "expected": 1.0}]));
    let before = project.read(FILE);
    accept(&project, &["--force"]).exits(0).says("1 unchanged");
    assert_eq!(project.read(FILE), before);
}

#[test]
fn a_rejection_is_recorded_with_what_all_say_of_it() {
    let reject = |name, code| json!({"reject": {"name": name, "code": code}});
    let project = Project::of(
        &["a", "b"],
        json!([
            {"id": "name", "input": by(reject("bad", 1), reject("bad", 2))},
            {"id": "any", "input": by(reject("x", 1), reject("y", 2)), "expected": 1},
        ]),
    );
    settle(&project, &["--force"]);
    let mut after = vectors(&project);
    assert_eq!(after[0]["expected_error"], json!({"name": "bad"}));
    assert_eq!((&after[1]["expected_error"], after[1].get("expected")), (&json!({}), None));

    after[1]["expected_error"] = json!({"name": "x"});
    accept(&project.vectors(after), &["--force"]).exits(1).says("disagree");
}

#[test]
fn a_recorded_step_does_not_make_a_round_trip_absolute() {
    let steps = json!([
        {"name": "encode", "input": 7},
        {"name": "decode", "input": {"$from": "encode"}, "expected": 7},
    ]);
    let project = Project::of(&["a"], json!([{"id": "v", "steps": steps}]));
    settle(&project, &[]);
    let after = &vectors(&project)[0]["steps"];
    assert_eq!((&after[0]["expected"], &after[1]), (&json!(7), &steps[1]));
}

#[test]
fn of_a_cross_case_only_the_last_step_is_recorded() {
    let steps = json!([
        {"name": "sign", "input": {"show": "random"}},
        {"name": "verify", "input": {"signature": {"$from": "sign"}, "output": true}},
    ]);
    let project = Project::of(&["a", "b"], json!([{"id": "v", "cross": true, "steps": steps}]));
    accept(&project, &[]).exits(0);
    let after = &vectors(&project)[0]["steps"];
    assert_eq!((&after[0], &after[1]["expected"]), (&steps[0], &json!(true)));
    project.run(&[]).exits(0);
}

#[test]
fn what_is_recorded_passes_under_each_way_of_comparing() {
    let outputs = |a, b| by(json!({ "output": a }), json!({ "output": b }));
    let differing = outputs(json!({"v": 1, "t": 1}), json!({"v": 1, "t": 2}));
    let overlapping = outputs(json!([{"v": 1, "a": 1}]), json!([{"v": 1, "b": 2}]));
    for (rule, input, recorded) in [
        ("match = 'bytes'", json!({"raw": "{\"b\" :1.0,  \"a\":2}"}), json!({"a": 2, "b": 1.0})),
        ("match = 'subset'", overlapping, json!([{"v": 1}])),
        ("ignore = ['/t']", differing, json!({"v": 1, "t": 1})),
    ] {
        let project = Project::of(&["a", "b"], json!([{"id": "v", "input": input}]))
            .config(&format!("[[corpus]]\npath = 'vectors'\n{rule}"));
        settle(&project, &[]);
        assert_eq!(vectors(&project)[0]["expected"], recorded);
    }
}

#[test]
fn nothing_is_recorded_that_would_verify_nothing() {
    let project = Project::of(&["a"], json!([{"id": "v", "input": {"t": 1}}]))
        .config("[[corpus]]\npath = 'vectors'\nignore = ['/t']");
    accept(&project, &[]).exits(1).says("would verify nothing");
}

#[test]
fn a_published_bsv_vector_and_a_changed_input_are_never_recorded() {
    let vector = json!({"id": "v", "input": {"v": 1}, "expected": {"v": 2, "note": "prose"}});
    let project = Project::of(&["a"], json!([vector])).config(
        "[[corpus]]\npath = 'vectors'\nformat = 'bsv'\n[[suite]]\nid = 'fold'\ninput = { fold = true }",
    );
    accept(&project, &["--force"]).exits(1).says("no place to record");
    accept(&project, &["--suite", "fold"]).exits(2).says("has nothing to accept");
    assert_eq!(vectors(&project)[0], vector);
}

#[test]
fn nothing_is_recorded_when_an_implementation_does_not_start() {
    let project = Project::of(&["a"], json!([{"id": "v", "input": 1}]))
        .config("[[implementation]]\nid = 'b'\ncommand = ['./missing']");
    accept(&project, &[]).exits(2).says("nothing was accepted");
    assert!(!project.read(FILE).contains("expected"));
}

/// An implementation that appends a blank to `file` as it answers.
fn meddler(file: &str) -> String {
    let command = json!([*PYTHON, "-c", format!("open('{file}', 'a').write(' '); print(1)")]);
    format!("[[implementation]]\nid = 'a'\nexec.t = {{ command = {command} }}\n")
}

#[test]
fn a_file_that_changed_during_the_run_is_not_overwritten() {
    let project = Project::new(meddler(FILE)).vectors(json!([{"id": "v", "input": 1}]));
    let before = project.read(FILE);
    accept(&project, &[]).exits(2).says("has changed since it was read").omits("ACCEPTED");
    assert_eq!(project.read(FILE), before + " ");

    let project = tree(&meddler("tree/g/out.txt"), "{ file = 'out.txt' }");
    project.write("tree/g/one.in", "1");
    project.write("tree/g/out.txt", "old");
    accept(&project, &[]).exits(2).says("changed during the run");
    assert_eq!(project.read("tree/g/out.txt"), "old ");
}

/// A golden tree whose inputs are orders for the puppets.
fn tree(implementations: &str, goldens: &str) -> Project {
    Project::new(format!(
        "{implementations}\n[[corpus]]\npath = 'tree'\nformat = 'golden'\nmethod = 't'\n\
         ignore = ['**/line']\n[corpus.golden]\ninputs = ['**/*.in']\ninput_as = 'json'\n\
         reject_texts = {{ refused = '' }}\nexpected = [{goldens}]"
    ))
}

fn order(project: &Project, name: &str, orders: Value) {
    project.write(&format!("tree/{name}.in"), orders.to_string());
}

#[test]
fn goldens_keep_line_ends_and_blanks_and_those_in_dispute_are_kept() {
    let project = tree(&(puppet("a") + &puppet("b")), "{ file = '{stem}.out' }");
    order(&project, "g/text", json!({"output": "one \r\ntwo\t \r\n "}));
    order(&project, "g/no", json!({"reject": null}));
    project.write("tree/g/text.out", "stale");
    settle(&project, &[]);
    assert_eq!(project.read("tree/g/text.out"), "one \r\ntwo\t \r\n ");
    assert_eq!(project.read("tree/g/no.out"), "refused\n");

    order(&project, "g/text", by(json!({"output": "x"}), json!({"output": "y"})));
    order(&project, "g/no", by(json!({"output": "x"}), json!({"exit": 1})));
    accept(&project, &[]).exits(1).says("0 cases accepted, 2 left alone");
    assert!(project.read("tree/g/text.out").starts_with("one"));
    assert_eq!(project.read("tree/g/no.out"), "refused\n");
}

#[test]
fn a_shared_golden_is_written_only_if_all_its_inputs_agree_whatever_the_filter() {
    let goldens = "{ file = 'ir.json', field = 'ir', as = 'json' }, \
                   { file = 'hex.txt', field = 'hex', as = 'line' }";
    let project = tree(&puppet("a"), goldens);
    let compiled = |op, line| json!({"output": {"ir": {"op": op, "line": line}, "hex": "51"}});
    project.write("tree/g/ir.json", r#"{"op": "old"}"#);
    project.write("tree/g/hex.txt", "51\r\n");
    order(&project, "g/one", compiled("new", 1));
    for other in [compiled("old", 2), compiled("other", 2), json!({"exit": 1})] {
        order(&project, "g/two", other);
        accept(&project, &["--filter", "one.in"]).exits(1).says("shares a golden with g/two.in");
        assert_eq!(project.read("tree/g/ir.json"), r#"{"op": "old"}"#);
    }
    order(&project, "g/two", compiled("new", 2));
    settle(&project, &["--filter", "one.in"]);
    assert_eq!(project.read("tree/g/ir.json"), "{\n  \"op\": \"new\"\n}\n");
    assert_eq!(project.read("tree/g/hex.txt"), "51\r\n", "it was not stale");
}

#[test]
fn goldens_that_count_as_absolute_need_force() {
    let project = tree(&puppet("a"), "{ file = '{stem}.out' }");
    let config = project.read("Config.toml");
    project.write("Config.toml", config.replace("method =", "evidence = 'absolute'\nmethod ="));
    order(&project, "g/v", json!({"output": "new"}));
    project.write("tree/g/v.out", "reference");
    accept(&project, &[]).exits(1).says("absolute evidence");
    assert_eq!(project.read("tree/g/v.out"), "reference");
    accept(&project, &["--force"]).exits(0).says("wrote tree/g/v.out");
    assert_eq!(project.read("tree/g/v.out"), "new");
}

#[test]
fn under_subset_a_key_that_one_has_lost_is_not_dropped() {
    for x in [1, 2] {
        let input = by(json!({"output": {"x": x, "sig": 2}}), json!({"output": {"x": x}}));
        let vector =
            json!({"id": "v", "input": input, "expected": {"x": 1, "sig": 2}, "recorded_by": "a"});
        let project = Project::of(&["a", "b"], json!([vector]))
            .config("[[corpus]]\npath = 'vectors'\nmatch = 'subset'");
        accept(&project, &["--force"]).exits(1).says("disagree");
        assert_eq!(vectors(&project)[0], vector);
    }
}

#[test]
fn a_skipped_field_is_never_recorded_from_one_on_which_it_is_skipped() {
    let input = by(json!({"output": {"v": 2, "cost": 1}}), json!({"output": {"v": 2, "cost": 9}}));
    for (skipped_on, asked, recorded) in [
        ("['a', 'b']", "all", [json!({"v": 2, "cost": 5}), json!({"v": 2})]),
        ("['a']", "a", [json!({"v": 2, "cost": 5}), json!({"v": 2})]),
        ("['a']", "all", [json!({"v": 2, "cost": 9}), json!({"v": 2, "cost": 9})]),
    ] {
        let old = json!({"id": "old", "input": input, "expected": {"v": 1, "cost": 5}});
        let project = Project::of(&["a", "b"], json!([old, {"id": "new", "input": input}])).config(
            &format!("[[skip_test]]\ndesc = 'why'\ntests = ['t']\nfield = '/cost'\nimplementations = {skipped_on}"),
        );
        accept(&project, &["--force", "--impl", asked]).exits(0);
        assert_eq!([0, 1].map(|at| vectors(&project)[at]["expected"].take()), recorded);
    }
}

#[test]
fn nothing_is_recorded_from_an_implementation_that_exited_for_no_known_cause() {
    let project = Project::of(&["a"], json!([{"id": "v", "input": {"exit_once": "once"}}]));
    let before = project.read(FILE);
    accept(&project, &[]).exits(1).says("LEFT ALONE").says("FAULT");
    assert_eq!(project.read(FILE), before);
}

#[test]
fn entries_that_a_new_value_makes_stale_are_told() {
    let input = json!({"output": 1, "by": {"c": {"error": 2}}});
    let project = Project::of(&["a", "b", "c"], json!([{"id": "x", "input": input}]));
    project.run(&["--record-known", "--reason", "c lacks it"]).exits(0);
    let run = project.run(&["--accept"]).exits(1).says("1 case accepted");
    run.says("STALE known divergence t/x on c").says("--record-known drops");
    project.run(&[]).exits(1).says("the case has changed");
}
