//! `format = "runar"`: the golden tree of Rúnar's compilers.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::golden::{File, Input, Tree, check_preset, is_skipped, split};
use super::loader::Loader;
use super::normalise::Hex;
use crate::config::{Checker, Corpus};
use crate::files::{parse_json, slashed};
use crate::formats::Format;
use crate::formats::survey::{Guess, Survey};
use crate::json::Json;
use crate::model::{Diagnostic, Evidence, Name, Normalise, Rules, SourceFile, suggestion};

const SETTINGS: &str = r#"
input_field = "source"
name_field = "file_name"
expected = [
  { file = "expected-ir.json", field = "ir", as = "json" },
  { file = "expected-script.hex", field = "script", as = "line", optional = true },
]
"#;

const MANIFEST: &str = "source.json";

/// The compilers as `source.json` spells them.
const COMPILERS: [&str; 7] = ["ts", "go", "rust", "python", "zig", "ruby", "java"];

/// A fixture's `source.json`. Upstream keeps keys of its own there, so unknown ones are no fault.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Manifest {
    /// Paths from the fixture's folder, by syntax.
    sources: BTreeMap<String, String>,
    /// The older way to name one source.
    path: Option<String>,
    compilers: Option<Vec<String>>,
    compilers_justification: Option<String>,
    /// The syntaxes in which it has no source.
    parser_skip: Vec<String>,
    parser_skip_reason: Option<String>,
}

impl Manifest {
    fn paths(&self) -> impl Iterator<Item = &String> {
        self.sources.values().chain(&self.path)
    }
}

pub struct Runar;

impl Format for Runar {
    fn name(&self) -> &'static str {
        "runar"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["golden", "variants"]
    }

    fn check(&self, corpus: &Corpus, at: &mut Checker) {
        check_preset(corpus, at);
    }

    fn rules(&self) -> Rules {
        let pattern = |text: &str| text.parse().expect("a pattern");
        Rules {
            ignore: vec![pattern("**/sourceLoc")],
            normalise: vec![Normalise {
                at: pattern("/script"),
                when: Vec::new(),
                with: Arc::new(Hex),
            }],
            ..Rules::default()
        }
    }

    fn guess(&self, survey: &Survey) -> Option<Guess> {
        survey.preset(|file| split(file).1 == "expected-ir.json")
    }

    fn read(&self, corpus: &Corpus, rules: Arc<Rules>, loader: &mut Loader) {
        let settings = toml::from_str(SETTINGS).expect("the preset is valid");
        let tree = Tree::new(corpus, settings, "runar.compile", Evidence::Horizontal, &rules);
        let files = loader.walk(corpus, |_| true);
        let mut fixtures: BTreeMap<&str, Vec<&File>> = BTreeMap::new();
        for file in &files {
            fixtures.entry(split(&file.relative).0).or_default().push(file);
        }
        let (mut inputs, mut excused, mut self_contained) =
            (Vec::new(), BTreeMap::new(), Vec::new());
        for (folder, files) in fixtures {
            let file = files.iter().copied().find(|file| split(&file.relative).1 == MANIFEST);
            let manifest = file.and_then(|file| Some((file, read_manifest(file, corpus, loader)?)));
            // Sources that could not be looked up or found may still be those of its goldens.
            if manifest.as_ref().map_or(file.is_none(), |(_, it)| it.paths().next().is_none()) {
                self_contained.extend(files.iter().copied().cloned());
            }
            excused.extend(manifest.iter().map(|(_, it)| (folder, it.parser_skip.clone())));
            inputs.extend(fixture(&files, manifest, loader));
        }
        tree.layout.warn_of_orphans(&self_contained, &inputs, loader);
        let is_excused = |folder: &str, syntax: &str| {
            excused.get(folder).is_some_and(|skipped| skipped.iter().any(|it| it == syntax))
        };
        tree.layout.require_variants(&inputs, is_excused, loader);
        tree.read(inputs, loader);
    }
}

/// Whether the name ends in `.runar.` and a syntax, whichever that is. `.runar.json` is an artifact.
fn is_source(path: &str) -> bool {
    let name = split(path).1.rsplit_once('.');
    name.is_some_and(|(stem, syntax)| stem.ends_with(".runar") && syntax != "json")
}

/// The sources in a folder, and those that its `source.json` names.
fn fixture(
    files: &[&File],
    manifest: Option<(&File, Manifest)>,
    loader: &mut Loader,
) -> Vec<Input> {
    let own = files.iter().filter(|file| is_source(&file.relative));
    let mut sources: Vec<File> = own.copied().cloned().collect();
    let Some((file, manifest)) = manifest else {
        return sources.into_iter().map(Input::from).collect();
    };
    for path in manifest.paths() {
        let source = loader.ok(named_source(file, path));
        sources.extend(
            source.filter(|source| !sources.iter().any(|known| is_same_case(known, source))),
        );
    }
    sources.sort_by(|left, right| left.relative.cmp(&right.relative));
    let implementations = manifest.compilers.map(|compilers| allowlist(file, &compilers, loader));
    let description = manifest.compilers_justification.as_deref().map(Json::string);
    let input = |file| Input {
        file,
        implementations: implementations.clone(),
        description: description.clone(),
    };
    sources.into_iter().map(input).collect()
}

fn read_manifest(file: &File, corpus: &Corpus, loader: &mut Loader) -> Option<Manifest> {
    if is_skipped(file, loader) {
        return None;
    }
    let manifest = parse_json(&loader.text(file)?, &file.shown);
    let manifest: Manifest = loader.ok(manifest)?;
    let unexplained = manifest.parser_skip_reason.as_deref().is_none_or(|it| it.trim().is_empty());
    for syntax in manifest.parser_skip.iter().filter(|_| !corpus.variants.is_empty()) {
        let cause = if !corpus.variants.contains(syntax) {
            format!("`parserSkip` has `{syntax}`, which is none of the corpus's `variants`")
        } else if unexplained {
            format!("`parserSkip` has `{syntax}`, and no `parserSkipReason` says why")
        } else {
            continue;
        };
        loader.report(Diagnostic::error(cause).in_file(&file.shown));
    }
    Some(manifest)
}

/// A source from elsewhere, placed in the tree beside the `manifest` that names it.
fn named_source(manifest: &SourceFile, path: &str) -> Result<File, Diagnostic> {
    let beside = |base: &str, path: &str| slashed(&Path::new(base).with_file_name(path));
    let source = SourceFile {
        path: manifest.path.with_file_name(path),
        shown: beside(&manifest.shown, path),
        relative: beside(&manifest.relative, split(path).1),
    };
    let cause = if Path::new(path).is_absolute() || !is_source(path) {
        "is not a relative path to a `*.runar.*` file"
    } else if !source.path.is_file() {
        "does not exist"
    } else {
        return Ok(Arc::new(source));
    };
    Err(Diagnostic::error(format!("the source `{path}` {cause}")).in_file(&manifest.shown))
}

fn is_same_case(left: &SourceFile, right: &SourceFile) -> bool {
    left.relative == right.relative
        && left.path.canonicalize().ok() == right.path.canonicalize().ok()
}

/// The ids that `compilers` allows. Upstream's `ts` is also an implementation named `typescript`.
fn allowlist(manifest: &SourceFile, compilers: &[String], loader: &mut Loader) -> Arc<[Name]> {
    if compilers.is_empty() {
        loader.report(
            Diagnostic::error("`compilers` is empty, which allows no compiler")
                .in_file(&manifest.shown),
        );
    }
    let configured =
        loader.config.implementations.iter().map(|implementation| implementation.id.as_str());
    let known: Vec<&str> = configured.chain(COMPILERS).collect();
    for unknown in compilers.iter().filter(|compiler| !known.contains(&compiler.as_str())) {
        let problem = Diagnostic::warning(format!("there is no compiler `{unknown}`"));
        loader.report(problem.in_file(&manifest.shown).hint(suggestion(unknown, COMPILERS)));
    }
    let alias = compilers.iter().any(|compiler| compiler == "ts").then_some("typescript");
    compilers.iter().map(String::as_str).chain(alias).map(Name::from).collect()
}
