//! The ledger: what must be covered, by which cases, and on how much evidence.

use std::collections::BTreeSet;
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;

use super::inventory::{Entry, Inventory};
use super::outcome::{Gate, GateOutcome, RowOutcome, Violation, toml_string};
use crate::config::{Checker, Config, Document};
use crate::model::{Diagnostic, Evidence, Problems, nearest};
use crate::report::text::count;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Ledger {
    #[serde(rename = "row")]
    pub rows: Vec<Row>,
}

/// A construct or wire primitive. It has `cases`, or else a `status` and an `issue`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Row {
    pub id: String,
    /// For the reader.
    desc: Option<String>,
    /// Ids or patterns.
    #[serde(default)]
    cases: Vec<String>,
    /// What each of the cases must reach.
    #[serde(default = "absolute")]
    pub evidence: Evidence,
    status: Option<Status>,
    /// Where the gap is tracked.
    #[serde(default)]
    issue: String,
}

#[derive(Debug, Deserialize, JsonSchema)]
enum Status {
    #[serde(rename = "UNCOVERED")]
    Uncovered,
}

fn absolute() -> Evidence {
    Evidence::Absolute
}

impl Ledger {
    /// The config's ledger, which is empty if it names none.
    pub fn load(config: &Config) -> Result<Self, Problems> {
        let Some(name) = &config.audit.ledger else { return Ok(Self::default()) };
        let path = config.file.parent().unwrap_or(Path::new("")).join(name);
        Document::open(&path)?.read(false, Self::check_file)
    }

    fn check_file(&self, at: &mut Checker) {
        at.unique("row", &self.rows, |row| &row.id);
        at.each("row", &self.rows, |row, at| {
            if row.evidence == Evidence::None {
                let hint = "ask for horizontal, vertical or absolute, or mark the row UNCOVERED";
                at.report("evidence", Diagnostic::error("`none` covers nothing").hint(hint));
            }
        });
    }

    pub fn uncovered(&self) -> usize {
        self.rows.iter().filter(|row| row.is_uncovered()).count()
    }

    pub fn check(&self, config: &Config, cases: &Inventory) -> (GateOutcome, Vec<RowOutcome>) {
        let file = config.audit.ledger.clone().unwrap_or_default().display().to_string();
        let (required, mut findings, mut table) = (&config.audit.required, Vec::new(), Vec::new());
        for row in &self.rows {
            let (outcome, mut own) = row.check(&file, cases);
            if !required.contains(&row.id) {
                let cause = format!("the row `{}` is not required, so it could be deleted", row.id);
                let remedy = format!("add it to `required` in {}:", config.file.display());
                own.push(
                    Violation::new(&file, cause, remedy).with_entry(toml_string(&row.id) + ","),
                );
            }
            table.push(if own.is_empty() {
                outcome
            } else {
                RowOutcome { status: "failed", ..outcome }
            });
            findings.extend(own);
        }
        for id in required.iter().filter(|id| self.rows.iter().all(|row| row.id != **id)) {
            let cause = format!("the required row `{id}` is missing");
            let remedy = "add it with its `cases`, or until it has some:";
            findings.push(Violation::new(&file, cause, remedy).with_entry(uncovered_entry(id)));
        }
        let summary = format!("{}, {} uncovered", count(self.rows.len(), "row"), self.uncovered());
        (GateOutcome { gate: Gate::Ledger, summary, findings }, table)
    }
}

fn uncovered_entry(id: &str) -> String {
    format!("[[row]]\nid = {}\nstatus = \"UNCOVERED\"\nissue = \"\"\n", toml_string(id))
}

impl Row {
    pub fn is_uncovered(&self) -> bool {
        self.status.is_some()
    }

    fn check(&self, file: &str, inventory: &Inventory) -> (RowOutcome, Vec<Violation>) {
        let finding = |(cause, remedy): (String, String)| {
            Violation::new(file, format!("the row `{}` {cause}", self.id), remedy)
        };
        let mut findings = Vec::from_iter(self.misshapen().map(|(cause, remedy)| {
            finding((cause.to_owned(), remedy.to_owned())).with_entry(uncovered_entry(&self.id))
        }));
        let (mut seen, mut reaches) = (BTreeSet::new(), Vec::new());
        for pattern in &self.cases {
            let selected = inventory.select(pattern);
            findings.extend(selected.is_empty().then(|| finding(unmatched(pattern, inventory))));
            for entry in selected.into_iter().filter(|entry| seen.insert(&entry.id)) {
                reaches.push(entry.reach.evidence);
                findings.extend(self.shortfall(entry).map(finding));
            }
        }
        let outcome = RowOutcome {
            id: self.id.clone(),
            desc: self.desc.clone(),
            status: if self.is_uncovered() { "UNCOVERED" } else { "covered" },
            cases: seen.len(),
            needs: self.evidence,
            reaches: reaches.into_iter().min(),
            issue: Some(self.issue.clone()).filter(|issue| !issue.is_empty()),
        };
        (outcome, findings)
    }

    fn misshapen(&self) -> Option<(&'static str, &'static str)> {
        match (self.cases.is_empty(), self.is_uncovered()) {
            (false, true) => {
                Some(("has cases and is also UNCOVERED", "drop its `status`, or write:"))
            }
            (true, false) => {
                Some(("has no cases and is not UNCOVERED", "list its `cases`, or write:"))
            }
            (true, true) if self.issue.trim().is_empty() => {
                Some(("is UNCOVERED with no issue", "say where the gap is tracked:"))
            }
            _ => None,
        }
    }

    fn shortfall(&self, entry: &Entry) -> Option<(String, String)> {
        let (id, reach, needs) = (&entry.id, entry.reach, self.evidence);
        if let Some(skip) = &entry.skip {
            let cause = format!("counts on `{id}`, which is skipped: {}", skip.reason);
            return Some((cause, "run the case again, or list one that runs".to_owned()));
        }
        let wanted = match needs {
            Evidence::Absolute => "an expected value from outside the implementations",
            Evidence::Vertical => "`cross`, or an expected value from outside the implementations",
            _ => "an expected value, or two implementations to compare",
        };
        (reach.evidence < needs).then(|| {
            let (reaches, because) = (reach.evidence, reach.because);
            (
                format!("needs {needs} evidence, and `{id}` reaches {reaches}: {because}"),
                format!("in its place, list a case with {wanted}"),
            )
        })
    }
}

fn unmatched(pattern: &str, inventory: &Inventory) -> (String, String) {
    let remedy = match nearest(pattern, inventory.entries.iter().map(|entry| &entry.id)).first() {
        Some(near) => format!("add the case, or name one that exists, such as `{near}`"),
        None => "add the case; `orchestrator --list` prints the ids that exist".to_owned(),
    };
    (format!("counts on `{pattern}`, which matches no case"), remedy)
}
