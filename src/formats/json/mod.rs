//! `format = "json"`: data files of any shape, read through the pointers in the config.

mod ancestry;
mod draft;
mod file;
mod names;
mod optional;

use std::sync::Arc;

use self::draft::{Draft, Reader};
use self::file::CaseFile;
use super::Format;
use super::loader::Loader;
use crate::config::json_cases::JsonCases;
use crate::config::{Checker, Corpus};
use crate::model::{Case, Name, Rules};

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

    fn read(&self, corpus: &Corpus, rules: Arc<Rules>, loader: &mut Loader) {
        let Some(layout) = &corpus.json else { return };
        let (mut unseen, outside) = (Vec::from_iter(&layout.optional), loader.outside_suite());
        for source in loader.files(corpus, |path| layout.reads(path)) {
            if let Some(file) = CaseFile::open(source, layout, loader) {
                read_file(corpus, layout, &file, &rules, loader);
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

fn read_file(
    corpus: &Corpus,
    layout: &JsonCases,
    file: &CaseFile,
    rules: &Arc<Rules>,
    loader: &mut Loader,
) {
    let path = std::path::Path::new(&file.source.relative).with_extension("");
    let group = path.to_string_lossy().replace('/', ".");
    let method = &corpus.method.clone().unwrap_or_else(|| Name::from(&group));

    let (mut drafts, mut refused) = (Vec::new(), false);
    ancestry::follow(file, &layout.cases, &mut |found| match found {
        Ok(case) => match loader.ok(Reader { corpus, layout, file, method, case }.draft()) {
            Some(draft) => drafts.extend(draft),
            None => refused = true,
        },
        Err(dead_end) => loader.report(dead_end),
    });
    if drafts.is_empty() && !refused {
        let cause = format!("the file has no cases at \"{}\"", layout.cases);
        loader.report(file.warning(file.top(), cause));
    }
    names::settle(&mut drafts, layout.method.is_some());
    for Draft { name, origin, description, tags, skip, step } in drafts {
        let mut case = Case::new(&group, &name, origin, vec![step], rules.clone());
        (case.description, case.tags, case.skip) = (description, tags, skip);
        loader.case(corpus, case);
    }
}
