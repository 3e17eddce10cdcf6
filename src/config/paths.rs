//! Globs over files, and which files of the corpora a suite opens.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use schemars::JsonSchema;
use serde::Deserialize;
use walkdir::WalkDir;

use super::{Config, Suite};
use crate::model::Diagnostic;

const GLOB_CHARACTERS: [char; 4] = ['*', '?', '[', '{'];

/// A file, a folder, or a glob in which `*` stays within one folder and `**` crosses them.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct PathGlob {
    text: String,
    matcher: GlobMatcher,
}

impl TryFrom<String> for PathGlob {
    type Error = globset::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let glob = text.trim_start_matches("./").trim_end_matches('/');
        let matcher = GlobBuilder::new(glob).literal_separator(true).build()?.compile_matcher();
        Ok(Self { text, matcher })
    }
}

impl fmt::Display for PathGlob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl PathGlob {
    /// Whether it matches `path` itself, or names a folder above it outright.
    pub fn matches(&self, path: impl AsRef<Path>) -> bool {
        self.matcher.is_match(&path) || path.as_ref().starts_with(self.matcher.glob().glob())
    }

    /// Whether it could match something at or below `folder`.
    fn reaches(&self, folder: &Path) -> bool {
        let is_plain = |part: &&str| !part.contains(GLOB_CHARACTERS);
        let parts = self.matcher.glob().glob().split_inclusive('/');
        let base = PathBuf::from(parts.take_while(is_plain).collect::<String>());
        base.starts_with(folder) || folder.starts_with(base)
    }

    /// The files below `root` that it matches, in order.
    pub fn files(&self, root: &Path) -> Vec<PathBuf> {
        let glob = self.matcher.glob().glob();
        let (base, depth) = match glob.find(GLOB_CHARACTERS) {
            None => (glob, usize::MAX),
            Some(special) => {
                let (base, rest) =
                    glob.split_at(glob[..special].rfind('/').map_or(0, |slash| slash + 1));
                (base, if rest.contains("**") { usize::MAX } else { rest.split('/').count() })
            }
        };
        let start = root.join(base);
        let named = |path: &Path| Path::new(base).join(path.strip_prefix(&start).unwrap_or(path));
        WalkDir::new(&start)
            .max_depth(depth)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file() && self.matches(named(entry.path())))
            .map(walkdir::DirEntry::into_path)
            .collect()
    }
}

/// A suite's `paths` and the config's `skip_path`, with a count of what each matched.
pub struct PathRules {
    suite: String,
    only: Option<Vec<(PathGlob, usize)>>,
    skips: Vec<(PathGlob, String, usize)>,
}

impl PathRules {
    pub fn new(config: &Config, suite: &Suite) -> Self {
        let skips = config.skipped_paths();
        Self {
            suite: suite.id.clone(),
            only: suite
                .paths
                .as_ref()
                .map(|paths| paths.iter().map(|glob| (glob.clone(), 0)).collect()),
            skips: skips
                .flat_map(|skip| skip.paths.iter().map(|glob| (glob.clone(), skip.desc.clone(), 0)))
                .collect(),
        }
    }

    /// Whether a file is opened. `shown` is its path as the config leads to it, and `within` the part
    /// that a `skip_path` may be a piece of.
    pub fn opens(&mut self, shown: &str, within: &str) -> bool {
        if let Some(only) = &mut self.only {
            let hits =
                only.iter_mut().filter(|(glob, _)| glob.matches(shown)).map(|(_, hits)| *hits += 1);
            if hits.count() == 0 {
                return false;
            }
        }
        let skip = self
            .skips
            .iter_mut()
            .find(|(glob, ..)| within.contains(&glob.text) || glob.matches(shown));
        skip.map(|(.., hits)| *hits += 1).is_none()
    }

    /// Whether a `skip_path` covers something that cannot be read. It may be a folder, which the
    /// suite's `paths` could reach into.
    pub fn skips(&self, shown: &str) -> bool {
        self.skips.iter().any(|(glob, ..)| shown.contains(&glob.text) || glob.matches(shown))
    }

    /// Whether a file at or below `folder` could be opened.
    pub fn reaches(&self, folder: &Path) -> bool {
        let allowed = |only: &Vec<(PathGlob, _)>| only.iter().any(|(glob, _)| glob.reaches(folder));
        self.only.as_ref().is_none_or(allowed) && !self.skips(&format!("{}/", folder.display()))
    }

    /// How many files were skipped, by reason.
    pub fn skipped(&self) -> Vec<(String, usize)> {
        let mut counts = BTreeMap::new();
        for (_, reason, hits) in self.skips.iter().filter(|(.., hits)| *hits > 0) {
            *counts.entry(reason.clone()).or_default() += hits;
        }
        counts.into_iter().collect()
    }

    /// A warning for each of the suite's paths that matched no file.
    pub fn unmatched(&self) -> impl Iterator<Item = Diagnostic> {
        self.only.iter().flatten().filter(|(_, hits)| *hits == 0).map(|(glob, _)| {
            Diagnostic::warning(format!(
                "the path `{glob}` of suite `{}` matches no file of a corpus",
                self.suite
            ))
        })
    }
}
