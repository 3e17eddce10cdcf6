//! A finding as two columns: what was wanted, and what was answered.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use serde::Serialize;
use similar::{Algorithm, capture_diff_slices_deadline, group_diff_ops};

use super::detail::Excerpt;
use crate::json::{Json, Pointer};
use crate::model::{CaseResult, Difference, Expectation, Finding, FindingKind, Group, Outcome};
use crate::report::failure::{names, place};

const MAX_ROWS: usize = 40;
const LINE_BYTES: usize = 200;
const CONTEXT_LINES: usize = 2;
const PATIENCE: Duration = Duration::from_millis(50);

#[derive(Serialize)]
pub struct Sides {
    who: [String; 2],
    #[serde(flatten)]
    view: View,
}

#[derive(Serialize)]
#[serde(untagged)]
enum View {
    /// Answers of different kinds have no place at which they differ.
    Whole {
        whole: [Excerpt; 2],
    },
    Placed {
        place: String,
        difference: Difference,
        lines: Vec<Row>,
    },
}

/// A line of each side, with its number. Neither is there between two hunks.
type Row = [Option<(usize, String)>; 2];

fn output(outcome: &Outcome) -> Option<&Json> {
    match outcome {
        Outcome::Output(output) => Some(output),
        _ => None,
    }
}

impl Sides {
    /// Each group that departs from the finding's reference, beside that reference.
    pub fn of(result: &CaseResult, finding: &Finding) -> Vec<Self> {
        let Some(first) = finding.groups.first() else { return Vec::new() };
        let said = |group: &Group| &result.answers[group.answers[0]].outcome;
        let expected = result.case.steps[finding.step].expected.as_ref();
        let expected = expected.filter(|_| finding.kind == FindingKind::Expected);
        let wanted = match expected {
            Some(Expectation::Output(wanted)) => Some(wanted),
            Some(Expectation::Rejection { .. }) => None,
            None => output(said(first)),
        };
        let view = |group: &Group| match &group.difference {
            Some(difference) => View::Placed {
                place: place(difference),
                difference: difference.clone(),
                lines: lines([wanted, output(said(group))], &difference.pointer)
                    .unwrap_or_default(),
            },
            None => {
                let left = expected.map(Excerpt::of_expectation);
                let left = left.unwrap_or_else(|| Excerpt::of_outcome(said(first)));
                View::Whole { whole: [left, Excerpt::of_outcome(said(group))] }
            }
        };
        let reference = expected.map_or(names(result, [first]), |_| "expected".to_owned());
        let others = finding.groups.iter().skip(usize::from(expected.is_none() || !first.blamed));
        let sides =
            |group| Self { who: [reference.clone(), names(result, [group])], view: view(group) };
        others.map(sides).collect()
    }
}

/// Where both outputs hold a text of several lines at `pointer`, the first lines that differ.
fn lines(outputs: [Option<&Json>; 2], pointer: &Pointer) -> Option<Vec<Row>> {
    let [left, right] = outputs.map(|output| output?.node().at(pointer)?.as_str());
    let texts: [Cow<'_, str>; 2] = [left?, right?];
    let [left, right] = texts.each_ref().map(|text| Vec::from_iter(text.split_inclusive('\n')));
    if left.len().max(right.len()) < 2 {
        return None;
    }
    let deadline = Some(Instant::now() + PATIENCE);
    let edits = capture_diff_slices_deadline(Algorithm::Myers, &left, &right, deadline);
    let mut rows = Vec::new();
    for hunk in group_diff_ops(edits, CONTEXT_LINES).into_iter().take(MAX_ROWS) {
        rows.extend((!rows.is_empty()).then_some([None, None]));
        for edit in hunk {
            let (mut old, mut new) = (edit.old_range(), edit.new_range());
            let pairs = (0..old.len().max(new.len()).min(MAX_ROWS)).map(|_| {
                row([old.next().map(|at| (at, left[at])), new.next().map(|at| (at, right[at]))])
            });
            rows.extend(pairs);
        }
    }
    if rows.len() >= MAX_ROWS {
        rows.truncate(MAX_ROWS);
        rows.push([None, None]);
    }
    Some(rows)
}

/// Long lines are cut to the part in which they begin to differ.
fn row(lines: [Option<(usize, &str)>; 2]) -> Row {
    let [left, right] = lines.map(|line| line.map_or("", |(_, text)| text));
    let differs = left.bytes().zip(right.bytes()).position(|(left, right)| left != right);
    let at = if left == right { 0 } else { differs.unwrap_or(left.len().min(right.len())) };
    let start = left.floor_char_boundary(at.saturating_sub(LINE_BYTES / 2));
    lines.map(|line| {
        let (index, text) = line?;
        let end = text.floor_char_boundary(start + LINE_BYTES);
        let [before, after] = [start > 0, end < text.len()].map(|cut| if cut { "…" } else { "" });
        Some((index + 1, [before, &text[start..end], after].concat()))
    })
}
