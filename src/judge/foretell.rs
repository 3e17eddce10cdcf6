//! The evidence of a run that has not happened: the judge hears answers that are all right.

use super::compare::is_compared;
use super::evidence::Basis;
use super::hearing::Hearing;
use crate::json::{Json, Value};
use crate::model::{Answer, Case, Expectation, MatchMode, Name, Outcome, Rejection, Rules, Step};

/// What the case would rest on if these implementations all passed it.
pub fn foretell(case: &Case, takers: &[Name], oracles: &[Name]) -> Basis {
    let outcomes = Vec::from_iter(case.steps.iter().map(|step| right_answer(step, case)));
    let mut answers = Vec::new();
    for taker in takers {
        for (step, outcome) in outcomes.iter().enumerate() {
            let answer = Answer::new(taker.clone(), step, outcome.clone());
            if case.cross && step + 1 == outcomes.len() {
                let reading = |of: &Name| Answer { producer: Some(of.clone()), ..answer.clone() };
                answers.extend(takers.iter().map(reading));
            } else {
                answers.push(answer);
            }
        }
    }
    Hearing { case, answers: &answers, oracles, identities: &[], excused: &[] }.rule().basis
}

/// The expected value, with something more wherever the rules would compare more.
fn right_answer(step: &Step, case: &Case) -> Outcome {
    let choices = step.expected.as_ref().map_or(&[][..], Expectation::choices);
    let proving = choices.iter().find(|choice| is_compared(choice, &case.rules));
    let mut value = match proving.or(choices.first()) {
        Some(Expectation::Rejection { name, code }) => {
            let (name, code) = (name.clone(), code.clone());
            return Outcome::Rejection(Box::new(Rejection { name, code, message: String::new() }));
        }
        Some(Expectation::Output(output)) if case.rules.mode == MatchMode::Bytes => {
            let spans_lines = output.text().contains('\n');
            let compact = Json::parse(output.node().compact()).ok().filter(|_| spans_lines);
            return Outcome::Output(compact.unwrap_or_else(|| output.clone()));
        }
        Some(Expectation::Output(output)) => output.node().to_value(),
        _ => Value::Object(vec![(FILLER.into(), Value::Null)]),
    };
    fill(&mut value, &case.rules);
    Outcome::Output(Json::from(&value))
}

/// A key that no rule names.
const FILLER: &str = "\0";

fn fill(value: &mut Value, rules: &Rules) {
    let Value::Object(members) = value else { return };
    let fields = rules.fields.iter().filter_map(|field| match field.segments() {
        [key] => Some(key.as_str()),
        _ => None,
    });
    for key in fields.chain((rules.mode == MatchMode::Subset).then_some(FILLER)) {
        if members.iter().all(|(name, _)| name.as_bytes() != key.as_bytes()) {
            members.push((key.into(), Value::Null));
        }
    }
}
