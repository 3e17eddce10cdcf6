//! A corpus's files to cases: one for each transaction that a test's lists combine to.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use super::code::Code;
use super::compiler::{Compilers, LANGUAGES};
use super::expect::Outcomes;
use super::filled_files::FilledFiles;
use super::fork::{Fork, NEWEST};
use super::test::Test;
use super::tree::{Parsed, Tree};
use super::{filled, filler, input};
use crate::config::{Config, Corpus};
use crate::formats::Format;
use crate::formats::loader::Loader;
use crate::formats::survey::{Guess, Survey};
use crate::json::Json;
use crate::model::{
    Case, Diagnostic, Evidence, Expectation, MatchMode, Origin, Rules, SourceFile, Step, suggestion,
};

struct Reader<'a> {
    corpus: &'a Corpus,
    fork: Fork,
    rules: Arc<Rules>,
    compilers: Compilers<'a>,
    filled_files: FilledFiles,
}

pub struct Ethereum;

impl Format for Ethereum {
    fn name(&self) -> &'static str {
        "ethereum"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["fork", "filled", "compilers"]
    }

    fn rules(&self) -> Rules {
        Rules { mode: MatchMode::Subset, ..Rules::default() }
    }

    fn guess(&self, survey: &Survey) -> Option<Guess> {
        let is_own =
            |text: String| text.contains("currentCoinbase") && text.contains("transaction");
        survey.preset(|file| is_test_file(file) && survey.text(file).is_some_and(is_own))
    }

    fn read(&self, corpus: &Corpus, rules: Arc<Rules>, loader: &mut Loader) {
        let Some(reader) = loader.ok(Reader::new(loader.config, corpus, rules)) else { return };
        for file in loader.files(corpus, is_test_file) {
            if let Some(text) = loader.text(&file)
                && let Err(flaw) = reader.file(&file, &text, loader)
            {
                loader.report(flaw.in_file(&file.shown, &text));
            }
            reader.filled_files.unreadable.take().into_iter().for_each(|it| loader.report(it));
            if loader.stopped() {
                return;
            }
        }
    }
}

fn has_extension(path: &str, extension: &str) -> bool {
    Path::new(path).extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn is_yaml(path: &str) -> bool {
    has_extension(path, "yml") || has_extension(path, "yaml")
}

fn is_filler(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(stem, _)| stem.ends_with("Filler"))
}

/// A copier stands among fillers, but only says that a filled test is kept as it is.
fn is_test_file(path: &str) -> bool {
    is_yaml(path) && is_filler(path)
        || has_extension(path, "json") && !path.ends_with("Copier.json")
}

/// Upstream keeps the data of its test generators among the tests.
fn is_other_data(file: &Tree) -> bool {
    let is_test = |(_, body): &(Tree, Tree)| {
        ["env", "pre", "transaction", "post", "expect"].iter().any(|part| body.get(part).is_some())
    };
    file.members().map_or(true, |members| !members.is_empty() && !members.iter().any(is_test))
}

/// A filler with `exceptions` tests upstream's filling tool, which must refuse it with those.
fn broken(name: &str, body: &Tree, cause: &str) -> Diagnostic {
    match body.get("exceptions").is_some_and(|listed| !listed.items().is_empty()) {
        true => {
            Diagnostic::warning(format!("`{name}` is broken on purpose, and is left out: {cause}"))
        }
        false => Diagnostic::error(cause)
            .hint("to run the other files, add a [[skip_path]] for this one"),
    }
}

/// The file's folder, or its name where it lies in the corpus's own.
fn group(file: &SourceFile) -> String {
    let path = Path::new(&file.relative);
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    folder.unwrap_or(&path.with_extension("")).display().to_string()
}

impl<'a> Reader<'a> {
    fn new(config: &'a Config, corpus: &'a Corpus, rules: Arc<Rules>) -> Result<Self, Diagnostic> {
        let in_config = |cause: String| Diagnostic::error(cause).in_file(config.file.display());
        if let Some(other) = corpus.compilers.keys().find(|key| !LANGUAGES.contains(&key.as_str()))
        {
            let hint = suggestion(other, LANGUAGES);
            return Err(in_config(format!("`compilers.{other}` names no language")).hint(hint));
        }
        if let Some(folder) =
            corpus.filled.as_ref().filter(|folder| !config.root.join(folder).is_dir())
        {
            return Err(in_config(format!(
                "`filled` names {}, which is not a folder",
                folder.display()
            )));
        }
        Ok(Self {
            corpus,
            fork: Fork::of(Some(corpus)).map_err(in_config)?,
            rules,
            compilers: Compilers { config, commands: &corpus.compilers },
            filled_files: FilledFiles::new(
                config.root.join(corpus.filled.as_ref().unwrap_or(&corpus.path)),
            ),
        })
    }

    fn file(&self, file: &Arc<SourceFile>, text: &str, loader: &mut Loader) -> Parsed<()> {
        let tree =
            if is_yaml(&file.relative) { Tree::from_yaml(text)? } else { Tree::from_json(text)? };
        if !is_filler(&file.relative) && is_other_data(&tree) {
            let problem = Diagnostic::warning("is no state test, and is left out");
            loader.report(
                problem.in_file(&file.shown).hint("a [[skip_path]] for it ends this warning"),
            );
            return Ok(());
        }
        if tree.members()?.is_empty() {
            return Err(tree.flaw("the file holds no test"));
        }
        let (mut line, mut counted) = (1, 0);
        for (name, body) in tree.members()? {
            let upto = name.offset.clamp(counted, text.len());
            line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..upto]).count();
            counted = upto;
            let name = name.text()?;
            let (test, outcomes) = match self.test(file, name, body) {
                Ok(read) => read,
                Err(flaw) => {
                    loader.report(
                        broken(name, body, &flaw.cause)
                            .in_file(&file.shown)
                            .at_offset(text, flaw.offset),
                    );
                    continue;
                }
            };
            for case in self.cases(name, &test, outcomes, &Origin { file: file.clone(), line }) {
                loader.case(self.corpus, case);
            }
        }
        Ok(())
    }

    fn test(&self, file: &SourceFile, name: &str, body: &Tree) -> Parsed<(Test, Outcomes)> {
        let found = OnceCell::new();
        let filled_test =
            || found.get_or_init(|| self.filled_files.find(&file.path, name)).as_ref();
        let mut code = Code::new(body, &self.compilers, &filled_test);
        if is_filler(&file.relative) || body.get("expect").is_some() {
            let test = Test::read(body, self.fork, &mut code)?;
            let outcomes = filler::outcomes(body, &test, &mut code)?;
            return Ok((test, outcomes));
        }
        let own_fork = match self.corpus.fork.as_deref() {
            Some(NEWEST) => filled::newest_fork(body)?,
            _ => None,
        };
        let mut test = Test::read(body, own_fork.unwrap_or(self.fork), &mut code)?;
        let outcomes = filled::outcomes(body, &mut test)?;
        Ok((test, outcomes))
    }

    fn cases(
        &self,
        name: &str,
        test: &Test,
        outcomes: Outcomes,
        origin: &Origin,
    ) -> impl Iterator<Item = Case> {
        let method = self.corpus.method.clone().unwrap_or(input::METHOD.into());
        let group = group(&origin.file);
        outcomes.into_iter().map(move |(indexes, expected)| {
            let input = test.input(indexes);
            let skip = expected.as_ref().err().or(input.as_ref().err()).cloned();
            let (expected, rules) = match expected.ok() {
                Some(expected) => (Some(input::to_json(&expected)), expected.rules(&self.rules)),
                None => (None, self.rules.clone()),
            };
            // `--inspect` runs even a skipped case, but one with no input can be put to nobody.
            let implementations = input.is_err().then(Arc::default);
            let input = input.unwrap_or_else(|why| Json::object([("missing", Json::string(&why))]));
            let mut step = Step::new(method.clone(), input, expected.map(Expectation::Output));
            step.evidence = self.corpus.evidence.unwrap_or(Evidence::Absolute);
            let name = format!("{name}{}", test.suffix(indexes));
            let mut case = Case::new(&group, &name, origin.clone(), vec![step], rules);
            (case.skip, case.implementations) = (skip, implementations);
            case
        })
    }
}
