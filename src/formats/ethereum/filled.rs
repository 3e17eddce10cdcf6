//! A filled test's `post`: for each fork, the hashes that its transactions must leave.

use super::expect::{Expected, Outcomes, exception};
use super::fork::Fork;
use super::scalar::word;
use super::test::{AXES, Indexes, Test};
use super::tree::{Parsed, Tree};

pub fn outcomes(tree: &Tree, test: &Test, fork: Fork) -> Parsed<Outcomes> {
    let is_ours =
        |(name, _): &&(Tree, Tree)| name.parse(Fork::named).is_ok_and(|named| named == fork);
    let Some((_, entries)) = tree.need("post")?.members()?.iter().find(is_ours) else {
        let reason = format!("the test is not filled for {}", fork.name());
        return Ok(test.combinations().map(|indexes| (indexes, Err(reason.clone()))).collect());
    };
    let mut outcomes = Outcomes::new();
    for entry in entries.items() {
        let expected = Expected {
            exception: entry
                .get("expectException")
                .map(|name| name.parse(exception))
                .transpose()?,
            state_root: Some(entry.need("hash")?.parse(word)?),
            logs_hash: Some(entry.need("logs")?.parse(word)?),
            ..Expected::default()
        };
        if outcomes.insert(indexes(entry.need("indexes")?, test)?, Ok(expected)).is_some() {
            return Err(entry.flaw("an earlier entry has the same `indexes`"));
        }
    }
    Ok(outcomes)
}

fn indexes(tree: &Tree, test: &Test) -> Parsed<Indexes> {
    let read = |axis: usize| tree.need(AXES[axis])?.parse(|text| test.index(axis, text));
    Ok([read(0)?, read(1)?, read(2)?])
}
