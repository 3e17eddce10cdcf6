//! The CSV report: a row for each case. Later runs read it back as their baseline.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

use super::cause;
use super::changes::{Record, Run, Standing, Visit};
use super::overall::{Binding, word};
use super::spool::{self, Spool};
use super::text::count;
use crate::model::{CaseResult, Diagnostic, Plan, Summary};
use crate::sheet::{self, Sheet};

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

    pub fn add(&mut self, result: &CaseResult, standing: &Standing) -> io::Result<()> {
        let (case, verdict) = (&result.case, &result.verdict);
        self.row.clear();
        self.row.push_field(&sheet::cell(&case.id));
        self.push(verdict.status);
        self.push(verdict.evidence);
        for answer in &standing.answers {
            match answer {
                Some(status) => self.push(status),
                None => self.push(""),
            }
        }
        self.row.push_field(&sheet::cell(&case.origin.file.shown));
        self.push(case.origin.line);
        self.row.push_field(&sheet::cell(&cause::line(result)));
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
        let mut sheet = Sheet::open(path)?;
        let (Ok(column), Ok(_)) = (sheet.column("run"), sheet.column("status")) else {
            return Ok(None);
        };
        let mut rows = 0;
        // The row need not be the first any more, if someone has sorted them.
        while sheet.advance()? {
            rows += 1;
            let cell = sheet.get(column);
            if !cell.is_empty() {
                let run = serde_json::from_str(&cell)
                    .map_err(|error| sheet.error(format!("the `run` cell is damaged: {error}")))?;
                return Ok(Some(Self { path: path.to_owned(), run }));
            }
        }
        match rows {
            0 => Ok(None),
            _ => Err(Diagnostic::error("no row has a `run` cell").in_file(path.display())),
        }
    }
}

fn status<T: DeserializeOwned>(sheet: &Sheet, column: usize) -> Result<T, Diagnostic> {
    T::deserialize(StrDeserializer::<Error>::new(&sheet.get(column)))
        .map_err(|_| sheet.error(format!("`{}` is not a status", sheet.get(column))))
}

impl Record for StoredCsv {
    fn run(&self) -> &Run {
        &self.run
    }

    fn each(&self, visit: &mut Visit<'_>) -> Result<(), Diagnostic> {
        let mut sheet = Sheet::open(&self.path)?;
        let (id, overall) = (sheet.column("id")?, sheet.column("status")?);
        let columns = self.run.implementations.iter().map(|id| sheet.column(&status_column(id)));
        let columns = columns.collect::<Result<Vec<_>, _>>()?;
        let (mut standing, mut rows) = (Standing::default(), 0);
        while sheet.advance()? {
            rows += 1;
            standing.status = status(&sheet, overall)?;
            standing.answers.clear();
            for &column in &columns {
                let answered = !sheet.get(column).is_empty();
                standing.answers.push(answered.then(|| status(&sheet, column)).transpose()?);
            }
            visit(&sheet.get(id), &standing);
        }
        if rows != self.run.total {
            let cause = format!("has {}, but its run had {}", count(rows, "case"), self.run.total);
            return Err(Diagnostic::error(cause).in_file(self.path.display()));
        }
        Ok(())
    }
}
