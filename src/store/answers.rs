//! One implementation's answers to a case, as the JSON in the cache's `answers` column.

use std::time::Duration;

use crate::json::{Json, Node};
use crate::model::{Answer, Detail, Name, Outcome, Rejection};

/// An array with an object for each answer. What is left out is empty, or zero.
pub fn encode<'a>(answers: impl Iterator<Item = &'a Answer>) -> String {
    format!("[{}]", answers.map(|answer| object(answer).to_string()).collect::<Vec<_>>().join(","))
}

fn object(answer: &Answer) -> Json {
    let number = |number: u128| Json::parse(number.to_string()).ok().filter(|_| number > 0);
    let compact = |json: &Option<Json>| Json::parse(json.as_ref()?.node().compact()).ok();
    let detail = answer.detail.as_deref();
    let rejection = match &answer.outcome {
        Outcome::Rejection(rejection) => Some(rejection),
        _ => None,
    };
    let kind = answer.outcome.kind().to_string();
    let said = match &answer.outcome {
        Outcome::Output(output) if !output.text().contains(['\t', '\r', '\n']) => {
            ("output", Some(output.clone()))
        }
        // Blanks count under `match = "bytes"`, and these would not survive in a cell.
        Outcome::Output(output) => ("output_text", Some(Json::string(output.text()))),
        other => (kind.as_str(), Some(Json::string(other.text()))),
    };
    let members = [
        said,
        ("name", rejection.and_then(|rejection| rejection.name.as_deref()).map(Json::string)),
        ("code", rejection.and_then(|rejection| compact(&rejection.code))),
        ("step", number(answer.step as u128)),
        ("producer", answer.producer.as_deref().map(Json::string)),
        ("micros", number(answer.time.as_micros())),
        ("usage", detail.and_then(|detail| compact(&detail.usage))),
        ("meta", detail.and_then(|detail| compact(&detail.meta))),
        ("stderr", answer.stderr().map(Json::string)),
    ];
    Json::object(members.into_iter().filter_map(|(key, value)| Some((key, value?))))
}

pub fn decode(text: &str, implementation: &Name) -> Option<Vec<Answer>> {
    Node::parse(text).ok()?.items().map(|object| answer(object, implementation)).collect()
}

fn answer(object: Node<'_>, implementation: &Name) -> Option<Answer> {
    let string = |key| Some(object.get(key)?.as_str()?.into_owned());
    let number = |key| object.get(key).and_then(Node::as_u64).unwrap_or_default();
    let json = |key| object.get(key).map(Json::from);
    let (kind, said) = object.members().next()?;
    let message = || said.to_plain().into_owned();
    let outcome = match &*kind.to_plain() {
        "output" => Outcome::Output(said.into()),
        "output_text" => Outcome::Output(Json::parse(message()).ok()?),
        "rejection" => {
            let (name, code) = (string("name"), json("code"));
            Outcome::Rejection(Box::new(Rejection { message: message(), name, code }))
        }
        "unsupported" => Outcome::Unsupported(message()),
        "limit" => Outcome::Limit(message()),
        "crash" => Outcome::Crash(message()),
        "timeout" => Outcome::Timeout(message()),
        _ => return None,
    };
    let (stderr, usage, meta) = (string("stderr").map(Into::into), json("usage"), json("meta"));
    Some(Answer {
        producer: string("producer").map(Name::from),
        time: Duration::from_micros(number("micros")),
        reused: true,
        detail: Some(Box::new(Detail { stderr, usage, meta, ..Detail::default() })),
        ..Answer::new(implementation.clone(), number("step") as usize, outcome)
    })
}
