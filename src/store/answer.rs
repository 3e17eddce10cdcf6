//! An answer as JSON: the one form in which reports and the cache store it, and read it back.

use std::borrow::Cow;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::json::Json;
use crate::model::{
    Answer, AnswerKind, Case, Detail, Digest, Expectation, Instability, Name, Outcome, Rejection,
    Status,
};

type Text<'a> = Option<Cow<'a, str>>;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct AnswerRecord<'a> {
    pub status: Status,
    pub kind: AnswerKind,
    /// Of an output's canonical form, or of its text under `match = "bytes"`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<Digest>,
    /// An output's JSON text. Left out where it is equal to the expected value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Text<'a>,
    /// Why `output` is left out, if `--outputs` did that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub omitted: Option<Omitted>,
    /// The start of any answer that did not pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preview: Text<'a>,
    /// The message of an answer that is not an output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Text<'a>,
    /// A rejection's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Text<'a>,
    /// A rejection's code, as JSON text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Text<'a>,
    /// The step's name, in a case of several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub producer: Text<'a>,
    /// Which of its step's several right answers it is, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choice: Option<usize>,
    /// Why it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instability: Option<Instability>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meta: Option<Box<RawValue>>,
    #[serde(default)]
    pub micros: u64,
    /// In a case of several steps, every answer of this implementation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answers: Option<Vec<AnswerRecord<'a>>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Omitted {
    /// Another answer to the case has the same `digest`, and its output.
    Repeated,
    /// The report holds no outputs.
    Unwanted,
}

fn raw(json: Option<&Json>) -> Option<Box<RawValue>> {
    RawValue::from_string(json?.node().compact()).ok()
}

impl<'a> AnswerRecord<'a> {
    /// All that [`Self::restore`] needs. A report adds what its readers want.
    pub fn new(case: &'a Case, answer: &'a Answer, status: Status) -> Self {
        let (detail, text) = (answer.detail.as_deref(), answer.outcome.text());
        let is_output = answer.outcome.kind() == AnswerKind::Output;
        let rejection = match &answer.outcome {
            Outcome::Rejection(rejection) => Some(rejection),
            _ => None,
        };
        let step = case.steps[answer.step].name.as_str();
        Self {
            status,
            kind: answer.outcome.kind(),
            digest: None,
            output: is_output.then_some(text.into()),
            omitted: None,
            preview: None,
            message: (!is_output).then_some(text.into()),
            name: rejection.and_then(|it| it.name.as_deref()).map(Cow::from),
            code: rejection.and_then(|it| it.code.as_ref()).map(|code| code.text().into()),
            step: (!step.is_empty()).then_some(step.into()),
            producer: answer.producer.as_deref().map(Cow::from),
            choice: None,
            reason: None,
            instability: None,
            stderr: answer.stderr().map(Cow::from),
            usage: raw(detail.and_then(|detail| detail.usage.as_ref())),
            meta: raw(detail.and_then(|detail| detail.meta.as_ref())),
            micros: answer.time.as_micros() as u64,
            answers: None,
        }
    }

    /// Which of the case's steps it answers.
    pub fn step_in(&self, case: &Case) -> Option<usize> {
        case.steps.iter().position(|step| step.name == self.step.as_deref().unwrap_or_default())
    }

    /// The answer again, or the end of a sentence that says what is wrong with the record.
    pub fn restore(&self, case: &Case, implementation: &Name) -> Result<Answer, &'static str> {
        let step = self.step_in(case).ok_or("names a step that the case lacks")?;
        let message = self.message.as_deref().unwrap_or_default().to_owned();
        let outcome = match self.kind {
            AnswerKind::Output => {
                Outcome::Output(match (&self.output, &case.steps[step].expected) {
                    (Some(text), _) => Json::parse(&**text).map_err(|_| "is not JSON")?,
                    _ if self.omitted.is_some() => return Err("was left out by --outputs"),
                    (None, Some(Expectation::Output(expected))) => expected.clone(),
                    (None, _) => return Err("has no `output`"),
                })
            }
            AnswerKind::Rejection => {
                let code = self.code.as_deref().map(Json::parse).transpose();
                let code = code.map_err(|_| "has a `code` that is not JSON")?;
                let name = self.name.as_deref().map(String::from);
                Outcome::Rejection(Box::new(Rejection { message, name, code }))
            }
            AnswerKind::Unsupported => Outcome::Unsupported(message),
            AnswerKind::Limit => Outcome::Limit(message),
            AnswerKind::Crash => Outcome::Crash(message),
            AnswerKind::Timeout => Outcome::Timeout(message),
            AnswerKind::Skipped => {
                return Err("was skipped there, and the config here does not skip it");
            }
        };
        let json = |raw: &Option<Box<RawValue>>| Json::parse(raw.as_ref()?.get()).ok();
        let (usage, meta) = (json(&self.usage), json(&self.meta));
        let stderr = self.stderr.as_deref().map(Into::into);
        Ok(Answer {
            producer: self.producer.as_deref().map(Name::from),
            time: Duration::from_micros(self.micros),
            detail: Some(Box::new(Detail { stderr, usage, meta, ..Detail::default() })),
            ..Answer::new(implementation.clone(), step, outcome)
        })
    }
}
