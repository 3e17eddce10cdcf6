//! Which files of the corpora a suite opens.

use std::collections::BTreeMap;
use std::path::Path;

use super::sieve::Sieve;
use super::{Config, PathGlob, Suite};
use crate::files::slashed;
use crate::model::{Diagnostic, as_configured};

/// A suite's `paths` and the config's `skip_path`, with a count of what each matched.
pub struct PathRules {
    suite: String,
    only: Option<Globs>,
    skips: Globs,
    /// Why, for each of the `skips`.
    reasons: Vec<String>,
    /// How many files the suite's `paths` have left out.
    pub outside: usize,
}

struct Globs {
    globs: Vec<PathGlob>,
    hits: Vec<usize>,
    sieve: Sieve,
}

impl Globs {
    fn new(globs: Vec<PathGlob>) -> Self {
        let sieve = Sieve::new(globs.iter().map(PathGlob::literals).enumerate().collect());
        Self { hits: vec![0; globs.len()], sieve, globs }
    }
}

impl PathRules {
    pub fn new(config: &Config, suite: &Suite) -> Self {
        let skips = config
            .skipped_paths()
            .flat_map(|skip| skip.paths.iter().map(|glob| (glob.clone(), skip.desc.clone())));
        let (skips, reasons) = skips.unzip();
        Self {
            suite: suite.id.clone(),
            only: suite.paths.clone().map(Globs::new),
            skips: Globs::new(skips),
            reasons,
            outside: 0,
        }
    }

    /// Whether a file is opened. `shown` is its path as the config leads to it, and `within` the part
    /// that a `skip_path` may be a piece of.
    pub fn opens(&mut self, shown: &str, within: &str) -> bool {
        let shown = as_configured(shown);
        if let Some(Globs { globs, hits, sieve }) = &mut self.only {
            let candidates = sieve.candidates(shown);
            let matching = candidates.iter().filter(|index| globs[**index].matches(shown));
            if matching.map(|index| hits[*index] += 1).count() == 0 {
                self.outside += 1;
                return false;
            }
        }
        self.skip(shown, within).map(|index| self.skips.hits[index] += 1).is_none()
    }

    /// The first `skip_path` that covers a file.
    fn skip(&self, shown: &str, within: &str) -> Option<usize> {
        let Globs { globs, sieve, .. } = &self.skips;
        let [shown, within] = [shown, within].map(as_configured);
        let covers =
            |index: &usize| within.contains(globs[*index].text()) || globs[*index].matches(shown);
        sieve.candidates(&[shown, within].join("/")).iter().copied().find(covers)
    }

    /// Whether a `skip_path` covers something that cannot be read. It may be a folder, which the
    /// suite's `paths` could reach into.
    pub fn skips(&self, shown: &str) -> bool {
        self.skip(shown, shown).is_some()
    }

    /// Whether a file at or below `folder` could be opened.
    pub fn reaches(&self, folder: &Path) -> bool {
        let folder = slashed(folder);
        let folder = Path::new(as_configured(&folder));
        let allowed = |only: &Globs| only.globs.iter().any(|glob| glob.reaches(folder));
        self.only.as_ref().is_none_or(allowed) && !self.skips(&format!("{}/", folder.display()))
    }

    /// How many files were skipped, by reason.
    pub fn skipped(&self) -> Vec<(String, usize)> {
        let mut counts = BTreeMap::new();
        for (reason, hits) in self.reasons.iter().zip(&self.skips.hits) {
            *counts.entry(reason.clone()).or_default() += hits;
        }
        counts.into_iter().filter(|(_, hits)| *hits > 0).collect()
    }

    /// A warning for each of the suite's paths that matched no file.
    pub fn unmatched(&self) -> impl Iterator<Item = Diagnostic> {
        let all = self.only.iter().flat_map(|only| only.globs.iter().zip(&only.hits));
        all.filter(|(_, hits)| **hits == 0).map(|(glob, _)| {
            Diagnostic::warning(format!(
                "the path `{glob}` of suite `{}` matches no file of a corpus",
                self.suite
            ))
        })
    }
}
