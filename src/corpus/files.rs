//! Finds the files of a corpus, and decides which of them a suite opens.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use walkdir::WalkDir;

use super::regressions;
use crate::config::{Config, Corpus, PathRules, Suite};
use crate::formats::loader::{Finder, Log};
use crate::model::{Diagnostic, SourceFile};

pub struct Files<'a> {
    config: &'a Config,
    pub paths: PathRules,
    /// The files that the suite or a `skip_path` left out, from their corpus's folder.
    pub unopened: HashSet<String>,
    /// Saved findings belong to no corpus, and are read by themselves.
    pub only_findings: bool,
}

impl<'a> Files<'a> {
    pub fn new(config: &'a Config, suite: &Suite) -> Self {
        let paths = PathRules::new(config, suite);
        Self { config, paths, unopened: HashSet::new(), only_findings: false }
    }

    fn unreadable(
        &self,
        corpus: &Corpus,
        root: &Path,
        error: &walkdir::Error,
    ) -> Option<Diagnostic> {
        let file = self.source(corpus, error.path().unwrap_or(root));
        let cause = match error.io_error() {
            None => "is a link to a folder above it, which makes a loop".to_owned(),
            Some(error) if file.path.is_symlink() => {
                format!("is a link that leads nowhere: {error}")
            }
            Some(error) if file.path == root => format!("the corpus cannot be read: {error}"),
            Some(error) => format!("cannot be read: {error}"),
        };
        (!self.paths.skips(&file.shown)).then(|| Diagnostic::error(cause).in_file(&file.shown))
    }
}

/// What lies above a corpus elsewhere on the machine is no part of its files' names.
fn within(file: &SourceFile) -> &str {
    if Path::new(&file.shown).is_absolute() { &file.relative } else { &file.shown }
}

impl Finder for Files<'_> {
    fn walk(
        &self,
        corpus: &Corpus,
        wanted: &dyn Fn(&str) -> bool,
        log: &mut Log,
    ) -> Vec<Arc<SourceFile>> {
        let root = self.config.root.join(&corpus.path);
        let visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        };
        let entries = WalkDir::new(&root).follow_links(true).sort_by_file_name().into_iter();
        let mut files = Vec::new();
        for entry in entries.filter_entry(visible) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry)
                    if regressions::is_saved(self.config, entry.path()) != self.only_findings => {}
                Ok(entry) => {
                    let file = self.source(corpus, entry.path());
                    match (wanted(&file.relative), entry.file_type().is_file()) {
                        (true, true) => files.push(file),
                        // Opening a pipe would wait for a writer.
                        (true, false) if !self.paths.skips(&file.shown) => log.report(
                            Diagnostic::error("is not a regular file").in_file(&file.shown),
                        ),
                        _ => {}
                    }
                }
                Err(error) => self
                    .unreadable(corpus, &root, &error)
                    .into_iter()
                    .for_each(|problem| log.report(problem)),
            }
        }
        files
    }

    fn source(&self, corpus: &Corpus, path: &Path) -> Arc<SourceFile> {
        let below = path.strip_prefix(self.config.root.join(&corpus.path)).unwrap_or(path);
        let (shown, relative) = match below.as_os_str().is_empty() {
            true => (corpus.path.clone(), path.file_name().map_or(below, Path::new)),
            false => (corpus.path.join(below), below),
        };
        let shown =
            shown.strip_prefix(&self.config.root).or(shown.strip_prefix(".")).unwrap_or(&shown);
        let [shown, relative] = [shown, relative].map(|path| path.display().to_string());
        Arc::new(SourceFile { path: path.to_owned(), shown, relative })
    }

    fn opens(&mut self, file: &SourceFile) -> bool {
        let open = self.paths.opens(&file.shown, within(file));
        if !open {
            self.unopened.insert(file.relative.clone());
        }
        open
    }

    fn skips(&self, file: &SourceFile) -> bool {
        self.paths.skips(within(file))
    }
}
