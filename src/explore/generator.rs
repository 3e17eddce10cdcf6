//! A user's generator: an adapter that makes inputs, and may know what they should give.

use std::sync::Arc;

use serde_json::json;

use super::asker::Sample;
use crate::config::{Argv, Config};
use crate::host::Stop;
use crate::json::{Json, Kind, Node};
use crate::model::{Case, Diagnostic, Expectation, Name, Origin, Outcome, Problems, Step};
use crate::run::{Policy, Pool};

const GENERATE: &str = "fuzz.generate";
const EXPECT: &str = "fuzz.expect";

pub struct Generator {
    /// Gone once it can answer no more.
    pool: Option<Pool>,
    method: Json,
}

impl Generator {
    pub fn start(
        config: &Config,
        argv: &Argv,
        method: &str,
        stop: &Stop,
    ) -> Result<Self, Problems> {
        let adapter = serde_json::from_value(json!({ "id": "generator", "command": argv }))
            .map_err(Diagnostic::error)?;
        let pool = Pool::start(config, &[adapter], None, stop, &mut |_| {})?;
        let mut generator = Self { pool: Some(pool), method: Json::string(method) };
        generator.check().map_err(|Problems(errors)| {
            let hint = "see `generator` in its [[fuzz]] entry";
            Problems(errors.into_iter().map(|error| error.hint(hint)).collect())
        })?;
        Ok(generator)
    }

    /// Fails once the generator cannot go on, unless that is because the run was stopped.
    fn check(&mut self) -> Result<(), Problems> {
        match self.pool.take_if(|pool| pool.is_spoiled()).map(|pool| pool.finish(&mut |_| {})) {
            Some(summary) if !summary.interrupted => summary.trusted().map(drop),
            _ => Ok(()),
        }
    }

    /// A sample for each seed and size; fewer if the run is stopped.
    pub fn generate(
        &mut self,
        draws: impl Iterator<Item = (u32, usize)>,
    ) -> Result<Vec<Sample>, Problems> {
        let method = &self.method;
        let request =
            |(seed, size)| format!(r#"{{"method":{method},"seed":{seed},"size":{size}}}"#);
        let requests = draws.filter_map(|draw| Json::parse(request(draw)).ok()).collect();
        let read = |(request, outcome): (Json, Outcome)| {
            let sample = match &outcome {
                Outcome::Output(output) => read_sample(output, None),
                other => Err(format!("{}: {}", other.kind(), other.excerpt())),
            };
            sample.map_err(|cause| fault(GENERATE, &request, &cause))
        };
        self.ask(GENERATE, requests)?.into_iter().map(read).collect()
    }

    /// What the model expects of each input, or nothing if it answers no such question. An input
    /// that it rejects is outside the model, and is left out.
    pub fn expect(&mut self, inputs: &[Json]) -> Result<Option<Vec<Sample>>, Problems> {
        let request = |input: &Json| {
            Json::object([("method", self.method.clone()), ("input", input.clone())])
        };
        let answers = self.ask(EXPECT, inputs.iter().map(request).collect())?;
        let mut samples = Vec::new();
        for ((request, outcome), input) in answers.into_iter().zip(inputs) {
            match outcome {
                Outcome::Unsupported(_) => return Ok(None),
                Outcome::Output(output) => samples.push(
                    read_sample(&output, Some(input))
                        .map_err(|cause| fault(EXPECT, &request, &cause))?,
                ),
                _ => {}
            }
        }
        Ok(Some(samples))
    }

    fn ask(&mut self, method: &str, requests: Vec<Json>) -> Result<Vec<(Json, Outcome)>, Problems> {
        let case = |input| {
            let step = Step::new(Name::from(method), input, None);
            Case::new(method, "request", Origin::default(), vec![step], Arc::default())
        };
        let cases = requests.into_iter().map(case);
        let results = self.pool.as_mut().map(|pool| pool.ask(&Policy::default(), cases));
        self.check()?;
        let answered = results.into_iter().flatten().filter_map(|mut result| {
            Some((result.case.steps[0].input.clone(), result.answers.pop()?.outcome))
        });
        Ok(answered.collect())
    }
}

fn fault(method: &str, request: &Json, cause: &str) -> Problems {
    Diagnostic::error(format!("the generator failed on `{method}` with {request}: {cause}")).into()
}

/// Reads `{input, expected?, expected_error?, must_accept?}`. A misspelt key must not weaken the check.
fn read_sample(output: &Json, given: Option<&Json>) -> Result<Sample, String> {
    const KEYS: [&str; 4] = ["input", "expected", "expected_error", "must_accept"];
    let node = output.node();
    if node.kind() != Kind::Object {
        return Err("its output is not an object".to_owned());
    }
    if let Some((key, _)) = node.members().find(|(key, _)| !KEYS.contains(&&*key.to_plain())) {
        return Err(format!("its output has the key {}, which is none of {KEYS:?}", key.text()));
    }
    let [input, expected, error, accept] = KEYS.map(|key| node.get(key));
    let must_accept =
        accept.map_or(Some(false), Node::as_bool).ok_or("`must_accept` is no boolean")?;
    if must_accept && error.is_some() {
        return Err("it gave `must_accept` and `expected_error`".to_owned());
    }
    let expected = match (expected, error) {
        (Some(_), Some(_)) => return Err("it gave `expected` and `expected_error`".to_owned()),
        (Some(value), None) => Some(Expectation::Output(value.into())),
        (None, error) => error.map(|error| Expectation::Rejection {
            name: error.get("name").and_then(Node::as_str).map(Into::into),
            code: error.get("code").map(Into::into),
        }),
    };
    let input = given.cloned().or(input.map(Into::into)).ok_or("its output has no `input`")?;
    Ok(Sample { input, expected, must_accept })
}
