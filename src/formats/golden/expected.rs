//! What an input's goldens, taken together, expect of it.

use std::collections::HashMap;
use std::sync::Arc;

use super::codec::Codec;
use super::layout::{File, Input, Layout, golden_path, split};
use crate::config::golden::GoldenFile;
use crate::formats::loader::Loader;
use crate::json::{Json, Pointer};
use crate::model::{Diagnostic, Expectation, Golden, Rules, Slot};

pub struct Goldens<'a> {
    layout: &'a Layout<'a>,
    /// One for each of the layout's goldens.
    codecs: Vec<Arc<Codec>>,
    /// The folder being read, and its goldens so far, since its inputs may share them.
    folder: String,
    read: HashMap<String, Option<Held>>,
}

/// A golden, and what it expects of its field if it exists.
#[derive(Clone)]
struct Held {
    file: File,
    expects: Option<Expectation>,
}

impl<'a> Goldens<'a> {
    pub fn new(layout: &'a Layout<'a>, rules: &Rules) -> Self {
        let codec = |golden: &GoldenFile| Codec {
            content: golden.content,
            reject_texts: layout.settings.reject_texts.clone(),
            ignore: rules.ignore.clone(),
        };
        let codecs = layout.settings.expected.iter().map(codec).map(Arc::new).collect();
        Self { layout, codecs, folder: String::new(), read: HashMap::new() }
    }

    /// What is expected of `input` and where that is written, or nothing after an error.
    pub fn of(
        &mut self,
        input: &Input,
        loader: &mut Loader,
    ) -> Option<(Option<Expectation>, Slot)> {
        if self.layout.must_be_rejected(input, loader) {
            return Some((Some(Expectation::Rejection { name: None, code: None }), Slot::None));
        }
        let folder = split(&input.file.relative).0;
        if self.folder != folder {
            folder.clone_into(&mut self.folder);
            self.read.clear();
        }
        let (mut parts, mut slots) = (Vec::new(), Vec::new());
        for (golden, codec) in self.layout.settings.expected.iter().zip(&self.codecs) {
            let held = self.read.entry(golden_path(&golden.file, input));
            let held =
                held.or_insert_with(|| find(self.layout, golden, codec, input, loader)).clone()?;
            let field = Pointer::new(golden.field.iter().cloned().collect());
            slots.push(Golden { path: held.file.path.clone(), field, codec: codec.clone() });
            parts.extend(held.expects.map(|expects| (golden, held.file, expects)));
        }
        let slot = if slots.is_empty() { Slot::None } else { Slot::Goldens(slots.into()) };
        let default = self.layout.settings.default_output.as_ref();
        let default = || default.map(|output| Expectation::Output(Json::from(&output.0)));
        let expected = join(parts, loader).or_else(default);
        if let Some(output @ Expectation::Output(_)) = &expected
            && self.layout.may_be_rejected(input)
        {
            let rejection = Expectation::Rejection { name: None, code: None };
            return Some((Expectation::any([output.clone(), rejection]), slot));
        }
        Some((expected, slot))
    }
}

/// Looks for a golden under each of its names, and reads it.
fn find(
    layout: &Layout,
    golden: &GoldenFile,
    codec: &Codec,
    input: &Input,
    loader: &mut Loader,
) -> Option<Held> {
    let names: Vec<File> =
        golden.names().map(|name| layout.file(loader, golden_path(name, input))).collect();
    let present: Vec<&File> = names.iter().filter(|file| file.path.exists()).collect();
    let problem = match present[..] {
        [] => {
            if !golden.optional && layout.settings.default_output.is_none() {
                let problem =
                    Diagnostic::warning("is missing, so the answers are only cross-checked");
                loader.report(problem.in_file(&names[0].shown).hint("--accept writes it"));
            }
            return Some(Held { file: names[0].clone(), expects: None });
        }
        [file] if file.path == input.file.path => {
            Diagnostic::error("would be its own golden").in_file(&file.shown)
        }
        [file] => {
            return Some(Held { file: file.clone(), expects: Some(codec.decode(file, loader)?) });
        }
        [first, second, ..] => {
            let cause = format!("is a second golden for what {} holds", first.shown);
            Diagnostic::error(cause).in_file(&second.shown).hint("keep one of the two")
        }
    };
    loader.report(problem);
    None
}

/// The first golden says whether an output or a rejection is expected.
fn join(parts: Vec<(&GoldenFile, File, Expectation)>, loader: &mut Loader) -> Option<Expectation> {
    let (_, first_file, first) = parts.first()?.clone();
    let mut members = Vec::new();
    for (golden, file, expects) in parts {
        match (&first, expects, &golden.field) {
            (Expectation::Output(_), Expectation::Output(value), Some(field)) => {
                members.push((field, value))
            }
            (_, expects, _) if expects == first => {}
            _ => {
                let cause =
                    format!("is not used: it and {} disagree on a rejection", first_file.shown);
                loader.report(Diagnostic::warning(cause).in_file(&file.shown));
            }
        }
    }
    Some(if members.is_empty() { first } else { Expectation::Output(Json::object(members)) })
}
