//! A cause's cases with their inputs, from which one can tell whether they share a bug.

use std::collections::BTreeSet;

use console::truncate_str;

use crate::model::CaseResult;
use crate::report::text::{clipped, columns, safe};

const LISTED: usize = 40;
const INPUT_BYTES: usize = 400;

fn input(result: &CaseResult) -> String {
    let inputs = result.case.steps.iter().map(|step| step.input.node().compact());
    clipped(&Vec::from_iter(inputs).join(" "), INPUT_BYTES)
}

/// The first case's input, and of several cases a numbered line each, to fit this width.
pub fn listing(cases: &[&CaseResult], width: usize) -> String {
    let first = format!("  input: {}\n", input(cases[0]));
    if cases.len() == 1 {
        return first;
    }
    let rows = cases.iter().take(LISTED).zip(1..).map(|(result, number): (_, usize)| {
        let id = truncate_str(&safe(&result.case.id), (width / 3).max(10), "...").into_owned();
        vec![format!("{number:>2}"), id, input(result)]
    });
    let table = columns(&Vec::from_iter(rows), "");
    let lines = table.lines().map(|line| format!("{}\n", truncate_str(line, width.max(40), "...")));
    let more = (cases.len() > LISTED).then(|| format!("and {} more\n", cases.len() - LISTED));
    first + &String::from_iter(lines.chain(more))
}

/// The indices that a reply such as "1 3 5-7" names, among `count` cases.
pub fn picked(typed: &str, count: usize) -> Result<BTreeSet<usize>, String> {
    let number = |text: &str| text.parse().ok().filter(|number| (1..=count).contains(number));
    let mut all = BTreeSet::new();
    for word in typed.split([' ', ',']).filter(|word| !word.is_empty()) {
        let (first, last) = word.split_once('-').unwrap_or((word, word));
        match number(first).zip(number(last)).filter(|(first, last)| first <= last) {
            Some((first, last)) => all.extend(first - 1..last),
            None => return Err(format!("`{}` is not among 1-{count}", safe(word))),
        }
    }
    Ok(all)
}
