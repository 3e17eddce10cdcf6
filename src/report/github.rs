//! Under GitHub Actions: annotations on the vectors' lines, and a job summary in Markdown.

use std::fmt::Write as _;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::cause;
use super::changes::{Change, Changes};
use super::failure::failure;
use super::overall::{Trouble, counts, facts, troubles, word};
use super::text::{Paint, clipped, count};
use crate::files::slashed;
use crate::model::{CaseResult, CaseStatus, Diagnostic, Plan, Summary};

/// GitHub shows so many error annotations of one step.
const ANNOTATIONS: usize = 10;
/// The entries of each list in the summary, which may take up to 1 MiB.
const MOST: usize = 50;
const MESSAGE_BYTES: usize = 4000;
const LINE_BYTES: usize = 300;

/// Where a job wants things.
#[derive(Debug, Clone)]
pub struct GithubJob {
    /// The checkout, from which an annotation's path starts.
    pub workspace: PathBuf,
    /// The config's folder, from which the paths in errors start.
    pub root: PathBuf,
    pub summary: Option<PathBuf>,
}

struct Failure {
    id: String,
    file: PathBuf,
    line: usize,
    headline: String,
    text: String,
}

pub struct GithubReport {
    job: GithubJob,
    /// Regressions come first, since so few annotations are shown.
    regressions: Vec<Failure>,
    others: Vec<Failure>,
}

impl GithubReport {
    pub fn new(job: GithubJob) -> Self {
        Self { job, regressions: Vec::new(), others: Vec::new() }
    }

    pub fn add(&mut self, result: &CaseResult, plan: &Plan, change: Option<Change>) {
        let (case, status) = (&result.case, result.verdict.status);
        let regression = change.is_some_and(|change| change.regresses(status));
        let list = if regression { &mut self.regressions } else { &mut self.others };
        if status == CaseStatus::Failed && list.len() < MOST {
            let mut text = failure(result, plan, Paint(false));
            text.truncate(text.floor_char_boundary(MESSAGE_BYTES));
            let (file, line) = (case.origin.file.path.clone(), case.origin.line);
            list.push(Failure {
                id: case.id.clone(),
                file,
                line,
                headline: cause::line(result),
                text,
            });
        }
    }

    fn failures(&self) -> impl Iterator<Item = &Failure> {
        self.regressions.iter().chain(&self.others).take(MOST)
    }

    /// Workflow commands, one a line.
    pub fn annotations(&self, summary: &Summary) -> String {
        let of_run = |Trouble { title, text, diagnostic }| {
            let place = diagnostic.and_then(|diagnostic: &Diagnostic| {
                let file = diagnostic.file.as_ref()?;
                let tried = [self.job.root.join(file), file.into()];
                self.place(tried.iter().find(|path| path.is_file())?, diagnostic.line.unwrap_or(1))
            });
            annotation(place, &title, &text)
        };
        let of_case = |it: &Failure| annotation(self.place(&it.file, it.line), &it.id, &it.text);
        let troubles = troubles(summary).into_iter().map(of_run);
        troubles.chain(self.failures().map(of_case)).take(ANNOTATIONS).collect()
    }

    /// `None` for a file outside the checkout, on which GitHub can show nothing.
    fn place(&self, file: &Path, line: usize) -> Option<String> {
        let [file, workspace] = [file, &self.job.workspace].map(|path| fs::canonicalize(path).ok());
        let within = file.as_ref()?.strip_prefix(workspace?).ok()?;
        Some(format!("file={},line={},", property(&slashed(within)), line.max(1)))
    }

    /// Adds to the job's summary, which other commands of the step may have written to.
    pub fn summarise(
        &self,
        plan: &Plan,
        summary: &Summary,
        changes: Option<&Changes>,
    ) -> Result<(), Diagnostic> {
        let Some(path) = &self.job.summary else { return Ok(()) };
        let markdown = self.markdown(plan, summary, changes);
        let file = OpenOptions::new().create(true).append(true).open(path);
        file.and_then(|mut file| file.write_all(markdown.as_bytes())).map_err(|error| {
            Diagnostic::warning(format!("cannot be written: {error}")).in_file(path.display())
        })
    }

    fn markdown(&self, plan: &Plan, summary: &Summary, changes: Option<&Changes>) -> String {
        let (word, troubles) = (word(summary), troubles(summary));
        let mark = if word == "Passed" { "✅" } else { "❌" };
        let shard = plan.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
        let (suite, counts) = (code(&plan.suite), counts(summary.tally));
        let reused = match summary.reused {
            0 => String::new(),
            reused => format!("; {}", count(reused, "reused answer")),
        };
        let mut out = format!("\n## {mark} {word}: suite {suite}{shard}\n\n{counts}{reused}.\n");
        let lines = troubles.iter().map(|it| format!("{}: {}", code(&it.title), code(&it.text)));
        out += &list("### Failures of the run", lines, troubles.len());
        let warnings = summary.warnings.iter().map(|warning| code(warning));
        out += &list("### Warnings", warnings, summary.warnings.len());
        if let Some(changes) = changes {
            let _ = write!(
                out,
                "\n### Changes\n\nSince {}: {}.\n",
                code(&changes.since),
                changes.counts()
            );
            out.extend(changes.caveats.iter().map(|caveat| format!("\n> {}\n", code(caveat))));
            for section in changes.found() {
                let lines =
                    section.cases.iter().map(|it| format!("{} {}", code(&it.id), code(&it.note)));
                out += &list(
                    &format!("**{} {}**", section.count, section.title),
                    lines,
                    section.count,
                );
            }
        }
        let lines = self.failures().map(|it| format!("{} {}", code(&it.id), code(&it.headline)));
        let failed = summary.tally.failed;
        out += &list(&format!("### {}", count(failed, "failed case")), lines, failed);
        let lines = plan.implementations.iter().map(|identity| {
            let facts = facts(identity).map(|(key, value)| format!("{key} {}", code(&value)));
            format!("{}: {}", code(&identity.id), Vec::from_iter(facts).join(", "))
        });
        out + &list("### Implementations", lines, plan.implementations.len())
    }
}

/// A title over the first lines of `total`, or nothing.
fn list(title: &str, lines: impl Iterator<Item = String>, total: usize) -> String {
    let items = String::from_iter(lines.take(MOST).map(|line| format!("- {line}\n")));
    match total {
        0 => String::new(),
        1..=MOST => format!("\n{title}\n\n{items}"),
        _ => format!("\n{title}\n\n{items}- and {} more\n", total - MOST),
    }
}

/// A code span, in which nothing is markup, a link or a mention.
fn code(text: &str) -> String {
    let text = clipped(&text.replace('\n', " "), LINE_BYTES);
    match text.split(|character| character != '`').map(str::len).max().unwrap_or(0) {
        0 => format!("`{text}`"),
        longest => format!("{0} {text} {0}", "`".repeat(longest + 1)),
    }
}

fn annotation(place: Option<String>, title: &str, text: &str) -> String {
    let title = property(&clipped(title, 200));
    format!("::error {}title={title}::{}\n", place.unwrap_or_default(), data(text.trim_end()))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
