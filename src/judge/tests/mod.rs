//! Scenarios in text files: a case and its answers, and after each `>` what the judge says.
//! `UPDATE_SCENARIOS=1 cargo test --lib judge` writes those lines again.

mod read;
mod show;

use std::fs;
use std::path::Path;

fn check(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/judge/tests").join(name);
    let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (update, mut renewed) = (std::env::var_os("UPDATE_SCENARIOS").is_some(), Vec::new());
    for written in text.trim_end().split("\n\n") {
        let given = Vec::from_iter(written.lines().filter(|line| !line.starts_with('>')));
        let said = show::judged(&read::Scenario::new(&given));
        let whole = format!("{}\n> {}", given.join("\n"), said.join("\n> "));
        assert!(update || whole == written, "{name} has:\n{written}\n\nbut now:\n{whole}");
        renewed.push(whole);
    }
    if update {
        fs::write(path, renewed.join("\n\n") + "\n").unwrap();
    }
}

#[test]
fn outputs_are_compared_under_the_rules() {
    check("comparing.txt");
}

#[test]
fn references_and_majorities_decide_who_is_blamed() {
    check("blaming.txt");
}

#[test]
fn steps_and_readings_add_up_to_a_case() {
    check("steps.txt");
}

#[test]
fn entries_excuse_one_answer_for_as_long_as_it_is_wrong() {
    check("known.txt");
}

#[test]
fn a_failure_says_what_is_wrong() {
    check("telling.txt");
}
