//! The HTML report: one file that holds its data as JSON, and the script that draws it.

mod agreement;
mod cases;
mod detail;
mod embed;
mod excerpt;
mod excuses;
mod sides;

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use self::agreement::Agreement;
use self::cases::Cases;
use self::embed::embed;
use self::excuses::Excuses;
use super::causes::{Cause, Causes, Group};
use super::changes::{Change, Changes, Run, Statuses};
use super::claims::Claims;
use super::overall::{self, Trouble};
use super::text::clipped;
use crate::model::{CaseResult, CauseId, Digest, Fetched, Identity, Plan, Summary, Tally};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
/// Each comes after those that it imports.
const MODULES: [&str; 6] = [
    include_str!("dom.js"),
    include_str!("data.js"),
    include_str!("case.js"),
    include_str!("list.js"),
    include_str!("overview.js"),
    include_str!("main.js"),
];

/// All that the page knows besides its cases.
#[derive(Serialize)]
struct Head<'a> {
    #[serde(flatten)]
    run: Run,
    word: &'static str,
    tally: Tally,
    seconds: f64,
    reused: usize,
    corpus_digest: Digest,
    fetched: &'a [Fetched],
    command: &'a str,
    failures: Vec<Trouble<'a>>,
    warnings: Vec<String>,
    changes: Option<&'a Changes>,
    identities: Vec<About>,
    agreement: &'a Agreement,
    coverage: &'a Claims,
    skipped_files: &'a [(String, usize)],
    reasons: &'a [String],
    #[serde(flatten)]
    excuses: &'a Excuses,
    causes: &'a [Cause],
    /// For each group of failed answers: its implementation, what is wrong, and the digest of that.
    symptoms: Vec<(&'a str, &'a str, String)>,
}

/// Its facts are text, since a browser would round the numbers in `meta`.
#[derive(Serialize)]
struct About {
    facts: BTreeMap<&'static str, String>,
    roles: Vec<String>,
    seconds: f64,
}

pub struct HtmlReport {
    cases: Cases,
    agreement: Agreement,
    claims: Claims,
}

fn symptom(Group { implementation, what, .. }: &Group) -> (&str, &str, String) {
    (implementation, what, CauseId::new(what, &[]).to_string())
}

/// The modules as one, which a browser runs without fetching anything.
fn script() -> String {
    let without_imports = |module: &'static str| module.rsplit(".js\";\n").next().unwrap_or(module);
    MODULES.map(without_imports).concat()
}

impl HtmlReport {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            cases: Cases::new()?,
            agreement: Agreement::default(),
            claims: Claims::default(),
        })
    }

    pub fn add(
        &mut self,
        result: &CaseResult,
        plan: &Plan,
        statuses: &Statuses,
        change: Option<Change>,
        symptoms: &[usize],
    ) -> io::Result<()> {
        self.claims.add(result);
        self.agreement.add(result, plan, statuses);
        self.cases.add(result, plan, statuses, change, symptoms)
    }

    pub fn write(
        mut self,
        plan: &Plan,
        summary: &Summary,
        changes: Option<&Changes>,
        causes: &Causes,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let about = |(index, identity): (usize, &Identity)| About {
            facts: overall::facts(identity).collect(),
            roles: overall::roles(identity),
            seconds: summary.busy.get(index).map_or(0.0, |time| time.as_secs_f64()),
        };
        let head = serde_json::to_vec(&Head {
            run: Run::ended(plan, summary),
            word: overall::word(summary),
            tally: summary.tally,
            seconds: summary.elapsed.as_secs_f64(),
            reused: summary.reused,
            corpus_digest: summary.corpus_digest,
            fetched: &summary.fetched,
            command: &plan.command,
            failures: overall::troubles(summary),
            warnings: summary.warnings.iter().map(|warning| clipped(warning, 1000)).collect(),
            changes,
            identities: plan.implementations.iter().enumerate().map(about).collect(),
            agreement: &self.agreement,
            coverage: &self.claims,
            skipped_files: &summary.skipped_files,
            reasons: self.cases.reasons(),
            excuses: &self.cases.excuses,
            causes: &causes.list,
            symptoms: causes.groups.iter().map(symptom).collect(),
        })?;
        // The page is cut at its slots before anything fills them, so no user's text is taken for one.
        for piece in PAGE.split('@') {
            match piece {
                "STYLE" => out.write_all(STYLE.as_bytes())?,
                "SCRIPT" => out.write_all(script().as_bytes())?,
                "OUTCOME" => {
                    write!(out, "{}. {}.", overall::word(summary), overall::counts(summary.tally))?
                }
                "HEAD" => embed(&head, out)?,
                "CASES" => self.cases.write(out)?,
                markup => out.write_all(markup.as_bytes())?,
            }
        }
        Ok(())
    }
}
