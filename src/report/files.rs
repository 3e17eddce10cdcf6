//! The reports that a run leaves behind, and where they go.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use super::json::JsonReport;
use crate::files;
use crate::model::{Diagnostic, Event, Plan, Summary};

#[derive(Debug, Clone, Default)]
pub struct Destinations {
    /// Print the JSON report on stdout.
    pub stdout: bool,
    /// Write every report into this folder.
    pub folder: Option<PathBuf>,
}

impl Destinations {
    pub fn any(&self) -> bool {
        self.stdout || self.folder.is_some()
    }
}

pub struct Reports {
    to: Destinations,
    json: Option<JsonReport>,
    written: Vec<PathBuf>,
    /// The first thing that went wrong. Nothing is written after it.
    problem: Option<Diagnostic>,
}

fn unspooled(error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("the report cannot be written: {error}"))
}

impl Reports {
    pub fn new(to: Destinations) -> Result<Self, Diagnostic> {
        let json = to.any().then(JsonReport::new).transpose().map_err(unspooled)?;
        Ok(Self { to, json, written: Vec::new(), problem: None })
    }

    pub fn event(&mut self, event: Event<'_>) {
        let outcome = match (event, &mut self.json) {
            _ if self.problem.is_some() => return,
            (Event::Judged(result), Some(json)) => json.add(result).map_err(unspooled),
            (Event::Ended(plan, summary), _) => self.write(plan, summary),
            _ => Ok(()),
        };
        self.problem = outcome.err();
    }

    fn write(&mut self, plan: &Plan, summary: &Summary) -> Result<(), Diagnostic> {
        let Some(json) = &mut self.json else { return Ok(()) };
        if let Some(folder) = &self.to.folder {
            let path = folder.join("report.json");
            files::write_with(&path, |out| json.write(plan, summary, out))?;
            self.written.push(path);
        }
        match self.to.stdout.then(|| json.write(plan, summary, &mut io::stdout().lock())) {
            Some(Err(error)) if error.kind() != ErrorKind::BrokenPipe => Err(unspooled(error)),
            _ => Ok(()),
        }
    }

    /// The files that were written.
    pub fn finish(self) -> Result<Vec<PathBuf>, Diagnostic> {
        self.problem.map_or(Ok(self.written), Err)
    }
}
