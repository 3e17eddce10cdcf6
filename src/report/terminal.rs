//! The run as a person sees it: progress, a table, the failures, and a summary.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::claims::Claims;
use super::console::Console;
use super::failure::failure;
use super::table::Table;
use super::text::{self, Paint, count, safe};
use crate::model::{
    CaseResult, CaseStatus, Conclusion, Diagnostic, Event, Evidence, Plan, Summary,
};

/// Without `--verbose`, no more than this many of each are printed.
const MAX_FAILURES: usize = 100;
const MAX_REASONS: usize = 8;

pub struct Terminal {
    console: Console,
    plan: Option<Plan>,
    bar: ProgressBar,
    table: Table,
    failures: Vec<String>,
    hidden_failures: usize,
    warnings: Vec<Diagnostic>,
    evidence: BTreeMap<Evidence, usize>,
    skips: BTreeMap<String, usize>,
    claims: Claims,
}

impl Terminal {
    pub fn new(console: Console) -> Self {
        let style =
            ProgressStyle::with_template("{elapsed:>4} [{wide_bar}] {pos}/{len} answers  {msg}")
                .expect("the template is valid");
        let bar = ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::stderr())
            .with_style(style.progress_chars("=> "));
        let (table, failures, warnings, evidence, skips, claims) = Default::default();
        Self {
            console,
            plan: None,
            bar,
            table,
            failures,
            hidden_failures: 0,
            warnings,
            evidence,
            skips,
            claims,
        }
    }

    pub fn event(&mut self, event: Event<'_>) {
        match event {
            Event::Building(id) => self.console.remark(&format!("building {id}\n")),
            Event::Began(plan) => {
                self.console.print(&heading(plan, self.console));
                self.plan = Some(plan.clone());
            }
            Event::Progress { done, asked } if !self.bar.is_hidden() => self.bar.update(|state| {
                state.set_len(asked as u64);
                state.set_pos(done as u64);
            }),
            Event::Progress { .. } => {}
            Event::Judged(result) => self.judged(result),
            Event::Diagnostic(diagnostic) => self.warnings.push(diagnostic.clone()),
            Event::Ended(plan, summary) => self.ended(plan, summary),
        }
    }

    fn judged(&mut self, result: &CaseResult) {
        let (Some(plan), verdict, console) = (&self.plan, &result.verdict, self.console) else {
            return;
        };
        self.table.add(result, &plan.implementations);
        self.claims.add(result);
        match (verdict.status, &verdict.reason) {
            (CaseStatus::Passed, _) => *self.evidence.entry(verdict.evidence).or_default() += 1,
            (CaseStatus::Skipped, Some(reason)) => {
                *self.skips.entry(reason.clone()).or_default() += 1
            }
            _ => {}
        }
        if console.verbose {
            let why = verdict.reason.as_deref().map_or(verdict.evidence.to_string(), safe);
            self.bar.suspend(|| {
                console.print(&format!(
                    "{:<7} {}  ({why})\n",
                    verdict.status.to_string(),
                    safe(&result.case.id)
                ))
            });
        }
        let failed = verdict.status == CaseStatus::Failed;
        if failed && !console.verbose && self.failures.len() == MAX_FAILURES {
            self.hidden_failures += 1;
        } else if failed || (console.verbose && !verdict.findings.is_empty()) {
            self.failures.push(failure(result, plan, console.paint));
        }
        if failed && !console.verbose {
            self.bar.set_message(format!("{} failed", self.failures.len() + self.hidden_failures));
        }
    }

    fn ended(&mut self, plan: &Plan, summary: &Summary) {
        self.bar.finish_and_clear();
        let Console { verbose, paint, .. } = self.console;
        let mut sections =
            vec![self.table.render(&plan.implementations, verbose, paint), self.claims.render()];
        sections.append(&mut self.failures);
        if self.hidden_failures > 0 {
            sections.push(format!(
                "... and {}; --verbose and --report show all\n",
                count(self.hidden_failures, "more failure")
            ));
        }
        sections.extend([stale(summary, paint), faults(plan, summary, paint), self.skips(summary)]);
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
        let notes: Vec<_> =
            tier.chain(identity.oracle.then(|| "oracle".to_owned())).chain(meta).collect();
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

fn stale(summary: &Summary, paint: Paint) -> String {
    let lines = summary.stale.iter().map(|stale| {
        format!("{} known divergence {}\n", paint.bad("STALE"), safe(&stale.to_string()))
    });
    let hint = "  --record-known --reason TEXT drops the stale entries, and records the answers that fail now\n";
    lines.chain((!summary.stale.is_empty()).then(|| hint.to_owned())).collect()
}

pub fn faults(plan: &Plan, summary: &Summary, paint: Paint) -> String {
    let mut out = String::new();
    for fault in summary.faults.iter().take(MAX_FAILURES) {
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
    out
}
