//! `format = "json"`: data files of any shape, read through the pointers in the config.

mod ancestry;
mod choices;
mod draft;
mod file;
mod guess;
mod names;
mod optional;
mod record;
mod rewrite;

use std::sync::Arc;

use self::draft::{Draft, Reader};
use self::file::CaseFile;
use self::rewrite::Rewriter;
use super::Format;
use super::loader::Loader;
use crate::config::json_cases::JsonCases;
use crate::config::{Checker, Corpus};
use crate::formats::survey::{Guess, Survey};
use crate::model::{Case, CaseWriter, Digest, Name, Rules, Slot, SourceFile};

pub struct JsonFiles;

impl Format for JsonFiles {
    fn name(&self) -> &'static str {
        "json"
    }

    fn keys(&self) -> &'static [&'static str] {
        &["json"]
    }

    fn check(&self, corpus: &Corpus, at: &mut Checker) {
        if let Some(cases) = &corpus.json {
            at.within("json", |at| cases.check(at));
        }
    }

    fn guess(&self, survey: &Survey) -> Option<Guess> {
        guess::guess(survey)
    }

    fn read(&self, corpus: &Corpus, rules: Arc<Rules>, loader: &mut Loader) {
        let Some(layout) = &corpus.json else { return };
        let (mut unseen, outside) = (Vec::from_iter(&layout.optional), loader.outside_suite());
        let corpus = &Arc::new(corpus.clone());
        for source in loader.files(corpus, |path| layout.reads(path)) {
            if let Some((file, digest)) = open(source, layout, loader) {
                read_file(corpus, layout, &file, digest, &rules, loader);
                optional::strike_those_in(&file, layout, &mut unseen);
            }
            if loader.stopped() {
                return;
            }
        }
        if loader.is_sound() && loader.outside_suite() == outside {
            unseen.iter().for_each(|place| loader.report(optional::unseen(corpus, place)));
        }
    }
}

/// The file, and the digest of its text if that can be rewritten.
fn open(
    source: Arc<SourceFile>,
    layout: &JsonCases,
    loader: &mut Loader,
) -> Option<(CaseFile, Option<Digest>)> {
    if let Some(command) = &layout.convert {
        // A converter would wait on a pipe, and make cases of a Git LFS pointer.
        loader.bytes(&source)?;
        let file = CaseFile::convert(source, command, layout, loader);
        return Some((loader.ok(file)?, None));
    }
    let text = loader.text(&source)?;
    let digest = Digest::of(&text);
    Some((loader.ok(CaseFile::parse(source, layout, text))?, Some(digest)))
}

fn read_file(
    corpus: &Arc<Corpus>,
    layout: &JsonCases,
    file: &CaseFile,
    digest: Option<Digest>,
    rules: &Arc<Rules>,
    loader: &mut Loader,
) {
    let path = std::path::Path::new(&file.source.relative).with_extension("");
    let group = path.to_string_lossy().replace('/', ".");
    let method = &corpus.method.clone().unwrap_or_else(|| Name::from(&group));

    let writer = digest.map(|digest| -> Arc<dyn CaseWriter> {
        let (corpus, source) = (corpus.clone(), file.source.clone());
        Arc::new(Rewriter { corpus, source, method: method.clone(), digest })
    });

    let (mut drafts, mut refused, mut number) = (Vec::new(), false, 0);
    ancestry::follow(file, &layout.cases, &mut |found| {
        let Some(case) = loader.ok(found) else { return };
        match loader.ok(Reader { corpus, layout, file, method, case }.draft()) {
            Some(Some(mut draft)) => {
                if let Some(writer) = writer.clone() {
                    draft.step.slot = Slot::Places { writer, number };
                }
                drafts.push(draft);
            }
            Some(None) => {}
            None => refused = true,
        }
        number += 1;
    });
    if drafts.is_empty() && !refused {
        let cause = format!("the file has no cases at \"{}\"", layout.cases);
        loader.report(file.warning(file.top(), cause));
    }
    names::settle(&mut drafts, layout.method.is_some());
    for Draft { name, origin, description, tags, skip, parity, step } in drafts {
        let mut case = Case::new(&group, &name, origin, vec![step], rules.clone());
        (case.description, case.tags, case.skip, case.parity) = (description, tags, skip, parity);
        loader.case(corpus, case);
    }
}
