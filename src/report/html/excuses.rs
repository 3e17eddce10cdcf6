//! What the page lists besides failures: the known reasons, and the methods that are unsupported.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use crate::model::{CaseResult, Name, Outcome};
use crate::report::text::clipped;

#[derive(Default, Serialize)]
pub struct Excuses {
    known: Counts,
    unsupported: Counts,
}

/// Texts, each with how many answers it has by implementation.
#[derive(Default, Serialize)]
#[serde(transparent)]
struct Counts {
    rows: Vec<(String, BTreeMap<Name, usize>)>,
    #[serde(skip)]
    numbers: HashMap<String, usize>,
}

impl Counts {
    fn add(&mut self, text: &str, implementation: &Name) -> usize {
        let number = *self.numbers.entry(text.to_owned()).or_insert_with(|| {
            self.rows.push((clipped(text, 500), BTreeMap::new()));
            self.rows.len() - 1
        });
        *self.rows[number].1.entry(implementation.clone()).or_default() += 1;
        number
    }
}

impl Excuses {
    /// Gives the indexes of the case's known reasons, and of its unsupported methods.
    pub fn add(&mut self, result: &CaseResult) -> [Vec<usize>; 2] {
        let (mut known, mut unsupported) = (Vec::new(), Vec::new());
        for (answer, mark) in result.marked() {
            let id = &answer.implementation;
            known.extend(mark.reason.iter().map(|reason| self.known.add(reason, id)));
            if matches!(answer.outcome, Outcome::Unsupported(_)) {
                unsupported.push(self.unsupported.add(&result.case.steps[answer.step].method, id));
            }
        }
        known.dedup();
        unsupported.dedup();
        [known, unsupported]
    }
}
