//! Expected values back into a data file, with every other byte left as it is.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::ancestry;
use super::draft::{Draft, Reader};
use super::file::CaseFile;
use super::record::{assigned, assignments};
use crate::config::Corpus;
use crate::config::json_cases::JsonCases;
use crate::formats::content;
use crate::formats::in_place::{self, Splice, spliced};
use crate::formats::syntax::Editor;
use crate::json::{Json, Node};
use crate::model::{CaseWriter, Diagnostic, Digest, Expectation, Name, Recording, SourceFile};

/// A file that has been read. It keeps none of the text, which is read again if it is to change.
#[derive(Debug)]
pub struct Rewriter {
    pub corpus: Arc<Corpus>,
    pub source: Arc<SourceFile>,
    pub method: Name,
    pub digest: Digest,
}

/// How one case is to change.
struct Plan {
    before: Draft,
    /// The case as it is to be, and where it lies in the JSON that the file stands for.
    wanted: (std::ops::Range<usize>, Json),
    splices: Vec<Splice>,
}

impl CaseWriter for Rewriter {
    fn write(
        &self,
        recordings: &BTreeMap<usize, Recording<'_>>,
    ) -> Result<BTreeMap<usize, String>, Diagnostic> {
        let SourceFile { path, shown, .. } = &*self.source;
        let text = content::read_text(path, shown, u64::MAX)?;
        if Digest::of(&text) != self.digest {
            let hint = "if another corpus reads it too, run --accept again";
            return Err(in_place::changed(&self.source).hint(hint));
        }
        let file = self.parse(text.clone())?;
        let (mut plans, mut refused) = (BTreeMap::new(), BTreeMap::new());
        self.visit(&file, |number, reader| {
            match recordings.get(&number).map(|recording| plan(reader, &text, recording)) {
                Some(Ok(plan)) => drop(plans.insert(number, plan)),
                Some(Err(cause)) => drop(refused.insert(number, cause)),
                None => {}
            }
        });
        while !plans.is_empty() {
            let splices = plans.values().flat_map(|plan| plan.splices.clone());
            let edited = spliced(&text, splices.collect()).ok_or_else(|| self.unsafe_to_edit())?;
            let after = self.parse(edited.clone()).map_err(|_| self.unsafe_to_edit())?;
            let planned = plans.len();
            self.visit(&after, |number, reader| {
                let checked = plans.get(&number).map(|it| it.check(reader, &recordings[&number]));
                if let Some(Err(cause)) = checked {
                    plans.remove(&number);
                    refused.insert(number, cause.to_owned());
                }
            });
            if plans.len() == planned {
                self.check_the_rest(&file, &after, &plans)?;
                in_place::write(&self.source, &text, &edited)?;
                break;
            }
        }
        Ok(refused)
    }
}

impl Rewriter {
    fn layout(&self) -> &JsonCases {
        self.corpus.json.as_ref().expect("the file was read by this layout")
    }

    fn parse(&self, text: String) -> Result<CaseFile, Diagnostic> {
        CaseFile::parse(self.source.clone(), self.layout(), text)
    }

    /// Each of the file's cases and comments, with its number.
    fn visit(&self, file: &CaseFile, mut each: impl FnMut(usize, &Reader<'_, '_>)) {
        let (corpus, layout, method) = (&*self.corpus, self.layout(), &self.method);
        let mut numbers = 0..;
        ancestry::follow(file, &layout.cases, &mut |found| {
            if let Ok(case) = found {
                let number = numbers.next().unwrap_or_default();
                each(number, &Reader { corpus, layout, file, method, case });
            }
        });
    }

    /// Fails unless the edited file differs from the old in the planned cases alone.
    fn check_the_rest(
        &self,
        before: &CaseFile,
        after: &CaseFile,
        plans: &BTreeMap<usize, Plan>,
    ) -> Result<(), Diagnostic> {
        let cases = plans.values().map(|plan| (plan.wanted.0.clone(), plan.wanted.1.to_string()));
        let wanted = spliced(before.document.json.source(), cases.collect()).unwrap_or_default();
        match Node::parse(&wanted).is_ok_and(|it| it.to_value() == after.top().to_value()) {
            true => Ok(()),
            false => Err(self.unsafe_to_edit()),
        }
    }

    fn unsafe_to_edit(&self) -> Diagnostic {
        Diagnostic::error("is laid out so that the new values would change others too")
            .in_file(&self.source.shown)
            .hint("accept fewer cases with --filter, and edit the rest by hand")
    }
}

fn plan(reader: &Reader<'_, '_>, text: &str, recording: &Recording<'_>) -> Result<Plan, String> {
    let before = reader.draft().ok().flatten().ok_or("the case cannot be read again")?;
    let (old, document) = (reader.case.entry(), &reader.file.document);
    let assignments = assignments(reader, recording.expected)?;
    let wanted = assigned(old.value, &assignments)?;
    let (syntax, csv) = (reader.layout.syntax, &reader.layout.dialect());
    let editor = Editor { document, text, syntax, csv, verbatim: recording.verbatim };
    let places = Vec::from_iter(assignments.iter().map(|(path, _)| *path));
    let splices = editor.change(old, wanted.node(), &places)?;
    Ok(Plan { before, wanted: (document.span(old.value), wanted), splices })
}

impl Plan {
    /// Whether the case, read from the edited text, asks what it did and expects the new answer.
    fn check(
        &self,
        reader: &Reader<'_, '_>,
        recording: &Recording<'_>,
    ) -> Result<(), &'static str> {
        if reader.case.end().to_value() != self.wanted.1.node().to_value() {
            return Err("as the file is laid out there, it would read as another value");
        }
        let unfit = "the places that the config names cannot hold all of it";
        let (old, new) = (&self.before, reader.draft().ok().flatten().ok_or(unfit)?);
        if (&old.name, &old.tags, &old.skip, &old.step.method)
            != (&new.name, &new.tags, &new.skip, &new.step.method)
            || !old.step.input.node().same_tokens(new.step.input.node())
        {
            return Err("its place is also a part of the case's input, name or tags");
        }
        let value = |code: &Json| code.node().to_value();
        let holds = |choice: &Expectation| match (choice, recording.expected) {
            (Expectation::Output(held), Expectation::Output(output)) => {
                (recording.same)(held, output)
            }
            (
                Expectation::Rejection { name, code },
                Expectation::Rejection { name: given_name, code: given_code },
            ) => {
                (name.is_none() || name == given_name)
                    && (code.is_none()
                        || code.as_ref().map(value) == given_code.as_ref().map(value))
            }
            _ => false,
        };
        // A case with the mark `either` now has a rejection beside its output.
        let first = new.step.expected.as_ref().and_then(|expected| expected.choices().first());
        if first.is_some_and(holds) { Ok(()) } else { Err(unfit) }
    }
}
