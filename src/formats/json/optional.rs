//! An `optional` place that no case has is most likely misspelt, and would weaken every case.

use super::ancestry;
use super::file::CaseFile;
use crate::config::Corpus;
use crate::config::json_cases::JsonCases;
use crate::config::place::Place;
use crate::model::Diagnostic;

/// Takes the places that a case of `file` has out of `unseen`.
pub fn strike_those_in(file: &CaseFile, layout: &JsonCases, unseen: &mut Vec<&Place>) {
    if unseen.is_empty() {
        return;
    }
    ancestry::follow(file, &layout.cases, &mut |found| {
        if let Ok(case) = found {
            unseen.retain(|place| matches!(case.get(place), Ok(None)));
        }
    });
}

pub fn unseen(corpus: &Corpus, place: &Place) -> Diagnostic {
    let folder = corpus.path.display();
    Diagnostic::warning(format!("no case of {folder} has the `optional` place {place}"))
        .hint("correct the pointer, or remove it")
}
