//! Which files of a tree belong together. Nothing here opens one.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use crate::config::Corpus;
use crate::config::golden::{GoldenFile, GoldenTree, Template};
use crate::formats::loader::Loader;
use crate::json::Json;
use crate::model::{Diagnostic, Name, SourceFile};

pub type File = Arc<SourceFile>;

/// The file of one case. Its `relative` path is its place in the tree, which names the case and
/// leads to its goldens, wherever the file itself lies.
pub struct Input {
    pub file: File,
    pub implementations: Option<Arc<[Name]>>,
    pub description: Option<Json>,
}

impl From<File> for Input {
    fn from(file: File) -> Self {
        Self { file, implementations: None, description: None }
    }
}

/// A path's folder and its name.
pub fn split(relative: &str) -> (&str, &str) {
    relative.rsplit_once('/').unwrap_or(("", relative))
}

/// Whether a `skip_path` covers a file that is no input.
pub fn is_skipped(file: &SourceFile, loader: &Loader) -> bool {
    loader.skips(file)
}

pub struct Layout<'a> {
    pub corpus: &'a Corpus,
    pub settings: GoldenTree,
}

impl Layout<'_> {
    /// Names a file by its path from the corpus's folder.
    pub fn file(&self, loader: &Loader, relative: impl AsRef<Path>) -> File {
        loader.source(self.corpus, &loader.config.root.join(&self.corpus.path).join(relative))
    }

    pub fn must_be_rejected(&self, input: &Input, loader: &Loader) -> bool {
        let marker = self.settings.reject_marker.as_ref();
        self.is_in_reject_paths(input)
            || marker.is_some_and(|name| self.file(loader, golden_path(name, input)).path.is_file())
    }

    pub fn may_be_rejected(&self, input: &Input) -> bool {
        self.settings.either_paths.iter().any(|glob| glob.matches(&input.file.relative))
    }

    fn is_in_reject_paths(&self, input: &Input) -> bool {
        self.settings.reject_paths.iter().any(|glob| glob.matches(&input.file.relative))
    }

    /// Every path at which one of the input's goldens, its marker or its description may lie.
    pub fn golden_paths(&self, input: &Input) -> Vec<String> {
        let GoldenTree { expected, reject_marker, description, .. } = &self.settings;
        let goldens = expected.iter().filter(|_| !self.is_in_reject_paths(input));
        let names = goldens.flat_map(GoldenFile::names).chain(reject_marker).chain(description);
        names.map(|name| golden_path(name, input)).collect()
    }

    /// Leaves out the files that match `inputs` and are another input's golden.
    pub fn without_goldens(&self, mut inputs: Vec<Input>) -> Vec<Input> {
        let others = |input: &Input| {
            let mut paths = self.golden_paths(input);
            paths.retain(|path| *path != input.file.relative);
            paths
        };
        let goldens: HashSet<String> = inputs.iter().flat_map(others).collect();
        inputs.retain(|input| !goldens.contains(&input.file.relative));
        inputs
    }

    /// Warns of each of the `files` that is named like a golden, and belongs to no input.
    pub fn warn_of_orphans(&self, files: &[File], inputs: &[Input], loader: &mut Loader) {
        let mut used: HashSet<String> =
            inputs.iter().flat_map(|input| self.golden_paths(input)).collect();
        used.extend(inputs.iter().map(|input| input.file.relative.clone()));
        for file in files.iter().filter(|file| !used.contains(&file.relative)) {
            let goldens = self.settings.expected.iter().flat_map(GoldenFile::names);
            let mut names = goldens.chain(&self.settings.reject_marker);
            if names.any(|name| name.could_name(split(&file.relative).1))
                && !is_skipped(file, loader)
            {
                loader.report(Diagnostic::warning("is a golden of no input").in_file(&file.shown));
            }
        }
    }

    /// Refuses folders and inputs that would be one where letter case does not count.
    pub fn refuse_case_clashes(&self, inputs: &[Input], loader: &mut Loader) {
        let mut seen = HashSet::new();
        let mut by_lowercase = HashMap::new();
        let paths = inputs.iter().flat_map(|input| Path::new(&input.file.relative).ancestors());
        for path in paths.filter(|path| seen.insert(*path)) {
            let name = path.file_name().map(|name| name.to_string_lossy().to_lowercase());
            if let Some(other) = by_lowercase.insert((path.parent(), name), path) {
                let [ours, theirs] = [path, other].map(|path| self.file(loader, path));
                let cause = format!(
                    "differs from {} only in letter case, so some systems hold only one",
                    theirs.shown
                );
                loader.report(Diagnostic::error(cause).in_file(&ours.shown));
            }
        }
    }
}

/// The golden's path from the corpus's folder, spelled alike for all the inputs that share it.
pub fn golden_path(template: &Template, input: &Input) -> String {
    let (folder, name) = split(&input.file.relative);
    let from_folder = template.path(name);
    let mut parts = Vec::new();
    for part in folder.split('/').chain(from_folder.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
