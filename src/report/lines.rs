//! Where two texts of several lines differ, line by line.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use similar::{Algorithm, capture_diff_slices_deadline, group_diff_ops};

use super::failure::names;
use super::text::{Paint, safe};
use crate::json::{Json, Pointer};
use crate::model::{CaseResult, Expectation, Finding, FindingKind, Group, Outcome};

const MAX_ROWS: usize = 40;
const LINE_BYTES: usize = 200;
const CONTEXT_LINES: usize = 2;
const PATIENCE: Duration = Duration::from_millis(50);

/// A line of each side, with its number. Neither is there between two hunks.
pub type Row = [Option<(usize, String)>; 2];

fn output(outcome: &Outcome) -> Option<&Json> {
    match outcome {
        Outcome::Output(output) => Some(output),
        _ => None,
    }
}

/// The lines in which a group departs from its finding's reference.
pub fn differing_lines(result: &CaseResult, finding: &Finding, group: &Group) -> Option<Vec<Row>> {
    let said = |group: &Group| output(&result.answers[group.answers[0]].outcome);
    let wanted = match (finding.kind, &result.case.steps[finding.step].expected) {
        (FindingKind::Expected, Some(Expectation::Output(wanted))) => Some(wanted),
        (FindingKind::Expected, Some(_)) => None,
        _ => said(finding.groups.first()?),
    };
    lines([wanted, said(group)], &group.difference.as_ref()?.pointer)
}

/// For a terminal, a unified diff of each such group of a case.
pub fn line_diffs(result: &CaseResult, paint: Paint) -> String {
    let findings = result.verdict.findings.iter().filter(|it| it.kind != FindingKind::AlsoDisagree);
    let diff = |(finding, group): (&Finding, &Group)| {
        let rows = differing_lines(result, finding, group)?;
        let reference = match finding.kind {
            FindingKind::Expected => "expected".to_owned(),
            _ => names(result, finding.groups.first()),
        };
        let title = format!("  line by line, - {reference}, + {}\n", names(result, [group]));
        let changed =
            |row: &Row| row[0].as_ref().map(|it| &it.1) != row[1].as_ref().map(|it| &it.1);
        let runs = rows.chunk_by(|left, right| changed(left) && changed(right));
        let lines = runs.flat_map(|run| match run {
            [[None, None]] => vec!["    ...".to_owned()],
            [row] if !changed(row) => side(run, 0, ' ').collect(),
            _ => {
                let removed = side(run, 0, '-').map(|line| paint.good(&line));
                removed.chain(side(run, 1, '+').map(|line| paint.bad(&line))).collect()
            }
        });
        Some(lines.fold(title, |out, line| out + &line + "\n"))
    };
    findings
        .flat_map(|it| it.groups.iter().map(move |group| (it, group)))
        .filter_map(diff)
        .collect()
}

fn side(rows: &[Row], side: usize, sign: char) -> impl Iterator<Item = String> {
    rows.iter().filter_map(move |row| row[side].as_ref()).map(move |(number, text)| {
        let (text, end) =
            text.strip_suffix('\n').map_or((&**text, " (no line end)"), |it| (it, ""));
        let end = if text.ends_with('…') { "" } else { end };
        format!("    {sign}{number:>5} {}{end}", safe(text))
    })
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
