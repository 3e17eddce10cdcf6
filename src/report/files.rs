//! The reports that a run leaves behind, and where they go.

use std::io::{self, ErrorKind};
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::SystemTime;

use super::causes::Causes;
use super::changes::{Change, Changes, Comparison, Run, Statuses};
use super::console::{Console, Stream};
use super::csv::CsvReport;
use super::earlier::against_folder;
use super::github::{GithubJob, GithubReport};
use super::html::HtmlReport;
use super::json::{JsonReport, Outputs};
use super::junit::JunitReport;
use super::overall::short;
use super::text::{Paint, safe};
use crate::files;
use crate::model::{CaseResult, Diagnostic, Event, Plan, Problems, Selection, Summary};

#[derive(Debug, Clone, Default)]
pub struct Destinations {
    /// Print the JSON report on stdout.
    pub stdout: bool,
    /// Write every report into this folder.
    pub folder: Option<PathBuf>,
    pub outputs: Outputs,
    /// The top of the repository that holds the config.
    pub repository: Option<PathBuf>,
    /// Tell this job of GitHub Actions.
    pub github: Option<GithubJob>,
    /// For the examples that the causes keep for a terminal.
    pub paint: Paint,
}

impl Destinations {
    /// Whether a report is wanted that names the commit and the corpus.
    pub fn any(&self) -> bool {
        self.stdout || self.folder.is_some()
    }
}

/// The reports that go only to a folder.
struct Folder {
    path: PathBuf,
    junit: JunitReport,
    csv: CsvReport,
    html: HtmlReport,
    comparison: Option<Comparison>,
    /// Of the latest case. It is kept to reuse its memory.
    statuses: Statuses,
}

pub struct Reports {
    pub causes: Causes,
    stdout: bool,
    plan: Option<Plan>,
    json: Option<JsonReport>,
    folder: Option<Folder>,
    github: Option<GithubReport>,
    /// What the user is told at the end.
    notice: String,
    warnings: Vec<Diagnostic>,
    /// The first thing that went wrong. Nothing is written after it.
    problem: Option<Diagnostic>,
}

fn unspooled(error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("the report cannot be written: {error}"))
}

/// Such as `20260131T060000.123Z-1a2b3c4d5e`, which sorts by time.
fn stem(plan: &Plan) -> String {
    let time = humantime::format_rfc3339_millis(plan.started).to_string().replace(['-', ':'], "");
    format!("{time}-{}", plan.commit.as_deref().map_or("nocommit", short))
}

impl Folder {
    fn new(path: PathBuf, repository: Option<PathBuf>) -> io::Result<Self> {
        let (junit, csv, html) =
            (JunitReport::new(repository)?, CsvReport::new()?, HtmlReport::new()?);
        Ok(Self { path, junit, csv, html, comparison: None, statuses: Statuses::default() })
    }

    fn add(
        &mut self,
        result: &CaseResult,
        plan: &Plan,
        groups: &[usize],
    ) -> io::Result<Option<Change>> {
        self.statuses.set(result, plan);
        let change =
            self.comparison.as_mut().and_then(|it| it.add(&result.case.id, &self.statuses));
        self.junit.add(result, plan)?;
        self.csv.add(result, plan, &self.statuses)?;
        self.html.add(result, plan, &self.statuses, change, groups)?;
        Ok(change)
    }

    fn write(
        self,
        json: &mut JsonReport,
        plan: &Plan,
        summary: &Summary,
        changes: Option<&Changes>,
        causes: &Causes,
    ) -> Result<[PathBuf; 4], Diagnostic> {
        let [csv, html] = ["csv", "html"].map(|extension| format!("{}.{extension}", stem(plan)));
        let paths = ["report.json", "junit.xml", &csv, &html].map(|name| self.path.join(name));
        let Self { junit, csv, html, .. } = self;
        // Each waits for the disk, which is most of what is left to do.
        thread::scope(|scope| {
            let others = [
                scope.spawn(|| files::write_with(&paths[1], |out| junit.write(plan, summary, out))),
                scope.spawn(|| files::write_with(&paths[2], |out| csv.write(plan, summary, out))),
                scope.spawn(|| {
                    files::write_with(&paths[3], |out| {
                        html.write(plan, summary, changes, causes, out)
                    })
                }),
            ];
            files::write_with(&paths[0], |out| json.write(plan, summary, &causes.list, out))?;
            others.into_iter().try_for_each(|it| it.join().unwrap_or_else(|it| resume_unwind(it)))
        })?;
        Ok(paths)
    }
}

impl Reports {
    pub fn new(to: Destinations) -> Result<Self, Diagnostic> {
        Ok(Self {
            causes: Causes::new(to.paint),
            stdout: to.stdout,
            plan: None,
            json: to.any().then(|| JsonReport::new(to.outputs)).transpose().map_err(unspooled)?,
            folder: to
                .folder
                .map(|path| Folder::new(path, to.repository))
                .transpose()
                .map_err(unspooled)?,
            github: to.github.map(GithubReport::new),
            notice: String::new(),
            warnings: Vec::new(),
            problem: None,
        })
    }

    /// The reports of a run that `problems` kept from beginning.
    pub fn refused(to: Destinations, suite: &str, problems: &Problems) -> Result<Self, Diagnostic> {
        let plan = Plan {
            suite: suite.to_owned(),
            started: SystemTime::now(),
            commit: None,
            selection: Selection::default(),
            shard: None,
            shuffle: None,
            implementations: Vec::new(),
            command: String::new(),
        };
        let errors = problems.0.iter().filter(|problem| problem.is_error()).cloned().collect();
        let mut reports = Self::new(to)?;
        reports.event(Event::Ended(&plan, &Summary { errors, ..Summary::default() }));
        Ok(reports)
    }

    pub fn event(&mut self, event: Event<'_>) {
        match (event, &self.plan) {
            (Event::Began(plan), _) => self.begin(plan),
            (Event::Judged(result), Some(plan)) => {
                let groups = self.causes.add(result, plan);
                if self.problem.is_none() {
                    self.problem = self.add(result, &groups).map_err(unspooled).err();
                }
            }
            (Event::Ended(plan, summary), _) => {
                self.causes.finish(plan);
                if self.problem.is_none() {
                    self.problem = self.end(plan, summary).err();
                }
            }
            _ => {}
        }
    }

    fn begin(&mut self, plan: &Plan) {
        if let Some(Folder { path, comparison, .. }) = &mut self.folder {
            *comparison = against_folder(path, &Run::planned(plan), &mut self.warnings);
        }
        self.plan = Some(plan.clone());
    }

    fn add(&mut self, result: &CaseResult, groups: &[usize]) -> io::Result<()> {
        let Some(plan) = &self.plan else { return Ok(()) };
        let causes = groups.iter().map(|number| self.causes.groups[*number].id());
        self.json.as_mut().map(|json| json.add(result, causes.collect())).transpose()?;
        let change =
            self.folder.as_mut().map(|folder| folder.add(result, plan, groups)).transpose()?;
        if let Some(github) = &mut self.github {
            github.add(result, plan, change.flatten());
        }
        Ok(())
    }

    fn end(&mut self, plan: &Plan, summary: &Summary) -> Result<(), Diagnostic> {
        let comparison = self.folder.as_mut().and_then(|folder| folder.comparison.take());
        let changes = comparison.and_then(|comparison| {
            comparison.finish(summary.complete).map_err(|it| self.warnings.push(it)).ok()
        });
        if let Some(github) = &self.github {
            self.notice += &github.annotations(summary);
            self.warnings.extend(github.summarise(plan, summary, changes.as_ref()).err());
        }
        self.notice.extend(changes.as_ref().map(Changes::headline));
        let (Some(json), causes) = (&mut self.json, &self.causes) else { return Ok(()) };
        if let Some(folder) = self.folder.take() {
            let wrote = |path: &Path| format!("wrote {}\n", safe(&path.to_string_lossy()));
            let paths = folder.write(json, plan, summary, changes.as_ref(), causes)?;
            self.notice.extend(paths.iter().map(|path| wrote(path)));
        }
        match self.stdout.then(|| {
            json.write(plan, summary, &causes.list, &mut Stream::json(io::stdout().lock()))
        }) {
            Some(Err(error)) if error.kind() != ErrorKind::BrokenPipe => Err(unspooled(error)),
            _ => Ok(()),
        }
    }

    /// Prints the annotations, what changed, and which files were written.
    pub fn finish(self, console: Console) -> Result<(), Diagnostic> {
        console.diagnostics(&self.warnings);
        console.print(&self.notice);
        self.problem.map_or(Ok(()), Err)
    }
}
