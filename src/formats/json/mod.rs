//! `format = "json"`: JSON files of any shape, read through the pointers in the config.

mod ancestry;

use std::collections::HashMap;
use std::sync::Arc;

use self::ancestry::Ancestry;
use super::loader::{JsonFile, Loader};
use crate::config::json_cases::{JsonCases, Place, RejectionMark, Shape};
use crate::config::{Checker, Corpus};
use crate::formats::Format;
use crate::json::{Json, Kind, Node};
use crate::model::{Case, Diagnostic, Digest, Evidence, Expectation, Name, Origin, Rules, Step};

/// How many hex digits of an input's digest go into a name.
const DIGEST_DIGITS: usize = 16;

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
        let wanted = |path: &str| match &layout.files {
            Some(globs) => globs.iter().any(|glob| glob.matches(path)),
            None => path.to_ascii_lowercase().ends_with(".json"),
        };
        for source in loader.files(corpus, wanted) {
            if let Some(file) = loader.json(&source) {
                read_file(corpus, layout, &file, &rules, loader);
            }
            if loader.stopped() {
                return;
            }
        }
    }
}

fn read_file(
    corpus: &Corpus,
    layout: &JsonCases,
    file: &JsonFile,
    rules: &Arc<Rules>,
    loader: &mut Loader,
) {
    let path = std::path::Path::new(&file.file.relative).with_extension("");
    let group = path.to_string_lossy().replace('/', ".");
    let method = corpus.method.clone().unwrap_or_else(|| Name::from(&group));
    let reader =
        Reader { layout, file, method, evidence: corpus.evidence.unwrap_or(Evidence::Absolute) };

    let mut drafts = Vec::new();
    ancestry::follow(file, &layout.cases, &mut |found| match found {
        Ok(ancestry) if reader.is_comment(ancestry.end()) => {}
        Ok(ancestry) => drafts.extend(loader.ok(reader.draft(ancestry))),
        Err(dead_end) => loader.report(dead_end),
    });
    if drafts.is_empty() {
        loader.report(
            file.warning(
                file.json.node(),
                format!("the file has no cases at \"{}\"", layout.cases),
            ),
        );
    }
    tell_apart(&mut drafts);
    for Draft { name, origin, description, step } in drafts {
        let mut case = Case::new(&group, &name, origin, vec![step], rules.clone());
        case.description = description;
        loader.case(corpus, case);
    }
}

/// A case whose name may still change.
struct Draft {
    name: String,
    origin: Origin,
    description: Option<Json>,
    step: Step,
}

fn digest(input: &Json) -> String {
    let digest = Digest::of(input.node().to_value().canonical());
    hex::encode(&digest.as_bytes()[..DIGEST_DIGITS / 2])
}

/// These files are someone else's, so a repeated name is no error. Its cases get their inputs'
/// digests, which last when the file is reordered, and only then a count.
fn tell_apart(drafts: &mut [Draft]) {
    let mut first_inputs: HashMap<String, (&Json, bool)> = HashMap::new();
    for draft in &*drafts {
        let (first, differs) =
            first_inputs.entry(draft.name.clone()).or_insert((&draft.step.input, false));
        *differs |= !first.node().same_tokens(draft.step.input.node());
    }
    let shared: HashMap<String, bool> =
        first_inputs.into_iter().map(|(name, (_, differs))| (name, differs)).collect();
    let mut counts: HashMap<String, usize> = HashMap::new();
    for draft in drafts {
        if shared[&draft.name] {
            draft.name = format!("{}#{}", draft.name, digest(&draft.step.input));
        }
        let count = counts.entry(draft.name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            draft.name = format!("{}#{count}", draft.name);
        }
    }
}

struct Reader<'a> {
    layout: &'a JsonCases,
    file: &'a JsonFile,
    method: Name,
    evidence: Evidence,
}

impl Reader<'_> {
    fn is_comment(&self, item: Node<'_>) -> bool {
        match &self.layout.comment_unless {
            Some(pointer) => item.at(pointer).is_none(),
            None => item.kind() == Kind::String,
        }
    }

    fn draft(&self, ancestry: &Ancestry<'_>) -> Result<Draft, Diagnostic> {
        let layout = self.layout;
        let input = self.fill(&layout.input, "input", ancestry)?;
        let input = input
            .ok_or_else(|| self.file.error(ancestry.end(), "the case has no part of its input"))?;
        let rejection = layout.rejection.as_ref().and_then(|mark| rejection(mark, ancestry));
        let expected = match (rejection, &layout.expected) {
            (None, Some(shape)) => self.fill(shape, "expected", ancestry)?.map(Expectation::Output),
            (rejection, _) => rejection,
        };
        let parts: Vec<String> =
            layout.name.iter().filter_map(|place| plain(ancestry.get(place))).collect();
        let description = layout.description.as_ref().and_then(|place| plain(ancestry.get(place)));
        Ok(Draft {
            name: if parts.is_empty() { digest(&input) } else { parts.join("/") },
            origin: self.file.origin(ancestry.end()),
            description: description.as_deref().map(Json::string),
            step: Step {
                evidence: self.evidence,
                ..Step::new(self.method.clone(), input, expected)
            },
        })
    }

    /// The value of that shape, or nothing if the case lacks all of it and may.
    fn fill(
        &self,
        shape: &Shape,
        key: &str,
        ancestry: &Ancestry<'_>,
    ) -> Result<Option<Json>, Diagnostic> {
        let find = |place: &Place| match ancestry.get(place) {
            None if !self.layout.optional.contains(place) => {
                let problem = self.file.error(
                    ancestry.end(),
                    format!("the case has nothing at {place}, which `{key}` names"),
                );
                Err(problem.hint("correct the pointer, or list it under `optional`"))
            }
            found => Ok(found),
        };
        match shape {
            Shape::Whole(place) => find(place),
            Shape::Fields(fields) => {
                let mut members = Vec::new();
                for (field, place) in fields {
                    members.extend(find(place)?.map(|value| (field, value)));
                }
                Ok((!members.is_empty()).then(|| Json::object(members)))
            }
        }
    }
}

fn rejection(mark: &RejectionMark, ancestry: &Ancestry<'_>) -> Option<Expectation> {
    let found = ancestry.get(&mark.at)?;
    let marked = match &mark.equals {
        Some(wanted) => found.node().to_value() == wanted.0,
        None => !matches!(found.text(), "false" | "null"),
    };
    let given = |place: &Option<Place>| {
        ancestry.get(place.as_ref()?).filter(|value| value.text() != "null")
    };
    marked
        .then(|| Expectation::Rejection { name: plain(given(&mark.name)), code: given(&mark.code) })
}

/// A value as text, unless it says nothing.
fn plain(value: Option<Json>) -> Option<String> {
    let value = value.filter(|value| value.text() != "null")?;
    let text = value.node().as_str().map_or_else(|| value.node().compact(), Into::into);
    (!text.is_empty()).then_some(text)
}
