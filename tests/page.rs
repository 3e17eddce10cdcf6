//! The HTML report, in a real browser.

#[path = "support/browser.rs"]
mod browser;
#[path = "support/reported.rs"]
mod reported;
mod support;

use browser::Browser;
use reported::{changed, hostile, newest, vector};
use serde_json::json;
use support::{Project, puppet_with};

const IDS: &str = "#cases .id";

/// Runs the project, and opens its page.
fn page(project: &Project, code: i32) -> Browser {
    project.run(&["--report"]).exits(code);
    let mut browser = Browser::start();
    browser.open(&newest(project, "html"), "");
    browser
}

#[test]
fn the_page_leads_with_changes_and_each_summary_opens_into_its_cases() {
    let project = changed();
    let mut page = page(&project, 1);
    assert_eq!(page.eval("document.querySelector('section').id"), "changes");
    assert_eq!(page.texts(".card h3"), ["2 newly failing", "1 fixed", "1 new", "1 removed"]);
    assert_eq!(page.texts(".card code"), ["t/breaks", "t/spreads", "t/heals", "t/added", "t/gone"]);
    assert_eq!(page.texts("#matrix td"), ["✓4 ✕2", "✓4 ✕2"]);
    assert_eq!(page.texts("#agreement td"), ["2"]);
    for (link, ids) in [
        ("#matrix td:last-child a", &["t/breaks", "t/spreads"][..]),
        (".card.passed h3 a", &["t/heals"]),
        ("#causes a[href$=-a]", &["t/stuck", "t/spreads"]),
    ] {
        page.click(link);
        assert_eq!(page.texts(IDS), ids);
    }
    assert_eq!(page.requests.len(), 1, "the page needs nothing but itself");
    for (fragment, cases) in
        [("#status=passed", 3), ("#status=passed&impl=b", 4), ("#evidence=none", 0)]
    {
        page.open(&newest(&project, "html"), fragment);
        assert_eq!(page.texts(IDS).len(), cases, "{fragment}");
    }

    let mut background = |scheme| {
        let features = json!([{"name": "prefers-color-scheme", "value": scheme}]);
        page.call("Emulation.setEmulatedMedia", json!({ "features": features }));
        page.eval("Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/))")
    };
    assert!(background("dark").as_u64() < Some(50) && background("light").as_u64() > Some(200));
}

#[test]
fn the_keyboard_reaches_the_search_a_filter_and_a_case() {
    let vectors = json!([
        vector("one", &["b"]),
        vector("only", &["b"]),
        vector("two", &["b"]),
        vector("on", &[])
    ]);
    let project = Project::of(&["a", "b"], vectors);
    let mut page = page(&project, 1);
    assert_eq!(page.texts("#causes li :is(.badge, a)"), ["✕ 3", "b: wrong output in t"]);
    ["/", "t", "/", "o"].into_iter().for_each(|key| page.press(key));
    assert_eq!(page.texts(IDS), ["t/one", "t/only", "t/on"]);
    ["Tab", "f", "Tab", "Tab", "Tab", "Enter"].into_iter().for_each(|key| page.press(key));
    assert_eq!(page.texts(IDS), ["t/one", "t/only"]);
    assert_eq!(page.texts(".command"), ["orchestrator --inspect t/one"]);
}

#[test]
fn hostile_text_stays_text_and_its_case_has_a_link() {
    let project = hostile();
    let mut page = page(&project, 1);
    page.eval("document.querySelectorAll('summary').forEach((it) => it.click())");
    assert_eq!(page.texts("main img, main script, main nil"), [""; 0]);
    let shown = "<nil> & \"q\" 'a', `b`%0A\\n::error::xU+0000U+001B[31m ]]> </script><!--<script><img src=x";
    assert!(page.texts(IDS)[0].contains(shown));
    assert!(page.texts(".body pre")[0].contains("]]> </script>"));
    let facts = page.texts("#implementations td");
    assert!(facts[1].contains(shown));
    assert_eq!(facts[3..5], ["runtime", "{\"n\":9007199254740993}"]);

    let link = page.eval("document.querySelector('.body a').hash");
    page.open(&newest(&project, "html"), link.as_str().unwrap());
    assert_eq!(page.texts("#found"), ["1 of 3 cases"]);
    assert!(page.texts("[open] .command")[0].starts_with("orchestrator --inspect $'=t/=1+1 <nil>"));
}

#[test]
fn a_diff_shows_invisible_characters_and_a_large_output_leaves_the_page_small() {
    let long = |middle| format!("{0}{middle}\n{0}", "a line of an output\n".repeat(70_000));
    let case = |id, output: &str, expected: &str| json!({"id": id, "input": {"output": output}, "expected": expected});
    let vectors =
        json!([case("large", &long("b\u{200b} "), &long("b")), case("nfd", "e\u{301}", "\u{e9}")]);
    let project = Project::of(&["a"], vectors).config("timeout = \"120s\"");
    let mut page = page(&project, 1);
    assert!(newest(&project, "html").metadata().unwrap().len() < 100_000);
    page.eval("document.querySelectorAll('summary').forEach((it) => it.click())");
    assert!(page.texts(".sides td").contains(&"70001bU+200B␣\\n".to_owned()));
    assert_eq!(
        page.texts(".case:last-child .sides td"),
        ["\"\\u{e9}\" (2 bytes)", "\"e\\u{301}\" (3 bytes)"]
    );
}

#[test]
fn coverage_names_what_was_declared_and_not_observed() {
    let corpus = "[[corpus]]\npath = 'cases'\nformat = 'cellscript'";
    let project =
        Project::new(puppet_with("a", json!({"hello": {"tier": "runtime"}}))).config(corpus);
    let scenario = json!({
        "schema": "cellscript-test-scenario-v1", "name": "mint", "source": "token.cell",
        "target_profile": "ckb", "entry": {"kind": "action", "name": "mint", "args": []},
        "initial_cells": [], "steps": [{"name": "only", "consumes": [], "outputs": [], "cell_deps": [],
            "header_deps": [], "since": {}, "witnesses": [], "expectation": {"status": "pass"}}],
        "limits": {"max_steps": 5, "max_cycles": 6, "max_transaction_bytes": 2000, "minimum_cell_capacity": 61},
    });
    project.write("cases/token.cell", "module token");
    project.write("cases/t.scenario.json", scenario.to_string());
    let cells = page(&project, 1).texts("#coverage tbody tr > *");
    assert_eq!(cells, ["entries", "0 of 1", "0 of 1", "action mint in token.cell"]);
}

#[test]
fn a_run_that_could_not_begin_has_a_red_page() {
    let project = Project::of(&["a"], json!([{"id": "x", "input": 1, "expcted": 1}]));
    let mut page = page(&project, 2);
    assert_eq!(page.texts("h1 .failed"), ["✕ Error"]);
    assert!(page.texts("#troubles pre")[0].contains("expcted"));
}

#[test]
fn a_hundred_thousand_cases_are_searched_and_never_all_drawn() {
    let project = Project::of(&["a"], json!([vector("needle", &["a"])]));
    // Cases that are not run fill the page just as well, and sooner.
    let vectors =
        Vec::from_iter((0..1000).map(|id| json!({"id": format!("case-{id}"), "input": 1})));
    let file = json!({ "vectors": vectors }).to_string();
    (0..100).for_each(|group| project.write(&format!("vectors/g{group}.json"), &file));
    let project = project.config("[[skip_test]]\ndesc = \"filler\"\ntests = [\"case-*\"]");
    let mut page = page(&project, 1);
    assert!(newest(&project, "html").metadata().unwrap().len() < 6_000_000);
    assert!(page.eval("document.querySelectorAll('*').length").as_u64() < Some(2000));
    assert_eq!(page.texts("#found"), ["100,001 of 100,001 cases"]);
    assert_eq!(page.texts(IDS)[0], "t/needle");
    page.press("/");
    page.call("Input.insertText", json!({"text": "g99/ -999"}));
    assert_eq!(page.texts(IDS), ["g99/case-999"]);
    assert_eq!(page.texts("[open] .command"), ["orchestrator --inspect g99/case-999"]);
}

/// `a` fails 40 cases in `t`. In `u`, `b` has a known divergence and lacks a method, and one case is not run.
fn varied() -> Project {
    let project = Project::of(&["a", "b"], json!([vector("fine", &[])]));
    let lacking = json!({"id": "lacking", "method": "rare", "parity_class": "intended",
        "input": {"output": 1, "by": {"b": {"error": -32601}}}, "expected": 1});
    let later = json!({"id": "later", "input": 1, "skip": true, "skip_reason": "not yet"});
    let lone = json!({"id": "lone", "input": 1, "implementations": ["a"]});
    let vectors = json!([vector("old", &["b"]), lacking, later, lone]);
    project.write("vectors/u.json", json!({ "vectors": vectors }).to_string());
    project.run(&["--record-known", "--reason", "b is old"]).exits(0);
    project.vectors((0..40).map(|number| vector(&format!("v{number}"), &["a"])).collect())
}

#[test]
fn back_undoes_a_choice_and_returns_to_the_place_in_the_list() {
    let project = varied();
    let mut page = page(&project, 1);
    let back = "new Promise((done) => { addEventListener('hashchange', done); history.back() })";
    ["/", "Tab", "k"].into_iter().for_each(|key| page.press(key));
    assert_eq!(page.texts(IDS), ["u/old"]);
    page.eval(back);
    assert_eq!(page.texts("#found"), ["44 of 44 cases"]);

    page.click("#cases .more");
    page.click("[data-id='t/v35'] summary");
    let top = page.eval("(document.querySelector('[open]').scrollIntoView(), scrollY)");
    page.click("[open] .body a");
    assert_eq!(page.texts(IDS), ["t/v35"]);
    page.eval(back);
    assert_eq!((page.texts("[open] .id"), page.eval("scrollY")), (vec!["t/v35".to_owned()], top));
}

#[test]
fn a_list_says_why_it_is_empty_and_its_badges_follow_the_implementation() {
    let project = varied();
    let mut page = page(&project, 1);
    let cause = page.eval("document.querySelector('#causes a').hash");
    let mut shown = |fragment: &str, selector| {
        page.open(&newest(&project, "html"), fragment);
        page.texts(selector)
    };
    let badges = "summary > .badge";
    assert_eq!(shown("#case=t/v1&impl=b", badges), ["✓ passed"]);
    assert_eq!(shown("#status=skipped", badges), ["○ not run", "○ no verdict"]);
    assert!(shown("#impl=gone", ".empty")[0].contains("no implementation “gone”. It has a, b."));
    assert!(shown("#q=zzz", ".empty")[0].starts_with("No case passes"));
    assert_eq!(shown("", "#matrix .total td"), ["✓2 ✕40 ○2", "✓40 ≈1 ○2"]);
    assert_eq!(shown("", ".counts li"), ["b is old b 1", "rare b 1"]);
    assert_eq!(shown("#known=b+is+old", IDS), ["u/old"]);
    assert_eq!(shown("#unsupported=rare", IDS), ["u/lacking"]);

    // In the next run, a larger cause comes before it.
    let vectors = json!([vector("p", &["b"]), vector("q", &["b"]), vector("r", &["a"])]);
    project.write("vectors/t.json", json!({ "vectors": vectors }).to_string());
    project.run(&["--report"]).exits(1);
    assert_eq!(shown(cause.as_str().unwrap(), IDS), ["t/r"]);
}

#[test]
fn on_a_phone_nothing_overflows_and_a_key_leads_to_a_diff_of_whole_escapes() {
    let long = "a-long-word".repeat(20);
    let case = json!({"id": long, "input": "one\n\u{e8}\nthree", "expected": "one\n\u{e9}\nthree"});
    let hello = json!({"hello": {"version": long, "meta": {"flags": long}}});
    let project = Project::new(puppet_with("a", hello));
    project.write("vectors/t.json", json!({"id": long, "vectors": [case]}).to_string());
    let mut page = page(&project, 1);
    let phone = json!({"width": 360, "height": 640, "deviceScaleFactor": 1, "mobile": false});
    page.call("Emulation.setDeviceMetricsOverride", phone);
    ["Tab", "Enter"].into_iter().for_each(|key| page.press(key));
    assert_eq!(page.eval("document.activeElement.tagName"), "SUMMARY");
    assert_eq!(page.texts("mark"), ["\\u{e9}", "\\u{e8}", "\u{e9}", "\u{e8}"]);
    let wide = "[...document.querySelectorAll('html, .scroll')].filter((it) => it.scrollWidth > it.clientWidth)";
    assert_eq!(
        page.eval(&format!("{wide}.map((it) => it.parentElement?.id ?? 'page')")),
        json!([])
    );

    for (outcome, says) in [("resolve", "✓ Copied"), ("reject", "✕ Not copied")] {
        page.eval(&format!("void (navigator.clipboard.writeText = () => Promise.{outcome}())"));
        page.click(".run button");
        assert!(page.texts(".copied")[0].starts_with(says));
    }
}
