//! `format = "golden"`: a tree of input files, with what is expected of each in files beside it.
//!
//! A format with such a layout picks its own [`Input`]s, and hands them to a [`Tree`].

mod codec;
mod expected;
mod guess;
mod layout;
mod tree;
mod variants;

use std::collections::HashSet;
use std::sync::Arc;

use super::loader::Loader;
use crate::config::golden::GoldenTree;
use crate::config::{Checker, Corpus};
use crate::formats::Format;
use crate::formats::survey::{Guess, Survey};
use crate::model::{Diagnostic, Evidence, MatchMode, Rules};

pub(super) use layout::{File, Input, is_skipped, split};
pub(super) use tree::Tree;

pub struct GoldenFiles;

impl Format for GoldenFiles {
    fn name(&self) -> &'static str {
        "golden"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["golden", "variants"]
    }

    fn check(&self, corpus: &Corpus, at: &mut Checker) {
        let Some(tree) = &corpus.golden else { return };
        if corpus.method.is_none() {
            let cause = "format = \"golden\" needs the corpus's key `method`";
            at.report("format", Diagnostic::error(cause));
        }
        at.within("golden", |at| tree.check(at));
        if tree.expected.iter().any(|golden| golden.field.is_some()) {
            refuse_bytes(corpus, at);
        }
    }

    fn guess(&self, survey: &Survey) -> Option<Guess> {
        guess::guess(survey)
    }

    fn read(&self, corpus: &Corpus, rules: Arc<Rules>, loader: &mut Loader) {
        let (Some(settings), Some(method)) = (&corpus.golden, &corpus.method) else {
            return;
        };
        let tree = Tree::new(corpus, settings.clone(), method, Evidence::Horizontal, &rules);
        let list = settings.list.as_ref().map(|list| tree.layout.file(loader, list));
        let mut files = loader.walk(corpus, |_| true);
        files.retain(|file| list.as_ref().is_none_or(|list| list.path != file.path));
        warn_of_idle_globs(corpus, settings, &files, loader);

        let matched = files
            .iter()
            .filter(|file| settings.inputs.iter().any(|glob| glob.matches(&file.relative)));
        let mut inputs = tree.layout.without_goldens(matched.cloned().map(Input::from).collect());
        tree.layout.warn_of_orphans(&files, &inputs, loader);
        tree.layout.require_variants(&inputs, |_, _| false, loader);
        if let Some(list) = list {
            let listed = read_list(&list, &files, loader);
            inputs.retain(|input| listed.contains(&input.file.relative));
        }
        tree.read(inputs, loader);
    }
}

/// Checks the entry of a format whose layout is fixed, with a golden for each field.
pub(super) fn check_preset(corpus: &Corpus, at: &mut Checker) {
    if corpus.golden.is_some() {
        let problem =
            Diagnostic::error(format!("format = \"{}\" has a fixed layout", corpus.format));
        at.report("golden", problem.hint("describe another one with format = \"golden\""));
    }
    refuse_bytes(corpus, at);
}

fn refuse_bytes(corpus: &Corpus, at: &mut Checker) {
    if corpus.mode == Some(MatchMode::Bytes) {
        let cause = "`match = \"bytes\"` needs one golden that is the whole output";
        at.report("match", Diagnostic::error(cause));
    }
}

fn warn_of_idle_globs(corpus: &Corpus, settings: &GoldenTree, files: &[File], loader: &mut Loader) {
    for glob in settings.inputs.iter().chain(&settings.reject_paths).chain(&settings.either_paths) {
        if !files.is_empty() && !files.iter().any(|file| glob.matches(&file.relative)) {
            let problem = Diagnostic::warning(format!("`{glob}` matches no file"))
                .in_file(corpus.path.display());
            loader
                .report(problem.hint("`*` stays within one folder, and `**/` crosses any number"));
        }
    }
    if let Some(marker) = &settings.reject_marker
        && !files.is_empty()
        && !files.iter().any(|file| marker.could_name(split(&file.relative).1))
    {
        let cause = format!("no file is named like the `reject_marker`, `{marker}`");
        loader.report(Diagnostic::warning(cause).in_file(corpus.path.display()));
    }
}

/// The paths that `list` names. One that is not among `files` would be a case lost, so it is an error.
fn read_list(list: &File, files: &[File], loader: &mut Loader) -> HashSet<String> {
    let present: HashSet<&str> = files.iter().map(|file| file.relative.as_str()).collect();
    let mut listed = HashSet::new();
    let Some(text) = loader.text(list) else {
        return listed;
    };
    if text.trim().is_empty() {
        loader.report(Diagnostic::error("lists no file").in_file(&list.shown));
    }
    for (line, number) in text.lines().zip(1..) {
        let path = line.trim().trim_start_matches("./");
        if present.contains(path) {
            listed.insert(path.to_owned());
        } else if !path.is_empty() {
            let problem = Diagnostic::error(format!("the corpus has no file `{path}`"));
            loader.report(problem.in_file(&list.shown).on_line(&text, number));
        }
    }
    listed
}
