//! The page's list of cases, in some 30 bytes each. `data.js` reads it.
//!
//! An object `{group, file}` holds for the rows after it. A row is `[name, line, letters]`, then
//! maybe an object with more. The letters are the case's status, its evidence, how it changed, and
//! its status on each implementation.

use std::collections::HashMap;
use std::io::{self, Write};

use serde::Serialize;

use super::detail::Detail;
use super::embed::embed;
use super::excuses::Excuses;
use crate::model::{CaseResult, CaseStatus, Evidence, Plan, Status, shell_word};
use crate::report::cause;
use crate::report::changes::{Change, Statuses};
use crate::report::failure::inspect_command;
use crate::report::spool::{self, Spool};
use crate::report::text::clipped;

/// The bytes of detail that a page holds, for cases that are skipped, passed, known, failed, and
/// regressions. Each kind has its own, so that no flood of one hides another.
const BUDGETS: [usize; 5] = [1 << 20, 1 << 20, 4 << 20, 8 << 20, 8 << 20];
const MAX_REASONS: usize = 5000;

#[derive(Serialize)]
struct Place<'a> {
    group: &'a str,
    file: &'a str,
}

#[derive(Serialize)]
struct More<'a> {
    /// An index into the reasons.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<usize>,
    /// Indexes into the symptoms.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    symptoms: &'a [usize],
    /// Indexes into the known reasons.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    known: &'a [usize],
    /// Indexes into the unsupported methods.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    unsupported: &'a [usize],
    /// Only where the id needs quoting.
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<Detail<'a>>,
}

pub struct Cases {
    pub excuses: Excuses,
    spool: Spool,
    /// The group and the file of the last row.
    place: Option<(String, String)>,
    budgets: [usize; 5],
    reasons: Vec<String>,
    reason_numbers: HashMap<String, usize>,
    json: Vec<u8>,
    letters: String,
}

impl Cases {
    pub fn new() -> io::Result<Self> {
        let (excuses, reasons, reason_numbers, json, letters) = Default::default();
        let spool = spool::new()?;
        Ok(Self {
            excuses,
            spool,
            place: None,
            budgets: BUDGETS,
            reasons,
            reason_numbers,
            json,
            letters,
        })
    }

    pub fn reasons(&self) -> &[String] {
        &self.reasons
    }

    fn reason(&mut self, result: &CaseResult) -> Option<usize> {
        let text = Some(clipped(&cause::reason(result), 500)).filter(|text| !text.is_empty())?;
        if self.reasons.len() < MAX_REASONS && !self.reason_numbers.contains_key(&text) {
            self.reason_numbers.insert(text.clone(), self.reasons.len());
            self.reasons.push(text.clone());
        }
        self.reason_numbers.get(&text).copied()
    }

    pub fn add(
        &mut self,
        result: &CaseResult,
        plan: &Plan,
        statuses: &Statuses,
        change: Option<Change>,
        symptoms: &[usize],
    ) -> io::Result<()> {
        let (case, status) = (&result.case, statuses.status);
        let (group, file) = (case.group(), case.origin.file.shown.as_str());
        self.json.clear();
        self.json.extend(self.place.as_ref().map(|_| b','));
        if self.place.as_ref().is_none_or(|last| last.0 != group || last.1 != file) {
            self.place = Some((group.to_owned(), file.to_owned()));
            serde_json::to_writer(&mut self.json, &Place { group, file })?;
            self.json.push(b',');
        }
        let regression = change.is_some_and(|change| change.regresses(status));
        let budget = status as usize + usize::from(regression);
        let plain = shell_word(&case.id) == case.id && !case.id.starts_with('-');
        let [known, unsupported] = self.excuses.add(result);
        let more = More {
            reason: (status != CaseStatus::Passed).then(|| self.reason(result)).flatten(),
            symptoms,
            known: &known,
            unsupported: &unsupported,
            command: (!plain).then(|| inspect_command(plan, &case.id)),
            detail: (self.budgets[budget] > 0).then(|| Detail::new(result)),
        };
        self.letters.clear();
        let evidence = evidence_letter(result.verdict.evidence);
        self.letters.extend([case_letter(status), evidence, change_letter(change)]);
        self.letters.extend(statuses.answers.iter().copied().map(answer_letter));
        let (name, line, letters) = (case.name(), case.origin.line, &self.letters);
        match more {
            More {
                reason: None,
                symptoms: [],
                known: [],
                unsupported: [],
                command: None,
                detail: None,
            } => serde_json::to_writer(&mut self.json, &(name, line, letters))?,
            more => serde_json::to_writer(&mut self.json, &(name, line, letters, more))?,
        }
        self.json.push(b'\n');
        self.budgets[budget] = self.budgets[budget].saturating_sub(self.json.len());
        embed(&self.json, &mut self.spool)
    }

    pub fn write(&mut self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(b"[")?;
        spool::copy(&mut self.spool, out)?;
        out.write_all(b"]")
    }
}

fn case_letter(status: CaseStatus) -> char {
    match status {
        CaseStatus::Skipped => 's',
        CaseStatus::Passed => 'p',
        CaseStatus::Known => 'k',
        CaseStatus::Failed => 'f',
    }
}

fn evidence_letter(evidence: Evidence) -> char {
    match evidence {
        Evidence::None => 'n',
        Evidence::Horizontal => 'h',
        Evidence::Vertical => 'v',
        Evidence::Absolute => 'a',
    }
}

fn change_letter(change: Option<Change>) -> char {
    match change {
        None | Some(Change::Removed) => '-',
        Some(Change::NewlyFailing) => 'f',
        Some(Change::Fixed) => 'x',
        Some(Change::New) => 'n',
        Some(Change::Other) => 'o',
        Some(Change::Uncompared) => 'u',
        Some(Change::Worse) => 'w',
        Some(Change::Different) => 'd',
    }
}

fn answer_letter(status: Option<Status>) -> char {
    match status {
        None => '-',
        Some(Status::Unverified) => 'v',
        Some(Status::Unsupported) => 'u',
        Some(Status::Ignored) => 'i',
        Some(Status::Passed) => 'p',
        Some(Status::Warned) => 'w',
        Some(Status::Known) => 'k',
        Some(Status::Failed) => 'f',
        Some(Status::Timeout) => 't',
        Some(Status::Crashed) => 'c',
    }
}
