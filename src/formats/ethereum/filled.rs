//! A filled test's `post`: for each fork, the hashes that its transactions must leave.

use super::expect::{Expected, Outcomes, exception};
use super::fork::Fork;
use super::scalar::{bytes, prefixed, word};
use super::test::{AXES, Indexes, Test};
use super::tree::{Parsed, Tree};

/// An unknown fork is an error, since it may well be the newest.
pub fn newest_fork(tree: &Tree) -> Parsed<Option<Fork>> {
    let forks = tree.need("post")?.members()?.iter();
    forks
        .map(|(name, _)| name.parse(Fork::named))
        .try_fold(None, |newest, fork| Ok(newest.max(Some(fork?))))
}

/// Also gives a test that has no key its signed transactions, which only `post` holds.
pub fn outcomes(tree: &Tree, test: &mut Test) -> Parsed<Outcomes> {
    let fork = test.fork;
    let is_ours =
        |(name, _): &&(Tree, Tree)| name.parse(Fork::named).is_ok_and(|named| named == fork);
    let Some((_, entries)) = tree.need("post")?.members()?.iter().find(is_ours) else {
        let reason = format!("the test is not filled for {}", fork.name());
        return Ok(test.combinations().map(|indexes| (indexes, Err(reason.clone()))).collect());
    };
    let mut outcomes = Outcomes::new();
    for entry in entries.items() {
        let expected = Expected {
            exception: entry.optional("expectException", exception)?,
            state_root: Some(entry.need("hash")?.parse(word)?),
            logs_hash: Some(entry.need("logs")?.parse(word)?),
            ..Expected::default()
        };
        let indexes = indexes(entry.need("indexes")?, test)?;
        if !test.has_key() {
            let signed = match tree.need("transaction")?.get("sender") {
                Some(_) => entry.optional("txbytes", bytes)?,
                None => Some(entry.need("txbytes")?.parse(bytes)?),
            };
            test.signed.extend(signed.map(|signed| (indexes, prefixed(&signed))));
        }
        if outcomes.insert(indexes, Ok(expected)).is_some() {
            return Err(entry.flaw("an earlier entry has the same `indexes`"));
        }
    }
    Ok(outcomes)
}

fn indexes(tree: &Tree, test: &Test) -> Parsed<Indexes> {
    let read = |axis: usize| tree.need(AXES[axis])?.parse(|text| test.index(axis, text));
    Ok([read(0)?, read(1)?, read(2)?])
}
