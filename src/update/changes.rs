//! The cases that moves add, change and remove, and the known divergences that they make stale.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::moves::Move;
use crate::config::{Config, Corpus, Rev, Suite};
use crate::corpus::{self, Query};
use crate::model::{Diagnostic, Digest, Divergence, Problems, Stale};

#[derive(Default, Serialize)]
pub struct Changes {
    pub new: Vec<String>,
    pub changed: Vec<String>,
    pub gone: Vec<String>,
    pub stale: Vec<Stale>,
}

#[derive(PartialEq)]
struct Content {
    /// Of what is asked and expected, as a known divergence holds it.
    digest: Digest,
    /// Of what else decides whether and for whom it runs.
    terms: Digest,
}

type Cases = BTreeMap<String, Content>;

/// The cases of the moved corpora, at one end of their moves.
fn cases(
    config: &Config,
    moves: &[&Move],
    end: fn(&Move) -> &Rev,
    suite: &Suite,
) -> Result<Cases, Problems> {
    let at_end =
        |it: &&Move| Corpus { rev: Some(end(it).clone()), ..config.corpora[it.corpus].clone() };
    let mut config = config.clone();
    config.corpora = moves.iter().map(at_end).collect();
    let mut cases = Cases::new();
    corpus::collect(&config, &Query { suite: suite.clone(), ..Query::default() }, |case| {
        let terms = (case.skip.is_some(), &case.tags, case.parity, &case.implementations);
        let content = Content { digest: case.digest(), terms: Digest::of(format!("{terms:?}")) };
        cases.insert(case.id.clone(), content);
        false
    })?;
    Ok(cases)
}

impl Changes {
    /// Fails if the new commits cannot be read. Where only the old ones cannot, moving on is the
    /// cure, so that is a warning and no case is listed.
    pub fn of(
        config: &Config,
        moves: &[Move],
        known: &[Divergence],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Self>, Problems> {
        let (moves, all) =
            (Vec::from_iter(moves.iter().filter(|it| it.from != it.to)), Suite::everything());
        if moves.is_empty() {
            return Ok(Some(Self::default()));
        }
        let new = cases(config, &moves, |it| &it.to, &all)?;
        let old = match cases(config, &moves, |it| &it.from, &all) {
            Ok(old) => old,
            Err(Problems(problems)) => {
                let cause = format!("the old cases cannot be compared with: {}", problems[0].cause);
                warnings.push(Diagnostic::warning(cause));
                return Ok(None);
            }
        };
        let mut changes = Self::default();
        for (id, content) in &new {
            match old.get(id) {
                None => changes.new.push(id.clone()),
                Some(before) if before != content => changes.changed.push(id.clone()),
                Some(_) => {}
            }
        }
        changes.gone.extend(old.into_keys().filter(|id| !new.contains_key(id)));

        let touched = BTreeSet::from_iter(changes.changed.iter().chain(&changes.gone));
        let mut by_suite = BTreeMap::from([(None, new)]);
        for entry in known.iter().filter(|entry| touched.contains(&entry.case)) {
            // A suite that changes its cases has digests of its own.
            let id = entry.suite.as_deref();
            if let Entry::Vacant(unread) = by_suite.entry(id) {
                let Ok(suite) = config.suite(id) else { continue };
                unread.insert(cases(config, &moves, |it| &it.to, &suite)?);
            }
            let cause = match by_suite[&id].get(&entry.case) {
                None if changes.gone.binary_search(&entry.case).is_ok() => "its case is gone",
                Some(now) if now.digest != entry.case_digest => "its case has changed",
                _ => continue,
            };
            changes.stale.push(Stale { entry: entry.clone(), cause: cause.to_owned() });
        }
        Ok(Some(changes))
    }
}
