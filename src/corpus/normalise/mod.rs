//! The named normalisers, and a corpus's comparison rules.

mod hex;

use std::sync::Arc;

use crate::config::Corpus;
use crate::config::normalise::Normalisers;
use crate::model::{Normalise, Rules};

pub(super) use self::hex::Hex;

/// A format's own rules, with what the corpus's entry in the config adds to them.
pub(super) fn rules(corpus: &Corpus, mut rules: Rules) -> Arc<Rules> {
    rules.mode = corpus.mode.unwrap_or(rules.mode);
    rules.ignore.extend(corpus.ignore.iter().cloned());
    rules.fields.extend(corpus.fields.iter().cloned());
    for (at, Normalisers::Hex) in &corpus.normalize {
        rules.normalise.push(Normalise { at: at.clone(), when: Vec::new(), with: Arc::new(Hex) });
    }
    Arc::new(rules)
}
