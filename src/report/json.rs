//! The JSON report. Results are spooled to a file as they come, so its size costs no memory.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use schemars::JsonSchema;
use serde::Serialize;

use super::causes::Cause;
use super::claims::Claims;
use super::overall::Binding;
use super::spool::{self, Spool};
use crate::json::Pointer;
use crate::model::{
    Answer, Case, CaseResult, CaseStatus, Difference, Digest, Evidence, Expectation, Fault,
    Fetched, Finding, FindingKind, Identity, Mark, MatchMode, Outcome, Plan, Selection, Shard,
    Stale, Status, Summary, Tally,
};
use crate::store::{AnswerRecord, Omitted};

pub const SCHEMA: &str = "orchestrator-report-v1";

/// Which outputs a report holds, of those that are not the expected value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Outputs {
    #[default]
    All,
    /// An answer that passed does not repeat another's output.
    Once,
    None,
}

/// All of a report but its `results`, which come last.
#[derive(Serialize, JsonSchema)]
pub struct Header<'a> {
    schema: &'static str,
    generated_at: String,
    suite: &'a str,
    commit: Option<&'a str>,
    corpus_digest: Digest,
    /// The commits of the `git` corpora.
    #[serde(skip_serializing_if = "Option::is_none")]
    fetched: Option<&'a [Fetched]>,
    selection: &'a Selection,
    shard: Option<Shard>,
    complete: bool,
    faults: &'a [Fault],
    /// Known divergences that no longer reproduce.
    stale: &'a [Stale],
    /// Why the run cannot be trusted.
    errors: Vec<String>,
    /// What was warned of, apart from flaws in files.
    warnings: &'a [String],
    #[serde(flatten)]
    tally: Tally,
    /// How many answers came from an earlier run.
    reused: usize,
    seconds: f64,
    /// How many files `skip_path` left unopened, by reason.
    skipped_files: BTreeMap<&'a str, usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<&'a Claims>,
    implementations: Vec<ImplementationRecord<'a>>,
    /// The failed answers by what is wrong with them, the largest group first.
    causes: &'a [Cause],
}

#[derive(Serialize, JsonSchema)]
struct ImplementationRecord<'a> {
    #[serde(flatten)]
    binding: Binding<'a>,
    /// Those of its handshake, if it listed any. A verdict can depend on them, so `merge` needs them.
    #[serde(skip_serializing_if = "Option::is_none")]
    methods: Option<BTreeSet<&'a str>>,
    oracle: bool,
    /// Only there, and `true`, for the baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<bool>,
    /// When it answered, if it did not run and its answers come from another report.
    #[serde(skip_serializing_if = "Option::is_none")]
    recorded: Option<&'a str>,
    /// Of its entry in the config, its sources, and the files that its commands name.
    fingerprint: Digest,
    /// The same on every machine that has the same code. `merge` compares it.
    #[serde(skip_serializing_if = "Option::is_none")]
    portable_fingerprint: Option<Digest>,
    /// The time that it spent answering.
    seconds: f64,
}

#[derive(Serialize, JsonSchema)]
pub struct ResultRecord<'a> {
    id: &'a str,
    file: &'a str,
    line: usize,
    vector_id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    tags: Option<&'a [String]>,
    case_digest: Digest,
    status: CaseStatus,
    evidence: Evidence,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    /// The versions of a `matrix` that answer otherwise than the one before.
    #[serde(skip_serializing_if = "Option::is_none")]
    changed_in: Option<Vec<&'a str>>,
    /// For each implementation, the answer that decides its status.
    implementations: BTreeMap<&'a str, AnswerRecord<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<Vec<FindingRecord<'a>>>,
    /// For each failed answer, the id of its cause with only that answer's implementation.
    #[serde(skip_serializing_if = "Option::is_none")]
    causes: Option<Vec<String>>,
}

#[derive(Serialize, JsonSchema)]
struct FindingRecord<'a> {
    kind: FindingKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<&'a Pointer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    groups: Vec<GroupRecord<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct GroupRecord<'a> {
    implementations: Vec<String>,
    blamed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<&'a Difference>,
}

fn step_name(result: &CaseResult, step: usize) -> Option<&str> {
    Some(result.case.steps[step].name.as_str()).filter(|name| !name.is_empty())
}

/// `expected` has the digest of each step's expected output.
fn answer_record<'a>(
    case: &'a Case,
    answer: &'a Answer,
    mark: &'a Mark,
    expected: &[Option<Digest>],
) -> AnswerRecord<'a> {
    let digest = match (&answer.outcome, &case.steps[answer.step].expected) {
        (Outcome::Output(output), Some(Expectation::Output(wanted)))
            if case.rules.mode != MatchMode::Bytes && wanted.node().same_tokens(output.node()) =>
        {
            expected[answer.step]
        }
        (Outcome::Output(output), _) => Some(case.rules.mode.digest(output)),
        _ => None,
    };
    let whole = AnswerRecord::new(case, answer, mark.status);
    AnswerRecord {
        digest,
        output: whole.output.filter(|_| digest != expected[answer.step]),
        preview: (mark.status != Status::Passed).then(|| answer.outcome.excerpt().into()),
        choice: mark.choice,
        reason: mark.reason.as_deref().map(Into::into),
        instability: mark.instability,
        stderr: whole.stderr.filter(|_| mark.status.fails()),
        ..whole
    }
}

impl<'a> ResultRecord<'a> {
    pub fn new(result: &'a CaseResult, causes: Vec<String>) -> Self {
        let (case, verdict) = (&result.case, &result.verdict);
        debug_assert!(case.loaded_digest.is_none_or(|digest| digest == case.digest()));
        let expected = Vec::from_iter(case.steps.iter().map(|step| match &step.expected {
            Some(Expectation::Output(output)) => Some(case.rules.mode.digest(output)),
            _ => None,
        }));
        let record = |(answer, mark)| answer_record(case, answer, mark, &expected);
        let implementations = result.implementations().filter_map(|id| {
            let own = || result.marked().filter(|(answer, _)| answer.implementation == *id);
            let answers = (case.steps.len() > 1).then(|| own().map(record).collect());
            Some((
                id.as_str(),
                AnswerRecord { answers, ..record(result.deciding(id).or_else(|| own().next())?) },
            ))
        });
        let findings = verdict.findings.iter().map(|finding| FindingRecord::new(result, finding));
        Self {
            id: &case.id,
            file: &case.origin.file.relative,
            line: case.origin.line,
            vector_id: case.name(),
            tags: Some(&case.tags[..]).filter(|tags| !tags.is_empty()),
            causes: Some(causes).filter(|causes| !causes.is_empty()),
            case_digest: case.loaded_digest.unwrap_or_else(|| case.digest()),
            status: verdict.status,
            evidence: verdict.evidence,
            reason: verdict.reason.as_deref(),
            changed_in: (!verdict.changed_in.is_empty())
                .then(|| verdict.changed_in.iter().map(|id| id.as_str()).collect()),
            implementations: implementations.collect(),
            findings: (!verdict.findings.is_empty()).then(|| findings.collect()),
        }
    }
}

impl ResultRecord<'_> {
    fn keep_only(&mut self, outputs: Outputs) {
        let mut written = Vec::new();
        let mut thin = |record: &mut AnswerRecord<'_>| {
            let is_repeat = record.status == Status::Passed && written.contains(&record.digest);
            record.omitted = match outputs {
                _ if record.output.is_none() => return,
                Outputs::None => Some(Omitted::Unwanted),
                Outputs::Once if is_repeat => Some(Omitted::Repeated),
                _ => return written.push(record.digest),
            };
            record.output = None;
        };
        for record in self.implementations.values_mut() {
            // The steps come first, since readers look only at them where there are any.
            record.answers.iter_mut().flatten().for_each(&mut thin);
            thin(record);
        }
    }
}

impl<'a> FindingRecord<'a> {
    fn new(result: &'a CaseResult, finding: &'a Finding) -> Self {
        let groups = finding.groups.iter().map(|group| GroupRecord {
            implementations: group
                .answers
                .iter()
                .map(|index| result.answers[*index].label())
                .collect(),
            blamed: group.blamed,
            difference: group.difference.as_ref(),
        });
        let (step, field, note) =
            (step_name(result, finding.step), finding.field.as_ref(), finding.note.as_deref());
        Self { kind: finding.kind, step, field, note, groups: groups.collect() }
    }
}

impl<'a> Header<'a> {
    fn new(plan: &'a Plan, summary: &'a Summary, claims: &'a Claims, causes: &'a [Cause]) -> Self {
        let implementation = |(index, identity): (usize, &'a Identity)| ImplementationRecord {
            binding: Binding::of(identity),
            methods: identity.methods.as_ref().map(|all| all.iter().map(String::as_str).collect()),
            oracle: identity.oracle,
            recorded: identity.recorded.as_deref(),
            baseline: identity.baseline.then_some(true),
            fingerprint: identity.fingerprint.named,
            portable_fingerprint: identity.fingerprint.portable,
            seconds: summary.busy.get(index).map_or(0.0, |time| time.as_secs_f64()),
        };
        Self {
            schema: SCHEMA,
            generated_at: humantime::format_rfc3339_millis(plan.started).to_string(),
            suite: &plan.suite,
            commit: plan.commit.as_deref(),
            corpus_digest: summary.corpus_digest,
            fetched: Some(&summary.fetched[..]).filter(|all| !all.is_empty()),
            selection: &plan.selection,
            shard: plan.shard,
            complete: summary.complete,
            faults: &summary.faults,
            stale: &summary.stale,
            errors: summary.errors.iter().map(ToString::to_string).collect(),
            warnings: &summary.warnings,
            tally: summary.tally,
            reused: summary.reused,
            seconds: summary.elapsed.as_secs_f64(),
            skipped_files: summary
                .skipped_files
                .iter()
                .map(|(reason, files)| (reason.as_str(), *files))
                .collect(),
            coverage: Some(claims).filter(|claims| !claims.is_empty()),
            implementations: plan.implementations.iter().enumerate().map(implementation).collect(),
            causes,
        }
    }
}

/// A run's results. `--json` prints it, and `--report` writes it to `report.json`.
#[cfg(test)]
#[derive(Serialize, JsonSchema)]
pub struct Report<'a> {
    #[serde(flatten)]
    header: Header<'a>,
    /// In corpus order.
    results: Vec<ResultRecord<'a>>,
}

pub struct JsonReport {
    spool: Spool,
    empty: bool,
    claims: Claims,
    outputs: Outputs,
}

impl JsonReport {
    pub fn new(outputs: Outputs) -> io::Result<Self> {
        Ok(Self { spool: spool::new()?, empty: true, claims: Claims::default(), outputs })
    }

    pub fn add(&mut self, result: &CaseResult, causes: Vec<String>) -> io::Result<()> {
        self.claims.add(result);
        self.spool.write_all(if std::mem::take(&mut self.empty) { b"\n" } else { b",\n" })?;
        let mut record = ResultRecord::new(result, causes);
        if self.outputs != Outputs::All {
            record.keep_only(self.outputs);
        }
        Ok(serde_json::to_writer(&mut self.spool, &record)?)
    }

    /// Writes the whole report, with one result a line.
    pub fn write(
        &mut self,
        plan: &Plan,
        summary: &Summary,
        causes: &[Cause],
        out: &mut impl Write,
    ) -> io::Result<()> {
        let header =
            serde_json::to_string_pretty(&Header::new(plan, summary, &self.claims, causes))?;
        write!(out, "{},\n  \"results\": [", header.trim_end_matches('}').trim_end())?;
        spool::copy(&mut self.spool, out)?;
        out.write_all(b"\n  ]\n}\n")
    }
}
