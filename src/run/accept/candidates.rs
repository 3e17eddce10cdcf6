//! The values that a step could expect, given its answers.

use std::collections::BTreeMap;

use super::order::in_order_of;
use crate::json::{Json, Value};
use crate::model::{Answer, CaseResult, Expectation, MatchMode, Outcome};

pub fn opinions(result: &CaseResult, step: usize) -> impl Iterator<Item = &Answer> {
    result.answers.iter().filter(move |answer| answer.step == step && answer.outcome.is_opinion())
}

/// Each output, since `ignore` or a tolerance may let one fit where another does not; then what the
/// outputs share; then what the rejections share.
pub fn candidates(result: &CaseResult, step: usize) -> Vec<Expectation> {
    let (mut outputs, mut rejections) = (Vec::new(), Vec::new());
    for answer in opinions(result, step) {
        match &answer.outcome {
            Outcome::Output(output) => outputs.push(output.clone()),
            Outcome::Rejection(rejection) => rejections.push(rejection),
            _ => {}
        }
    }
    if result.case.rules.mode == MatchMode::Subset {
        let values = Vec::from_iter(outputs.iter().map(|output| output.node().to_value()));
        let shared = values.iter().cloned().reduce(|left, right| shared_keys(left, &right));
        outputs.extend(shared.as_ref().map(Json::from));
        // A key that is expected, and that someone still gives, is not dropped because another lost it.
        if let Some(old) = expected_output(result, step) {
            let owed = Vec::from_iter(values.iter().map(|value| shared_keys(old.clone(), value)));
            outputs.retain(|output| {
                let value = output.node().to_value();
                owed.iter().all(|keys| shared_keys(keys.clone(), &value) == *keys)
            });
        }
    }
    let rejection = rejections.first().and_then(|first| {
        let code = |code: &Option<Json>| code.as_ref().map(|code| code.node().to_value());
        let same_name = rejections.iter().all(|other| other.name == first.name);
        let same_code = rejections.iter().all(|other| code(&other.code) == code(&first.code));
        // A case that names its error is not weakened to any error because answers differ in it.
        let weakens = matches!(
            &result.case.steps[step].expected,
            Some(Expectation::Rejection { name, code })
                if name.is_some() && !same_name || code.is_some() && !same_code
        );
        (!weakens).then(|| Expectation::Rejection {
            name: first.name.clone().filter(|_| same_name),
            code: first.code.clone().filter(|_| same_code),
        })
    });
    let outputs = outputs.into_iter().map(|output| without_skipped_fields(output, result, step));
    let outputs = outputs.map(|output| match &result.case.steps[step].expected {
        Some(Expectation::Output(old)) if result.case.rules.mode != MatchMode::Bytes => {
            in_order_of(old, &output)
        }
        _ => output,
    });
    outputs.map(Expectation::Output).chain(rejection).collect()
}

fn expected_output(result: &CaseResult, step: usize) -> Option<Value> {
    match &result.case.steps[step].expected {
        Some(Expectation::Output(expected)) => Some(expected.node().to_value()),
        _ => None,
    }
}

/// A field that is skipped on some comes from one on which it is not; with none, it stays as it was.
fn without_skipped_fields(output: Json, result: &CaseResult, step: usize) -> Json {
    let (exemptions, given) = (&result.case.exemptions, output.node().to_value());
    let mut value = given.clone();
    for field in exemptions.iter().filter_map(|exemption| exemption.field.as_ref()) {
        let Some((key, above)) = field.segments().split_last() else { continue };
        let heard = opinions(result, step).find_map(|answer| match &answer.outcome {
            Outcome::Output(output)
                if !exemptions.iter().any(|it| it.covers(&answer.implementation, Some(field))) =>
            {
                Some(output.node().to_value())
            }
            _ => None,
        });
        let source = heard.or_else(|| expected_output(result, step));
        let part = source.as_ref().and_then(|source| {
            field.segments().iter().try_fold(source, |value, key| value.get(key)).cloned()
        });
        if let Some(parent) = above.iter().try_fold(&mut value, |value, key| value.get_mut(key)) {
            set(parent, key, part);
        }
    }
    if value == given { output } else { Json::from(&value) }
}

/// Replaces, adds or removes a member. An array keeps its length.
fn set(parent: &mut Value, key: &str, part: Option<Value>) {
    match (parent.get_mut(key), part) {
        (Some(present), Some(part)) => *present = part,
        (_, part) => {
            let Value::Object(members) = parent else { return };
            members.retain(|(name, _)| name.as_bytes() != key.as_bytes());
            members.extend(part.map(|part| (key.into(), part)));
        }
    }
}

/// `left` without the object keys that `right` lacks.
fn shared_keys(left: Value, right: &Value) -> Value {
    match (left, right) {
        (Value::Object(members), Value::Object(others)) => {
            // Reversed, so that of a repeated key the first stays.
            let mut by_key = BTreeMap::new();
            by_key.extend(others.iter().rev().map(|(key, value)| (key.as_bytes(), value)));
            let shared = members.into_iter().filter_map(|(key, value)| {
                let other = *by_key.get(key.as_bytes())?;
                Some((key, shared_keys(value, other)))
            });
            Value::Object(shared.collect())
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            Value::Array(items.into_iter().zip(others).map(|(a, b)| shared_keys(a, b)).collect())
        }
        (left, _) => left,
    }
}
