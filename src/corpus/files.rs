//! Finds the files of a corpus, and decides which of them a suite opens.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use walkdir::WalkDir;

use super::{checkout, regressions};
use crate::config::{Config, Corpus, PathRules, Suite};
use crate::files::slashed;
use crate::formats::content::not_a_file;
use crate::formats::loader::{Finder, Log};
use crate::model::{Diagnostic, SourceFile};

pub struct Files<'a> {
    config: &'a Config,
    pub paths: PathRules,
    /// The files that the suite or a `skip_path` left out, from their corpus's folder.
    pub unopened: HashSet<String>,
    /// How many files were left out, since one name may be in several corpora.
    pub left_out: usize,
    /// Saved findings belong to no corpus, and are read by themselves.
    pub only_findings: bool,
    pub passed_over: HashSet<String>,
}

impl<'a> Files<'a> {
    pub fn new(config: &'a Config, suite: &Suite) -> Self {
        let paths = PathRules::new(config, suite);
        let (unopened, passed_over) = Default::default();
        Self { config, paths, unopened, left_out: 0, only_findings: false, passed_over }
    }

    /// Whether the suite's `paths` and the config's `skip_path` leave room for any of its files.
    pub fn reaches(&self, corpus: &Corpus) -> bool {
        self.paths.reaches(self.shown(&corpus.path))
    }

    fn shown<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.config.root).or(path.strip_prefix(".")).unwrap_or(path)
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
    if Path::new(&file.shown).is_absolute() && !file.is_fetched() {
        &file.relative
    } else {
        &file.shown
    }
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
        let mut entries = entries.filter_entry(visible);
        while let Some(entry) = entries.next() {
            if let (Ok(entry), Some(_)) = (&entry, &corpus.git)
                && let Some(cause) = checkout::foreign(entry, self.config)
            {
                let shown = &self.source(corpus, entry.path()).shown;
                let is_folder = entry.file_type().is_dir();
                if !self.paths.skips(&format!("{shown}{}", if is_folder { "/" } else { "" })) {
                    let hint = "a [[skip_path]] leaves it out";
                    log.report(Diagnostic::error(cause).in_file(shown).hint(hint));
                }
                if is_folder {
                    entries.skip_current_dir();
                }
                continue;
            }
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry)
                    if regressions::is_saved(self.config, entry.path()) != self.only_findings => {}
                Ok(entry) => {
                    let file = self.source(corpus, entry.path());
                    match (wanted(&file.relative), entry.file_type().is_file()) {
                        (true, true) => files.push(file),
                        (true, false) if !self.paths.skips(&file.shown) => {
                            log.report(not_a_file(&file.shown))
                        }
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
        let [shown, relative] = [self.shown(&shown), relative].map(slashed);
        Arc::new(SourceFile { path: path.to_owned(), shown, relative })
    }

    fn opens(&mut self, file: &SourceFile) -> bool {
        let open =
            self.paths.opens(&file.shown, within(file)) && !self.passed_over.contains(&file.shown);
        if !open {
            self.left_out += 1;
            self.unopened.insert(file.relative.clone());
        }
        open
    }

    fn skips(&self, file: &SourceFile) -> bool {
        self.paths.skips(within(file))
    }

    fn outside_suite(&self) -> usize {
        self.paths.outside
    }
}
