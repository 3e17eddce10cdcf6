//! Globs over files.

use std::fmt;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use schemars::JsonSchema;
use serde::Deserialize;
use walkdir::WalkDir;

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

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// Pieces that occur in every path that it matches.
    pub(super) fn literals(&self) -> Vec<&str> {
        let plain = self.text.split(['[', '{', '\\']).next().unwrap_or_default();
        plain.split(['*', '?', '/']).filter(|piece| *piece != ".").collect()
    }

    /// Whether it could match something at or below `folder`.
    pub(super) fn reaches(&self, folder: &Path) -> bool {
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
