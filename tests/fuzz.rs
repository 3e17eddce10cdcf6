//! `fuzz`: planted bugs are found, shrunk exactly, and saved once.

#[path = "support/planted.rs"]
mod planted;
mod support;

use std::fs;

use planted::{command, pair, planted};
use serde_json::{Value, json};
use support::{Project, Run};

const CLAMP: &str = "{'a': min(x['a'], 999)}";
const A: &str = r#"input = { type = "object", required = ["a"], properties = { a = { type = "integer", minimum = 0, maximum = 1000000 } } }"#;

fn project(implementations: &str, entry: &str) -> Project {
    Project::new(format!("{implementations}\n[[fuzz]]\nid = \"t\"\n{entry}\n"))
}

fn fuzz(project: &Project, more: &[&str]) -> Run {
    project.run(&[&["fuzz", "--json", "--seed", "1", "--num", "300"], more].concat())
}

fn findings(run: &Run, key: &str) -> Vec<Value> {
    let all = run.json()["targets"][0]["findings"].clone();
    all.as_array().unwrap().iter().map(|finding| finding[key].clone()).collect()
}

fn saved(project: &Project) -> Vec<Value> {
    let files = fs::read_dir(project.path("vectors/regressions")).into_iter().flatten();
    let read =
        |file: fs::DirEntry| serde_json::from_slice::<Value>(&fs::read(file.path()).unwrap());
    files.map(|file| read(file.unwrap()).unwrap()["vectors"][0].clone()).collect()
}

#[track_caller]
fn assert_shrinks(bug: &str, schema: &str, minimal: Value) {
    let run = fuzz(&project(&pair(bug), &format!("input = {schema}")), &[]).exits(1);
    assert_eq!(findings(&run, "input"), [minimal], "{}", run.text());
}

#[test]
fn a_clamp_gives_one_vector_that_fails_until_it_is_known() {
    let project = project(&pair(CLAMP), A);
    let run = fuzz(&project, &[]).exits(1).says("--seed 1");
    assert!(findings(&run, "count")[0].as_u64() > Some(10));
    let [vector] = &saved(&project)[..] else { panic!("{}", run.text()) };
    assert_eq!((&vector["input"], &vector["x-seed"]), (&json!({"a": 1000}), &json!(1)));

    project.run(&["--strict"]).exits(1).says("FAIL regressions.t/");
    project.run(&["fuzz", "--num", "200"]).exits(0).says("like regressions.t/");
    project.run(&["--record-known", "--reason", "clamps"]).exits(0);
    fuzz(&project, &["--variants", "3"]).exits(0);
    assert_eq!(saved(&project).len(), 1);
}

#[test]
fn integers_shrink_to_the_exact_boundary() {
    assert_shrinks("0 if x < -70000 else None", r#"{ type = "integer" }"#, json!(-70001));
    assert_shrinks("0", r#"{ type = "integer", minimum = 4321 }"#, json!(4321));
    let decimal = r#"{ type = "string", format = "decimal" }"#;
    let wraps = "'0' if int(x) >= 2**128 else None";
    assert_shrinks(wraps, decimal, json!("340282366920938463463374607431768211456"));
}

#[test]
fn a_float_loses_the_digits_and_the_magnitude_that_it_does_not_need() {
    let run =
        fuzz(&project(&pair("0 if x > 9.9e30 else None"), r#"input = { type = "number" }"#), &[]);
    let found = findings(&run.exits(1), "input")[0].as_f64().unwrap();
    assert!((9.9e30..1e32).contains(&found), "{found}");
}

#[test]
fn text_bytes_arrays_and_objects_shrink_to_the_part_at_fault() {
    let astral = r"'' if '\U0001f600' in x else None";
    assert_shrinks(astral, r#"{ type = "string", minLength = 1 }"#, json!("\u{1f600}"));
    let signed = "'' if any(b > 127 for b in bytes.fromhex(x)) else None";
    assert_shrinks(signed, r#"{ type = "string", format = "hex" }"#, json!("80"));
    let list = r#"{ type = "array", items = { type = "integer", minimum = 0 } }"#;
    assert_shrinks("sorted(x)", list, json!([1, 0]));
    let flags = r#"{ type = "object", properties = { a = { type = "boolean" }, b = { enum = [5, 6, 7] }, c = {} } }"#;
    assert_shrinks("0 if x.get('b', 0) > 5 else None", flags, json!({"b": 6}));
}

#[test]
fn bugs_that_split_differently_are_separate_findings() {
    let bug = "reject() if x['a'] > 5000 else 1/0 if x['a'] > 500 else 0 if x['a'] > 50 else None";
    let project = project(&pair(bug), A);
    fuzz(&project, &[]).exits(1);
    let mut found = Vec::from_iter(saved(&project).iter().map(|one| one["input"]["a"].as_u64()));
    found.sort();
    assert_eq!(found, [Some(51), Some(501), Some(5001)]);
}

#[test]
fn variants_find_a_second_cause_of_one_split() {
    let project =
        project(&pair("-1 if x in (3, 12) else None"), r#"input = { enum = [1, 12, 3] }"#);
    project.write("vectors/t.json", json!({"vectors": [{"id": "three", "input": 3}]}).to_string());
    project.run(&["--record-known", "--reason", "three"]).exits(0);
    assert_eq!(findings(&fuzz(&project, &[]).exits(0), "case"), ["t/three"]);
    assert_eq!(findings(&fuzz(&project, &["--variants", "8"]).exits(1), "input"), [3, 12]);
}

#[test]
fn exits_in_a_row_do_not_end_the_run() {
    let implementations = format!("max_faults = 2\n{}", pair("exit() if x['a'] > 2 else None"));
    let run =
        project(&implementations, A).run(&["fuzz", "--json", "--seed=1", "--num=12"]).exits(1);
    assert_eq!(findings(&run, "input"), [json!({"a": 3})]);
    assert_eq!(run.json()["targets"][0]["inputs"], 12);
}

#[test]
fn a_hang_is_shrunk_and_its_cost_is_bounded() {
    let hangs = pair("hang() if x > 0 else None") + "timeout = \"1s\"\n";
    let project = project(&hangs, r#"input = { type = "integer", minimum = 0 }"#);
    let run = fuzz(&project, &[]).exits(1).says("stopped early");
    assert_eq!(findings(&run, "input"), [1]);
    assert!(project.read("inputs-bad").lines().count() < 30);
}

#[test]
fn a_seed_gives_the_same_inputs_at_any_jobs() {
    let inputs = |seed, jobs| {
        let project = project(&pair("None"), "input = {}");
        project.run(&["fuzz", "--num", "200", "--seed", seed, "--jobs", jobs]).exits(0);
        project.read("inputs-good")
    };
    assert_eq!(inputs("7", "1"), inputs("7", "4"));
    assert_ne!(inputs("7", "1"), inputs("8", "1"));
}

#[test]
fn mutation_keeps_hex_hex_and_shrinks_the_text_inside() {
    let bug = r"'' if b'\t' in bytes.fromhex(x['hex']) else None";
    let input = json!({"hex": hex::encode("name = 'value'\nsize = 12\n")});
    let project = Project::new(pair(bug)).vectors(json!([{"id": "one", "input": input}]));
    let run = project.run(&["fuzz", "t", "--json", "--seed=1", "--num=1500"]).exits(1);
    assert_eq!(findings(&run, "input"), [json!({"hex": "09"})]);
    assert!(project.read("inputs-good").contains(&hex::encode("size = 255\n")));
}

#[test]
fn generated_and_saved_cases_follow_the_rules_of_their_corpus() {
    let bad =
        planted("bad", "{'a': min(x['a'], 999), 'note': 1} if x['a'] < 5000 else {**x, 'note': 2}");
    let implementations = planted("good", "None") + &bad + &planted("outsider", "0");
    let corpus = "[[corpus]]\npath = \"cases\"\nignore = [\"/note\"]\nimplementations = [\"good\", \"bad\"]\n\
                  [[suite]]\nid = \"saved\"\npaths = [\"vectors/**\"]\n";
    let project = project(&(implementations + corpus), A);
    project.write("cases/t.json", r#"{"vectors": [{"id": "one", "input": {"a": 1}}]}"#);
    assert_eq!(findings(&fuzz(&project, &[]).exits(1), "input"), [json!({"a": 1000})]);
    project.run(&["--impl", "good,bad"]).exits(1);

    project.write("Config.toml", project.read("Config.toml").replace("999", "9999"));
    for suite in ["default", "saved"] {
        let run = project.run(&["--json", "--suite", suite, "--filter", "regressions.t"]).exits(0);
        assert_eq!(run.column("/status"), ["passed"]);
    }
    assert!(project.has("inputs-good") && !project.has("inputs-outsider"));
}

fn generator(answer: &str) -> String {
    format!("generator = {}", command("generator", answer))
}

#[test]
fn a_model_finds_and_shrinks_a_bug_that_all_share() {
    let model = "(lambda a: {'input': {'a': a}, 'expected': {'a': a}})\
                 (x['seed'] % 10**6 if method == 'fuzz.generate' else x['input']['a'])";
    let project = project(&planted("only", CLAMP), &generator(model));
    fuzz(&project, &[]).exits(1);
    assert_eq!(saved(&project)[0]["expected"], json!({"a": 1000}));
    project.run(&[]).exits(1).says("not the expected value");
    fuzz(&project, &[]).exits(0);
}

#[test]
fn without_a_model_to_ask_an_expected_value_stays_with_its_input() {
    let model = "{'input': {'a': x['size'] * 300}, 'expected': {'a': x['size'] * 300}} \
                 if method == 'fuzz.generate' else reject(2)";
    let project = project(&planted("only", CLAMP), &generator(model));
    assert_eq!(findings(&fuzz(&project, &[]).exits(1), "minimal"), [false]);
    let vector = &saved(&project)[0];
    assert_eq!([&vector["input"], &vector["expected"]], [&json!({"a": 1200}); 2]);
}

#[test]
fn a_generators_misspelt_key_is_an_error() {
    let project = project(&pair("None"), &generator("{'input': 1, 'expect': 2}"));
    fuzz(&project, &[]).exits(2).says("the generator failed").says("\"expect\"");
}

#[test]
fn an_oracle_outvotes_a_majority() {
    let oracle = planted("model", "None") + "oracle = true\n";
    let project = project(&(oracle + &planted("a", CLAMP) + &planted("b", CLAMP)), A);
    fuzz(&project, &[]).exits(1).says("not the oracle's answer: a, b");
}

#[test]
fn with_nothing_compared_there_is_no_pass_and_no_finding() {
    for (implementations, message) in [
        (planted("only", "None"), "was compared with anything"),
        (pair("reject(2)"), "was compared with anything"),
        (planted("none", "reject(2)"), "no implementation answered"),
    ] {
        let project = project(&implementations, A);
        fuzz(&project, &[]).exits(2).says(message);
        assert!(saved(&project).is_empty());
    }
    let third = pair("None") + &planted("third", "reject(2)");
    fuzz(&project(&third, A), &[]).exits(0).says("not answered by third");
}

#[test]
fn a_run_in_which_all_is_rejected_warns() {
    let project = project(&(planted("a", "reject()") + &planted("b", "reject()")), A);
    project.run(&["fuzz", "--time", "200ms"]).exits(0).says("100% rejected").says("proves little");
}

#[test]
fn a_divergence_that_a_fresh_process_lacks_is_not_saved() {
    let project = project(&pair("-1 if len(seen) > 20 else None"), A);
    assert_eq!(findings(&fuzz(&project, &[]).exits(1), "status"), ["unstable"]);
    assert!(saved(&project).is_empty());
}

#[test]
fn a_schema_that_cannot_be_honoured_is_refused_at_its_line() {
    for (schema, message) in [
        (r#"{ type = "string", pattern = "a+" }"#, "pattern"),
        (r#"{ type = "string", minimum = 1 }"#, "`minimum` needs"),
        (r#"{ type = "integer", minimum = 2, maximum = 1 }"#, "leaves no value"),
        (r#"{ type = "object", required = ["a"] }"#, "no property `a`"),
    ] {
        let project = project(&pair("None"), &format!("input = {schema}"));
        fuzz(&project, &[]).exits(2).says("Config.toml:10:").says(message);
    }
    fuzz(&project(&pair("None"), A), &["tt"]).exits(2).says("no [[fuzz]] entry");
    fuzz(&project(&pair("None"), ""), &[]).exits(2).says("no case of one step to mutate");
}

#[test]
fn a_finding_that_the_suite_will_not_run_gets_a_warning_whose_hint_works() {
    for (key, now, more) in
        [("paths", "vectors/t.json", "vectors/regressions"), ("allow_tests", "t", "regressions.*")]
    {
        let with = |list: String| {
            project(&pair(CLAMP), &format!("{A}\n[[suite]]\nid = 'default'\n{key} = [{list}]"))
                .vectors(json!([{"id": "x", "input": {"a": 1}}]))
        };
        fuzz(&with(format!("'{now}'")), &[]).exits(1).says("will not run").says(more);
        let widened = with(format!("'{now}', '{more}'"));
        fuzz(&widened, &[]).exits(1).omits("will not run");
        widened.run(&[]).exits(1);
    }
}

#[test]
fn a_run_in_which_little_is_compared_warns() {
    let project = project(&pair("reject(2) if x['a'] % 8 != 1 else None"), A);
    fuzz(&project, &[]).exits(0).says("of 300 inputs were compared");
}
