//! The CSV report: a row for each case. Later runs read it back as their baseline.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

use super::cause;
use super::changes::{Record, Run, Statuses, Visit};
use super::overall::{Binding, word};
use super::spool::{self, Spool};
use super::text::count;
use crate::model::{CaseResult, Diagnostic, Plan, Summary};
use crate::spreadsheet::{self, CsvFile};

fn status_column(implementation: &str) -> String {
    format!("status:{implementation}")
}

/// Such as `go:1a2b3c4d zig:5e6f7a8b`: a digest of each failed answer. It is the last column.
const WRONG: &str = "wrong_answers";

/// These columns describe the run, and are filled in the first row alone.
const ABOUT: [&str; 3] = ["outcome", "run", "implementations"];

pub struct CsvReport {
    /// Held back until the run has ended.
    first: Option<(csv::StringRecord, String)>,
    rest: csv::Writer<Spool>,
    row: csv::StringRecord,
    scratch: String,
}

impl CsvReport {
    pub fn new() -> io::Result<Self> {
        let (row, scratch) = Default::default();
        Ok(Self { first: None, rest: csv::Writer::from_writer(spool::new()?), row, scratch })
    }

    fn push(&mut self, word: impl Display) {
        self.scratch.clear();
        let _ = write!(self.scratch, "{word}");
        self.row.push_field(&self.scratch);
    }

    pub fn add(&mut self, result: &CaseResult, plan: &Plan, statuses: &Statuses) -> io::Result<()> {
        let (case, verdict) = (&result.case, &result.verdict);
        self.row.clear();
        self.row.push_field(&spreadsheet::cell(&case.id));
        self.push(verdict.status);
        self.push(verdict.evidence);
        for answer in &statuses.answers {
            match answer {
                Some(status) => self.push(status),
                None => self.push(""),
            }
        }
        self.row.push_field(&spreadsheet::cell(&case.origin.file.shown));
        self.push(case.origin.line);
        self.row.push_field(&spreadsheet::cell(&cause::line(result)));
        let wrong = statuses
            .wrong
            .iter()
            .map(|(place, digest)| format!("{}:{digest:08x}", plan.implementations[*place].id));
        let wrong = spreadsheet::cell(&Vec::from_iter(wrong).join(" ")).into_owned();
        if self.first.is_none() {
            self.first = Some((self.row.clone(), wrong));
            return Ok(());
        }
        self.row.extend(ABOUT.map(|_| ""));
        self.row.push_field(&wrong);
        Ok(self.rest.write_byte_record(self.row.as_byte_record())?)
    }

    pub fn write(self, plan: &Plan, summary: &Summary, out: &mut impl Write) -> io::Result<()> {
        let mut head = csv::Writer::from_writer(&mut *out);
        let mut header = csv::StringRecord::from(vec!["id", "status", "evidence"]);
        header.extend(plan.implementations.iter().map(|identity| status_column(&identity.id)));
        header.extend(["file", "line", "detail"].into_iter().chain(ABOUT).chain([WRONG]));
        head.write_record(&header)?;
        if let Some((mut first, wrong)) = self.first {
            let run = Run::ended(plan, summary);
            let bindings = Vec::from_iter(plan.implementations.iter().map(Binding::of));
            first.push_field(&word(summary).to_lowercase());
            first.extend([serde_json::to_string(&run)?, serde_json::to_string(&bindings)?, wrong]);
            head.write_record(&first)?;
        }
        head.flush()?;
        drop(head);
        spool::copy(&mut self.rest.into_inner().map_err(|error| error.into_error())?, out)
    }
}

/// A CSV report of an earlier run.
pub struct StoredCsv {
    path: PathBuf,
    run: Run,
}

impl StoredCsv {
    /// `None` for a CSV file of another kind, and for the report of a run that had no case.
    pub fn open(path: &Path) -> Result<Option<Self>, Diagnostic> {
        let mut saved = CsvFile::open(path)?;
        let (Ok(column), Ok(_)) = (saved.column("run"), saved.column("status")) else {
            return Ok(None);
        };
        let mut rows = 0;
        // The row need not be the first any more, if someone has sorted them.
        while saved.advance()? {
            rows += 1;
            let cell = saved.get(column);
            if !cell.is_empty() {
                let mut run: Run = serde_json::from_str(&cell)
                    .map_err(|error| saved.error(format!("the `run` cell is damaged: {error}")))?;
                if run.versions.is_empty() {
                    run.versions = versions(&saved).unwrap_or_default();
                }
                return Ok(Some(Self { path: path.to_owned(), run }));
            }
        }
        match rows {
            0 => Ok(None),
            _ => Err(Diagnostic::error("no row has a `run` cell").in_file(path.display())),
        }
    }
}

/// From this row's `implementations` cell, where the `run` cell of an older report lacks them.
fn versions(saved: &CsvFile) -> Option<Vec<String>> {
    #[derive(serde::Deserialize)]
    struct Named {
        name: String,
        version: String,
    }
    let all: Vec<Named> = serde_json::from_str(&saved.get(saved.column(ABOUT[2]).ok()?)).ok()?;
    Some(all.iter().map(|one| format!("{} {}", one.name, one.version)).collect())
}

fn status<T: DeserializeOwned>(saved: &CsvFile, column: usize) -> Result<T, Diagnostic> {
    T::deserialize(StrDeserializer::<Error>::new(&saved.get(column)))
        .map_err(|_| saved.error(format!("`{}` is not a status", saved.get(column))))
}

impl Record for StoredCsv {
    fn run(&self) -> &Run {
        &self.run
    }

    fn each(&self, visit: &mut Visit<'_>) -> Result<(), Diagnostic> {
        let mut saved = CsvFile::open(&self.path)?;
        let (id, overall) = (saved.column("id")?, saved.column("status")?);
        let columns = self.run.implementations.iter().map(|id| saved.column(&status_column(id)));
        let columns = columns.collect::<Result<Vec<_>, _>>()?;
        let wrong = saved.column(WRONG).ok();
        let wrong_answer = |word: &str| {
            let (id, digest) = word.rsplit_once(':')?;
            let place = self.run.implementations.iter().position(|other| other == id)?;
            Some((place, u32::from_str_radix(digest, 16).ok()?))
        };
        let (mut statuses, mut rows) = (Statuses::default(), 0);
        while saved.advance()? {
            rows += 1;
            statuses.status = status(&saved, overall)?;
            statuses.answers.clear();
            for &column in &columns {
                let answered = !saved.get(column).is_empty();
                statuses.answers.push(answered.then(|| status(&saved, column)).transpose()?);
            }
            let words = wrong.map(|column| saved.get(column)).unwrap_or_default();
            statuses.wrong = words.split(' ').filter_map(wrong_answer).collect();
            visit(&saved.get(id), &statuses);
        }
        if rows != self.run.total {
            let cause = format!("has {}, but its run had {}", count(rows, "case"), self.run.total);
            return Err(Diagnostic::error(cause).in_file(self.path.display()));
        }
        Ok(())
    }
}
