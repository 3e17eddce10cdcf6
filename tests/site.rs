//! `site`, and its pages in a real browser.

#[path = "support/browser.rs"]
#[allow(dead_code)]
mod browser;
#[path = "support/reported.rs"]
mod reported;
mod support;

use std::path::PathBuf;

use browser::Browser;
use reported::{HOSTILE, hostile, vector};
use serde_json::{Value, json};
use support::Project;

/// Runs the project into a folder, as if on that day of January.
fn run_on(project: &Project, day: u8, more: &[&str]) -> String {
    let folder = format!("day{day}");
    project.run(&[&["--report-dir", &folder], more].concat());
    let file = format!("{folder}/report.json");
    let mut report: Value = serde_json::from_str(&project.read(&file)).unwrap();
    report["generated_at"] = format!("2026-01-{day:02}T06:00:00.000Z").into();
    project.write(&file, report.to_string());
    folder
}

fn files(project: &Project) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(project.path("site")).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    paths.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

#[test]
fn known_divergences_are_wrong_and_nobody_scores_by_skipping() {
    let lacking = json!({"id": "lacking", "tags": ["rare"], "parity_class": "intended",
        "input": {"output": 1, "by": {"b": {"error": -32601}}}, "expected": 1});
    let unrun = json!({"id": "unrun", "input": 1, "skip": true, "skip_reason": "later"});
    let vectors =
        json!([vector("fine", &[]), vector("old", &["b"]), vector("dodged", &[]), lacking, unrun]);
    let project = Project::of(&["a", "b"], vectors)
        .config("[[skip_test]]\ndesc = 'why'\ntests = ['dodged']\nimplementations = ['b']");
    project.run(&["--record-known", "--reason", "b is old"]).exits(0);
    project.run(&["site", "site", &run_on(&project, 1, &[])]).exits(0).says("added 1 run");
    assert!(project.read("site/badges/a.svg").contains("a: 100% conforming"));
    assert!(project.read("site/badges/b.svg").contains("b: 25.0% conforming"));

    let mut page = Browser::start();
    page.open(&project.path("site/index.html"), "");
    let shares = ["4 conforming", "1 conforming, 1 wrong, 1 unsupported, 1 untested"];
    assert_eq!(page.texts(".cards .quiet"), shares);
    assert_eq!(page.texts(".matrix tr + tr > *"), ["t 4", "✓", "25.0%", "rare 1", "✓", "0.0%"]);
    page.open(&project.path("site/implementations/b.html"), "");
    assert_eq!(page.texts("summary"), ["1 case known: b is old"]);
    assert_eq!(page.texts("pre"), ["orchestrator --inspect=t/old"]);
    assert_eq!(page.eval("document.querySelector('img').naturalHeight"), 20);
    assert!(page.requests.iter().all(|address| address.starts_with("file://")));
}

#[test]
fn history_tells_when_a_case_began_to_fail_in_whatever_order_runs_are_added() {
    let mut project = Project::of(&["a", "gone"], json!([]));
    for (day, wrong) in [(1, true), (2, false), (3, true), (4, true)] {
        let comes_and_goes = vector("back", if wrong { &["a"] } else { &[] });
        project =
            project.vectors(json!([vector("always", &["a"]), comes_and_goes, vector("fine", &[])]));
        run_on(&project, day, &["--impl", if day < 4 { "all" } else { "a" }]);
    }
    project.run(&["site", "site", "day3"]).exits(0);
    project.run(&["site", "site", "day4", "day1"]).exits(0);
    project.run(&["site", "site", "day2"]).exits(0).says("now shows 4");
    let page = project.read("site/implementations/a.html");
    assert!(page.contains("<b>2 cases</b> wrong output in t"), "{page}");
    assert!(page.contains("t/always</code></td><td>its first run"), "{page}");
    assert!(page.contains("t/back</code></td><td>2026-01-03 06:00, version 1"), "{page}");
    assert!(page.contains(r#"points="0.0,66.7 333.3,33.3 666.7,66.7 1000.0,66.7""#), "{page}");
    assert!(project.read("site/badges/gone.svg").contains("not run"));
    assert!(!project.has("site/implementations/gone.html"));

    let before = files(&project);
    project.run(&["site", "site", "day1", "day4"]).exits(0).says("added 0 runs");
    assert_eq!(files(&project), before);
}

#[test]
fn a_partial_run_another_suite_or_a_foreign_folder_is_refused_and_nothing_changes() {
    let project = Project::of(&["a"], json!([vector("x", &["a"]), vector("y", &[])]));
    let project = project.config("[[suite]]\nid = 'other'");
    project.run(&["site", "site", &run_on(&project, 1, &[])]).exits(0);
    let (before, sound) = (files(&project), run_on(&project, 2, &[]));
    for (flags, says) in [
        (&["--fail-fast"][..], "incomplete"),
        (&["--shard", "1/2"], "only shard 1/2"),
        (&["--filter", "y"], "narrowed"),
        (&["--suite", "other"], "is of suite `other`"),
    ] {
        project.run(&["site", "site", &sound, &run_on(&project, 3, flags)]).exits(2).says(says);
    }
    project
        .write("day3/report.json", project.read("day2/report.json").replace("\"a\"", "\"../a\""));
    project.run(&["site", "site", "day3"]).exits(2).says("`../a` as the id");
    assert_eq!(files(&project), before);
    project.write("mine/index.html", "mine");
    project.run(&["site", "mine", &sound]).exits(2).says("would be overwritten");
}

#[test]
fn hostile_text_stays_text_and_fits_a_phone() {
    let project = hostile();
    project
        .run(&["--record-known", "--reason", &HOSTILE.replace('\0', ""), "--filter", "crash"])
        .exits(0);
    project.run(&["site", "site", &run_on(&project, 1, &[]), &run_on(&project, 2, &[])]).exits(0);
    roxmltree::Document::parse(&project.read("site/badges/a.svg")).unwrap();
    let mut page = Browser::start();
    let phone = json!({"width": 360, "height": 640, "deviceScaleFactor": 1, "mobile": false});
    page.call("Emulation.setDeviceMetricsOverride", phone);
    for (file, images) in [("site/index.html", 0), ("site/implementations/a.html", 1)] {
        page.open(&project.path(file), "");
        assert_eq!(page.texts("script, nil, img").len(), images);
        assert!(page.texts("main")[0].contains("</script><!--<script><img src=x"));
        assert!(page.eval("document.documentElement.scrollWidth").as_u64() <= Some(360));
    }
}
