//! A corpus's files to cases: one for each transaction that a test's lists combine to.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use super::code::Code;
use super::compiler::{Compilers, LANGUAGES};
use super::expect::Outcomes;
use super::filled_files::FilledFiles;
use super::fork::Fork;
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
        if tree.members()?.is_empty() {
            return Err(tree.flaw("the file holds no test"));
        }
        let (mut line, mut counted) = (1, 0);
        for (name, body) in tree.members()? {
            let upto = name.offset.clamp(counted, text.len());
            line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..upto]).count();
            counted = upto;
            let name = name.text()?;
            let (test, outcomes) = self.test(file, name, body)?;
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
        let test = Test::read(body, &mut code)?;
        let outcomes = match is_filler(&file.relative) || body.get("expect").is_some() {
            true => filler::outcomes(body, &test, self.fork, &mut code)?,
            false => filled::outcomes(body, &test, self.fork)?,
        };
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
            let input = test.input(self.fork, indexes);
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
