//! A run's causes for a terminal, in a length that does not grow with their number.

use std::collections::HashSet;

use super::causes::{Cause, Causes, FEW};
use super::text::{Paint, clipped, count, safe};

/// How many lines go to causes with their cases, to one case, and to causes in a line each.
const FULL_LINES: usize = 45;
const CASE_LINES: usize = 20;
const BRIEF_LINES: usize = 12;

/// Such as "CAUSE 3fa2c1d4-go  12 cases: wrong /hex in hash.sha256".
pub fn cause_heading(cause: &Cause, paint: Paint) -> String {
    let (label, cases) = (paint.bad("CAUSE"), count(cause.cases, "case"));
    format!("{label} {}  {cases}: {}\n", paint.strong(&cause.id), clipped(&cause.summary, 200))
}

/// The cause in one line, with its smallest case.
fn brief(cause: &Cause, paint: Paint) -> String {
    let example = paint.faint(&format!("such as {}", clipped(&cause.example, 100)));
    format!("{}  {example}\n", cause_heading(cause, paint).trim_end())
}

/// Every cause, in a line each.
pub fn every_cause(causes: &Causes, paint: Paint) -> String {
    causes.list.iter().map(|cause| brief(cause, paint)).collect()
}

/// The last line of a case is the command that shows the rest.
fn shortened(case: &str) -> String {
    let lines = Vec::from_iter(case.split_inclusive('\n'));
    match lines.len() > CASE_LINES {
        true => format!("{}  ...\n{}", lines[..CASE_LINES - 2].concat(), lines[lines.len() - 1]),
        false => case.to_owned(),
    }
}

/// Each cause with these of its cases, by id and text. A case is shown once.
fn sections<'a>(
    causes: &'a Causes,
    paint: Paint,
    cases: impl Fn(&'a Cause) -> Vec<(&'a str, String)>,
) -> impl Iterator<Item = String> {
    let mut seen = HashSet::new();
    causes.list.iter().map(move |cause| {
        let shown = cases(cause).into_iter().map(|(id, text)| match seen.insert(id) {
            true => text,
            false => format!("{} {}, shown above\n", paint.bad("FAIL"), safe(id)),
        });
        cause_heading(cause, paint) + &String::from_iter(shown)
    })
}

/// The sections of the output: a few failures whole, or else the largest causes with their
/// smallest cases, then the next in a line each.
pub fn triage(causes: &Causes, paint: Paint) -> Vec<String> {
    if causes.first.len() <= FEW {
        let all = Vec::from_iter(sections(causes, paint, |cause| {
            let own = causes.first.iter().filter(|case| case.groups.contains(&cause.group));
            own.map(|case| (&*case.id, case.shown.clone())).collect()
        }));
        if all.iter().map(|text| text.lines().count() + 1).sum::<usize>()
            <= FULL_LINES + BRIEF_LINES
        {
            return all;
        }
    }
    let mut lines = 0;
    let smallest = sections(causes, paint, |cause| {
        vec![(&*cause.example, shortened(&causes.groups[cause.group].shown))]
    });
    let mut sections = Vec::from_iter(smallest.take_while(|text| {
        lines += text.lines().count() + 1;
        lines <= FULL_LINES
    }));
    let rest = &causes.list[sections.len()..];
    let (listed, hidden) = rest.split_at(rest.len().min(BRIEF_LINES));
    let mut last: String = listed.iter().map(|cause| brief(cause, paint)).collect();
    if !hidden.is_empty() {
        let answers = count(hidden.iter().map(|cause| cause.count).sum(), "answer");
        last += &format!("... and {}, with {answers}\n", count(hidden.len(), "more cause"));
    }
    let hint = "--verbose and --report show every failure, and `orchestrator review` goes through the causes.";
    sections.push(last + &paint.faint(hint) + "\n");
    sections
}
