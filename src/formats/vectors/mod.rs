//! `format = "vectors"`: JSON files of vectors.

mod rewrite;
mod steps;

use std::sync::Arc;

use self::steps::Defaults;
#[cfg(test)]
pub use self::steps::STEP_KEYS;
use crate::config::Corpus;
use crate::formats::loader::{JsonFile, Loader};
use crate::formats::object::{Object, OddKeys};
use crate::formats::survey::{Guess, Survey};
use crate::formats::{Edit, Format};
use crate::json::{Kind, Node};
use crate::model::{Case, Diagnostic, Evidence, Name, Parity, Rules, SourceFile, suggestion};

#[rustfmt::skip]
pub const FILE_KEYS: [&str; 17] = [
    "vectors", "id", "method", "parity_class", "evidence", "implementations", "tags", "reference_impl",
    "$schema", "name", "description", "notes", "version", "brc", "domain", "category", "regression",
];
#[rustfmt::skip]
pub const VECTOR_KEYS: [&str; 18] = [
    "id", "input", "expected", "description", "tags", "method", "expected_error", "steps", "cross",
    "skip", "skip_reason", "parity_class", "evidence", "recorded_by", "implementations", "notes",
    "expected_any", "must_accept",
];
const REGRESSION_KEYS: [&str; 4] = ["issue", "fixed_in", "symptom", "root_cause"];

/// What a file says of all its vectors.
pub(super) struct Header {
    pub group: String,
    pub method: Name,
    pub parity: Parity,
    pub evidence: Evidence,
    pub implementations: Option<Arc<[Name]>>,
    pub tags: Vec<String>,
    pub rules: Arc<Rules>,
    pub odd_keys: OddKeys,
}

pub struct Vectors;

impl Format for Vectors {
    fn name(&self) -> &'static str {
        "vectors"
    }

    fn guess(&self, survey: &Survey) -> Option<Guess> {
        survey.preset(|file| is_vector_file(survey, file, &["vectors"]))
    }

    fn read(&self, corpus: &Corpus, rules: Arc<Rules>, loader: &mut Loader) {
        read_with(corpus, &rules, OddKeys::Errors, loader, |_, _| {});
    }

    fn rewrite(&self, file: &SourceFile, text: &str, edits: Vec<Edit>) -> Result<(), Diagnostic> {
        rewrite::rewrite(file, text, edits)
    }
}

/// Reads the files under a preset's `rules`, and lets it `adjust` each case by its vector.
pub fn read_with(
    corpus: &Corpus,
    rules: &Arc<Rules>,
    odd_keys: OddKeys,
    loader: &mut Loader,
    adjust: impl Fn(&mut Case, Node<'_>),
) {
    for source in loader.files(corpus, |path| path.to_ascii_lowercase().ends_with(".json")) {
        let Some(file) = loader.json(&source) else { continue };
        let Some(top) =
            Object::read_as(odd_keys, &file, file.json.node(), "a vector file", &FILE_KEYS, loader)
        else {
            continue;
        };
        let header = header(&top, corpus, rules, odd_keys, loader);
        let vectors =
            top.require("vectors", loader).and_then(|_| top.typed("vectors", Kind::Array, loader));
        if let Some(empty) = vectors.filter(|vectors| vectors.items().next().is_none()) {
            loader.report(file.warning(empty, "the file has no vectors"));
        }
        for node in vectors.into_iter().flat_map(|list| file.outline.items(list)) {
            if let Some(mut case) = vector(&file, node, &header, loader) {
                adjust(&mut case, node);
                loader.case(corpus, case);
            }
            if loader.stopped() {
                return;
            }
        }
    }
}

fn header(
    top: &Object<'_>,
    corpus: &Corpus,
    rules: &Arc<Rules>,
    odd_keys: OddKeys,
    loader: &mut Loader,
) -> Header {
    let relative = &top.file.file.relative;
    let dotted = relative[..relative.len() - ".json".len()].replace('/', ".");
    let id = top.get("id").and_then(|_| top.name("id", loader));
    let recorded = top.get("reference_impl").is_some();
    if let (Some(id), true) = (&id, recorded && top.get("version").is_some()) {
        check_published(top, id, &dotted, loader);
    }
    if let Some(node) = top.get("regression") {
        let regression =
            Object::read_as(odd_keys, top.file, node, "`regression`", &REGRESSION_KEYS, loader);
        regression.and_then(|regression| regression.require("issue", loader));
    }
    if let Some(brc) = top.get("brc").filter(|brc| brc.kind() != Kind::Array) {
        loader.report(top.file.warning(brc, "`brc` should be a list"));
    }
    let group = id.map_or(dotted, Into::into);
    let implied = if recorded { Evidence::Horizontal } else { Evidence::Absolute };
    let method = top.string("method", loader).map(Name::from).or_else(|| corpus.method.clone());
    Header {
        method: method.unwrap_or_else(|| group.as_str().into()),
        group,
        parity: parity(top, loader).unwrap_or_default(),
        evidence: top.choice("evidence", loader).or(corpus.evidence).unwrap_or(implied),
        implementations: allowlist(top, loader),
        tags: top.strings("tags", loader).unwrap_or_default(),
        rules: rules.clone(),
        odd_keys,
    }
}

/// A file with a version and a reference implementation follows the published format, which has
/// rules for its id.
fn check_published(top: &Object<'_>, id: &str, dotted: &str, loader: &mut Loader) {
    let node = top.get("id").unwrap_or(top.node);
    if !id.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'.') {
        loader.report(
            top.file.warning(
                node,
                format!("the id `{id}` should be lowercase letters, digits and dots"),
            ),
        );
    }
    if !format!(".{id}").ends_with(&format!(".{dotted}")) {
        loader.report(
            top.file.warning(node, format!("the id `{id}` does not mirror the path, `{dotted}`")),
        );
    }
}

/// One vector as a case, or nothing once its faults are reported.
pub(super) fn vector(
    file: &JsonFile,
    node: Node<'_>,
    header: &Header,
    loader: &mut Loader,
) -> Option<Case> {
    let vector = Object::read_as(header.odd_keys, file, node, "a vector", &VECTOR_KEYS, loader)?;
    let origin = file.origin(node);
    let id = vector.name("id", loader);
    let recorded = vector.get("recorded_by").is_some();
    let implied =
        if recorded { header.evidence.min(Evidence::Horizontal) } else { header.evidence };
    let defaults = Defaults {
        method: vector.string("method", loader).map_or_else(|| header.method.clone(), Name::from),
        evidence: vector.choice("evidence", loader).unwrap_or(implied),
        recorded,
    };
    let cross = vector.flag("cross", loader);
    let steps = steps::read(&vector, defaults, cross, loader)?;
    let mut case = Case::new(&header.group, &id?, origin, steps, header.rules.clone());
    case.cross = cross;
    case.description =
        vector.typed("description", Kind::String, loader).map(|text| file.json.part(text));
    case.tags = vector.strings("tags", loader).unwrap_or_default();
    case.tags.extend_from_slice(&header.tags);
    case.parity = parity(&vector, loader).unwrap_or(header.parity);
    case.implementations = allowlist(&vector, loader).or_else(|| header.implementations.clone());
    case.skip = skip(&vector, case.parity, loader);
    Some(case)
}

fn skip(vector: &Object<'_>, parity: Parity, loader: &mut Loader) -> Option<String> {
    let reason = vector.string("skip_reason", loader).map(String::from);
    let skipped = vector.flag("skip", loader);
    let [unsupported, unexplained] = Case::UNEXPLAINED;
    if parity == Parity::Unsupported {
        return reason.or_else(|| Some(unsupported.to_owned()));
    }
    if skipped != reason.is_some() {
        let cause =
            if skipped { "`skip` without a `skip_reason`" } else { "`skip_reason` without `skip`" };
        loader.report(vector.file.warning(vector.node, cause));
    }
    skipped.then(|| reason.unwrap_or_else(|| unexplained.to_owned()))
}

fn parity(object: &Object<'_>, loader: &mut Loader) -> Option<Parity> {
    Some(match &*object.string("parity_class", loader)? {
        "required" => Parity::Required,
        "intended" => Parity::Intended,
        "best-effort" => Parity::BestEffort,
        "unsupported" => Parity::Unsupported,
        other => {
            let cause = format!("the parity class `{other}` is unknown, and counts as `required`");
            let hint = suggestion(other, ["required", "intended", "best-effort", "unsupported"]);
            loader.report(object.file.warning(object.get("parity_class")?, cause).hint(hint));
            Parity::Required
        }
    })
}

/// A corpus is shared between configs, so a name that this one lacks is only a warning.
fn allowlist(object: &Object<'_>, loader: &mut Loader) -> Option<Arc<[Name]>> {
    let names = object.strings("implementations", loader)?;
    let known = loader.config.implementation_names();
    for name in names.iter().filter(|name| !known.is_empty() && !known.contains(&name.as_str())) {
        let warning = object.file.warning(
            object.get("implementations")?,
            format!("there is no implementation `{name}`"),
        );
        loader.report(warning.hint(suggestion(name, &known)));
    }
    Some(names.iter().map(Name::from).collect())
}

/// Whether a file has vectors, no key that these files cannot have, and one of `keys` at its top.
pub fn is_vector_file(survey: &Survey, file: &str, keys: &[&str]) -> bool {
    let text = file.ends_with(".json").then(|| survey.text(file)).flatten().unwrap_or_default();
    let Ok(top) = Node::parse(&text) else { return false };
    let keeps_to = |node: Node<'_>, known: &[&str]| {
        let mut keys = node.members().map(|(key, _)| key.to_plain());
        keys.all(|key| known.contains(&&*key) || key.starts_with("x-"))
    };
    let first = top.get("vectors").and_then(|vectors| vectors.items().next());
    first.is_some_and(|vector| vector.get("id").is_some() && keeps_to(vector, &VECTOR_KEYS))
        && keeps_to(top, &FILE_KEYS)
        && keys.iter().any(|key| top.get(key).is_some())
}
