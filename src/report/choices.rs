//! Which of a case's several right answers each implementation gave.

use std::collections::BTreeMap;

use super::text::{count, safe};
use crate::model::CaseResult;

/// Without `--verbose`, the terminal lists no more cases than this.
const MAX_LISTED: usize = 10;

/// Such as "choice 1: go, rust; choice 2: python", if any answer is one of several right ones.
pub fn line(result: &CaseResult) -> Option<String> {
    let mut choosers: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for (answer, mark) in result.marked() {
        if let Some(choice) = mark.choice {
            choosers.entry((answer.step, choice)).or_default().push(answer.label());
        }
    }
    let parts = Vec::from_iter(choosers.iter().map(|((step, choice), who)| {
        let name = &result.case.steps[*step].name;
        let step = if name.is_empty() { String::new() } else { format!("step `{}`, ", safe(name)) };
        format!("{step}choice {choice}: {}", who.join(", "))
    }));
    (!parts.is_empty()).then(|| parts.join("; "))
}

/// The terminal's list of the cases with choices.
#[derive(Default)]
pub struct ChoiceList {
    lines: String,
    cases: usize,
    hidden: usize,
}

impl ChoiceList {
    pub fn add(&mut self, result: &CaseResult, verbose: bool) {
        let Some(line) = line(result) else { return };
        self.cases += 1;
        match verbose || self.cases <= MAX_LISTED {
            true => self.lines += &format!("  {}  {line}\n", safe(&result.case.id)),
            false => self.hidden += 1,
        }
    }

    pub fn render(&self) -> String {
        let heading = format!("several answers are right in {}:\n", count(self.cases, "case"));
        match (self.cases, self.hidden) {
            (0, _) => String::new(),
            (_, 0) => heading + &self.lines,
            (_, more) => {
                format!("{heading}{}  ... and {more} more; --verbose shows all\n", self.lines)
            }
        }
    }
}
