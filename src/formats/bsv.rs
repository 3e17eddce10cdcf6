//! `format = "bsv"`: vector files, with what the BSV corpus means by `expected`.

use std::sync::Arc;

use super::loader::Loader;
use super::object::OddKeys;
use super::vectors;
use crate::config::Corpus;
use crate::formats::Format;
use crate::formats::survey::{Guess, Survey};
use crate::json::{Json, Kind, Node};
use crate::model::{Case, Expectation, MatchMode, Parity, Rules, Slot};

const PROSE: [&str; 2] = ["note", "schema_note"];
const REJECTION_FLAGS: [&str; 2] = ["error", "throws"];
/// What may be said of a rejection.
const OF_A_REJECTION: [&str; 4] = ["error", "code", "message", "error_pattern"];

pub struct Bsv;

impl Format for Bsv {
    fn name(&self) -> &'static str {
        "bsv"
    }

    fn rules(&self) -> Rules {
        Rules { mode: MatchMode::Subset, ..Rules::default() }
    }

    fn guess(&self, survey: &Survey) -> Option<Guess> {
        let is_own = |file: &String| vectors::is_vector_file(survey, file, &["brc"]);
        vectors::Vectors.guess(survey).filter(|_| survey.files.iter().any(is_own))
    }

    fn read(&self, corpus: &Corpus, rules: Arc<Rules>, loader: &mut Loader) {
        vectors::read_with(corpus, &rules, OddKeys::Warnings, loader, adjust);
    }
}

fn adjust(case: &mut Case, vector: Node<'_>) {
    if case.parity == Parity::Intended && case.skip.is_none() {
        case.skip = vector.get("skip_reason").map(|reason| reason.to_plain().into_owned());
    }
    let written = vector.get("expected");
    if written.is_some_and(|written| has_error_text(written) && !is_rejection(written)) {
        // Beside an output, such as `valid: false`, it is one SDK's wording of the reason.
        Arc::make_mut(&mut case.rules).ignore.extend("/error".parse());
    }
    for step in &mut case.steps {
        // A published vector is never edited, only superseded.
        step.slot = Slot::None;
        if let Some(Expectation::Output(written)) = &step.expected {
            step.expected = Some(meaning(written));
        }
    }
}

fn has_error_text(expected: Node<'_>) -> bool {
    expected.get("error").is_some_and(|error| error.kind() == Kind::String)
}

fn is_rejection(expected: Node<'_>) -> bool {
    let is_set = |flag: &&str| expected.get(flag).and_then(Node::as_bool) == Some(true);
    let is_output = |key: &str| !OF_A_REJECTION.contains(&key) && !PROSE.contains(&key);
    let has_output = || expected.members().any(|(key, _)| is_output(&key.to_plain()));
    REJECTION_FLAGS.iter().any(is_set) || (has_error_text(expected) && !has_output())
}

fn meaning(written: &Json) -> Expectation {
    let node = written.node();
    if is_rejection(node) {
        // `message` and `error_pattern` are one SDK's wording, which no other shares.
        let name = node.get("code").filter(|code| code.kind() != Kind::Null);
        return Expectation::Rejection {
            name: name.map(|name| name.to_plain().into_owned()),
            code: None,
        };
    }
    if PROSE.iter().all(|key| node.get(key).is_none()) {
        return Expectation::Output(written.clone());
    }
    let members = node.members().map(|(key, value)| (key.to_plain(), written.part(value)));
    Expectation::Output(Json::object(members.filter(|(key, _)| !PROSE.contains(&&**key))))
}
