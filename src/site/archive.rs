//! The site's `data/` folder: a small file for each run, and the details of the latest.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::reading::{CaseNumbers, Details, Run, read};
use crate::files;
use crate::model::Diagnostic;
use crate::store::Report;

const CASES: &str = "cases.json";
const LATEST: &str = "latest.json";

pub struct Archive {
    folder: PathBuf,
    pub cases: CaseNumbers,
    /// By key, and so by time.
    pub runs: BTreeMap<String, Run>,
    /// The key of the latest run, and its details.
    pub latest: (String, Details),
    /// The keys of the runs that are not saved yet.
    pub added: Vec<String>,
}

fn load<T: DeserializeOwned + Default>(path: &Path) -> Result<T, Diagnostic> {
    if path.exists() { parse(path) } else { Ok(T::default()) }
}

fn parse<T: DeserializeOwned>(path: &Path) -> Result<T, Diagnostic> {
    let shown = path.display().to_string();
    files::parse_json(&files::read_text(path, &shown, files::MAX_FILE_BYTES)?, &shown)
}

impl Archive {
    pub fn open(folder: PathBuf) -> Result<Self, Diagnostic> {
        let mut runs = BTreeMap::new();
        for entry in fs::read_dir(folder.join("runs")).into_iter().flatten().flatten() {
            if entry.path().extension().is_some_and(|extension| extension == "json") {
                let run: Run = parse(&entry.path())?;
                runs.insert(run.key(), run);
            }
        }
        let cases = CaseNumbers::new(load(&folder.join(CASES))?);
        let latest = load(&folder.join(LATEST))?;
        Ok(Self { folder, cases, runs, latest, added: Vec::new() })
    }

    pub fn add(&mut self, report: &Report) -> Result<(), Diagnostic> {
        let (run, details) = read(report, &mut self.cases)?;
        if let Some(other) = self.runs.values().next().filter(|other| other.suite != run.suite) {
            let cause = format!("is of suite `{}`, and the site of `{}`", run.suite, other.suite);
            let problem = Diagnostic::error(cause).in_file(report.path.display());
            return Err(problem.hint("give each suite a site of its own"));
        }
        let key = run.key();
        if self.runs.keys().next_back().is_none_or(|last| *last <= key) {
            self.latest = (key.clone(), details);
        }
        if !self.runs.contains_key(&key) {
            self.runs.insert(key.clone(), run);
            self.added.push(key);
        }
        Ok(())
    }

    /// The latest run, if the files agree on which it is.
    pub fn latest_run(&self) -> Result<&Run, Diagnostic> {
        let (key, details) = &self.latest;
        let numbers = || details.failures.iter().flat_map(BTreeMap::values).flatten();
        let is_sound = |run: &Run| {
            [details.failures.len(), details.unsupported.len()] == [run.scores.len(); 2]
                && numbers().all(|number| *number < self.cases.ids.len())
        };
        let last = self.runs.last_key_value().filter(|(last, run)| *last == key && is_sound(run));
        last.map(|(_, run)| run).ok_or_else(|| {
            Diagnostic::error("does not describe the latest run of the site")
                .in_file(self.folder.join(LATEST).display())
                .hint("add that run's report again, or a later one")
        })
    }

    /// The numbers go first, so that a save that is cut short leaves no run without its cases.
    pub fn save(&self) -> Result<(), Diagnostic> {
        self.write(CASES, &self.cases.ids)?;
        self.added
            .iter()
            .try_for_each(|key| self.write(&format!("runs/{key}.json"), &self.runs[key]))?;
        self.write(LATEST, &self.latest)
    }

    fn write(&self, name: &str, value: &impl Serialize) -> Result<(), Diagnostic> {
        let text = serde_json::to_string(value).expect("its keys are strings");
        write_if_changed(&self.folder.join(name), &text)
    }
}

pub fn write_if_changed(path: &Path, text: &str) -> Result<(), Diagnostic> {
    match fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        true => Ok(()),
        false => files::write(path, text),
    }
}
