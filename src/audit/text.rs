//! An audit as a person reads it: the ledger, the findings, and a line for each gate.

use super::outcome::RowOutcome;
use super::outcome::{GateOutcome, Outcome, Violation};
use crate::report::Console;
use crate::report::text::{Paint, columns, count, safe};

/// Without `--verbose`, no more than this many findings of a gate are printed.
const MAX_FINDINGS: usize = 20;

pub fn describe(outcome: &Outcome, console: Console) -> String {
    let paint = console.paint;
    let mut parts = Vec::from_iter(outcome.base.iter().map(|base| {
        format!("audit of the working tree against {} ({:.10})\n", safe(&base.name), base.id)
    }));
    if !outcome.ledger.is_empty() {
        parts.push(table(&outcome.ledger, paint));
    }
    let most = if console.verbose { usize::MAX } else { MAX_FINDINGS };
    for gate in &outcome.gates {
        parts.extend(gate.findings.iter().take(most).map(|found| finding(gate, found, paint)));
        if gate.findings.len() > most {
            let more = count(gate.findings.len() - most, "more finding");
            parts.push(format!("{more} of {}; --verbose prints them all\n", gate.gate));
        }
    }
    let gates = outcome.gates.iter().map(|gate| {
        let status = match gate.findings.len() {
            0 => paint.good("passed"),
            findings => paint.bad(&count(findings, "finding")),
        };
        vec![gate.gate.to_string(), status, gate.summary.clone()]
    });
    parts.push(columns(&gates.collect::<Vec<_>>(), ""));
    parts.join("\n")
}

fn finding(gate: &GateOutcome, finding: &Violation, paint: Paint) -> String {
    let Violation { place, cause, remedy, entry } = finding;
    let entry = entry.iter().flat_map(|entry| entry.lines()).map(|line| format!("    {line}\n"));
    format!(
        "{} {}  {}\n  cause: {}\n  remedy: {}\n{}",
        paint.bad("FAIL"),
        paint.strong(&gate.gate.to_string()),
        safe(place),
        safe(cause),
        safe(remedy),
        entry.collect::<String>()
    )
}

fn table(rows: &[RowOutcome], paint: Paint) -> String {
    let heading =
        ["row", "status", "cases", "needs", "reaches", "note"].map(|text| paint.strong(text));
    let rows = rows.iter().map(|row| {
        let status = match row.status {
            "covered" => paint.good(row.status),
            "failed" => paint.bad(row.status),
            other => paint.note(other),
        };
        vec![
            safe(&row.id),
            status,
            row.cases.to_string(),
            row.needs.to_string(),
            row.reaches.map_or("-".to_owned(), |evidence| evidence.to_string()),
            safe(row.issue.as_deref().or(row.desc.as_deref()).unwrap_or_default()),
        ]
    });
    columns(&[heading.to_vec()].into_iter().chain(rows).collect::<Vec<_>>(), "")
}
