//! The table of groups by implementation.

use std::collections::HashMap;

use super::text::{Paint, clipped, columns, count};
use crate::model::{CaseResult, CaseStatus, Identity, Status, Tally};

/// With more groups than this, only those with a failure get a row.
const MAX_ROWS: usize = 60;
/// The same where failures follow the table, and need the room.
const MAX_ROWS_BEFORE_FAILURES: usize = 16;

#[derive(Default)]
pub struct Table {
    rows: Vec<Row>,
    by_group: HashMap<String, usize>,
    /// The row of the last case, which is nearly always the next one's too.
    last: usize,
}

#[derive(Clone)]
struct Row {
    group: String,
    cases: Tally,
    cells: Vec<Tally>,
}

impl Row {
    fn new(group: &str, implementations: usize) -> Self {
        Self {
            group: group.to_owned(),
            cases: Tally::default(),
            cells: vec![Tally::default(); implementations],
        }
    }

    fn absorb(&mut self, other: &Row) {
        let pairs =
            self.cells.iter_mut().zip(&other.cells).chain([(&mut self.cases, &other.cases)]);
        pairs.for_each(|(ours, theirs)| *ours += *theirs);
    }

    fn cells(&self, paint: Paint) -> Vec<String> {
        let cell = |tally: &Tally| match tally {
            Tally { total: 0, .. } => paint.faint("-"),
            Tally { failed: 1.., passed, .. } => paint.bad(&format!("{passed} {}", marks(tally))),
            Tally { passed, total, .. } if passed == total => paint.good(&passed.to_string()),
            Tally { passed, .. } => format!(
                "{passed} {}",
                paint.status(
                    if tally.known > 0 { Status::Known } else { Status::Ignored },
                    &marks(tally)
                )
            ),
        };
        [clipped(&self.group, 70), self.cases.total.to_string()]
            .into_iter()
            .chain(self.cells.iter().map(cell))
            .collect()
    }
}

fn marks(tally: &Tally) -> String {
    let parts = [(tally.failed, 'F'), (tally.known, 'K'), (tally.skipped, 'S')]
        .into_iter()
        .filter(|(count, _)| *count > 0);
    parts.map(|(count, mark)| format!("{count}{mark}")).collect::<Vec<_>>().join(" ")
}

impl Table {
    pub fn add(&mut self, result: &CaseResult, implementations: &[Identity]) {
        let group = result.case.group();
        if self.rows.get(self.last).is_none_or(|row| row.group != group) {
            self.last = *self.by_group.entry(group.to_owned()).or_insert_with(|| {
                self.rows.push(Row::new(group, implementations.len()));
                self.rows.len() - 1
            });
        }
        let row = &mut self.rows[self.last];
        row.cases.add(result.verdict.status);
        for (identity, cell) in implementations.iter().zip(&mut row.cells) {
            let skipped = result.case.skip.as_ref().map(|_| CaseStatus::Skipped);
            result
                .status_of(&identity.id)
                .map(Status::earns)
                .or(skipped)
                .into_iter()
                .for_each(|status| cell.add(status));
        }
    }

    pub fn render(&self, implementations: &[Identity], all_rows: bool, paint: Paint) -> String {
        if self.rows.is_empty() || implementations.is_empty() {
            return String::new();
        }
        let names = implementations.iter().map(|identity| identity.id.as_str());
        let mut lines = vec![
            ["group", "cases"].into_iter().chain(names).map(|name| paint.strong(name)).collect(),
        ];
        let (mut total, mut others, mut folded) =
            (Row::new("total", implementations.len()), Row::new("", implementations.len()), 0);
        let failed = self.rows.iter().any(|row| row.cases.failed > 0);
        let most = if failed { MAX_ROWS_BEFORE_FAILURES } else { MAX_ROWS };
        for row in &self.rows {
            total.absorb(row);
            if all_rows || self.rows.len() <= most || (row.cases.failed > 0 && lines.len() <= most)
            {
                lines.push(row.cells(paint));
            } else {
                others.absorb(row);
                folded += 1;
            }
        }
        others.group = format!("({}; see --verbose)", count(folded, "group"));
        lines.extend((folded > 0 && lines.len() > 1).then(|| others.cells(paint)));
        lines.extend((self.rows.len() > 1).then(|| total.cells(paint)));
        let plain = total.cells.iter().all(|cell| cell.passed == cell.total);
        let legend = if plain {
            String::new()
        } else {
            paint.faint("Each cell counts passes, then F failed, K known, S skipped.") + "\n"
        };
        columns(&lines, "") + &legend
    }
}
