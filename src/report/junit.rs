//! The JUnit report: a `testcase` for each case, and one for each failure of the run itself.

use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::failure::failure;
use super::overall::{facts, troubles};
use super::spool::{self, Spool};
use super::text::Paint;
use super::{cause, choices};
use crate::files::slashed;
use crate::model::{CaseResult, CaseStatus, Plan, SourceFile, Summary, Tally};

/// Text for an attribute or an element. XML cannot hold most control characters even as
/// references, so they become visible escapes.
struct Xml<'a>(&'a str);

impl fmt::Display for Xml<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut written = 0;
        let special = |it: char| {
            it.is_control() || matches!(it, '<' | '>' | '&' | '"' | '\u{fffe}' | '\u{ffff}')
        };
        for (at, found) in self.0.match_indices(special) {
            f.write_str(&self.0[written..at])?;
            written = at + found.len();
            match found {
                "<" | ">" | "&" | "\"" => f.write_str(&quick_xml::escape::escape(found))?,
                "\n" => f.write_str("&#10;")?,
                _ => write!(f, "{}", found.escape_default())?,
            }
        }
        f.write_str(&self.0[written..])
    }
}

pub struct JunitReport {
    spool: Spool,
    repository: Option<PathBuf>,
    /// The last case's file, and its path in the report.
    last: (Arc<SourceFile>, String),
}

fn write_failure(out: &mut impl Write, message: &str, text: &str) -> io::Result<()> {
    write!(out, r#"<failure message="{}">"#, Xml(message))?;
    text.lines().try_for_each(|line| writeln!(out, "{}", Xml(line)))?;
    write!(out, "</failure>")
}

impl JunitReport {
    pub fn new(repository: Option<PathBuf>) -> io::Result<Self> {
        Ok(Self { spool: spool::new()?, repository, last: Default::default() })
    }

    /// CI systems look for a test's file from the top of the repository.
    fn path_of(&self, file: &SourceFile) -> String {
        let within = |top| Some(slashed(file.path.canonicalize().ok()?.strip_prefix(top).ok()?));
        self.repository.as_ref().and_then(within).unwrap_or_else(|| file.shown.clone())
    }

    pub fn add(&mut self, result: &CaseResult, plan: &Plan) -> io::Result<()> {
        let file = &result.case.origin.file;
        if !Arc::ptr_eq(file, &self.last.0) {
            self.last = (file.clone(), self.path_of(file));
        }
        let (case, out) = (&result.case, &mut self.spool);
        let time: Duration = result.answers.iter().map(|answer| answer.time).sum();
        write!(
            out,
            r#"    <testcase classname="{}" name="{}" file="{}" line="{}" time="{}.{:06}">"#,
            Xml(case.group()),
            Xml(case.name()),
            Xml(&self.last.1),
            case.origin.line,
            time.as_secs(),
            time.subsec_micros()
        )?;
        match result.verdict.status {
            CaseStatus::Passed => {}
            CaseStatus::Failed => {
                write_failure(out, &cause::line(result), &failure(result, plan, Paint(false)))?
            }
            // JUnit has no word for a known divergence, and it is not a pass.
            CaseStatus::Known | CaseStatus::Skipped => {
                write!(out, r#"<skipped message="{}"/>"#, Xml(&cause::line(result)))?
            }
        }
        if let Some(line) = choices::line(result) {
            write!(out, "<system-out>{}</system-out>", Xml(&line))?;
        }
        out.write_all(b"</testcase>\n")
    }

    pub fn write(mut self, plan: &Plan, summary: &Summary, out: &mut impl Write) -> io::Result<()> {
        let (Tally { total, failed, skipped, known, .. }, troubles) =
            (summary.tally, troubles(summary));
        let counts = format!(
            r#"name="{}" tests="{}" failures="{}" errors="0" skipped="{}" time="{:.3}""#,
            Xml(&plan.suite),
            total + troubles.len(),
            failed + troubles.len(),
            skipped + known,
            summary.elapsed.as_secs_f64()
        );
        let started = humantime::format_rfc3339_seconds(plan.started);
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, "<testsuites {counts}>\n  <testsuite {counts} timestamp=\"{started}\">")?;
        write_properties(plan, summary, out)?;
        for (number, trouble) in (1..).zip(&troubles) {
            let name = format!("{number}. {}", trouble.title);
            write!(out, r#"    <testcase classname="(run)" name="{}" time="0">"#, Xml(&name))?;
            write_failure(out, trouble.text.lines().next().unwrap_or_default(), &trouble.text)?;
            writeln!(out, "</testcase>")?;
        }
        spool::copy(&mut self.spool, out)?;
        writeln!(out, "  </testsuite>\n</testsuites>")
    }
}

fn write_properties(plan: &Plan, summary: &Summary, out: &mut impl Write) -> io::Result<()> {
    let run = [("commit", plan.commit.clone()), ("shard", plan.shard.map(|it| it.to_string()))];
    let reused = ("reused", (summary.reused > 0).then(|| summary.reused.to_string()));
    let warnings = summary.warnings.iter().map(|warning| ("warning", Some(warning.clone())));
    let fetched = summary.fetched.iter();
    let fetched = fetched.map(|it| ("corpus", Some(format!("{} at {}", it.git, it.commit))));
    let run = run.into_iter().chain(fetched).chain([reused]).chain(warnings);
    let run = run.filter_map(|(name, value)| Some((name.to_owned(), value?)));
    let implementations = plan.implementations.iter().flat_map(|identity| {
        facts(identity).map(|(key, value)| (format!("{}.{key}", identity.id), value))
    });
    writeln!(out, "    <properties>")?;
    for (name, value) in run.chain(implementations) {
        writeln!(out, r#"      <property name="{}" value="{}"/>"#, Xml(&name), Xml(&value))?;
    }
    writeln!(out, "    </properties>")
}
