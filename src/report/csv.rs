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

/// The last columns. They describe the run, and are filled in the first row alone.
const ABOUT: [&str; 3] = ["outcome", "run", "implementations"];

pub struct CsvReport {
    /// Held back until the run has ended.
    first: Option<csv::StringRecord>,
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

    pub fn add(&mut self, result: &CaseResult, statuses: &Statuses) -> io::Result<()> {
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
        if self.first.is_none() {
            self.first = Some(self.row.clone());
            return Ok(());
        }
        self.row.extend(ABOUT.map(|_| ""));
        Ok(self.rest.write_byte_record(self.row.as_byte_record())?)
    }

    pub fn write(self, plan: &Plan, summary: &Summary, out: &mut impl Write) -> io::Result<()> {
        let mut head = csv::Writer::from_writer(&mut *out);
        let mut header = csv::StringRecord::from(vec!["id", "status", "evidence"]);
        header.extend(plan.implementations.iter().map(|identity| status_column(&identity.id)));
        header.extend(["file", "line", "detail"].into_iter().chain(ABOUT));
        head.write_record(&header)?;
        if let Some(mut first) = self.first {
            let run = Run::ended(plan, summary);
            let bindings = Vec::from_iter(plan.implementations.iter().map(Binding::of));
            first.push_field(&word(summary).to_lowercase());
            first.extend([serde_json::to_string(&run)?, serde_json::to_string(&bindings)?]);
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
                let run = serde_json::from_str(&cell)
                    .map_err(|error| saved.error(format!("the `run` cell is damaged: {error}")))?;
                return Ok(Some(Self { path: path.to_owned(), run }));
            }
        }
        match rows {
            0 => Ok(None),
            _ => Err(Diagnostic::error("no row has a `run` cell").in_file(path.display())),
        }
    }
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
        let (mut statuses, mut rows) = (Statuses::default(), 0);
        while saved.advance()? {
            rows += 1;
            statuses.status = status(&saved, overall)?;
            statuses.answers.clear();
            for &column in &columns {
                let answered = !saved.get(column).is_empty();
                statuses.answers.push(answered.then(|| status(&saved, column)).transpose()?);
            }
            visit(&saved.get(id), &statuses);
        }
        if rows != self.run.total {
            let cause = format!("has {}, but its run had {}", count(rows, "case"), self.run.total);
            return Err(Diagnostic::error(cause).in_file(self.path.display()));
        }
        Ok(())
    }
}
