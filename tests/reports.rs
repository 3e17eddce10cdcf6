//! The CSV, JUnit and GitHub reports, the comparison with an earlier run, and `diff`.

#[path = "support/reported.rs"]
mod reported;
mod support;

use std::collections::HashMap;
use std::fs;
use std::process::Stdio;

use reported::{HOSTILE, changed, commit, hostile, newest, vector};
use serde_json::{Value, json};
use support::{Project, Run, wait_until};

const ALL_CHANGES: &str = ": 2 newly failing, 1 fixed, 1 new, 1 removed\n";

fn rows(project: &Project) -> Vec<HashMap<String, String>> {
    let mut reader = csv::Reader::from_path(newest(project, "csv")).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

/// The name and the text of each failure, once the counts are seen to be right.
fn junit_failures(project: &Project) -> Vec<(String, String)> {
    let xml = project.read("report/junit.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let all = |tag| document.descendants().filter(move |node| node.has_tag_name(tag));
    for (count, tag) in [("tests", "testcase"), ("failures", "failure"), ("skipped", "skipped")] {
        assert_eq!(document.root_element().attribute(count), Some(&*all(tag).count().to_string()));
    }
    let name = |node: roxmltree::Node| node.parent().unwrap().attribute("name").unwrap().to_owned();
    all("failure").map(|node| (name(node), node.text().unwrap().to_owned())).collect()
}

fn on_github(project: &Project, arguments: &[&str]) -> Run {
    let mut command = project.command(arguments);
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", project.root());
    command.env("GITHUB_STEP_SUMMARY", project.path("summary.md")).output().unwrap().into()
}

fn annotations(text: &str) -> Vec<&str> {
    text.lines().filter(|line| line.trim_start().starts_with("::")).collect()
}

#[test]
fn a_failed_run_writes_four_reports_named_for_its_commit_and_exits_1() {
    let project = Project::of(&["a", "b"], json!([vector("bad", &["b"]), vector("good", &[])]));
    project.run(&["--report"]).exits(1).says("-nocommit.html");
    commit(&project);
    let report = project.run(&["--report", "--exit-zero", "--json"]).exits(0).json();
    for extension in ["csv", "html"] {
        let name = format!("Z-{}.{extension}", &report["commit"].as_str().unwrap()[..10]);
        assert!(newest(&project, extension).to_string_lossy().ends_with(&name));
    }
    let cells = |row: &HashMap<_, String>| {
        ["id", "status", "status:a", "status:b"].map(|it| row[it].clone()).join(" ")
    };
    let rows = Vec::from_iter(rows(&project).iter().map(cells));
    assert_eq!(rows, ["t/bad failed passed failed", "t/good passed passed passed"]);
    assert!(
        matches!(&junit_failures(&project)[..], [(name, text)] if name == "bad" && text.contains("--inspect t/bad"))
    );
}

#[test]
fn hostile_text_stays_text_in_xml_and_csv_and_both_bind_tier_and_meta() {
    let project = hostile();
    project.run(&["--report"]).exits(1).omits("\u{1b}");
    let failures = junit_failures(&project);
    assert!(
        failures[0]
            .0
            .starts_with("=1+1 <nil> & \"q\" 'a', `b`%0A\n::error::x\\u{0}\\u{1b}[31m ]]>")
    );
    assert!(failures[1].1.contains("]]> </script>"), "{}", failures[1].1);
    let xml = project.read("report/junit.xml");
    assert!(xml.contains(r#""a.tier" value="runtime""#) && xml.contains("9007199254740993"));

    let rows = rows(&project);
    let risky =
        |cell: &&String| cell.starts_with(['=', '+', '-', '@']) || cell.contains(['\0', '\u{1b}']);
    assert_eq!(rows.iter().flat_map(HashMap::values).find(risky), None);
    assert_eq!(
        serde_json::from_str::<String>(&rows[0]["id"][1..]).unwrap(),
        format!("=t/{HOSTILE}")
    );
    assert!(
        rows[0]["implementations"].contains(r#""tier":"runtime","meta":{"n":9007199254740993}"#)
    );
    project.run(&["--report"]).says(": no case changed");
}

#[test]
fn a_run_is_compared_with_the_newest_report_of_another_commit() {
    let project = changed();
    for _ in 0..2 {
        project.run(&["--report"]).exits(1).says(ALL_CHANGES).omits("same commit");
    }
    commit(&project);
    project.run(&["--report"]).says(": no case changed");
}

#[test]
fn with_no_other_commit_the_last_run_is_the_baseline() {
    let project = Project::of(&["a"], json!([vector("x", &[])]));
    project.run(&["--report"]).exits(0);
    let project = project.vectors(json!([vector("x", &["a"])]));
    project.run(&["--report"]).says("since the run of").says(": 1 newly failing\n");
    commit(&project);
    fs::remove_dir_all(project.path("report")).unwrap();
    project.run(&["--report"]).omits("since");
    project.run(&["--report"]).says("Both runs are of the same commit");
}

#[test]
fn a_partial_run_removes_nothing_and_gives_way_to_a_whole_baseline() {
    let project = changed().config("[[suite]]\nid = \"other\"");
    for (arguments, gap) in [
        (["--filter", "breaks"], "was filtered"),
        (["--shard", "1/2"], "is shard 1/2"),
        (["--fail-fast", "--jobs=1"], "is incomplete"),
    ] {
        let caveat = format!("The later run {gap}, so no case counts as removed");
        project.run(&[&["--report"], &arguments[..]].concat()).says(&caveat).omits(" removed\n");
    }
    project.run(&["--report", "--impl", "a"]).omits("fixed").says("Only the earlier run has b.");
    project.run(&["--report", "--suite", "other"]).omits("since");
    commit(&project);
    project.run(&["--report"]).says(ALL_CHANGES);
}

#[test]
fn a_partial_baseline_is_named_as_one_and_makes_no_case_new() {
    let project = Project::of(&["a"], json!([vector("x", &[]), vector("y", &[])]));
    project.run(&["--report", "--filter", "x"]).exits(0);
    project
        .run(&["--report"])
        .says(": 1 not in the earlier run\n")
        .says("The earlier run was filtered");
}

#[test]
fn a_baseline_still_reads_after_a_spreadsheet_has_sorted_and_saved_it() {
    let project = changed();
    let path = newest(&project, "csv");
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_path(&path).unwrap();
    let mut rows = Vec::from_iter(reader.records().map(Result::unwrap));
    rows[1..].reverse();
    let mut builder = csv::WriterBuilder::new();
    let mut writer = builder
        .delimiter(b';')
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from("\u{feff}"));
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
    fs::write(path, writer.into_inner().unwrap()).unwrap();
    project.run(&["--report"]).says(ALL_CHANGES);
}

#[test]
fn the_first_csv_format_stays_readable_and_a_damaged_file_is_passed_over() {
    let project = Project::of(&["a"], json!([vector("x", &[])]));
    let stored = r#"id,status,evidence,status:a,file,line,detail,outcome,run,implementations
t/x,failed,absolute,crashed,vectors/t.json,3,,failed,"{""suite"":""default"",""commit"":""abc"",""started"":""2020-01-31T06:00:00.000Z"",""complete"":true,""total"":1,""troubles"":0,""selection"":{},""shard"":null,""implementations"":[""a""]}",[]
"#;
    project.write("report/old.csv", stored);
    project.write("report/damaged.csv", stored.replace("2020", "2021").replace("crashed", "cra"));
    project.write("report/cut.csv", stored.replace("2020", "2022").replace(":1,", ":2,"));
    project.write("report/notes.csv", "a,b\n1,2\n");
    let run = project.run(&["--report"]).exits(0).omits("notes.csv");
    let run = run.says("cut.csv: has 1 case, but its run had 2");
    run.says("since commit abc (2020-01-31 06:00 UTC): 1 fixed")
        .says("damaged.csv:2: `cra` is not a status");
}

#[test]
fn a_run_that_fails_with_no_failed_case_is_red_in_every_report() {
    let assert_red = |project: &Project, code, title: &str| {
        let _ = fs::remove_file(project.path("summary.md"));
        let run = on_github(project, &["--report"]).exits(code);
        assert!(
            annotations(&run.stdout)[0].contains(&format!("title={title}::")),
            "{}",
            run.stdout
        );
        assert_eq!(junit_failures(project)[0].0, format!("1. {title}"));
        assert!(project.read("summary.md").starts_with("\n## ❌"));
        let page = fs::read_to_string(newest(project, "html")).unwrap();
        assert!(page.contains(title) && !page.contains("<title>Passed"));
    };
    let project = Project::of(
        &["a"],
        json!([{"id": "x", "input": {"exit_once": "f", "output": 1}, "expected": 1}]),
    );
    assert_red(&project, 1, "Fault of a");
    let project = project.vectors(json!([vector("x", &["a"]), vector("y", &[])]));
    project.run(&["--record-known", "--reason", "why", "--report"]).exits(0);
    let project = project.vectors(json!([vector("y", &[])]));
    assert_red(&project, 1, "Stale known divergence");
    for broken in ["vectors/t.json", "Config.toml"] {
        project.write(broken, "{");
        assert_red(&project, 2, "The run cannot be trusted");
        on_github(&project, &[]).says(&format!("::error file={broken},line=1,"));
    }
}

#[test]
fn a_run_of_any_kind_that_cannot_start_replaces_the_last_green_report() {
    let refusals: [(&[&str], &str, &str); 7] = [
        (&["merge", "shard"], "known-divergences.json", "known-divergences.json"),
        (&["--inspect", "t/absent"], "", "t/absent"),
        (&["--inspect", "t/x"], "Config.toml", "Config.toml"),
        (&["--oneliner", "{"], "", "oneliner"),
        (&["--accept"], "vectors/t.json", "t.json"),
        (&["--record-known"], "known-divergences.json", "known-divergences.json"),
        (&["--cache", "vectors"], "", "vectors"),
    ];
    for (arguments, damaged, cause) in refusals {
        let project = Project::of(&["a"], json!([{"id": "x", "input": 1, "expected": 1}]));
        project.run(&["--report"]).exits(0);
        project.run(&["--shard", "1/1", "--report-dir", "shard"]).exits(0);
        if !damaged.is_empty() {
            project.write(damaged, "[[");
        }
        project.run(&[arguments, &["--report"]].concat()).exits(2).says(cause);
        let failures = junit_failures(&project);
        assert!(
            failures.iter().any(|(_, text)| text.contains(cause)),
            "{arguments:?}: {failures:?}"
        );
    }
}

#[test]
fn a_merge_that_cannot_start_keeps_the_reports_that_it_was_given() {
    let project = Project::of(&["a"], json!([{"id": "x", "input": 1, "expected": 1}]));
    project.run(&["--report"]).exits(0);
    let kept = project.read("report/report.json");
    project.write("known-divergences.json", "[[");
    project.run(&["merge", "report", "--report"]).exits(2).says("known-divergences.json");
    assert!(project.read("report/report.json") == kept);
}

#[test]
fn an_interrupted_run_leaves_reports_that_say_so() {
    let slow = json!({"id": "slow", "input": {"touch": "began", "hang": true}, "expected": 1});
    let project = Project::of(&["a"], json!([vector("x", &[]), slow])).config("timeout = \"600s\"");
    let mut child = project.command(&["--report"]).stdout(Stdio::null()).spawn().unwrap();
    wait_until("the slow case begins", || project.path("began").exists());
    let pid = rustix::process::Pid::from_child(&child);
    rustix::process::kill_process(pid, rustix::process::Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(junit_failures(&project)[0].0, "1. The run was interrupted");
    assert!(fs::read_to_string(newest(&project, "html")).unwrap().contains("<title>Interrupted"));
}

#[test]
fn github_gets_an_annotation_a_failure_and_json_stays_alone_on_stdout() {
    let project = hostile();
    project.write("summary.md", "earlier\n");
    let run = on_github(&project, &["--json"]).exits(1);
    let lines = annotations(&run.stderr);
    assert_eq!(lines.len(), 2, "{}", run.stderr);
    let line = &run.json()["results"][1]["line"];
    assert!(
        lines[1]
            .starts_with(&format!("::error file=vectors/t.json,line={line},title==t/crash::FAIL"))
    );
    assert!(lines[0].contains(r"%2C `b`%250A\n%3A%3Aerror%3A%3Ax"), "{}", lines[0]);
    let summary = project.read("summary.md");
    assert!(
        summary.starts_with("earlier\n")
            && summary.contains("tier `runtime`, meta `{\"n\":9007199254740993}`")
    );
    assert!(
        summary.contains("\n- `` =t/=1+1 <nil> & \"q\" 'a', `b`%0A ::error::x\\u{0}"),
        "{summary}"
    );
    assert!(!project.path("report").exists());
    assert_eq!(annotations(&project.run(&[]).text()), [""; 0]);
}

#[test]
fn github_is_told_of_regressions_first() {
    let project = changed();
    let run = on_github(&project, &["--report"]);
    let title =
        |line: &str| line.split("title=").nth(1).unwrap().split("::").next().unwrap().to_owned();
    let titles = Vec::from_iter(annotations(&run.stdout).into_iter().map(title));
    assert_eq!(titles, ["t/breaks", "t/spreads", "t/stuck"]);
    assert!(project.read("summary.md").contains("**1 removed**\n\n- `t/gone`"));
}

#[test]
fn github_gets_the_ten_annotations_that_it_shows_and_more_in_the_summary() {
    let project =
        Project::of(&["a"], (0..12).map(|id| vector(&format!("v{id}"), &["a"])).collect());
    assert_eq!(annotations(&on_github(&project, &[]).exits(1).stdout).len(), 10);
    assert!(project.read("summary.md").contains("t/v11"));
}

#[test]
fn junit_gives_a_file_from_the_top_of_the_repository() {
    let project = Project::empty();
    project.write(".git/HEAD", "");
    project.write("tests/Config.toml", support::puppet("a") + "[[corpus]]\npath = '../spec'");
    project.write("spec/t.json", json!({"vectors": [vector("x", &[])]}).to_string());
    project.run(&["--config", "tests/Config.toml", "--report"]).exits(0);
    assert!(project.read("tests/report/junit.xml").contains(r#" file="spec/t.json" "#));
}

#[test]
fn diff_lists_the_changes_and_exits_1_on_a_regression() {
    let project = changed();
    project.run(&["--report-dir", "new"]).exits(1);
    let csv = newest(&project, "csv");
    for old in ["report/report.json", csv.to_str().unwrap()] {
        let run = project.run(&["diff", old, "new/report.json"]).exits(1).says(ALL_CHANGES);
        run.says("t/spreads  b: passed -> failed; still failing on a").omits("t/stuck");
    }
    let printed = project.run(&["diff", "report/report.json", "new/report.json", "--json"]).json();
    let first = |section: &Value| section["cases"][0]["id"].clone();
    let ids = Vec::from_iter(printed["sections"].as_array().unwrap().iter().map(first));
    assert_eq!(ids[..4], ["t/breaks", "t/heals", "t/added", "t/gone"]);
    project.run(&["diff", "new/report.json", "new/report.json"]).exits(0).says("no case changed");
    project.run(&["diff", "vectors/t.json", "new/report.json"]).exits(2).says("is not a report");
}

#[test]
fn diff_is_not_green_for_a_failing_new_case_a_new_fault_or_an_incomplete_run() {
    let (fine, diff) = (vector("x", &[]), ["diff", "old/report.json", "report/report.json"]);
    let mut project = Project::of(&["a"], json!([fine]));
    project.run(&["--report-dir", "old"]).exits(0);
    let faulty = json!({"id": "y", "input": {"exit_once": "f", "output": 1}, "expected": 1});
    for (added, code) in
        [(vector("y", &[]), 0), (vector("y", &["a"]), 1), (faulty, 1), (json!({}), 2)]
    {
        project = project.vectors(json!([fine, added]));
        project.run(&["--report"]).exits(code);
        project.run(&diff).exits(code);
    }
}
