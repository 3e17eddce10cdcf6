//! The named normalisers, and a corpus's comparison rules.

mod float;
mod hex;
#[cfg(test)]
mod tests;
mod time;
mod tolerance;
mod trim;
mod unordered;

use std::sync::Arc;

use crate::config::Corpus;
use crate::config::normalise::{NormaliserName, NormaliserSettings};
use crate::model::{Normalise, Normaliser, Rules};

pub(super) use self::hex::Hex;

/// A format's own rules, with what the corpus's entry in the config adds to them.
pub fn rules(corpus: &Corpus, mut rules: Rules) -> Arc<Rules> {
    rules.mode = corpus.mode.unwrap_or(rules.mode);
    rules.ignore.extend(corpus.ignore.iter().cloned());
    rules.fields.extend(corpus.fields.iter().cloned());
    for (at, normalisers) in &corpus.normalize {
        rules.normalise.extend(normalisers.settings().into_iter().map(|settings| Normalise {
            at: at.clone(),
            with: build(&settings),
            when: settings.when.into_iter().map(|(key, value)| (key, value.0)).collect(),
        }));
    }
    Arc::new(rules)
}

fn build(settings: &NormaliserSettings) -> Arc<dyn Normaliser> {
    match settings.name {
        NormaliserName::Hex => Arc::new(Hex),
        NormaliserName::Trim => Arc::new(trim::Trim),
        NormaliserName::Float => Arc::new(float::Float),
        NormaliserName::Rfc3339 => Arc::new(time::Rfc3339),
        NormaliserName::Unordered => Arc::new(unordered::Unordered),
        NormaliserName::Tolerance => Arc::new(tolerance::Tolerance {
            absolute: settings.absolute.unwrap_or_default(),
            relative: settings.relative.unwrap_or_default(),
        }),
    }
}
