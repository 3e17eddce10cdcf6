//! `ceilings`: excuses may not pile up unnoticed.

use super::inventory::Inventory;
use super::ledger::Ledger;
use super::outcome::{Gate, GateOutcome, Violation};
use super::records::Records;
use super::weakening;
use crate::config::Config;
use crate::store::Known;

pub fn check(config: &Config, cases: &Inventory, known: &Known, ledger: &Ledger) -> GateOutcome {
    let skipped = cases.entries.iter().filter(|entry| entry.skip.is_some() || entry.exempts);
    let counts = [
        ("known divergences", known.entries.len()),
        ("skips", skipped.count() + cases.skipped_files()),
        ("uncovered rows", ledger.uncovered()),
    ];
    let (mut summary, mut findings) = (Vec::new(), Vec::new());
    for ((key, ceiling), (what, count)) in config.audit.ceilings.by_key().into_iter().zip(counts) {
        let Some(ceiling) = ceiling else { continue };
        summary.push(format!("{what} {count} of {ceiling}"));
        if count > ceiling {
            let finding = Violation::new(
                config.file.display(),
                format!("{what}: {count}, which is above the ceiling of {ceiling}"),
                format!(
                    "fix {} of them, or set `{key} = {count}` under [audit.ceilings] and say why \
                     in {}:",
                    count - ceiling,
                    Records::FILE
                ),
            );
            let setting = format!("ceilings.{key}");
            findings.push(finding.with_entry(weakening::entry(&setting, &count.to_string())));
        }
    }
    GateOutcome { gate: Gate::Ceilings, summary: summary.join(", "), findings }
}
