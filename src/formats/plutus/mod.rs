//! `format = "plutus"`: the golden tree of the Plutus conformance suite.

mod syntax;
mod tokens;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use super::golden::{File, Input, Tree, check_preset, is_skipped, split};
use super::loader::Loader;
use crate::config::golden::GoldenTree;
use crate::config::{Checker, Corpus};
use crate::formats::Format;
use crate::formats::survey::{Guess, Survey};
use crate::json::Value;
use crate::model::{Diagnostic, Evidence, Normalise, Normaliser, Parity, Rules};

/// For the programs with this extension, given how they and their results are read.
fn settings(extension: &str, [program, result]: [&str; 2]) -> GoldenTree {
    let settings = format!(
        r#"
input_field = "program"
input_as = "{program}"
expected = [
  {{ file = "{{stem}}.{extension}.expected", field = "result", as = "{result}" }},
  {{ file = "{{stem}}.budget.expected", or = ["{{stem}}.uplc.budget.expected"], field = "budget", as = "line" }},
]

[reject_texts]
"evaluation failure" = "evaluation-failure"
"parse error" = "parse-error"
"parse/decode error" = "parse-error"
"#
    );
    toml::from_str(&settings).expect("the preset is valid")
}

pub struct Plutus;

impl Format for Plutus {
    fn name(&self) -> &'static str {
        "plutus"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["golden"]
    }

    fn check(&self, corpus: &Corpus, at: &mut Checker) {
        check_preset(corpus, at);
    }

    fn rules(&self) -> Rules {
        let normalise = vec![
            Canonical::at("/result", syntax::canonical_program),
            Canonical::at("/budget", syntax::canonical_budget),
        ];
        Rules { normalise, ..Rules::default() }
    }

    fn guess(&self, survey: &Survey) -> Option<Guess> {
        survey.preset(|file| file.ends_with(".uplc.expected"))
    }

    fn read(&self, corpus: &Corpus, rules: Arc<Rules>, loader: &mut Loader) {
        // The goldens come from the reference evaluator, not from the ones under test.
        let tree =
            |settings| Tree::new(corpus, settings, "uplc.evaluate", Evidence::Absolute, &rules);
        let textual = tree(settings("uplc", ["text", "line"]));
        let files = leaf_files(corpus, loader);
        let programs =
            files.iter().filter(|file| is_program(file) && is_named_after_folder(file, loader));
        let inputs: Vec<Input> = programs.cloned().map(Input::from).collect();
        textual.layout.warn_of_orphans(&files, &inputs, loader);
        textual.read(inputs, loader);

        let mut flat = tree(settings("flat", ["bytes", "bytes"]));
        flat.method = format!("{}_flat", flat.method).into();
        // An evaluator need not have a decoder.
        flat.parity = Parity::Intended;
        let own = |ending: &str| {
            let is_own = |file: &&File| {
                split(&file.relative).1.strip_suffix(ending) == folder_name(file).to_str()
            };
            files.iter().filter(is_own).cloned().collect::<Vec<_>>()
        };
        let inputs: Vec<Input> = own(".flat").into_iter().map(Input::from).collect();
        flat.layout.warn_of_orphans(&own(".flat.expected"), &inputs, loader);
        flat.read(inputs, loader);
    }
}

fn is_program(file: &File) -> bool {
    file.relative.ends_with(".uplc")
}

/// The files of the folders that have no subfolder.
fn leaf_files(corpus: &Corpus, loader: &mut Loader) -> Vec<File> {
    let files = loader.walk(corpus, |_| true);
    let branches: HashSet<&Path> =
        files.iter().flat_map(|file| Path::new(&file.relative).ancestors().skip(2)).collect();
    let in_leaf = |file: &File| !branches.contains(Path::new(split(&file.relative).0));
    let (leaves, ignored): (Vec<File>, Vec<File>) = files.iter().cloned().partition(in_leaf);
    for file in ignored.iter().filter(|file| is_program(file)) {
        if !is_skipped(file, loader) {
            loader.report(
                Diagnostic::warning("is no case, because its folder has subfolders")
                    .in_file(&file.shown),
            );
        }
    }
    leaves
}

fn folder_name(file: &File) -> &OsStr {
    file.path.parent().and_then(Path::file_name).unwrap_or_default()
}

fn is_named_after_folder(program: &File, loader: &mut Loader) -> bool {
    let folder = folder_name(program);
    let named = program.path.file_stem() == Some(folder);
    if !named && !is_skipped(program, loader) {
        let cause =
            format!("a case's folder holds one program, which must be `{}.uplc`", folder.display());
        loader.report(Diagnostic::error(cause).in_file(&program.shown));
    }
    named
}

/// Replaces a string that it can read with the one spelling of what it says.
#[derive(Debug)]
struct Canonical(fn(&str) -> Option<String>);

impl Canonical {
    fn at(field: &str, spell: fn(&str) -> Option<String>) -> Normalise {
        Normalise {
            at: field.parse().expect("a pointer"),
            when: Vec::new(),
            with: Arc::new(Self(spell)),
        }
    }
}

impl Normaliser for Canonical {
    fn apply(&self, value: &mut Value) {
        if let Some(text) = value.as_str().and_then(self.0) {
            *value = Value::string(text);
        }
    }
}
