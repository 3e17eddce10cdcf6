//! A filler's `expect`: which transactions each entry covers, and the accounts that they must leave.

use std::collections::btree_map::Entry;

use super::code::{Code, Place, split_label};
use super::expect::{ANY, Expected, ExpectedAccount, Outcomes, exception};
use super::fork::Fork;
use super::scalar::written;
use super::test::{AXES, Test, by_address, slots};
use super::tree::{Parsed, Tree};
use crate::model::suggestion;

pub fn outcomes(tree: &Tree, test: &Test, code: &mut Code) -> Parsed<Outcomes> {
    let fork = test.fork;
    tree.allow(&[
        "_info",
        "env",
        "pre",
        "transaction",
        "expect",
        "solidity",
        "config",
        "exceptions",
        "verify",
        "verifyBC",
    ])?;
    let transaction = tree.need("transaction")?;
    if transaction.get("sender").is_none() {
        transaction.need("secretKey")?;
    }
    let mut outcomes = Outcomes::new();
    for entry in tree.need("expect")?.items() {
        entry.allow(&["indexes", "network", "result", "expectException"])?;
        let covered = covered(entry.get("indexes"), test)?;
        if !on_network(entry.need("network")?, fork)? {
            continue;
        }
        let expected = expected(entry, fork, code)?;
        for indexes in
            test.combinations().filter(|indexes| (0..3).all(|axis| covered[axis][indexes[axis]]))
        {
            match outcomes.entry(indexes) {
                Entry::Vacant(first) => drop(first.insert(expected.clone())),
                Entry::Occupied(mut earlier) => {
                    join(earlier.get_mut(), &expected).map_err(|what| {
                        entry.flaw(format!(
                            "an earlier entry expects another {what} of case {}",
                            test.suffix(indexes)
                        ))
                    })?
                }
            }
        }
    }
    for indexes in test.combinations() {
        outcomes
            .entry(indexes)
            .or_insert_with(|| Err(format!("no `expect` entry covers it on {}", fork.name())));
    }
    Ok(outcomes)
}

fn on_network(conditions: &Tree, fork: Fork) -> Parsed<bool> {
    conditions
        .items()
        .iter()
        .try_fold(false, |met, condition| Ok(condition.parse(|text| fork.meets(text))? || met))
}

/// For each axis, whether each position is covered. One that is not mentioned is covered in full.
///
/// As upstream, positions past the end are ignored, unless the entry then covers nothing.
fn covered(indexes: Option<&Tree>, test: &Test) -> Parsed<[Vec<bool>; 3]> {
    indexes.map_or(Ok(()), |indexes| indexes.allow(&AXES))?;
    let along = |axis: usize| {
        let selectors = indexes.and_then(|indexes| indexes.get(AXES[axis]));
        let mut covered = vec![selectors.is_none(); test.sizes()[axis]];
        for selector in selectors.map_or(&[][..], Tree::items) {
            selector
                .parse(|text| select(text, axis, test))?
                .into_iter()
                .for_each(|index| covered[index] = true);
        }
        match selectors.and_then(|selectors| selectors.items().first()) {
            Some(first) if !covered.contains(&true) => {
                Err(first.flaw(test.no_index(axis, first.text()?)))
            }
            _ => Ok(covered),
        }
    };
    Ok([along(0)?, along(1)?, along(2)?])
}

fn select(selector: &str, axis: usize, test: &Test) -> Result<Vec<usize>, String> {
    let all = 0..test.sizes()[axis];
    match split_label(selector) {
        (_, "-1") => Ok(all.collect()),
        (Some(label), "") if axis == 0 => {
            let labelled: Vec<_> =
                all.filter(|index| test.data[*index].label.as_deref() == Some(label)).collect();
            if labelled.is_empty() {
                let labels = test.data.iter().filter_map(|data| data.label.as_deref());
                return Err(format!(
                    "no `data` has the label `{label}`; {}",
                    suggestion(label, labels)
                ));
            }
            Ok(labelled)
        }
        _ => {
            let (low, high) = selector
                .split_once('-')
                .filter(|(low, _)| !low.is_empty())
                .unwrap_or((selector, selector));
            let read =
                |text: &str| text.trim().parse::<usize>().map_err(|_| test.no_index(axis, text));
            let (low, high) = (read(low)?, read(high)?);
            if low > high {
                Err(format!("the range `{selector}` runs backwards"))
            } else {
                Ok((low..=high.min(all.end - 1)).collect())
            }
        }
    }
}

/// What an entry expects, or why its cases must be skipped.
fn expected(entry: &Tree, fork: Fork, code: &mut Code) -> Parsed<Result<Expected, String>> {
    let mut expected = Expected::default();
    for (network, name) in entry.get("expectException").map_or(Ok(&[][..]), Tree::members)? {
        if on_network(network, fork)? {
            expected.exception = Some(name.parse(exception)?);
        }
    }
    for (address, fields) in by_address(entry.need("result")?)? {
        fields.allow(&["balance", "nonce", "code", "storage", "shouldnotexist"])?;
        let mut account = ExpectedAccount::default();
        for (key, value) in fields.members()? {
            let text = match key.text()? {
                "balance" | "nonce" => value.parse(written)?,
                "code" => match code.bytes(value, value.text()?, Place::Nowhere)? {
                    Ok(bytes) => bytes,
                    Err(reason) => return Ok(Err(reason)),
                },
                _ => continue,
            };
            account.fields.insert(key.text()?.to_owned(), text);
        }
        account.storage =
            fields.get("storage").map(|storage| slots(storage, slot_value)).transpose()?;
        let absent = fields.get("shouldnotexist").map_or(Ok(false), |flag| flag.parse(truth))?;
        expected.accounts.insert(address, (!absent).then_some(account));
    }
    Ok(Ok(expected))
}

fn slot_value(text: &str) -> Result<String, String> {
    if text == ANY { Ok(ANY.into()) } else { written(text) }
}

fn truth(text: &str) -> Result<bool, String> {
    match text {
        "true" | "True" => Ok(true),
        "false" | "False" => Ok(false),
        number => Ok(written(number)? != "0x0"),
    }
}

/// Adds a later entry to what is expected of a case. The error names what the two contradict on.
fn join(
    earlier: &mut Result<Expected, String>,
    later: &Result<Expected, String>,
) -> Result<(), String> {
    let (ours, theirs) = match (&mut *earlier, later) {
        (Ok(ours), Ok(theirs)) => (ours, theirs),
        (_, Err(reason)) => {
            *earlier = Err(reason.clone());
            return Ok(());
        }
        (Err(_), _) => return Ok(()),
    };
    agree(&mut ours.exception, &theirs.exception).ok_or("exception")?;
    for (address, account) in &theirs.accounts {
        let contradiction = || format!("account {address}");
        match (ours.accounts.entry(address.clone()).or_insert_with(|| account.clone()), account) {
            (None, None) => {}
            (Some(ours), Some(theirs)) => {
                agree(&mut ours.storage, &theirs.storage).ok_or_else(contradiction)?;
                for (key, value) in &theirs.fields {
                    if ours.fields.entry(key.clone()).or_insert_with(|| value.clone()) != value {
                        return Err(contradiction());
                    }
                }
            }
            _ => return Err(contradiction()),
        }
    }
    Ok(())
}

/// Takes `theirs` if we have nothing. None if both are given and differ.
fn agree<T: Clone + PartialEq>(ours: &mut Option<T>, theirs: &Option<T>) -> Option<()> {
    theirs
        .as_ref()
        .is_none_or(|theirs| ours.get_or_insert_with(|| theirs.clone()) == theirs)
        .then_some(())
}
