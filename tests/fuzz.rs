//! `fuzz`: planted bugs are found, shrunk exactly, and saved once.

#[path = "support/planted.rs"]
mod planted;
mod support;

use std::collections::BTreeSet;
use std::fs;
use std::time::{Duration, Instant};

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
        project.run(&["fuzz", "--num", "400", "--seed", seed, "--jobs", jobs]).exits(0);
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
    let asked = project.read("inputs-good");
    let is_hex = |line: &str| hex::decode(line.split('"').nth(3).unwrap()).is_ok();
    assert!(asked.lines().all(is_hex) && asked.contains(&hex::encode("size = ")));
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
fn a_method_whose_cases_are_all_skipped_is_no_target() {
    let project = Project::new(pair(CLAMP));
    let skipped = json!({"id": "v", "input": 1, "skip": true, "skip_reason": "needs a service"});
    project.write("vectors/a.json", json!({"vectors": [skipped]}).to_string());
    project
        .write("vectors/b.json", json!({"vectors": [{"id": "v", "input": {"a": 1}}]}).to_string());
    let report = fuzz(&project, &[]).exits(1).json();
    let targets = report["targets"].as_array().unwrap();
    assert_eq!(Vec::from_iter(targets.iter().map(|target| &target["id"])), ["b"]);
}

#[test]
fn a_run_in_which_all_is_rejected_warns() {
    let project = project(&(planted("a", "reject()") + &planted("b", "reject()")), A);
    project.run(&["fuzz", "--time", "1s"]).exits(0).says("100% rejected").says("proves little");
}

#[test]
fn a_divergence_that_a_fresh_process_lacks_is_not_saved() {
    let project = project(&pair("-1 if len(seen) > 20 else None"), A);
    let run = fuzz(&project, &[]).exits(1).says("bad is order-dependent");
    assert_eq!(findings(&run, "status"), ["unstable"]);
    assert!(saved(&project).is_empty());
}

#[test]
fn a_flaky_implementation_is_called_flaky_and_once() {
    for odds in [25, 128] {
        let project = project(&pair(&format!("-1 if os.urandom(1)[0] < {odds} else None")), A);
        let run = fuzz(&project, &[]).exits(1).says("bad is flaky").omits("order-dependent");
        assert_eq!(findings(&run, "instability"), ["flaky"]);
        assert!(saved(&project).is_empty());
    }
}

#[test]
fn a_schema_that_cannot_be_honoured_is_refused_at_its_line() {
    for (schema, message) in [
        (r#"{ type = "string", pattern = "a+" }"#, "pattern"),
        (r#"{ type = [] }"#, "leaves no value"),
        (r#"{ type = ["null", "text"] }"#, "unknown value `text`"),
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

/// Both refuse a text until it has each of four words, and name the next. Then `bad` is wrong.
fn locked() -> Project {
    let gate = |then: &str| {
        format!(
            "next((reject(1, f'the {{n}} word must be \"{{w}}\"') for n, w in \
             zip(['first', 'second', 'third', 'last'], ['open', 'gate', 'with', 'keys']) \
             if w not in x), {then})"
        )
    };
    Project::new(planted("good", &gate("1")) + &planted("bad", &gate("2")))
        .vectors(json!([{"id": "one", "input": "a b"}]))
}

#[test]
fn feedback_reaches_a_bug_behind_four_conditions_and_blind_search_does_not() {
    let project = locked();
    project.run(&["fuzz", "--seed=1", "--num=1500", "--blind"]).exits(0);
    assert!(!project.has(".orchestrator/fuzz"));
    let run = project.run(&["fuzz", "--json", "--seed=1", "--num=1500"]).exits(1);
    assert_eq!(findings(&run, "input")[0].as_str().unwrap().len(), "opengatewithkeys".len());
}

#[test]
fn a_pool_takes_each_run_deeper_than_the_last() {
    let project = locked();
    let behaviours = |seed: &str, more: &[&str]| {
        let run = project.run(&[&["fuzz", "--json", "--num=256", "--seed", seed], more].concat());
        run.json()["targets"][0]["behaviours"].as_u64().unwrap()
    };
    let first = behaviours("1", &[]);
    let pool = project.read(".orchestrator/fuzz/t.json");
    assert!(behaviours("2", &["--no-save"]) > first);
    assert_eq!(project.read(".orchestrator/fuzz/t.json"), pool);
    assert_eq!(behaviours("1", &["--pool", "elsewhere"]), first);
    assert_eq!(project.read("elsewhere/t.json"), pool);

    let inputs = |jobs| {
        project.write("inputs-good", "");
        behaviours("3", &["--no-save", "--jobs", jobs]);
        project.read("inputs-good")
    };
    assert_eq!(inputs("1"), inputs("4"));

    project.write(".orchestrator/fuzz/t.json", &pool[..pool.len() / 2]);
    project.run(&["fuzz"]).exits(2).says("t.json:1:").says("delete it");
}

#[test]
fn a_field_keeps_the_types_that_the_cases_show() {
    let cases = [json!({"a": 1, "b": {"c": "x"}}), json!({"a": null, "b": true})];
    let project = Project::new(pair("None"))
        .vectors(json!([{"id": "0", "input": cases[0]}, {"id": "1", "input": cases[1]}]));
    fuzz(&project, &[]).exits(0);
    for line in project.read("inputs-good").lines() {
        let Value::Object(input) = serde_json::from_str(line).unwrap() else { panic!("{line}") };
        assert!(input["a"].is_null() || input["a"].is_number(), "{line}");
        assert!(input["b"].is_boolean() || input["b"].is_object(), "{line}");
        assert!(input["b"].get("c").is_none_or(Value::is_string), "{line}");
    }
}

#[test]
fn a_list_of_types_gives_each_of_them_and_no_other() {
    let entry = r#"input = { type = ["null", "integer"], minimum = 5, maximum = 6 }"#;
    let project = project(&pair("None"), entry);
    fuzz(&project, &[]).exits(0);
    let asked = project.read("inputs-good");
    assert_eq!(BTreeSet::from_iter(asked.lines()), ["5", "6", "null"].into());
}

#[test]
fn a_grammar_reaches_what_no_case_shows() {
    let entry = r#"grammar = { file = "g.abnf", rule = "call", field = "/text" }"#;
    let bug = "0 if 'sqrt(sqrt(' in x['text'] else None";
    let abnf = "\u{feff}call = (%s\"sqrt\" / \"abs\") \"(\" (call / 1*DIGIT) \")\"\r\n";
    for cases in [json!([]), json!([{"id": "one", "input": {"text": "x"}}])] {
        let mut project = project(&pair(bug), entry);
        if cases != json!([]) {
            project = project.vectors(cases);
        }
        project.write("g.abnf", abnf);
        assert_eq!(
            findings(&fuzz(&project, &[]).exits(1), "input"),
            [json!({"text": "sqrt(sqrt("})]
        );
        project.write("g.abnf", "; calls\ncall = nome\nname = ALPHA\n");
        fuzz(&project, &[]).exits(2).says("g.abnf:2:8").says("no rule `nome`");
    }
    let misplaced = project(&pair("None"), &entry.replace("/text", "/txet"))
        .vectors(json!([{"id": "one", "input": {"text": "x"}}]));
    misplaced.write("g.abnf", abnf);
    fuzz(&misplaced, &[]).exits(2).says("its `field` must name a string");
}

#[test]
fn two_causes_that_split_alike_are_two_findings_however_they_are_met() {
    let bad = planted("bad", "0 if '<' in x or any(c in x for c in '\\x02\\x1b\\x1f') else None");
    let project = project(
        &(planted("a", "None") + &planted("b", "None") + &bad),
        "input = { type = 'string', maxLength = 3 }",
    );
    let run = project.run(&["fuzz", "--json", "--seed=1", "--num=1500"]).exits(1);
    let mut found = findings(&run, "input");
    found.sort_by_key(Value::to_string);
    assert!(found.len() == 2 && found[0] == "<", "{found:?}");
    project.run(&["fuzz", "--seed=2", "--num=300"]).exits(0);
}

#[test]
fn source_text_shrinks_by_statements_and_keeps_its_brackets_balanced() {
    let parses = "x.count('{') == x.count('}') and x.count('(') == x.count(')')";
    let bug = format!(
        "0 if {parses} and __import__('re').search(r'(?s)\\{{.*\\((\\w+)/\\1\\)', x) else None"
    );
    let source = "class Wallet {\n  total = 0;\n  pay(amount, fee) {\n    if (amount > 0) {\n      \
                  log(fee); check(amount/amount);\n    }\n    return total;\n  }\n}\n";
    let project = Project::new(pair(&bug)).vectors(json!([{"id": "one", "input": source}]));
    let run = project.run(&["fuzz", "--json", "--seed=1", "--num=3"]).exits(1);
    assert_eq!(findings(&run, "input"), ["{(a/a)}"]);
}

#[test]
fn time_limits_cut_a_hang_short() {
    let began = Instant::now();
    // Only what shrinking tries first hangs.
    let hangs = pair("-1 if x else hang()") + "timeout = \"10m\"\n";
    let project = project(&hangs, "input = { type = 'integer', minimum = 0 }");
    let run = project.run(&["fuzz", "--json", "--seed=4", "--num=1", "--shrink-time=1s"]);
    assert_eq!(findings(&run.exits(1), "minimal"), [false]);
    project.write("Config.toml", project.read("Config.toml").replace("-1 if x else ", ""));
    fs::remove_dir_all(project.path("vectors")).unwrap();
    project.run(&["fuzz", "--time=1s"]).exits(2).says("the time ran out");
    assert!(began.elapsed() < Duration::from_secs(300), "a timeout was waited for");
}

#[test]
fn an_implementation_that_hangs_on_what_shrinking_tries_does_not_end_it() {
    let fragile = planted("fragile", "hang() if x['a'] < 1000 else None") + "timeout = \"1s\"\n";
    let buggy = pair("reject() if x['a'] >= 1000 else None");
    let project = project(&(buggy + &fragile), A);
    let run = project.run(&["fuzz", "--json", "--seed=4", "--num=1"]).exits(1);
    assert_eq!(findings(&run, "input"), [json!({"a": 1000})], "{}", run.text());
    assert_eq!(findings(&run, "minimal"), [true]);
}

#[test]
fn a_slow_implementation_is_spared_inputs_that_show_nothing_new() {
    let slow = planted("slow", "__import__('time').sleep(0.4)");
    let project = project(&(pair("None") + &slow), A);
    let run = project.run(&["fuzz", "--json", "--time=5s"]).exits(0).says("slow is slow or hangs");
    assert!(run.json()["targets"][0]["spared"]["slow"].as_u64() > Some(20));
}

#[test]
fn a_report_has_versions_answers_and_a_command_that_reproduces_it() {
    for (flags, command) in
        [(&["--no-save"][..], "call t '{\"a\":1000}'"), (&[], "--inspect regressions.t/")]
    {
        let project = project(&pair(CLAMP), A);
        let run = fuzz(&project, flags).exits(1).says("a second").says("behaviours");
        let report = findings(&run, "report")[0].as_str().unwrap().to_owned();
        for part in ["t {\"a\":1000}", "planted 1", "999", command] {
            assert!(report.contains(part), "{report}");
        }
        let words =
            shlex::split(report.split("to reproduce: orchestrator").nth(1).unwrap()).unwrap();
        project.run(&Vec::from_iter(words.iter().map(String::as_str))).exits(1).says("999");
        if flags.is_empty() {
            let causes = project.run(&["--json"]).exits(1).json()["causes"].clone();
            assert_eq!(findings(&run, "causes"), [json!([causes[0]["id"]])]);
        }
    }
}

#[test]
fn one_bug_in_many_expressions_is_one_finding() {
    let operand = r"(\d+|true|null|''|f\(\d\))";
    let bug = format!(
        "0 if __import__('re').fullmatch(r\"\\({operand}\\)(<|>|==|!=){operand}\", x) else None"
    );
    let texts = ["(true)!=null", "('')==f(1)", "(f(2))>17"];
    let cases = texts.map(|text| json!({"id": hex::encode(text), "input": text}));
    let project = Project::new(pair(&bug)).vectors(json!(cases));
    assert_eq!(findings(&fuzz(&project, &["--variants=3"]).exits(1), "input"), ["(0)<0"]);
}
