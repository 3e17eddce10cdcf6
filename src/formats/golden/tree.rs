//! Inputs to cases.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use super::expected::Goldens;
use super::layout::{Input, Layout, golden_path, split};
use crate::config::golden::GoldenTree;
use crate::config::{Corpus, Encoding};
use crate::formats::loader::Loader;
use crate::json::{Json, Pointer};
use crate::model::{Case, Evidence, Name, Origin, Parity, Rules, Step, as_configured};

/// A golden tree, and what all its cases have in common.
pub struct Tree<'a> {
    pub layout: Layout<'a>,
    pub method: Name,
    pub parity: Parity,
    evidence: Evidence,
    rules: Arc<Rules>,
}

impl<'a> Tree<'a> {
    /// The corpus's entry in the config overrides `method` and `evidence`.
    pub fn new(
        corpus: &'a Corpus,
        settings: GoldenTree,
        method: &str,
        evidence: Evidence,
        rules: &Rules,
    ) -> Self {
        // Each golden is judged by itself, so a missing one leaves the others in force.
        let fields = settings.expected.iter().filter_map(|golden| golden.field.clone());
        let fields =
            fields.map(|field| Pointer::new(vec![field])).chain(rules.fields.clone()).collect();
        Self {
            layout: Layout { corpus, settings },
            method: corpus.method.clone().unwrap_or_else(|| method.into()),
            parity: Parity::Required,
            evidence: corpus.evidence.unwrap_or(evidence),
            rules: Arc::new(Rules { fields, ..rules.clone() }),
        }
    }

    /// Hands on a case for each input that the suite opens.
    pub fn read(&self, mut inputs: Vec<Input>, loader: &mut Loader) {
        inputs.retain(|input| loader.opens(&input.file));
        self.layout.refuse_case_clashes(&inputs, loader);
        let mut goldens = Goldens::new(&self.layout, &self.rules);
        for mut input in inputs {
            if loader.stopped() {
                return;
            }
            let (Some(content), Some((expected, slot))) =
                (self.content(&input, loader), goldens.of(&input, loader))
            else {
                continue;
            };
            input.description = self.description(&input, loader).or(input.description);
            let step = Step {
                evidence: self.evidence,
                slot,
                ..Step::new(self.method.clone(), content, expected)
            };
            loader.case(self.layout.corpus, self.case(input, step));
        }
    }

    fn content(&self, input: &Input, loader: &mut Loader) -> Option<Json> {
        let settings = &self.layout.settings;
        let content = match settings.input_as {
            Encoding::Text => Json::string(&loader.text(&input.file)?),
            Encoding::Bytes => Json::string(&hex::encode(loader.bytes(&input.file)?)),
            Encoding::Json => loader.json(&input.file)?.json,
        };
        let Some(field) = settings.content_field() else {
            return Some(content);
        };
        let name = settings
            .name_field
            .as_deref()
            .map(|field| (field, Json::string(split(&input.file.relative).1)));
        let path =
            settings.path_field.as_deref().map(|field| (field, Json::string(&input.file.relative)));
        Some(Json::object(name.into_iter().chain(path).chain([(field, content)])))
    }

    fn description(&self, input: &Input, loader: &mut Loader) -> Option<Json> {
        let name = self.layout.settings.description.as_ref()?;
        let file = self.layout.file(loader, golden_path(name, input));
        Some(Json::string(file.path.is_file().then(|| loader.text(&file))??.trim()))
    }

    fn case(&self, input: Input, step: Step) -> Case {
        let origin = Origin { file: input.file.clone(), line: 1 };
        let (folder, name) = split(&input.file.relative);
        // An input at the top of the tree is named after the corpus's own folder.
        let path = self.layout.corpus.path.to_string_lossy();
        let top =
            Path::new(as_configured(&path)).file_name().map_or(".".into(), OsStr::to_string_lossy);
        let group = if folder.is_empty() { &top } else { folder };
        // With no output to expect, those that reject cannot be held to those that do not.
        let is_open = step.expected.is_none() && self.layout.may_be_rejected(&input);
        let mut case = Case::new(group, name, origin, vec![step], self.rules.clone());
        case.parity = if is_open { Parity::BestEffort } else { self.parity };
        case.implementations = input.implementations;
        case.description = input.description;
        case
    }
}
