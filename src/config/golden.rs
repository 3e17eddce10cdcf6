//! `[corpus.golden]`: which files of a tree are inputs, and which hold what is expected of them.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Checker, Encoding, PathGlob, TomlJson};
use crate::model::{Diagnostic, wildcard_matches};

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GoldenTree {
    /// Each file that these match, from the corpus's folder, is a case.
    pub inputs: Vec<PathGlob>,
    pub input_as: Encoding,
    /// The field of the input that holds the file: by default `text` for text and `hex` for bytes,
    /// while a JSON file is the whole input.
    pub input_field: Option<String>,
    /// The field of the input that gets the file's name.
    pub name_field: Option<String>,
    /// The field of the input that gets the file's path from the corpus's folder, with `/`.
    pub path_field: Option<String>,
    /// A file beside an input, whose text `--inspect` shows.
    pub description: Option<Template>,
    /// A file of paths from the corpus's folder, one a line. Only the inputs that it names are cases.
    pub list: Option<PathBuf>,
    /// Inputs that must be rejected. They have no goldens.
    pub reject_paths: Vec<PathGlob>,
    /// Inputs for which a rejection is right too.
    pub either_paths: Vec<PathGlob>,
    /// An input with this file beside it must be rejected, and its goldens are not read.
    pub reject_marker: Option<Template>,
    /// A golden that holds one of these texts expects a rejection of that name, or for "" of any.
    pub reject_texts: BTreeMap<String, String>,
    /// The goldens of an input.
    pub expected: Vec<GoldenFile>,
    /// The output that is expected of an input that has no golden, and is not to be rejected.
    pub default_output: Option<TomlJson>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GoldenFile {
    pub file: Template,
    /// Other names that the file may have.
    #[serde(default)]
    pub or: Vec<Template>,
    /// The output field that it fills; without it, the file is the whole output.
    pub field: Option<String>,
    #[serde(default, rename = "as")]
    pub content: Content,
    /// Whether it may be missing without a warning.
    #[serde(default)]
    pub optional: bool,
}

/// How a golden's bytes correspond to a JSON value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    /// UTF-8, as a string.
    #[default]
    Text,
    /// UTF-8 without its final line end, as a string.
    Line,
    /// Any bytes, as a string of lowercase hex.
    Bytes,
    /// JSON, as that value.
    Json,
    /// One JSON value a line, as an array.
    Ndjson,
}

/// A path from an input's folder, in which `{name}` is the input's name, and `{stem}` that name
/// without its last extension.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Template(String);

impl TryFrom<String> for Template {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let template = Self(text);
        if template.fill("", "").contains(['{', '}', '*']) {
            Err(
                "a golden's path may hold `{name}` and `{stem}`, and no other placeholder or wildcard",
            )
        } else if template.0.starts_with('/')
            || matches!(template.0.rsplit('/').next(), Some("" | "." | ".."))
        {
            Err(
                "a golden's path leads from the input's folder to a file, as in \"{stem}.expected\"",
            )
        } else {
            Ok(template)
        }
    }
}

impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Template {
    /// The path for the input of this name.
    pub fn path(&self, name: &str) -> String {
        self.fill(name, name.rsplit_once('.').map_or(name, |(stem, _)| stem))
    }

    /// Whether a file of this name could be some input's golden.
    pub fn could_name(&self, name: &str) -> bool {
        let pattern = self.fill("*", "*");
        wildcard_matches(pattern.rsplit('/').next().unwrap_or_default(), name)
    }

    fn fill(&self, name: &str, stem: &str) -> String {
        let parts: Vec<String> =
            self.0.split("{name}").map(|part| part.replace("{stem}", stem)).collect();
        parts.join(name)
    }
}

impl GoldenFile {
    pub fn names(&self) -> impl Iterator<Item = &Template> {
        [&self.file].into_iter().chain(&self.or)
    }
}

impl GoldenTree {
    /// The field of the input that holds the file, unless the file is the whole input.
    pub fn content_field(&self) -> Option<&str> {
        self.input_field.as_deref().or(match self.input_as {
            Encoding::Text => Some("text"),
            Encoding::Bytes => Some("hex"),
            Encoding::Json => None,
        })
    }

    pub fn check(&self, at: &mut Checker) {
        if self.inputs.is_empty() {
            let hint = "name the input files, as in inputs = [\"**/*.txt\"]";
            at.report("inputs", Diagnostic::error("a golden tree needs `inputs`").hint(hint));
        }
        for (key, field) in [("name_field", &self.name_field), ("path_field", &self.path_field)] {
            if let Some(field) = field
                && self.content_field().is_none_or(|content| content == field)
            {
                let cause = format!("`{key}` needs an `input_field` of another name");
                at.report(key, Diagnostic::error(cause));
            }
        }
        if self.path_field.is_some() && self.path_field == self.name_field {
            at.report("path_field", Diagnostic::error("`name_field` already fills this field"));
        }
        if self.default_output.is_some() && self.expected.len() > 1 {
            let cause = "`default_output` stands for one golden, and there are several";
            at.report("default_output", Diagnostic::error(cause));
        }
        let mut fields = Vec::new();
        at.each("expected", &self.expected, |golden, at| {
            if self.expected.len() > 1 && (golden.field.is_none() || fields.contains(&golden.field))
            {
                at.report(
                    "field",
                    Diagnostic::error("each of several goldens needs a `field` of its own"),
                );
            }
            fields.push(golden.field.clone());
        });
    }
}
