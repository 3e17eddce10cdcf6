//! The run as a person sees it: progress, a table, the failures, and a summary.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use super::causes::Causes;
use super::choices::ChoiceList;
use super::claims::Claims;
use super::console::Console;
use super::failure::failure;
use super::overall::roles;
use super::progress::Progress;
use super::table::Table;
use super::text::{self, count, safe};
use super::triage::{every_cause, triage};
use crate::model::{
    CaseResult, CaseStatus, Conclusion, Diagnostic, Event, Evidence, Identity, Name, Plan, Stale,
    Summary,
};

/// Without `--verbose`, no more than this many of each are printed.
const MAX_FAULTS: usize = 3;
const MAX_STALE: usize = 8;
const MAX_REASONS: usize = 8;

pub struct Terminal {
    console: Console,
    plan: Option<Plan>,
    /// Whether the failures are about to be recorded, which has the last word.
    recording: bool,
    progress: Progress,
    table: Table,
    /// Under `--verbose`, every case with a finding.
    failures: Vec<String>,
    warnings: Vec<Diagnostic>,
    evidence: BTreeMap<Evidence, usize>,
    skips: BTreeMap<String, usize>,
    claims: Claims,
    /// For each version of a `matrix`, how many cases changed in it.
    changed: BTreeMap<Name, usize>,
    choices: ChoiceList,
}

impl Terminal {
    pub fn new(console: Console, recording: bool) -> Self {
        let (table, failures, warnings, evidence, skips, claims) = Default::default();
        Self {
            console,
            plan: None,
            recording,
            progress: Progress::new(console),
            table,
            failures,
            warnings,
            evidence,
            skips,
            claims,
            changed: BTreeMap::new(),
            choices: ChoiceList::default(),
        }
    }

    /// `causes` must have been given the event first.
    pub fn event(&mut self, event: Event<'_>, causes: &Causes) {
        self.progress.event(event);
        match event {
            Event::Building(id) => self.console.remark(&format!("building {id}\n")),
            Event::Began(plan) => {
                self.console.print(&heading(plan, self.console));
                self.plan = Some(plan.clone());
            }
            Event::Progress { .. } => {}
            Event::Judged(result) => self.judged(result),
            Event::Diagnostic(diagnostic) => self.warnings.push(diagnostic.clone()),
            Event::Ended(plan, summary) => self.ended(plan, summary, causes),
        }
    }

    fn judged(&mut self, result: &CaseResult) {
        let (Some(plan), verdict, console) = (&self.plan, &result.verdict, self.console) else {
            return;
        };
        self.table.add(result, &plan.implementations);
        self.claims.add(result);
        verdict.changed_in.iter().for_each(|id| *self.changed.entry(id.clone()).or_default() += 1);
        self.choices.add(result, console.verbose);
        match (verdict.status, &verdict.reason) {
            (CaseStatus::Passed, _) => *self.evidence.entry(verdict.evidence).or_default() += 1,
            (CaseStatus::Skipped, Some(reason)) => {
                *self.skips.entry(reason.clone()).or_default() += 1
            }
            _ => {}
        }
        if console.verbose {
            let why = verdict.reason.as_deref().map_or(verdict.evidence.to_string(), safe);
            self.progress.suspend(|| {
                console.print(&format!(
                    "{:<7} {}  ({why})\n",
                    verdict.status.to_string(),
                    safe(&result.case.id)
                ))
            });
        }
        let failed = verdict.status == CaseStatus::Failed;
        if console.verbose && (failed || !verdict.findings.is_empty()) {
            self.failures.push(failure(result, plan, console.paint));
        }
    }

    fn ended(&mut self, plan: &Plan, summary: &Summary, causes: &Causes) {
        let Console { verbose, paint, .. } = self.console;
        let mut sections =
            vec![self.table.render(&plan.implementations, verbose, paint), self.claims.render()];
        sections.push(self.choices.render());
        sections.append(&mut self.failures);
        match verbose {
            true => sections.push(every_cause(causes, paint)),
            false => sections.extend(triage(causes, paint)),
        }
        let (stale, faults) = (stale(summary, self.console), faults(plan, summary, self.console));
        sections.extend([stale, faults, self.skips(summary)]);
        let changed = plan.implementations.iter().filter_map(|Identity { id, .. }| {
            Some(format!("changed in {id}: {}\n", count(*self.changed.get(id)?, "case")))
        });
        sections.push(changed.collect());
        sections.retain(|section| !section.is_empty());
        self.console.print(
            &sections.iter().flat_map(|section| ["\n", section]).chain(["\n"]).collect::<String>(),
        );
        self.console.diagnostics(self.warnings.iter().chain(&summary.errors));
        for it in &summary.fetched {
            let commit = super::overall::short(&it.commit);
            self.console.print(&format!("corpus {} at {commit}\n", text::safe(&it.git)));
        }
        self.console.print(&self.summary(plan, summary));
    }

    fn skips(&self, summary: &Summary) -> String {
        let mut reasons: Vec<_> =
            self.skips.iter().map(|(reason, cases)| (*cases, "case", reason)).collect();
        reasons
            .extend(summary.skipped_files.iter().map(|(reason, files)| (*files, "file", reason)));
        reasons.sort_by_key(|(number, ..)| std::cmp::Reverse(*number));
        let shown =
            if self.console.verbose { reasons.len() } else { MAX_REASONS.min(reasons.len()) };
        let lines = reasons[..shown].iter().map(|(number, noun, reason)| {
            format!("skipped {}: {}\n", count(*number, noun), text::clipped(reason, 200))
        });
        let more = (shown < reasons.len())
            .then(|| format!("... and {} to skip\n", count(reasons.len() - shown, "more reason")));
        lines.chain(more).collect()
    }

    fn summary(&self, plan: &Plan, summary: &Summary) -> String {
        let (tally, paint) = (summary.tally, self.console.paint);
        let word = match summary.conclusion() {
            Conclusion::Interrupted => paint.bad("INTERRUPTED"),
            Conclusion::Untrusted => paint.bad("ERROR"),
            _ if self.recording => paint.note("BEFORE RECORDING"),
            Conclusion::Failed => paint.bad("FAILED"),
            Conclusion::Passed => paint.good("OK"),
        };
        let mut out = format!(
            "{word}  {}: {} passed, {} failed, {} known, {} skipped",
            count(tally.total, "case"),
            tally.passed,
            tally.failed,
            tally.known,
            tally.skipped
        );
        let extras = [
            (summary.stale.len(), "stale known divergence"),
            (summary.faults.len(), "fault"),
            (summary.reused, "reused answer"),
        ];
        out.extend(
            extras
                .into_iter()
                .filter(|(number, _)| *number > 0)
                .map(|(number, noun)| format!("; {}", count(number, noun))),
        );
        let _ = writeln!(
            out,
            "{} ({})",
            if summary.complete { "" } else { "; incomplete" },
            text::duration(summary.elapsed)
        );
        let evidence: Vec<_> = self
            .evidence
            .iter()
            .rev()
            .map(|(evidence, passes)| format!("{passes} {evidence}"))
            .collect();
        let busy =
            plan.implementations.iter().zip(&summary.busy).filter(|(_, time)| !time.is_zero());
        let busy: Vec<_> = busy
            .map(|(identity, time)| format!("{} {}", identity.id, text::duration(*time)))
            .collect();
        for (label, parts) in [("passed on evidence", evidence), ("time answering", busy)]
            .into_iter()
            .filter(|(_, parts)| !parts.is_empty())
        {
            let _ = writeln!(out, "{}", paint.faint(&format!("{label}: {}", parts.join(", "))));
        }
        out
    }
}

fn heading(plan: &Plan, console: Console) -> String {
    let shard = plan.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
    let rows = plan.implementations.iter().map(|identity| {
        let tier = identity.tier.iter().map(|tier| format!("tier {}", safe(tier)));
        let meta = identity
            .meta
            .iter()
            .filter(|_| console.verbose)
            .map(|meta| text::clipped(meta.text(), 200));
        let notes: Vec<_> = tier.chain(roles(identity)).chain(meta).collect();
        vec![
            identity.id.to_string(),
            text::clipped(&format!("{} {}", identity.name, identity.version), 80),
            notes.join(", "),
        ]
    });
    let title = format!(
        "suite {}{shard}, on {}",
        safe(&plan.suite),
        count(plan.implementations.len(), "implementation")
    );
    format!("{}\n{}", console.paint.strong(&title), text::columns(&rows.collect::<Vec<_>>(), "  "))
}

/// The first few, or under `--verbose` all, and a line that counts the rest.
fn first<'a, T>(all: &'a [T], most: usize, noun: &str, console: Console) -> (&'a [T], String) {
    match all.split_at_checked(most).filter(|(_, rest)| !rest.is_empty() && !console.verbose) {
        Some((first, rest)) => {
            (first, format!("... and {}; see --verbose\n", count(rest.len(), noun)))
        }
        None => (all, String::new()),
    }
}

fn stale(summary: &Summary, console: Console) -> String {
    let (shown, more) = first(&summary.stale, MAX_STALE, "more stale divergence", console);
    let label = console.paint.bad("STALE");
    let line = |stale: &Stale| format!("{label} known divergence {}\n", safe(&stale.to_string()));
    let hint = if shown.is_empty() { "" } else { "  --record-known drops the stale entries\n" };
    String::from_iter(shown.iter().map(line)) + &more + hint
}

pub fn faults(plan: &Plan, summary: &Summary, console: Console) -> String {
    let (mut out, paint) = (String::new(), console.paint);
    let (shown, more) = first(&summary.faults, MAX_FAULTS, "more fault", console);
    for fault in shown {
        let _ = writeln!(
            out,
            "{} {}: {}",
            paint.bad("FAULT"),
            fault.implementation,
            safe(&fault.message)
        );
        out += &text::tail(&fault.stderr, 6, "    | ");
        if fault.case.is_empty() {
            continue;
        }
        let _ = writeln!(
            out,
            "  No case is blamed. To look for earlier cases that lead to it:\n    {}",
            super::failure::bisect_command(plan, &fault.implementation, &fault.case)
        );
    }
    out + &more
}
