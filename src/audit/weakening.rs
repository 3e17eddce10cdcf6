//! A change must not get past a gate by loosening it. Whatever asks for less than the base did
//! needs a reason that is new too.

use super::base::Base;
use super::ledger::Ledger;
use super::outcome::{Gate, GateOutcome, Violation, toml_string};
use super::records::{Records, Weakened};
use crate::config::audit::Audit;
use crate::config::{Config, Corpus, Suite};
use crate::model::{MatchMode, Problems};
use crate::report::text::count;

struct Loosening {
    setting: String,
    from: String,
    to: String,
}

fn loosening(setting: impl ToString, from: impl ToString, to: impl ToString) -> Loosening {
    Loosening { setting: setting.to_string(), from: from.to_string(), to: to.to_string() }
}

/// The record that excuses a setting's new value.
pub fn entry(setting: &str, to: &str) -> String {
    let [setting, to] = [setting, to].map(toml_string);
    format!("[[weakened]]\nsetting = {setting}\nto = {to}\nreason = \"\"\n")
}

pub fn check(
    config: &Config,
    ledger: &Ledger,
    records: &Records,
    base: &Base,
) -> Result<GateOutcome, Problems> {
    let old = &base.config;
    let old_ledger = Ledger::load(old).map_err(|problems| base.unreadable(problems))?;
    let old_records = Records::load(&old.file).map_err(|problems| base.unreadable(problems))?;
    let mut all = settings(&old.audit, &config.audit);
    all.extend(rows(&old_ledger, ledger).chain(suites(old, config)).chain(corpora(old, config)));
    all.extend(implementations(old, config));
    let fresh = records.weakened.iter().filter(|record| !old_records.weakened.contains(record));
    let fresh: Vec<&Weakened> = fresh.collect();
    let explained = |found: &&Loosening| {
        fresh.iter().any(|record| record.setting == found.setting && record.to == found.to)
    };
    let findings = all.iter().filter(|found| !explained(found)).map(|found| {
        let Loosening { setting, from, to } = found;
        let raised = setting.starts_with("ceilings.") && to != "off";
        let how = if raised { "was raised" } else { "was weakened" };
        Violation::new(
            config.file.display(),
            format!("`{setting}` {how} from {from} to {to}, with no new reason"),
            format!("put it back, or say why in {}:", Records::FILE),
        )
        .with_entry(entry(setting, to))
    });
    let findings = findings.collect();
    let summary = format!("{} loosened", count(all.len(), "setting"));
    Ok(GateOutcome { gate: Gate::Weakened, summary, findings })
}

fn settings(old: &Audit, new: &Audit) -> Vec<Loosening> {
    let switches = [
        ("append_only", old.append_only, new.append_only),
        ("provenance", old.provenance, new.provenance),
        ("ledger", old.ledger.is_some(), new.ledger.is_some()),
        ("sizes", old.sizes.is_some(), new.sizes.is_some()),
    ];
    let off =
        switches.into_iter().filter(|(_, was, is)| *was && !is).map(|(key, ..)| key.to_owned());
    let [old_globs, new_globs] =
        [old, new].map(|audit| Vec::from_iter(audit.wire_paths.iter().map(ToString::to_string)));
    let globs = old_globs.iter().filter(|glob| !new_globs.contains(glob));
    let ids = old.required.iter().filter(|id| new.ledger.is_some() && !new.required.contains(id));
    let off = off
        .chain(globs.map(|glob| format!("wire_paths.{glob}")))
        .chain(ids.map(|id| format!("required.{id}")));
    let ceilings = old.ceilings.by_key().into_iter().zip(new.ceilings.by_key());
    let ceilings = ceilings.filter_map(|((key, was), (_, is))| match (was?, is) {
        (was, None) => Some(loosening(format!("ceilings.{key}"), was, "off")),
        (was, Some(is)) => (is > was).then(|| loosening(format!("ceilings.{key}"), was, is)),
    });
    let sizes = old.sizes.iter().zip(&new.sizes).flat_map(|(was, is)| {
        [("sizes.grow", was.grow, is.grow), ("sizes.shrink", was.shrink, is.shrink)]
    });
    let sizes = sizes.filter(|(_, was, is)| is > was).map(|(key, was, is)| loosening(key, was, is));
    off.map(|setting| loosening(setting, "on", "off")).chain(ceilings).chain(sizes).collect()
}

fn rows<'a>(old: &'a Ledger, new: &'a Ledger) -> impl Iterator<Item = Loosening> + 'a {
    old.rows.iter().filter(|was| !was.is_uncovered()).filter_map(|was| {
        let is = new.rows.iter().find(|row| row.id == was.id)?;
        let setting = format!("row.{}", was.id);
        match is.is_uncovered() {
            true => Some(loosening(setting, was.evidence, "UNCOVERED")),
            false => {
                (is.evidence < was.evidence).then(|| loosening(setting, was.evidence, is.evidence))
            }
        }
    })
}

fn suites<'a>(old: &'a Config, new: &'a Config) -> impl Iterator<Item = Loosening> + 'a {
    // A config that defines no default suite still has one.
    let others = old.suites.iter().filter(|suite| suite.id != Suite::DEFAULT).cloned();
    old.suite(None).into_iter().chain(others).flat_map(|was| {
        let is = new.suite(Some(&was.id)).unwrap_or_default();
        let setting = |key: &str| format!("suite.{}.{key}", was.id);
        let evidence = (is.min_evidence < was.min_evidence)
            .then(|| loosening(setting("min_evidence"), was.min_evidence, is.min_evidence));
        let expected = (is.expected == Some(false) && was.expected != Some(false))
            .then(|| loosening(setting("expected"), true, false));
        let outcome = (is.outcome_only && was.keeps_expected_values())
            .then(|| loosening(setting("outcome_only"), false, true));
        let method =
            is.method.as_ref().filter(|_| is.method != was.method).map(|to| {
                loosening(setting("method"), was.method.as_deref().unwrap_or("none"), to)
            });
        let lists = (was.allowlists == Some(false) && is.allowlists != Some(false))
            .then(|| loosening(setting("allowlists"), false, true));
        // An answer over a limit is ignored.
        let limit = |key, was: u64, is: u64| match (was, is) {
            (_, 0) => None,
            (0, _) => Some(loosening(setting(key), "no limit", is)),
            _ => (is < was).then(|| loosening(setting(key), was, is)),
        };
        let steps = limit("max_steps", was.max_steps, is.max_steps);
        // Other inputs than the files hold are then what passes.
        let [from, to] = [&was, &is].map(|suite| suite.input.as_ref().map(|input| &input.0));
        let input = to.filter(|_| from != to).map(|to| {
            loosening(setting("input"), from.map_or("none".to_owned(), ToString::to_string), to)
        });
        let gas = limit("max_gas", was.max_gas, is.max_gas);
        [evidence, expected, outcome, method, lists, steps, gas, input].into_iter().flatten()
    })
}

/// One that is no longer asked can no longer fail. Its removal from the config stands for every suite.
fn implementations(old: &Config, new: &Config) -> Vec<Loosening> {
    let (mut off, mut kept) = (Vec::new(), Vec::new());
    for was in &old.implementations {
        match new.implementations.iter().find(|is| is.id == was.id) {
            Some(is) => kept.push((was, is)),
            None => off.push(loosening(format!("implementation.{}", was.id), "on", "off")),
        }
    }
    // A baseline excuses whatever it gets wrong too.
    let baseline =
        |config: &Config| Some(config.implementations.iter().find(|it| it.baseline)?.id.clone());
    if let (None, Some(id)) = (baseline(old), baseline(new)) {
        off.push(loosening("baseline".to_owned(), "none", id));
    }
    for (was, is) in kept {
        let id = &is.id;
        if is.optional > was.optional {
            let [from, to] = [was, is].map(|entry| entry.optional.describe());
            off.push(loosening(format!("implementation.{id}"), from, to));
        }
        if was.is_live() && !is.is_live() {
            off.push(loosening(format!("implementation.{id}"), "under test", "not under test"));
        }
        let left = new.suites.iter().filter(|suite| {
            !suite.runs(id) && old.suite(Some(&suite.id)).is_ok_and(|before| before.runs(id))
        });
        let setting = |suite: &Suite| format!("suite.{}.implementations.{id}", suite.id);
        off.extend(left.map(|suite| loosening(setting(suite), "on", "off")));
    }
    off
}

/// A field that is no longer compared unpins every expected value at once.
fn corpora<'a>(old: &'a Config, new: &'a Config) -> impl Iterator<Item = Loosening> + 'a {
    let pairs = new.corpora.iter().filter_map(|is| {
        Some((
            old.corpora.iter().find(|was| (&was.path, &was.prefix) == (&is.path, &is.prefix))?,
            is,
        ))
    });
    pairs.flat_map(|(was, is)| {
        let setting = |key: &str| format!("corpus.{}.{key}", is.path.display());
        let ignored = is.ignore.iter().filter(|field| !was.ignore.contains(field));
        let ignored = ignored
            .map(|field| loosening(setting(&format!("ignore.{field}")), "compared", "ignored"));
        let subset = |corpus: &Corpus| corpus.mode == Some(MatchMode::Subset);
        let partial =
            (subset(is) && !subset(was)).then(|| loosening(setting("match"), "whole", "subset"));
        let normalised = is.normalize.iter().filter_map(|(field, normalisers)| {
            let from = was.normalize.get(field).map_or("exact".to_owned(), ToString::to_string);
            let to = normalisers.to_string();
            (from != to).then(|| loosening(setting(&format!("normalize.{field}")), from, to))
        });
        ignored.chain(partial).chain(normalised).collect::<Vec<_>>()
    })
}
