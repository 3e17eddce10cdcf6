//! Everything about one case, for `--inspect`.

use std::fmt::Write;

use super::failure::findings;
use super::lines::line_diffs;
use super::text::{self, clipped, columns, safe};
use super::{Console, trace};
use crate::model::{Answer, Case, CaseResult, CaseStatus, Evidence, Mark};

/// Without `--verbose`, a payload is cut after this many bytes.
const PAYLOAD_BYTES: usize = 400;
const STDERR_LINES: usize = 40;

/// `skip` is why a run would have left the case out. `by_hand` gives the text to show for a command.
pub fn inspection(
    result: &CaseResult,
    skip: Option<&str>,
    console: Console,
    by_hand: &mut dyn FnMut(&Answer, &str) -> String,
) -> String {
    let (paint, most) = (console.paint, if console.verbose { usize::MAX } else { PAYLOAD_BYTES });
    let mut out = format!(
        "{}\n{}",
        paint.strong(&safe(&result.case.id)),
        definition(&result.case, skip, most)
    );
    let mut last_request = None;
    for (index, (answer, mark)) in result.marked().enumerate() {
        let step = Some(&result.case.steps[answer.step].name).filter(|name| !name.is_empty());
        let step = step.map(|name| format!(", step `{}`", safe(name))).unwrap_or_default();
        let status = paint.status(mark.status, &mark.status.to_string());
        let _ = writeln!(
            out,
            "\n{}{step}: {status} ({})",
            paint.strong(&answer.label()),
            text::duration(answer.time)
        );
        let request = answer.detail.as_ref().and_then(|detail| detail.request.as_deref());
        let shown = request.map(|line| {
            if last_request == request { "the same".to_owned() } else { clipped(line, most) }
        });
        last_request = request.or(last_request);
        let mut rows = Vec::from_iter(shown.map(|line| row("request", line)));
        // A long answer is shown once, however many gave it.
        let is_long = answer.outcome.text().len() > PAYLOAD_BYTES / 2;
        let mut earlier = result.answers[..if is_long { index } else { 0 }].iter();
        let said = match earlier.find(|it| it.step == answer.step && it.outcome == answer.outcome) {
            Some(first) => format!("the same as {}", first.label()),
            None => text::outcome(&answer.outcome, most),
        };
        rows.push(row("answer", said));
        rows.extend(answer_rows(answer, mark, most));
        let ends_process = result.answers.get(index + 1).is_none_or(|next| {
            next.implementation != answer.implementation || next.producer.is_some()
        });
        let command = answer
            .detail
            .as_ref()
            .and_then(|detail| detail.by_hand.as_deref())
            .filter(|_| ends_process);
        rows.extend(command.map(|command| row("by hand", safe(&by_hand(answer, command)))));
        out += &columns(&rows, "  ");
    }
    out += &trace::traces(result, console.verbose, paint);
    let verdict = &result.verdict;
    let word = match verdict.status {
        CaseStatus::Failed => paint.bad("failed"),
        CaseStatus::Passed => paint.good("passed"),
        other => paint.note(&other.to_string()),
    };
    let _ = write!(
        out,
        "\nverdict: {word}, evidence: {} ({})\n{}",
        verdict.evidence,
        meaning(verdict.evidence),
        findings(result, paint)
    );
    out += &line_diffs(result, paint);
    out.extend(verdict.stale.iter().map(|stale| {
        format!("  {} known divergence {}\n", paint.bad("STALE"), safe(&stale.to_string()))
    }));
    out
}

fn row(label: &str, value: String) -> Vec<String> {
    vec![label.to_owned(), value]
}

fn definition(case: &Case, skip: Option<&str>, most: usize) -> String {
    let mut rows = vec![row("defined at", safe(&case.origin.to_string()))];
    rows.extend(
        case.description
            .iter()
            .map(|text| row("description", clipped(&text.node().to_plain(), most))),
    );
    rows.extend((!case.tags.is_empty()).then(|| row("tags", safe(&case.tags.join(", ")))));
    rows.extend(skip.map(|reason| row("skipped in a run", safe(reason))));
    for step in &case.steps {
        rows.extend((!step.name.is_empty()).then(|| row("step", safe(&step.name))));
        rows.push(row("method", safe(&step.method)));
        rows.push(row("input", clipped(&step.input.node().compact(), most)));
        let expected = step.expected.as_ref().map(|expected| text::expectation(expected, most));
        rows.push(row(
            "expected",
            expected.unwrap_or_else(|| {
                let what = if step.must_accept { "any output" } else { "nothing" };
                format!("{what}: the answers are only compared with each other")
            }),
        ));
    }
    columns(&rows, "  ")
}

fn answer_rows(answer: &Answer, mark: &Mark, most: usize) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    if let Some(detail) = &answer.detail {
        let extras = [("usage", &detail.usage), ("meta", &detail.meta)];
        rows.extend(
            extras
                .into_iter()
                .filter_map(|(label, json)| Some(row(label, clipped(json.as_ref()?.text(), most)))),
        );
    }
    let stderr = text::tail(answer.stderr().unwrap_or_default(), STDERR_LINES, "| ");
    rows.extend(
        stderr
            .lines()
            .enumerate()
            .map(|(index, line)| row(if index == 0 { "stderr" } else { "" }, line.to_owned())),
    );
    rows.extend(mark.reason.iter().map(|reason| row("known", safe(reason))));
    rows
}

fn meaning(evidence: Evidence) -> &'static str {
    match evidence {
        Evidence::None => "nothing was compared",
        Evidence::Horizontal => {
            "implementations against each other, or against what one of them recorded"
        }
        Evidence::Vertical => "one implementation read what another wrote",
        Evidence::Absolute => "an expected value from outside, or an oracle",
    }
}
