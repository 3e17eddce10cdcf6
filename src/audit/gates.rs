//! Reads what the gates that are on need, and checks each.

use super::base::Base;
use super::change::Change;
use super::inventory::Inventory;
use super::ledger::Ledger;
use super::outcome::{Gate, GateOutcome, Outcome};
use super::records::Records;
use super::repo::{Repo, Revision};
use super::{ceilings, provenance, published, sizes, weakening, wire};
use crate::config::{Config, Corpus};
use crate::formats;
use crate::host::Stop;
use crate::model::{Diagnostic, Problems};
use crate::store::Known;

/// Audits the working tree against `base`, or else against the default base.
pub fn audit(config: &Config, base: Option<&str>, stop: &Stop) -> Result<Outcome, Problems> {
    let gates = Gate::on(&config.audit);
    if gates.is_empty() {
        return Err(Diagnostic::error("no gate is turned on, so there is nothing to audit")
            .in_file(config.file.display())
            .hint(
                "under [audit], set wire_paths, append_only, provenance, ledger, ceilings or sizes",
            )
            .into());
    }
    let repo = match Repo::find(&config.root) {
        Ok(repo) => repo,
        // Only the ledger and the sizes mean something without a history.
        Err(_)
            if base.is_none()
                && gates
                    .iter()
                    .all(|gate| matches!(gate, Gate::Ledger | Gate::Sizes | Gate::Weakened)) =>
        {
            return check(config, None, stop);
        }
        Err(problem) => {
            return Err(problem.hint("these gates compare with an earlier commit").into());
        }
    };
    let revision = base.map_or_else(|| repo.default_base(), |name| repo.base(name))?;
    check(config, Some((&repo, revision)), stop)
}

pub fn check(
    config: &Config,
    history: Option<(&Repo, Revision)>,
    stop: &Stop,
) -> Result<Outcome, Problems> {
    let repo = history.as_ref().map(|(repo, _)| *repo);
    let versioned = |corpus: &Corpus| {
        !formats::named(&corpus.format).has_files()
            || corpus.git.is_none()
                && repo.is_some_and(|repo| repo.holds(&config.root.join(&corpus.path)))
    };
    let (known, records) = (Known::load(config)?, Records::load(&config.file)?);
    let (ledger, now) = (Ledger::load(config)?, Inventory::take(config, &known, versioned, stop)?);
    let (on, mut outcome) = (Gate::on(&config.audit), Outcome::default());
    if on.contains(&Gate::Ledger) {
        let (gate, table) = ledger.check(config, &now);
        outcome.gates.push(gate);
        outcome.ledger = table;
    }
    if on.contains(&Gate::Ceilings) {
        outcome.gates.push(ceilings::check(config, &now, &known, &ledger));
    }
    if let Some(settings) = &config.audit.sizes {
        outcome.gates.push(sizes::check(config, settings, &now)?);
    }
    let mut had_config = false;
    if let Some((repo, revision)) = history {
        let base = Base::open(repo, revision, config)?;
        if on.iter().any(|gate| *gate <= Gate::Provenance) {
            let then = base.inventory(stop)?;
            let change =
                Change { config, repo, base: &base, records: &records, now: &now, then: &then };
            outcome.gates.extend(history_gates(&on, &change)?);
            let outside = config.corpora.iter().filter(|corpus| !versioned(corpus));
            outcome.warnings.extend(outside.map(|corpus| match &corpus.git {
                Some(address) => format!("changes in {address} are unseen: `update` lists them"),
                None => format!(
                    "git has no file of {}, so changes there are unseen",
                    corpus.path.display()
                ),
            }));
        }
        had_config = base.had_config;
        if had_config {
            outcome.gates.push(weakening::check(config, &ledger, &records, &base)?);
        }
        outcome.base = Some(base.revision);
    }
    if !had_config {
        outcome.warnings.push("there is no earlier config to compare the gates with".to_owned());
    }
    outcome.gates.sort_by_key(|gate| gate.gate);
    outcome.passed = outcome.gates.iter().all(|gate| gate.findings.is_empty());
    if outcome.passed && now.entries.is_empty() {
        return Err(Diagnostic::error("the corpora have no case to audit").into());
    }
    Ok(outcome)
}

fn history_gates(on: &[Gate], change: &Change<'_>) -> Result<Vec<GateOutcome>, Diagnostic> {
    let outcomes = on.iter().filter_map(|gate| match gate {
        Gate::WirePaths => Some(wire::check(change)),
        Gate::AppendOnly => Some(Ok(published::check(change))),
        Gate::Provenance => Some(Ok(provenance::check(change))),
        Gate::Ledger | Gate::Ceilings | Gate::Sizes | Gate::Weakened => None,
    });
    outcomes.collect()
}
