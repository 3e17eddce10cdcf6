//! Why a case did not pass: in one line, and in a form that cases with one cause share.

use super::failure::headline;
use super::text::{clipped, safe};
use crate::model::{
    Answer, CaseResult, CaseStatus, Expectation, Finding, FindingKind, Group, Outcome,
};

/// The verdict's reason and findings, and the reasons that excuse any answer.
pub fn line(result: &CaseResult) -> String {
    let verdict = &result.verdict;
    let findings = verdict.findings.iter().map(|finding| headline(result, finding));
    let known = excuses(result).into_iter().map(|reason| format!("known: {}", safe(reason)));
    let reason = verdict.reason.as_deref().map(safe);
    Vec::from_iter(reason.into_iter().chain(findings).chain(known)).join("; ")
}

fn excuses(result: &CaseResult) -> Vec<&str> {
    let marks = result.verdict.marks.iter();
    let mut reasons = Vec::from_iter(marks.filter_map(|mark| mark.reason.as_deref()));
    reasons.sort_unstable();
    reasons.dedup();
    reasons
}

/// Says who went wrong and how, without what is particular to the case.
pub fn shared(result: &CaseResult) -> String {
    let verdict = &result.verdict;
    if verdict.status != CaseStatus::Failed {
        return verdict.reason.clone().unwrap_or_else(|| excuses(result).join("; "));
    }
    let mut causes = Vec::new();
    for finding in verdict.findings.iter().filter(|it| it.kind != FindingKind::AlsoDisagree) {
        match finding.kind {
            FindingKind::Tie | FindingKind::OraclesDisagree => causes.push(split(result, finding)),
            _ => causes.extend(finding.groups.iter().filter_map(|it| blame(result, finding, it))),
        }
    }
    causes.sort();
    causes.dedup();
    // Implementations that are wrong in the same way are named together, whatever each answered.
    let sentences = causes.chunk_by(|left, right| left.0 == right.0).map(|same| {
        let mut who = Vec::from_iter(same.iter().flat_map(|(_, who)| who.iter().cloned()));
        who.sort();
        who.dedup();
        format!("{}: {}", who.join(", "), same[0].0)
    });
    Vec::from_iter(verdict.reason.iter().cloned().chain(sentences)).join("; ")
}

/// What went wrong, and with whom.
type Cause = (String, Vec<String>);

fn split(result: &CaseResult, finding: &Finding) -> Cause {
    let answers = finding.groups.iter().flat_map(|group| &group.answers);
    let who = answers.map(|index| result.answers[*index].implementation.to_string());
    (format!("disagree on {}", result.case.steps[finding.step].method), who.collect())
}

fn blame(result: &CaseResult, finding: &Finding, group: &Group) -> Option<Cause> {
    let failing = group.answers.iter().map(|at| (&result.answers[*at], &result.verdict.marks[*at]));
    let failing = Vec::from_iter(failing.filter(|(_, mark)| group.blamed && mark.status.fails()));
    let ((answer, mark), step) = (failing.first()?, &result.case.steps[finding.step]);
    let method = &step.method;
    let what = match (&answer.outcome, &group.difference) {
        _ if mark.blames_producer => format!("its output fails in {method}"),
        (Outcome::Crash(_), _) => format!("crashed ({})", last_words(answer)),
        (Outcome::Timeout(_), _) => format!("timed out in {method}"),
        (Outcome::Unsupported(_), _) => format!("{method} is unsupported"),
        (Outcome::Rejection(it), _) => {
            format!(
                "wrong rejection in {method} ({})",
                general(it.name.as_ref().unwrap_or(&it.message))
            )
        }
        (_, Some(difference)) if !difference.pointer.segments().is_empty() => {
            let index = |segment: &str| segment.bytes().all(|byte| byte.is_ascii_digit());
            let segments = difference.pointer.segments().iter().take(3);
            let path =
                segments.map(|it| if index(it) { "/*".to_owned() } else { format!("/{it}") });
            format!("wrong {} in {method}", clipped(&String::from_iter(path), 100))
        }
        _ if matches!(step.expected, Some(Expectation::Rejection { .. })) => {
            format!("no rejection in {method}")
        }
        _ => format!("wrong output in {method}"),
    };
    let who = failing.iter().map(|(answer, mark)| match &answer.producer {
        Some(producer) if mark.blames_producer => producer.to_string(),
        _ => answer.implementation.to_string(),
    });
    Some((what, who.collect()))
}

/// A crash's message, and the last line of stderr, where a runtime often names the error.
fn last_words(answer: &Answer) -> String {
    let last = answer.stderr().and_then(|stderr| stderr.trim_end().lines().next_back());
    let message = answer.outcome.text();
    // In a short message, a number is likely an exit status or a signal, which tells causes apart.
    let message = if message.len() <= 40 { safe(message) } else { general(message) };
    last.map_or(message.clone(), |last| format!("{message}; {}", general(last)))
}

/// The start of a message, with `#` for each word that starts with a digit and `…` for each quote.
fn general(message: &str) -> String {
    let message = message.lines().next().unwrap_or_default();
    let (mut out, mut rest) = (String::new(), &message[..message.floor_char_boundary(400)]);
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let closing = matches!(first, '"' | '\'' | '`').then(|| after.find(first)).flatten();
        let (piece, length) = match closing {
            Some(end) => ("…", end + 2),
            None if first.is_alphanumeric() => {
                let end = rest.find(|it: char| !it.is_alphanumeric()).unwrap_or(rest.len());
                (if first.is_ascii_digit() { "#" } else { &rest[..end] }, end)
            }
            None => (&rest[..first.len_utf8()], first.len_utf8()),
        };
        out += piece;
        rest = &rest[length..];
    }
    safe(&out[..out.floor_char_boundary(120)])
}
