//! `--accept` on `format = "json"`.

mod support;

use support::{Project, puppet};

const FLAT: &str = "cases = '/*'\ninput = '/in'\nexpected = '/out'\noptional = ['/out']\n";

fn project(keys: &str, layout: &str, text: &str) -> Project {
    let corpus = format!("[[corpus]]\npath = 'cases'\nformat = 'json'\nmethod = 'm'\n{keys}");
    let project =
        Project::new(format!("{}{corpus}\n[corpus.json]\nfiles = ['t']\n{layout}\n", puppet("a")));
    project.write("cases/t", text);
    project
}

/// With either line end and with a byte order mark, the file becomes `after`, and is then green.
#[track_caller]
fn rewrites(layout: &str, before: &str, after: &str) {
    let windows = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    for (before, after) in [(before.into(), after.to_owned()), (windows(before), windows(after))] {
        let project = project("evidence = 'horizontal'", layout, &before);
        project.run(&["--accept"]).exits(0);
        assert_eq!(project.read("cases/t"), after);
        project.run(&[]).exits(0);
    }
}

#[track_caller]
fn leaves_alone(layout: &str, text: &str, cause: &str) {
    let project = project("", layout, text);
    project.run(&["--accept", "--force"]).exits(1).says("LEFT ALONE").says(cause);
    assert_eq!(project.read("cases/t"), text);
}

#[test]
fn it_takes_force_unless_the_evidence_is_horizontal() {
    for text in [r#"[{"in": 1, "out": 2}]"#, r#"[{"in": 1}]"#] {
        for keys in ["", "evidence = 'absolute'", "evidence = 'vertical'"] {
            let project = project(keys, FLAT, text);
            project.run(&["--accept"]).exits(1).says("--force");
            assert_eq!(project.read("cases/t"), text);
            project.run(&["--accept", "--force"]).exits(0);
            assert_eq!(project.read("cases/t"), r#"[{"in": 1, "out": 1}]"#);
        }
    }
}

#[test]
fn json_changes_only_where_the_answer_differs() {
    rewrites(
        FLAT,
        r#"[ "é, a comment",
  {"in" : {"a": 1, "b": [1, 3, 4]}, "//": 1, "//": 2,
   "out" : {"gone": 0, "b": [1.0,  2], "also": 0, "a": 10e-1, "last": 0}},
  {
    "in": {
      "k": [1]
    }
  },
  {"in":{"raw":"[1e400,\"\\ud800\"]"},"out":null}
]
"#,
        r#"[ "é, a comment",
  {"in" : {"a": 1, "b": [1, 3, 4]}, "//": 1, "//": 2,
   "out" : {"b": [1.0,  3,  4], "a": 10e-1}},
  {
    "in": {
      "k": [1]
    },
    "out": {
      "k": [
        1
      ]
    }
  },
  {"in":{"raw":"[1e400,\"\\ud800\"]"},"out":[1e400,"\ud800"]}
]
"#,
    );
}

#[test]
fn rows_maps_and_fields_are_written_to_their_places() {
    let rows = "cases = '/*'\ninput = '/0'\nexpected = '/1'\noptional = ['/1']";
    rewrites(rows, "[[1, 2], [\n  3\n]]", "[[1, 1], [\n  3,\n  3\n]]");
    let map = "cases = '/*'\ninput = '#'\nexpected = ''\ncomment_unless = ''";
    rewrites(map, r#"{"a": "b", "c": "c"}"#, r#"{"a": "a", "c": "c"}"#);
    rewrites(
        "cases = '/*'\ninput = '/in'\nexpected = { a = '/x/a', b = '/b' }\noptional = ['/x/a', '/b']",
        r#"[{"in": {"a": 1}, "b": 2}]"#,
        r#"[{"in": {"a": 1}, "x": {"a": 1}}]"#,
    );
}

#[test]
fn a_mark_is_set_for_a_rejection_and_cleared_for_an_output() {
    rewrites(
        &format!("{FLAT}rejection = {{ at = '/bad', name = '/why' }}"),
        r#"[{"in": {"reject": {"name": "odd"}}, "out": 1},
            {"bad": true, "why": "odd", "in": 1}, {"bad": "too big", "in": 2}]"#,
        r#"[{"in": {"reject": {"name": "odd"}}, "bad": true, "why": "odd"},
            {"bad": false, "in": 1, "out": 1}, {"in": 2, "out": 2}]"#,
    );
    rewrites(
        &format!("{FLAT}rejection = {{ at = '/out', equals = 'error' }}"),
        r#"[{"out": 1, "in": {"reject": {}}}, {"out": "error", "in": 1}]"#,
        r#"[{"out": "error", "in": {"reject": {}}}, {"out": 1, "in": 1}]"#,
    );
}

#[test]
fn ndjson_keeps_its_lines() {
    rewrites(
        &format!("{FLAT}syntax = 'ndjson'"),
        "{\"in\":1,\"out\":1}\n\n  {\"in\":[1, 2],\"out\":0} \n{\"in\":3}",
        "{\"in\":1,\"out\":1}\n\n  {\"in\":[1, 2],\"out\":[1,2]} \n{\"in\":3,\"out\":3}",
    );
}

#[test]
fn yaml_keeps_its_comments_and_its_style() {
    rewrites(
        &format!("{FLAT}syntax = 'yaml'\nrejection = {{ at = '/bad' }}"),
        r#"# é 😀
- in: no   # stays
  out: !!str 'it''s' # é
- in: {a: 1, b: [1, 2], y: "😀\x7f"}
  out:
    gone: 0 # goes
    a: 0x1
    b:
    - 1
- in: 5
  out:
  - 1
  - 2

- in: |+
    a

- out: |
    old

  in: &one 1
- in: 2
  out: *one
- in: 3
  out:
- {in: 4, out: !own [0] } # flow
- out: 1
  in: {reject: {}}"#,
        r#"# é 😀
- in: no   # stays
  out: "no" # é
- in: {a: 1, b: [1, 2], y: "😀\x7f"}
  out:
    a: 0x1
    b:
    - 1
    - 2
    "y": "😀\u007f"
- in: 5
  out: 5

- in: |+
    a

  out: "a\n\n"
- out: 1

  in: &one 1
- in: 2
  out: 2
- in: 3
  out: 3
- {in: 4, out: 4 } # flow
- in: {reject: {}}
  bad: true"#,
    );
}

#[test]
fn toml_keeps_its_comments_and_its_tables() {
    rewrites(
        &format!("{}syntax = 'toml'", FLAT.replace("/*", "/t/*")),
        r#"[[t]]
in = 'é'
out = '''
old''' # stays

[[t]]
  in = { a = [1.10] } # stays

[[t]]
in = { a = 1, "b c" = 2 }
[t.out]
gone = 0
a = 0

[[t]]
in = { a = 1, b = 2 }
out.a = 1
"#,
        r#"[[t]]
in = 'é'
out = "é" # stays

[[t]]
  in = { a = [1.10] } # stays
  out = {a = [1.1]}

[[t]]
in = { a = 1, "b c" = 2 }
[t.out]
a = 1
"b c" = 2

[[t]]
in = { a = 1, b = 2 }
out.a = 1
out.b = 2
"#,
    );
}

#[test]
fn a_cell_of_csv_is_quoted_where_it_must_be() {
    rewrites(
        &format!("{FLAT}syntax = 'csv'"),
        "out,in\n\"a\",\"a\"\n,b\nx,\"c,\"\"d\"\n",
        "out,in\n\"a\",\"a\"\nb,b\n\"c,\"\"d\",\"c,\"\"d\"\n",
    );
}

#[test]
fn under_match_bytes_an_answer_is_written_as_it_came() {
    let text = r#"[{"in": {"raw": "[1.0,  2]"}, "out": [1, 2]}]"#;
    let project = project("match = 'bytes'", FLAT, text);
    project.run(&["--accept", "--force"]).exits(0);
    assert_eq!(project.read("cases/t"), text.replace("[1, 2]", "[1.0,  2]"));
}

#[test]
fn an_answer_that_the_case_cannot_hold_leaves_it_alone() {
    let with = |expected| format!("cases = '/t/*'\ninput = '/in'\nexpected = {expected}");
    let file = r#"{"out": 0, "t": [{"in": {"output": {"a": 1, "b": 2}}, "a": 0}]}"#;
    leaves_alone(&with("{ a = '/a' }"), file, "cannot hold all of it");
    leaves_alone(&with("'../../out'"), file, "lies outside the case");
    leaves_alone(&with("'/in'"), file, "a part of the case's input");
    leaves_alone("cases = '/t/*'\ninput = '/in'", file, "no `expected`");
    leaves_alone(FLAT, r#"[{"in": {"reject": {}}, "out": 1}]"#, "no `rejection` mark");
    let mark = format!("{FLAT}rejection = {{ at = '/is', equals = 'bad' }}");
    leaves_alone(&mark, r#"[{"in": 1, "is": "bad"}]"#, "what else \"/is\" may hold");
    let (yaml, toml) = (format!("{FLAT}syntax = 'yaml'"), with("'/out'\nsyntax = 'toml'"));
    leaves_alone(&yaml, "- {in: 1, out: &a 2}\n- {in: 2, out: *a}", "anchor");
    leaves_alone(&yaml, "- &a {in: 2, out: 2}\n- {<<: *a, in: 1}", "anchor");
    leaves_alone(&toml, "t = [{ in.raw = 'null', out = 1 }]", "TOML has no null");
    leaves_alone(&toml, "[[t]]\nin = 1\n[t.out]\na = 1", "a whole table");
    let convert = format!("{FLAT}convert = ['cat', '{{path}}']");
    leaves_alone(&convert, r#"[{"in": 1, "out": 2}]"#, "no place to record");
}

#[test]
fn a_case_that_is_left_alone_does_not_hold_back_the_others() {
    let layout = "cases = '/*'\ninput = '/in'\nexpected = { a = '/a' }";
    let text = r#"[{"in": {"a": 1, "b": 1}, "a": 0}, {"in": {"a": 2}, "a": 0}]"#;
    let project = project("", layout, text);
    project.run(&["--accept", "--force"]).exits(1).says("1 case accepted, 1 left alone");
    assert_eq!(project.read("cases/t"), text.replace("0}]", "2}]"));
}

#[test]
fn only_the_selected_cases_are_written() {
    let text = r#"[{"id": "x", "in": 1, "out": 0}, {"id": "y", "in": 2, "out": 0}]"#;
    let project = project("", &format!("{FLAT}name = ['/id']"), text);
    project.run(&["--accept", "--force", "--filter", "t/y"]).exits(0);
    assert_eq!(project.read("cases/t"), text.replace("2, \"out\": 0", "2, \"out\": 2"));
}

#[test]
fn a_file_that_changes_during_the_run_is_not_overwritten() {
    // The puppet appends each request to this file.
    let text = r#"[{"in": 1, "out": 0}]"#;
    let project = project("", FLAT, text);
    std::fs::hard_link(project.path("cases/t"), project.path("requests-a")).unwrap();
    project.run(&["--accept", "--force"]).exits(2).says("has changed since it was read");
    assert!(project.read("cases/t").starts_with(text));
}
