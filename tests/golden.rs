//! Golden trees, on small ones made up here.

mod support;

use serde_json::{Value, json};
use support::{Project, puppet};

/// Puppets `a` and `b` on a tree in `cases/`. With no orders, a puppet answers with its input.
fn tree(settings: &str, files: &[(&str, &str)]) -> Project {
    let corpus = "[[corpus]]\npath = 'cases'\nformat = 'golden'\nmethod = 'm'\n[corpus.golden]";
    let project = Project::new(format!("{}{}{corpus}\n{settings}", puppet("a"), puppet("b")));
    for (name, content) in files {
        project.write(&format!("cases/{name}"), content);
    }
    project
}

fn inputs_sent(project: &Project) -> Vec<Value> {
    let input =
        |line: &String| serde_json::from_str::<Value>(line).unwrap()["params"]["input"].take();
    project.requests("a").iter().map(input).collect()
}

const TEXT: &str = "inputs = ['**/*.in']\nexpected = [{ file = '{stem}.out', field = 'text' }]";

/// Each input is a puppet's orders, and a folder's inputs share two goldens.
const SHARED: &str = "
    inputs = ['*/*.in']
    input_as = 'json'
    reject_texts = { 'bad syntax' = 'syntax', 'fails' = '' }
    expected = [
      { file = 'tree.json', field = 'tree', as = 'json' },
      { file = 'code.txt', field = 'code', as = 'line', optional = true },
    ]";

#[test]
fn a_text_golden_is_exact_and_horizontal() {
    let files =
        [("d/e/x.in", "é\r\n"), ("d/e/x.out", "\u{feff}é\r\n"), ("y.in", "é\n"), ("y.out", "é")];
    let run = tree(TEXT, &files).run(&["--json"]).exits(1);
    assert_eq!(run.column("/id"), ["d/e/x.in", "cases/y.in"]);
    assert_eq!(run.column("/status"), ["passed", "failed"]);
    assert_eq!(run.column("/evidence")[0], "horizontal");
}

#[test]
fn each_folder_has_every_variant_unless_a_skip_says_why() {
    let project =
        tree("inputs = ['*/*.in']", &[("d/x.c.in", ""), ("d/y.go.in", ""), ("e/x.c.in", "")]);
    let variants = "variants = ['.c.in', '.go.in']\n[corpus.golden]";
    project.write("Config.toml", project.read("Config.toml").replace("[corpus.golden]", variants));
    project.run(&[]).exits(2).says("cases/e: has no input that ends in `.go.in`").omits("cases/d");
    project.config("\n[[skip_path]]\ndesc = 'no macros'\npaths = ['e/x.go.in']").run(&[]).exits(0);
}

#[test]
fn bytes_travel_as_hex_beside_the_files_name() {
    let settings = "inputs = ['*.bin']\ninput_as = 'bytes'\nname_field = 'name'\nexpected = [{ file = '{name}.json', as = 'json' }]";
    let project = tree(settings, &[("x.bin.json", r#"{"hex": "efbbbfff0d", "name": "x.bin"}"#)]);
    project.write("cases/x.bin", b"\xef\xbb\xbf\xff\r");
    project.run(&["--impl", "a", "--strict"]).exits(0);
}

#[test]
fn a_text_input_that_is_not_utf8_is_refused() {
    let project = tree(TEXT, &[("x.out", "")]);
    project.write("cases/x.in", b"ok\n\xff");
    project.run(&[]).exits(2).says("cases/x.in:2").says("not UTF-8");
}

#[test]
fn inputs_under_a_reject_path_must_be_rejected() {
    let settings = "inputs = ['**/*.in']\ninput_as = 'json'\nreject_paths = ['bad/**']";
    let files =
        [("bad/1.in", r#"{"reject": {}}"#), ("bad/2.in", "{}"), ("bad/3.in", r#"{"error": 7}"#)];
    let run = tree(settings, &files).run(&["--json"]).exits(1);
    assert_eq!(run.column("/status"), ["passed", "failed", "failed"]);
}

#[test]
fn a_goldens_text_names_the_rejection() {
    let [syntax, other] = [r#"{"reject": {"name": "syntax"}}"#, r#"{"reject": {"name": "other"}}"#];
    let files = [
        ("any/1.in", other),
        ("any/tree.json", "fails"),
        ("named/1.in", syntax),
        ("named/2.in", other),
        ("named/tree.json", "\u{feff}bad syntax\r\n"),
    ];
    let run = tree(SHARED, &files).run(&["--json", "--strict"]).exits(1);
    assert_eq!(run.column("/status"), ["passed", "passed", "failed"]);
}

#[test]
fn goldens_that_disagree_on_a_rejection_are_a_warning() {
    let files = [("d/1.in", r#"{"reject": {}}"#), ("d/tree.json", "fails"), ("d/code.txt", "51")];
    tree(SHARED, &files).run(&[]).exits(0).says("cases/d/code.txt").says("disagree on a rejection");
}

#[test]
fn a_field_with_no_golden_is_cross_checked_and_the_other_still_binds() {
    let split = r#"{"by": {"a": {"output": {"tree": 1, "code": "x"}}, "b": {"output": {"tree": 1, "code": "y"}}}}"#;
    let files = [
        ("d/agreed.in", r#"{"tree": 1, "code": "x"}"#),
        ("d/split.in", split),
        ("d/wrong.in", r#"{"tree": 2, "code": "x"}"#),
        ("d/tree.json", "1"),
    ];
    let run = tree(SHARED, &files).run(&["--json", "--strict"]).exits(1);
    assert_eq!(run.column("/status"), ["passed", "failed", "failed"]);
}

#[test]
fn a_missing_golden_is_a_warning_and_never_passes_a_lone_answer() {
    let project = tree(TEXT, &[("x.in", "x")]);
    project.run(&[]).exits(0).says("cases/x.out: is missing");
    project.run(&["--impl", "a"]).exits(2);
}

#[test]
fn a_golden_with_no_input_is_a_warning() {
    let project = tree(TEXT, &[("x.in", "x"), ("x.out", "x"), ("gone.out", "x"), ("notes.md", "")]);
    project.run(&[]).exits(0).says("cases/gone.out: is a golden of no input").omits("notes.md");
    project.run(&["--validate-only", "--strict"]).exits(2);
}

#[test]
fn a_list_picks_the_cases_and_makes_no_orphans() {
    let files = [("d/x.in", ""), ("d/x.out", ""), ("d/y.in", ""), ("d/y.out", "")];
    let project = tree(&format!("{TEXT}\nlist = 'all'"), &files);
    project.write("cases/all", "\u{feff}d/y.in\r\n\r\n./d/y.out\r\n");
    assert_eq!(project.run(&["--list", "--strict"]).exits(0).stdout, "d/y.in\n");
    project.write("cases/all", "d/y.in\nd/z.in\n");
    project.run(&[]).exits(2).says("cases/all:2").says("no file `d/z.in`");
    project.write("cases/all", "");
    project.run(&[]).exits(2).says("cases/all: lists no file");
}

#[test]
fn a_golden_may_lie_in_another_folder_and_is_never_an_input() {
    let settings = "inputs = ['**/*.json']\ninput_as = 'json'\nexpected = [{ file = '../out/{name}', as = 'json' }]";
    let project = tree(settings, &[("in/x.json", "[1]"), ("out/x.json", "[1.0]")]);
    project.run(&["--strict"]).exits(0);
    assert_eq!(inputs_sent(&project), [json!([1])]);
}

#[test]
fn an_input_is_never_its_own_golden() {
    let settings = "inputs = ['*.json']\ninput_as = 'json'\nexpected = [{ file = '{stem}.json', as = 'json' }]";
    tree(settings, &[("x.json", "1")]).run(&[]).exits(2).says("would be its own golden");
}

#[test]
fn a_broken_shared_golden_is_reported_once_at_its_line() {
    let files = [("d/1.in", "1"), ("d/2.in", "2"), ("d/tree.json", "{\n\"a\": }")];
    let run = tree(SHARED, &files).run(&[]).exits(2);
    assert_eq!(run.text().matches("cases/d/tree.json:2").count(), 1, "{}", run.text());
}

#[test]
fn folders_that_differ_only_in_letter_case_are_refused() {
    let project = tree("inputs = ['**/*.in']", &[("Add/x.in", ""), ("add/y.in", "")]);
    project.run(&[]).exits(2).says("cases/add: differs from cases/Add only in letter case");
}

#[test]
fn faulty_settings_are_named() {
    for (settings, cause) in [
        ("", "needs `inputs`"),
        ("inputs = ['*.txt']", "`*.txt` matches no file"),
        ("inputs = ['*']\nexpected = [{ file = '{base}.out' }]", "no other placeholder"),
        ("inputs = ['*']\nexpected = [{ file = 'a' }, { file = 'b' }]", "a `field` of its own"),
        ("inputs = ['*']\ninput_as = 'json'\nname_field = 'n'", "needs an `input_field`"),
    ] {
        tree(settings, &[("x.in", "")]).run(&[]).exits(2).says(cause);
    }
}

mod written {
    use super::*;

    #[test]
    fn every_kind_of_golden_reads_back_what_was_accepted() {
        let settings = "inputs = ['*.in']\ninput_as = 'json'\nexpected = [
            { file = '{stem}.text', field = 't' },
            { file = '{stem}.line', field = 'l', as = 'line' },
            { file = '{stem}.bin', field = 'b', as = 'bytes' }]";
        let answer = r#"{"t": "\ufeffa \r\n ", "l": "b\r", "b": "ff000d"}"#;
        let project = tree(settings, &[("x.in", answer), ("gone.text", "kept")]);
        project.run(&["--accept"]).exits(0);
        assert_eq!(std::fs::read(project.path("cases/x.bin")).unwrap(), b"\xff\0\r");
        assert_eq!(project.read("cases/gone.text"), "kept");
        project.run(&["--impl", "a"]).exits(0).omits("is missing");
    }

    #[test]
    fn json_is_indented_with_its_numbers_as_spelled_and_no_ignored_field() {
        let raw = r#"{"tree":{"z":[1.50,9007199254740993,{}],"at":3,"a":[]},"code":"51"}"#;
        let project = tree(SHARED, &[("d/1.in", &json!({ "raw": raw }).to_string())]);
        let config = project.read("Config.toml");
        project.write("Config.toml", config.replace("method =", "ignore = ['**/at']\nmethod ="));
        project.run(&["--accept"]).exits(0);
        let json =
            "{\n  \"z\": [\n    1.50,\n    9007199254740993,\n    {}\n  ],\n  \"a\": []\n}\n";
        assert_eq!(project.read("cases/d/tree.json"), json);
        assert_eq!(project.read("cases/d/code.txt"), "51\n");
    }

    #[test]
    fn a_shared_golden_is_written_only_where_all_its_inputs_agree() {
        let [one, two] = [r#"{"tree": 1}"#, r#"{"tree": 2}"#];
        let files = [
            ("same/1.in", one),
            ("same/2.in", one),
            ("same/tree.json", "0"),
            ("split/1.in", one),
            ("split/2.in", two),
            ("split/tree.json", "0"),
        ];
        let project = tree(SHARED, &files);
        project.run(&["--accept"]).exits(1);
        project.run(&["--accept", "--filter", "split/1.in"]).exits(1);
        assert_eq!(project.read("cases/same/tree.json"), "1\n");
        assert_eq!(project.read("cases/split/tree.json"), "0");
    }

    #[test]
    fn a_golden_that_is_shared_through_a_link_is_guarded_too() {
        let files =
            [("a/1.in", r#"{"tree": 0}"#), ("a/tree.json", "0"), ("b/1.in", r#"{"tree": 1}"#)];
        let project = tree(SHARED, &files);
        std::os::unix::fs::symlink("../a/tree.json", project.path("cases/b/tree.json")).unwrap();
        project
            .run(&["--accept", "--filter", "b/1.in"])
            .exits(1)
            .says("shares a golden with a/1.in");
        assert_eq!(project.read("cases/a/tree.json"), "0");
    }

    #[test]
    fn a_rejection_is_written_as_its_text() {
        let files =
            [("a/1.in", r#"{"reject": {"name": "syntax"}}"#), ("b/1.in", r#"{"reject": {}}"#)];
        let project = tree(SHARED, &files);
        project.run(&["--accept"]).exits(0);
        assert_eq!(project.read("cases/a/tree.json"), "bad syntax\n");
        assert_eq!(project.read("cases/b/tree.json"), "fails\n");
        project.run(&["--impl", "a", "--strict"]).exits(0);
    }

    #[test]
    fn an_answer_that_a_golden_cannot_hold_changes_no_file() {
        for (code, cause) in [(json!(5), "holds a string"), (json!("fails"), "as a rejection")] {
            let answer = json!({"tree": 1, "code": code}).to_string();
            let project = tree(SHARED, &[("d/1.in", &answer), ("d/tree.json", "0")]);
            project.run(&["--accept"]).exits(1).says(cause);
            assert_eq!(project.read("cases/d/tree.json"), "0");
            assert!(!project.path("cases/d/code.txt").exists());
        }
    }
}

mod presets {
    use super::*;

    /// A puppet that answers every case of the tree by these orders.
    fn preset(format: &str, orders: &str, files: &[(&str, &str)]) -> Project {
        let corpus = format!("[[corpus]]\npath = 'cases'\nformat = '{format}'\n");
        let project = Project::new(format!(
            "{}{corpus}[[suite]]\nid = 'default'\ninput = {orders}",
            puppet("a")
        ));
        for (name, content) in files {
            project.write(&format!("cases/{name}"), content);
        }
        project
    }

    const FIRST: &str = "{ output = { result = '(program 1.0.0 (lam a (lam b a)))', budget = '({cpu: 5 | mem: 7})' } }";

    fn plutus(orders: &str, cases: &[(&str, &str, &str)]) -> Project {
        let project = preset("plutus", orders, &[]);
        for (name, result, budget) in cases {
            project.write(&format!("cases/term/{name}/{name}.uplc"), "(program 1.0.0 (error))");
            project.write(&format!("cases/term/{name}/{name}.uplc.expected"), result);
            project.write(&format!("cases/term/{name}/{name}.budget.expected"), budget);
        }
        project
    }

    const TERMS: [(&str, &str, &str); 3] = [
        ("costly", "(program 1.0.0 (lam a (lam b a)))", "({cpu: 6\n| mem: 7})"),
        (
            "renamed",
            "(program\r\n  1.0.0\r\n  (lam x-0 (lam y-1 x-0))\r\n)",
            "({cpu: 5\r\n| mem: 7})\r\n",
        ),
        ("second", "(program 1.0.0 (lam a (lam b b)))", "({cpu: 5\n| mem: 7})"),
    ];

    #[test]
    fn plutus_results_are_compared_up_to_bound_names() {
        let project = plutus(FIRST, &TERMS);
        let run = project.run(&["--json", "--strict"]).exits(1);
        assert_eq!(run.column("/id")[1], "term/renamed/renamed.uplc");
        assert_eq!(run.column("/status"), ["failed", "passed", "failed"]);
        assert_eq!(run.column("/evidence")[1], "absolute");
        assert_eq!(inputs_sent(&project)[0]["program"], "(program 1.0.0 (error))");
    }

    #[test]
    fn plutus_result_and_budget_are_skipped_separately() {
        for (field, statuses) in [
            ("/budget", ["passed", "passed", "failed"]),
            ("/result", ["failed", "passed", "passed"]),
        ] {
            let skip = format!("[[skip_test]]\ndesc = 'why'\ntests = ['*']\nfield = '{field}'");
            assert_eq!(
                plutus(FIRST, &TERMS).config(&skip).run(&["--json"]).column("/status"),
                statuses
            );
        }
    }

    #[test]
    fn plutus_has_two_kinds_of_rejection() {
        let cases =
            [("a", "parse error"), ("b", "parse/decode error"), ("c", "evaluation failure")]
                .map(|(name, text)| (name, text, text));
        for (name, statuses) in [
            ("parse-error", ["passed", "passed", "failed"]),
            ("evaluation-failure", ["failed", "failed", "passed"]),
        ] {
            let project = plutus(&format!("{{ reject = {{ name = '{name}' }} }}"), &cases);
            assert_eq!(project.run(&["--json", "--strict"]).column("/status"), statuses);
        }
    }

    #[test]
    fn plutus_budgets_have_either_name_and_not_both() {
        let project = plutus(FIRST, &TERMS[..1]);
        project.write("cases/term/costly/costly.uplc.budget.expected", TERMS[0].2);
        project.run(&[]).exits(2).says("is a second golden");
        std::fs::remove_file(project.path("cases/term/costly/costly.budget.expected")).unwrap();
        project.run(&["--strict"]).exits(1).says("/budget");
    }

    #[test]
    fn plutus_cases_are_leaf_folders_with_one_program() {
        let project = plutus(FIRST, &TERMS[1..2]);
        project.write("cases/term/term.uplc", "");
        project.write("cases/term/renamed/other.flat", "");
        let run = project.run(&["--list"]).exits(0).says("has subfolders").omits("flat");
        assert_eq!(run.stdout, "term/renamed/renamed.uplc\n");
        project.write("cases/term/renamed/extra.uplc", "");
        project.run(&[]).exits(2).says("extra.uplc").says("must be `renamed.uplc`");
    }

    #[test]
    fn a_flat_program_is_a_second_case_that_shares_the_budget() {
        let statuses = |result: &str, cpu: u8| {
            let budget = format!("({{cpu: {cpu} | mem: 7}})");
            let orders = format!("{{ output = {{ result = '{result}', budget = '{budget}' }} }}");
            let project = plutus(&orders, &TERMS[1..2]);
            project.write("cases/term/renamed/renamed.flat", b"\x01\xff\r\n");
            project.write("cases/term/renamed/renamed.flat.expected", b"\x01\xfe\n");
            let run = project.run(&["--json", "--strict", "--filter", "*.flat"]);
            assert_eq!(run.column("/id"), ["term/renamed/renamed.flat"]);
            assert_eq!(inputs_sent(&project)[0]["program"], "01ff0d0a");
            assert!(project.requests("a")[0].contains("uplc.evaluate_flat"));
            run.column("/status").concat()
        };
        assert_eq!(statuses("01fe0a", 5), "passed");
        assert_eq!(statuses("01fe", 5), "failed");
        assert_eq!(statuses("01fe0a", 6), "failed");
    }

    #[test]
    fn a_flat_case_is_skipped_on_an_evaluator_with_no_decoder() {
        let project = plutus("{ error = -32601 }", &TERMS[1..2]);
        project.write("cases/term/renamed/renamed.flat.expected", "evaluation failure");
        project.run(&["--list"]).exits(0).says("renamed.flat.expected");
        project.write("cases/term/renamed/renamed.flat", [1]);
        assert_eq!(project.run(&["--json"]).column("/status"), ["failed", "skipped"]);
    }

    const COMPILED: &str =
        "{ output = { script = '76a9', ir = { body = [{ op = 'dup', sourceLoc = 3 }] } } }";
    const IR: (&str, &str) = ("f/expected-ir.json", r#"{"body": [{"op": "dup"}], "sourceLoc": 1}"#);

    #[test]
    fn runar_sources_share_goldens_without_locations_or_hex_layout() {
        let files = [
            IR,
            ("f/expected-script.hex", "76 A9\r\n"),
            ("f/A.runar.ts", "class"),
            ("f/a.runar.zig", ""),
            ("f/README.md", ""),
        ];
        let project = preset("runar", COMPILED, &files);
        let run = project.run(&["--json", "--strict"]).exits(0);
        assert_eq!(run.column("/id"), ["f/A.runar.ts", "f/a.runar.zig"]);
        assert_eq!(run.column("/evidence"), ["horizontal"; 2]);
        let sent = &inputs_sent(&project)[0];
        assert_eq!([&sent["file_name"], &sent["source"]], ["A.runar.ts", "class"]);
        project.write("cases/f/expected-script.hex", "76aa");
        project.run(&[]).exits(1).says("/script").omits("/ir");
    }

    #[test]
    fn runar_source_json_names_sources_elsewhere_and_limits_the_compilers() {
        let manifest = r#"{"sources": {".runar.ts": "../../lib/A.runar.ts", ".runar.rb": "./b.runar.rb"},
            "compilers": ["ts", "go"], "compilersJustification": "why", "parserSkip": []}"#;
        let files = [
            IR,
            ("f/expected-script.hex", "76a9"),
            ("f/source.json", manifest),
            ("f/b.runar.rb", ""),
        ];
        let project = preset("runar", COMPILED, &files).config(&puppet("typescript"));
        project.write("lib/A.runar.ts", "far away");
        let run = project.run(&["--json", "--filter", "f"]).exits(0);
        assert_eq!(run.column("/id"), ["f/A.runar.ts", "f/b.runar.rb"]);
        assert!(project.requests("typescript")[0].contains("far away"));
        assert_eq!(project.requests("a"), [""; 0]);
    }

    #[test]
    fn runar_artifacts_are_no_sources_and_unread_sources_leave_no_orphans() {
        let manifest = ("g/source.json", r#"{"path": "../../A.runar.ts"}"#);
        let files = [
            IR,
            ("f/a.runar.ts", ""),
            ("f/a.runar.json", ""),
            manifest,
            ("g/expected-ir.json", ""),
        ];
        let project = preset("runar", COMPILED, &files);
        project.run(&["--validate-only"]).exits(2).says("does not exist").omits("of no input");
        let project = project.config("\n[[skip_path]]\ndesc = 'slow'\npaths = ['g/source.json']");
        assert_eq!(project.run(&["--list", "--strict"]).exits(0).stdout, "f/a.runar.ts\n");
        project.write("cases/h/expected-ir.json", "");
        project.run(&["--validate-only"]).says("h/expected-ir.json: is a golden of no input");
    }

    #[test]
    fn runar_parser_skip_excuses_a_variant_only_with_a_reason() {
        let project = preset("runar", COMPILED, &[IR, ("f/a.runar.ts", "")]);
        let variants = "'runar'\nvariants = ['.runar.ts', '.runar.go']";
        project.write("Config.toml", project.read("Config.toml").replace("'runar'", variants));
        for (manifest, code, says) in [
            ("{}", 2, "has no input that ends in `.runar.go`"),
            (r#"{"parserSkip": [".runar.go"]}"#, 2, "no `parserSkipReason` says why"),
            (r#"{"parserSkip": [".go"], "parserSkipReason": "x"}"#, 2, "none of the corpus's"),
            (r#"{"parserSkip": [".runar.go"], "parserSkipReason": "x"}"#, 0, "1 case"),
        ] {
            project.write("cases/f/source.json", manifest);
            project.run(&["--validate-only"]).exits(code).says(says);
        }
    }

    #[test]
    fn runar_source_json_faults_are_named() {
        for (manifest, cause) in [
            (r#"{"sources": {".runar.ts": "../A.runar.ts"}}"#, "`../A.runar.ts` does not exist"),
            (r#"{"path": "../../Config.toml"}"#, "not a relative path to a `*.runar.*` file"),
            (r#"{"compilers": []}"#, "allows no compiler"),
            (r#"{"compilers": ["rsut"]}"#, "did you mean `rust`?"),
            ("{\n\"compilers\": \"go\"}", "source.json:2"),
        ] {
            let project =
                preset("runar", COMPILED, &[IR, ("f/source.json", manifest), ("f/a.runar.ts", "")]);
            project.run(&["--validate-only", "--strict"]).exits(2).says(cause);
        }
    }
}
