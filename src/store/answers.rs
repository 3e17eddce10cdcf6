//! The cache's `answers` column: one implementation's answers to a case, as a JSON array.

use super::AnswerRecord;
use crate::json::{Json, Node};
use crate::model::{Answer, Case, CaseResult, Name};

pub fn encode(result: &CaseResult, implementation: &Name) -> String {
    let own = result.marked().filter(|(answer, _)| answer.implementation == *implementation);
    let records = own.map(|(answer, mark)| AnswerRecord::new(&result.case, answer, mark.status));
    serde_json::to_string(&Vec::from_iter(records)).expect("its keys are strings")
}

pub fn decode(text: &str, case: &Case, implementation: &Name) -> Option<Vec<Answer>> {
    let answer = |object: Node<'_>| {
        let record: AnswerRecord<'_> = match object.get("kind") {
            Some(_) => serde_json::from_str(object.text()).ok()?,
            None => serde_json::from_str(upgraded(object, case)?.text()).ok()?,
        };
        Some(Answer { reused: true, ..record.restore(case, implementation).ok()? })
    };
    Node::parse(text).ok()?.items().map(answer).collect()
}

/// Caches of version 0.1.0 have the kind as their first key, a step by its number, and an output
/// and a code as JSON rather than as text.
fn upgraded(object: Node<'_>, case: &Case) -> Option<Json> {
    let (key, said) = object.members().next()?;
    let key = key.to_plain();
    let (kind, said) = match &*key {
        "output" => ("output", ("output", Json::string(said.text()))),
        "output_text" => ("output", ("output", said.into())),
        kind => (kind, ("message", said.into())),
    };
    let step = case.steps.get(object.get("step").and_then(Node::as_u64).unwrap_or(0) as usize)?;
    let texts = [("status", "unverified"), ("kind", kind), ("step", &step.name)];
    let code = object.get("code").map(|code| ("code", Json::string(code.text())));
    let same = ["name", "producer", "micros", "usage", "meta", "stderr"];
    let same = same.into_iter().filter_map(|key| Some((key, object.get(key)?.into())));
    let texts = texts.into_iter().map(|(key, text)| (key, Json::string(text)));
    Some(Json::object(texts.chain([said]).chain(code).chain(same)))
}
