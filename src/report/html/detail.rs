//! What the page shows when a case is opened. Every text in it is cut to a bounded length.

use serde::Serialize;

use super::excerpt::{Excerpt, TEXT_BYTES};
use super::sides::Sides;
use crate::model::{
    Answer, CaseResult, Finding, FindingKind, Instability, Mark, Outcome, Status, Step,
};
use crate::report::failure::{changed_in, headline};

#[derive(Serialize)]
pub struct Detail<'a> {
    description: Option<Excerpt>,
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    changed: Option<String>,
    findings: Vec<FindingDetail<'a>>,
    steps: Vec<StepDetail<'a>>,
}

#[derive(Serialize)]
struct FindingDetail<'a> {
    headline: String,
    note: Option<&'a str>,
    sides: Vec<Sides>,
}

#[derive(Serialize)]
struct StepDetail<'a> {
    name: &'a str,
    method: &'a str,
    input: Excerpt,
    expected: Option<Excerpt>,
    answers: Vec<Alike<'a>>,
}

/// Answers that would be shown the same way.
#[derive(Serialize)]
struct Alike<'a> {
    /// Who gave each, and in how many microseconds.
    who: Vec<(String, u64)>,
    #[serde(flatten)]
    said: Said<'a>,
    #[serde(skip)]
    outcome: &'a Outcome,
}

#[derive(Serialize, PartialEq)]
struct Said<'a> {
    status: Status,
    text: Excerpt,
    #[serde(skip_serializing_if = "Option::is_none")]
    choice: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    known: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instability: Option<Instability>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stderr: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    meta: Option<Excerpt>,
}

impl<'a> Said<'a> {
    fn new(answer: &'a Answer, mark: &'a Mark) -> Self {
        let meta = answer.detail.as_ref().and_then(|detail| detail.meta.as_ref());
        let stderr = answer.stderr().filter(|_| mark.status.fails()).map(str::trim_end);
        Self {
            status: mark.status,
            text: Excerpt::of_outcome(&answer.outcome),
            choice: mark.choice,
            known: mark.reason.as_deref(),
            instability: mark.instability,
            meta: meta.map(|meta| Excerpt::new(meta.text())),
            stderr: stderr
                .map(|it| &it[it.ceil_char_boundary(it.len().saturating_sub(TEXT_BYTES))..]),
        }
    }
}

impl<'a> Detail<'a> {
    pub fn new(result: &'a CaseResult) -> Self {
        let (case, verdict) = (&result.case, &result.verdict);
        let description = case.description.as_ref().map(|text| text.node().to_plain());
        let finding = |finding: &'a Finding| FindingDetail {
            headline: headline(result, finding),
            note: finding.note.as_deref(),
            sides: match finding.kind {
                FindingKind::Crash
                | FindingKind::Rejected
                | FindingKind::Timeout
                | FindingKind::Unsupported => Vec::new(),
                _ => Sides::of(result, finding),
            },
        };
        Self {
            description: description.as_deref().map(Excerpt::new),
            reason: verdict.reason.as_deref(),
            changed: changed_in(result),
            findings: verdict.findings.iter().map(finding).collect(),
            steps: (0..)
                .zip(&case.steps)
                .map(|(at, step)| StepDetail::new(result, at, step))
                .collect(),
        }
    }
}

impl<'a> StepDetail<'a> {
    fn new(result: &'a CaseResult, index: usize, step: &'a Step) -> Self {
        let mut answers: Vec<Alike<'_>> = Vec::new();
        for (answer, mark) in result.marked().filter(|(answer, _)| answer.step == index) {
            let (said, outcome) = (Said::new(answer, mark), &answer.outcome);
            let who = (answer.label(), answer.time.as_micros() as u64);
            match answers.iter_mut().find(|it| it.said == said && it.outcome == outcome) {
                Some(alike) => alike.who.push(who),
                None => answers.push(Alike { who: vec![who], said, outcome }),
            }
        }
        Self {
            name: &step.name,
            method: &step.method,
            input: Excerpt::new(&step.input.node().compact()),
            expected: step.expected.as_ref().map(Excerpt::of_expectation),
            answers,
        }
    }
}
