//! Public suites as they come: other syntaxes, marks, tags and markers.

mod support;

use serde_json::json;
use support::{PYTHON, Project, puppet};

fn corpus(format: &str, layout: &str, files: &[(&str, &str)]) -> Project {
    let corpus = format!("[[corpus]]\npath = 'cases'\nformat = '{format}'\nmethod = 'm'");
    let project = Project::new(format!("{}{corpus}\n[corpus.{format}]\n{layout}\n", puppet("a")));
    files.iter().for_each(|(name, text)| project.write(&format!("cases/{name}"), text));
    project
}

fn listed(project: &Project, arguments: &[&str]) -> Vec<String> {
    let run = project.run(&[&["--list"], arguments].concat()).exits(0);
    run.stdout.lines().map(Into::into).collect()
}

const FLAT: &str = "name = ['/id']\ninput = '/in'\nexpected = '/out'\n";

#[test]
fn each_syntax_sends_the_same_values_and_a_failure_names_its_own_line() {
    let big = "123456789012345678901234567890";
    let sent = format!(r#"[{big},1.10,"no",-0.0,"a\nb\n"]"#);
    let yaml = format!(
        "- id: x\n  in:\n  - {big}\n  - 1.10\n  - no\n  - -0.0\n  - |\n    a\n    b\n  out: 0\n"
    );
    let toml =
        format!("[[t]]\nid = 'x'\nin = [{big}, 1.10, 'no', -0.0, '''\na\nb\n''']\nout = 0\n");
    let ndjson = format!("{{\"id\":\"x\",\"in\":{sent},\"out\":0}}\n");
    for (syntax, name, cases, text) in [
        ("yaml", "t.yml", "/*", yaml),
        ("toml", "t.toml", "/t/*", toml),
        ("ndjson", "t.jsonl", "/*", ndjson),
    ] {
        let clean = format!("\n\n{text}");
        for text in [format!("\u{FEFF}{}", clean.replace('\n', "\r\n")), clean] {
            let layout = format!("{FLAT}syntax = '{syntax}'\ncases = '{cases}'");
            let project = corpus("json", &layout, &[(name, &text), ("other.json", "{")]);
            project.run(&[]).exits(1).says(&format!("cases/{name}:3"));
            assert!(project.requests("a")[0].contains(&sent), "{:?}", project.requests("a"));
        }
    }
}

#[test]
fn what_json_cannot_hold_is_an_error_only_where_a_case_uses_it() {
    let layout = format!("{FLAT}syntax = 'yaml'\ncases = '/*'");
    let unused = "- {id: x, in: 1, out: 1, note: .nan, [k]: 1}\n";
    corpus("json", &layout, &[("t.yaml", unused)]).run(&[]).exits(0);
    for used in ["- id: y\n  in: [.inf]\n  out: 1", "\n- .inf"] {
        let project = corpus("json", &layout, &[("t.yaml", &format!("{unused}{used}"))]);
        project.run(&[]).exits(2).says("cases/t.yaml:3").says("cannot hold the number `.inf`");
    }
}

#[test]
fn convert_reads_any_other_syntax_and_its_failure_names_the_file() {
    let script =
        "import csv, json, sys; print(json.dumps(list(csv.DictReader(open(sys.argv[1])))))";
    let layout = |script| {
        format!("{FLAT}cases = '/*'\nconvert = {}", json!([*PYTHON, "-c", script, "{path}"]))
    };
    let files = [("-a b.csv", "id,in,out\nx,1,1\ny,1,2\n")];
    let run = corpus("json", &layout(script), &files).run(&["--json"]).exits(1);
    assert_eq!(run.column("/id"), ["-a b/x", "-a b/y"]);
    assert_eq!(run.column("/status"), ["passed", "failed"]);
    for (script, cause) in [("print('[]'); exit(3)", "3"), ("print('[')", "not JSON")] {
        corpus("json", &layout(script), &files).run(&[]).exits(2).says("-a b.csv:").says(cause);
    }
}

#[test]
fn a_case_can_name_its_method() {
    let layout = "cases = '/*'\ninput = '/in'\nmethod = '/do'";
    let file = r#"[{"do": "parse", "in": 1}, {"do": "build", "in": 1}]"#;
    let project = corpus("json", layout, &[("t.json", file)]);
    project.run(&[]);
    assert!(project.requests("a")[1].contains(r#""method":"m.build""#));
    assert!(listed(&project, &[]).iter().all(|id| !id.contains('#')));
    project.write("Config.toml", project.read("Config.toml").replace("method = 'm'", ""));
    project.run(&[]);
    assert!(project.requests("a")[3].contains(r#""method":"build""#));
    for bad in [r#"[{"in": 1}]"#, r#"[{"do": 5, "in": 1}]"#] {
        corpus("json", layout, &[("t.json", bad)]).run(&[]).exits(2).says("t.json:1").says("/do");
    }
}

#[test]
fn a_marked_case_is_listed_as_skipped_and_needs_no_expected_value() {
    let file = r#"[{"id": "x", "in": 1, "off": "too slow"}, {"id": "y", "in": 1, "out": 1, "off": false}]"#;
    for (desc, reason) in [("disabled upstream", "disabled upstream"), ("/off", "too slow")] {
        let layout = format!("{FLAT}cases = '/*'\nskip = {{ at = '/off', desc = '{desc}' }}");
        let project = corpus("json", &layout, &[("t.json", file)]);
        let run = project.run(&["--json"]).exits(0).says(reason);
        assert_eq!(run.column("/status"), ["skipped", "passed"]);
        assert_eq!(project.requests("a").len(), 1);
    }
}

fn tagged() -> Project {
    let case = |id, level, tags| json!({"id": id, "in": 1, "out": 1, "level": level, "tags": tags});
    let file = json!([
        case("a1", "must", json!(["slow", "odd"])),
        case("a2", "may", json!(null)),
        case("b1", "may", json!(["slow"])),
        case("b2", "must", json!([])),
    ]);
    let layout = format!("{FLAT}cases = '/*'\ntags = ['/level', '/tags', '/absent']");
    corpus("json", &layout, &[("t.json", &file.to_string())])
}

#[test]
fn tags_come_from_strings_and_lists() {
    assert_eq!(listed(&tagged(), &["--tag", "slow"]), ["t/a1", "t/b1"]);
    assert_eq!(listed(&tagged(), &["--tag", "may"]), ["t/a2", "t/b1"]);
    let project = tagged();
    project.write("cases/t.json", r#"[{"in": 1, "out": 1, "tags": [1]}]"#);
    project.run(&[]).exits(2).says("must be a string");
}

#[test]
fn a_skip_takes_the_cases_with_any_of_its_tags_among_its_tests() {
    for (cases, skipped) in [
        ("tags = ['odd', 'may']", [true, true, true, false]),
        ("tags = ['slow']\ntests = ['b*']", [false, false, true, false]),
    ] {
        let project = tagged().config(&format!("[[skip_test]]\ndesc = 'd'\n{cases}"));
        let statuses = project.run(&["--json", "--strict"]).exits(0).column("/status");
        assert_eq!(statuses, skipped.map(|it| if it { "skipped" } else { "passed" }));
    }
    let skip = |cases: &str| tagged().config(&format!("[[skip_test]]\ndesc = 'd'\n{cases}"));
    skip("tags = ['slwo']").run(&[]).exits(0).says("slwo").says("matches no case");
    skip("").run(&[]).exits(2).says("`tests`, `tags` or both");
}

#[test]
fn a_set_counts_in_full_although_another_narrows_it_by_tags() {
    let project = tagged().config(
        "[[set]]\nid = 'slow'\ntags = ['slow']\n\
         [[set]]\nid = 'both'\ntags = ['must']\ntests = ['&slow', '&both']\n\
         [[suite]]\nid = 'narrow'\nallow_tests = ['&both']\n\
         [[suite]]\nid = 'wide'\nallow_tests = ['&both', '&slow']",
    );
    assert_eq!(listed(&project, &["--suite", "narrow"]), ["t/a1"]);
    assert_eq!(listed(&project, &["--suite", "wide"]), ["t/a1", "t/b1"]);
}

#[test]
fn a_golden_of_json_lines_is_an_array_and_is_written_back_as_one() {
    let layout =
        "inputs = ['*.in']\ninput_as = 'json'\nexpected = [{ file = '{stem}.out', as = 'ndjson' }]";
    let files =
        [("a.in", "[]"), ("a.out", ""), ("b.in", r#"[{"k": [1, 2]}, 3]"#), ("b.out", "3\r\n")];
    let project = corpus("golden", layout, &files);
    assert_eq!(project.run(&["--json"]).exits(1).column("/status"), ["passed", "failed"]);
    project.run(&["--accept"]).exits(0);
    assert_eq!(project.read("cases/b.out"), "{\"k\":[1,2]}\n3\n");
    project.run(&[]).exits(0);
    project.write("cases/b.out", "3\n{\n");
    project.run(&[]).exits(2).says("b.out:2");
}

#[test]
fn an_input_can_carry_its_path_and_have_a_description() {
    let layout = "inputs = ['**/*.in']\npath_field = 'uri'\ndescription = 'title'";
    let project = corpus("golden", layout, &[("x/y/a.in", "1"), ("x/y/title", "The first\n")]);
    project.run(&["--inspect", "x/y/a.in"]).says("The first");
    assert!(project.requests("a")[0].contains(r#"{"uri":"x/y/a.in","text":"1"}"#));
}

#[test]
fn a_marker_file_demands_a_rejection_and_hides_the_goldens() {
    let layout = |marker| {
        format!(
            "inputs = ['*/in']\ninput_as = 'json'\nreject_marker = '{marker}'\n\
             expected = [{{ file = 'out', as = 'json' }}]"
        )
    };
    let files = [
        ("a/in", r#"{"reject": {}}"#),
        ("a/error", ""),
        ("a/out", "not JSON"),
        ("b/in", "1"),
        ("b/error", ""),
        ("b/out", "1"),
        ("c/in", "1"),
        ("c/out", "1"),
    ];
    let run = corpus("golden", &layout("error"), &files).run(&["--json", "--strict"]).exits(1);
    assert_eq!(run.column("/status"), ["passed", "failed", "passed"]);
    corpus("golden", &layout("eror"), &files[3..]).run(&[]).says("no file is named like");
}

#[test]
fn csv_is_rows_of_text_and_a_failure_names_its_own_line() {
    let text = "id,in,out\nx,\"1.10,\"\"a\"\"\nb\",0\n\ny,007,007\nz,,1\n";
    for text in [text.to_owned(), format!("\u{FEFF}{}", text.replace('\n', "\r\n"))] {
        let layout = format!("{FLAT}syntax = 'csv'\ncases = '/*'");
        let project = corpus("json", &layout, &[("t.csv", &text)]);
        project.run(&[]).exits(1).says("t.csv:2").says("t.csv:6").omits("t.csv:5");
        assert!(project.requests("a")[0].contains(r#""1.10,\"a\"\nb""#));
    }
    let layout = "syntax = 'csv'\ncsv = { delimiter = ';', comment = '#', header = false }\n\
                  cases = '/*'\nname = ['/0']\ninput = '/1'";
    let project = corpus("json", layout, &[("t.csv", "# a;\"b\nx;1\n#\ny;2;more")]);
    assert_eq!(listed(&project, &[]), ["t/x", "t/y"]);
}

#[test]
fn csv_that_could_lose_a_case_is_refused() {
    let layout = format!("{FLAT}syntax = 'csv'\ncases = '/*'");
    for (text, error) in [
        ("in,out\n1,\"1\n2,2\n", "t.csv:2:3: not CSV: this quote is never closed"),
        ("in,out\n\"1\"2,1\n", "t.csv:2:4: not CSV"),
        ("in,out\n1,1,1\n", "t.csv:2: the row has 3 cells"),
        ("in,out\n1, \"1\"\n", "t.csv:2:3: not CSV: a space comes before an opening quote"),
        ("in,out,in\n1,1,1\n", "t.csv:1: the column \"in\" is repeated"),
    ] {
        corpus("json", &layout, &[("t.csv", text)]).run(&[]).exits(2).says(error);
    }
    let marked = format!("{layout}\nskip = {{ at = '/off', desc = 'd' }}");
    corpus("json", &marked, &[]).run(&[]).exits(2).says("a mark needs the text");
}

#[test]
fn trim_leaves_out_the_spaces_around_cells_and_a_row_can_be_marked_by_its_index() {
    let layout = "syntax = 'csv'\ncsv = { header = false, trim = true }\ncases = '/*'\n\
                  name = ['/0']\ninput = '/1'\nexpected = '../0/1'\n\
                  skip = { at = '#', equals = 0, desc = 'it holds the answer' }";
    let text = "all, \" a,b\"\n  \n x y , \" a,b\" \nz , a \n";
    let project = corpus("json", layout, &[("t.csv", text)]);
    assert_eq!(listed(&project, &["--filter", "x*"]), ["t/x y"]);
    let run = project.run(&["--json"]).exits(1);
    assert_eq!(run.column("/status"), ["skipped", "passed", "failed"]);
    assert!(project.requests("a")[1].contains(r#""input":"a""#));
}

const SECTIONS: &str = r"syntax = 'text'
    pattern = '(?s)^== (?<id>\w+)(?<bad> bad)?\n(?<in>.*?)^--\n(?<out>.*?)^==$'
    cases = '/*'
    name = ['/id']
    input = '/in'
    expected = '/out'
    rejection = { at = '/bad' }";

#[test]
fn each_match_of_a_pattern_is_a_case_of_its_named_groups() {
    let text = "prose\n== same\na→\n--\na\t\n==\n\n== other\n--\nb\n==\n== no bad\n--\n==\n";
    for text in [text.to_owned(), format!("\u{FEFF}{}", text.replace('\n', "\r\n"))] {
        let layout = format!("{SECTIONS}\nreplace = {{ '→' = \"\\t\" }}");
        let project = corpus("json", &layout, &[("t.txt", &text)]);
        let run = project.run(&["--json"]).exits(1);
        assert_eq!(run.column("/status"), ["passed", "failed", "failed"]);
        run.says("t.txt:8").says("a rejection");
        assert!(project.requests("a")[0].contains(r#""input":"a\t\n""#));
    }
    corpus("json", SECTIONS, &[("t.txt", "prose\n")]).run(&[]).exits(2).says("no cases");
    for (keys, error) in [
        ("syntax = 'text'", "needs a `pattern`"),
        ("pattern = '(?<in>.)'", "`pattern` needs syntax"),
        ("syntax = 'text'\npattern = '(.)'", "needs a named group"),
        ("syntax = 'text'\npattern = '(?<in>.'", "unclosed group"),
        ("syntax = 'text'\npattern = '(?<in>.)'\nreplace = { '' = 'x' }", "is empty"),
    ] {
        corpus("json", &format!("{FLAT}cases = '/*'\n{keys}"), &[]).run(&[]).exits(2).says(error);
    }
}

#[test]
fn accept_writes_into_a_group_unless_the_pattern_would_then_match_otherwise() {
    let text = |out| format!("prose\r\n== x\r\né\r\nb\r\n--\r\n{out}==\r\n");
    let project = corpus("json", SECTIONS, &[("t.txt", &text("old\r\n"))]);
    project.run(&["--accept", "--force"]).exits(0);
    assert_eq!(project.read("cases/t.txt"), text("é\r\nb\r\n"));
    let text = "== x\n==\n--\nold\n==\n";
    project.write("cases/t.txt", text);
    project.run(&["--accept", "--force"]).exits(1).says("would read as another value");
    assert_eq!(project.read("cases/t.txt"), text);
}

#[test]
fn a_list_of_places_gives_the_first_that_a_case_has() {
    let layout = "cases = '/t/*'\ninput = { v = ['/v', '../../v'] }\nexpected = ['/out', '/old']";
    let file = r#"{"v": 1, "t": [{"old": {"v": 1}}, {"v": 2, "out": {"v": 2}, "old": 0}]}"#;
    let run = corpus("json", layout, &[("t.json", file)]).run(&["--json"]).exits(0);
    assert_eq!(run.column("/status"), ["passed", "passed"]);
    let project = corpus("json", layout, &[("t.json", r#"{"v": 1, "t": [{}]}"#)]);
    project.run(&[]).exits(2).says(r#"nothing at "/out" or "/old""#);
    corpus("json", "cases = '/*'\ninput = []", &[]).run(&[]).exits(2).says("names no place");
}

#[test]
fn a_default_output_lets_a_suite_demand_that_an_input_is_accepted() {
    let rejected = r#"{"reject": {}}"#;
    let layout = "cases = '/*/*'\ninput = ''\ndefault_output = true\n\
                  rejection = { at = '../#', equals = 'bad' }";
    let file = format!(r#"{{"good": [true, {rejected}], "bad": [{rejected}]}}"#);
    let listed = corpus("json", layout, &[("t.json", &file)]);
    let layout = "inputs = ['*.in']\ninput_as = 'json'\ndefault_output = true\n\
                  expected = [{ file = '{stem}.out', as = 'json' }]";
    let files = [("a.in", "true"), ("b.in", rejected), ("c.in", "1"), ("c.out", "1")];
    for project in [listed, corpus("golden", layout, &files)] {
        let run = project.run(&["--json", "--strict"]).exits(1);
        assert_eq!(run.column("/status"), ["passed", "failed", "passed"]);
    }
}

#[test]
fn the_lists_of_expected_any_are_read_in_step() {
    let layout = "cases = '/*'\ninput = '/in'\nexpected = { v = '/v', p = '/p', k = '/k' }\n\
                  expected_any = { v = '/vs', p = '/ps', k = '/k' }";
    let case =
        |v, p| json!({"in": {"v": v, "p": p, "k": 0}, "vs": [1, 2], "ps": ["a", "b"], "k": 0});
    let one = json!({"in": {"v": [1], "p": "a", "k": 0}, "v": [1], "p": "a", "k": 0});
    let file = json!([case(1, "a"), case(2, "b"), case(1, "b"), one]).to_string();
    let project = corpus("json", layout, &[("t.json", &file)]);
    let run = project.run(&["--json"]).exits(1);
    assert_eq!(run.column("/status"), ["passed", "passed", "failed", "passed"]);
    project.run(&["--accept", "--force"]).exits(1);
    assert_eq!(project.read("cases/t.json"), file);
    for (rest, cause) in [
        (r#""vs": [1, 2], "ps": [1]"#, "have 1 and 2 items"),
        (r#""vs": [], "ps": []"#, "is empty"),
        (r#""vs": [1]"#, r#"nothing at "/ps", which `expected_any` names"#),
        (r#""v": 1, "vs": [1], "ps": [1]"#, r#"nothing at "/p", which `expected` names"#),
    ] {
        project.write("cases/t.json", format!("[\n{{\"in\": 1, \"k\": 0, {rest}}}]"));
        project.run(&[]).exits(2).says("t.json:2").says(cause);
    }
}

#[test]
fn one_place_can_hold_an_answer_a_list_of_them_or_a_mark() {
    let layout = "cases = '/*'\ninput = '/0'\nexpected_any = '/1'\n\
                  rejection = { at = '/1', equals = false }";
    let file = json!([["a", "a"], ["b", ["a", "b"]], ["c", ["a", "b"]], ["d", false]]);
    let run = corpus("json", layout, &[("t.json", &file.to_string())]).run(&["--json"]).exits(1);
    assert_eq!(run.column("/status"), ["passed", "passed", "failed", "failed"]);
    let leak = "cases = '/*'\ninput = ''\nexpected_any = '/1'";
    corpus("json", leak, &[]).run(&[]).exits(2).says("would see what is expected");
}

/// Each input expects 1 and may be rejected, but for the last, which may not be.
fn may_be_rejected(inputs: &[&str], expects: bool) -> [Project; 2] {
    let (mut rows, mut files) = (Vec::new(), Vec::new());
    for (index, input) in inputs.iter().enumerate() {
        let may = index + 1 < inputs.len();
        let out = if expects { r#", "out": 1"# } else { "" };
        rows.push(format!(r#"{{"id": "{index}", "in": {input}, "may": {may}{out}}}"#));
        files.push((format!("{index}{may}.in"), *input));
        files.extend(expects.then(|| (format!("{index}{may}.out"), "1")));
    }
    let files = Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), *text)));
    let data = format!("{FLAT}cases = '/*'\noptional = ['/out']\neither = {{ at = '/may' }}");
    let tree = "inputs = ['*.in']\ninput_as = 'json'\neither_paths = ['*true.in']\n\
                expected = [{ file = '{stem}.out', as = 'json' }]";
    [
        corpus("json", &data, &[("t.json", &format!("[{}]", rows.join(",")))]),
        corpus("golden", tree, &files),
    ]
}

#[test]
fn where_a_rejection_is_right_too_a_wrong_output_and_a_crash_still_fail() {
    let rejected = r#"{"reject": {}}"#;
    for project in may_be_rejected(&["1", rejected, "2", r#"{"error": -32603}"#, rejected], true) {
        let run = project.run(&["--json"]).exits(1);
        assert_eq!(run.column("/status"), ["passed", "passed", "failed", "failed", "failed"]);
    }
}

#[test]
fn with_no_expected_value_one_may_reject_what_another_accepts() {
    let split = r#"{"by": {"a": {"reject": {}}, "b": {"output": 1}}}"#;
    for project in may_be_rejected(&[split, r#"{"error": -32603}"#, split], false) {
        let statuses = project.config(&puppet("b")).run(&["--json"]).exits(1).column("/status");
        assert_ne!(statuses[0], "failed");
        assert_eq!(statuses[1..], ["failed", "failed"]);
    }
}
