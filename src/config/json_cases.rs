//! `[corpus.json]`: where the cases are in data files of any shape, and what they are made of.

use std::collections::BTreeMap;

use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

use super::place::{Place, Shape};
use super::{Argv, Checker, PathGlob, TomlJson};
use crate::json::Pointer;
use crate::model::Diagnostic;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct JsonCases {
    #[serde(default)]
    pub syntax: Syntax,
    /// The dialect, for `syntax = "csv"`.
    pub csv: Option<Csv>,
    /// For `syntax = "text"`: a regular expression. Each match is an object of its named groups.
    pub pattern: Option<CasePattern>,
    /// For `syntax = "text"`: what stands in the file for other text, such as "→" for a tab.
    #[serde(default)]
    pub replace: BTreeMap<String, String>,
    /// A command that prints the file `{path}` in that syntax.
    pub convert: Option<Argv>,
    /// Globs from the corpus's folder. By default, every file with an extension of the syntax is
    /// read, or with `convert` every file.
    pub files: Option<Vec<PathGlob>>,
    /// Leads from the top of a file to its cases; `*` stands for each item or member.
    pub cases: Pointer,
    /// What lacks this is a comment, not a case. By default, strings are the comments.
    pub comment_unless: Option<Pointer>,
    /// The parts of a case's name. By default, it is named by its input's digest.
    #[serde(default)]
    pub name: Vec<Place>,
    pub description: Option<Place>,
    /// Where a case names its method. The corpus's own `method` goes before it, with a dot.
    pub method: Option<Place>,
    /// Each holds a tag or a list of tags.
    #[serde(default)]
    pub tags: Vec<Place>,
    pub input: Shape,
    /// Without it, the answers are only cross-checked.
    pub expected: Option<Shape>,
    /// For a case that lacks the places of `expected`: each place holds a list of right values, and
    /// the lists are read in step. A value that is no list is the same in every choice.
    pub expected_any: Option<Shape>,
    /// The output that is expected of a case that gives none, and is not to be rejected.
    pub default_output: Option<TomlJson>,
    pub rejection: Option<RejectionMark>,
    /// Marks a case for which a rejection is right too.
    pub either: Option<RejectionMark>,
    pub skip: Option<SkipMark>,
    /// The places of `method`, `input`, `expected` and `expected_any` that a case may lack.
    #[serde(default)]
    pub optional: Vec<Place>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    #[default]
    Json,
    /// YAML 1.2. Two or more documents are an array.
    Yaml,
    Toml,
    /// One JSON value a line, as an array.
    Ndjson,
    /// An array of rows, in which every cell is text.
    Csv,
    /// An array of the matches of `pattern`.
    Text,
}

/// A regular expression with named groups, in which `^` and `$` match at each line.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct CasePattern(#[schemars(with = "String")] pub Regex);

impl TryFrom<String> for CasePattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let regex =
            RegexBuilder::new(&text).multi_line(true).build().map_err(|it| it.to_string())?;
        match regex.capture_names().flatten().count() {
            0 => Err("the pattern needs a named group, as in (?<input>.*)".into()),
            _ => Ok(Self(regex)),
        }
    }
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Csv {
    pub delimiter: char,
    /// A line that starts with this is left out.
    pub comment: Option<char>,
    /// Whether the first row names the columns. Rows are then objects, and otherwise arrays.
    pub header: bool,
    /// Whether the spaces around a cell are left out, as in `a, "b"`.
    pub trim: bool,
}

impl Default for Csv {
    fn default() -> Self {
        Self { delimiter: ',', comment: None, header: true, trim: false }
    }
}

impl Syntax {
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Json => &[".json"],
            Self::Yaml => &[".yaml", ".yml"],
            Self::Toml => &[".toml"],
            Self::Ndjson => &[".ndjson", ".jsonl"],
            Self::Csv => &[".csv", ".tsv"],
            Self::Text => &[".txt"],
        }
    }

    /// Whether a case holds nothing but text, in places that can be neither added nor removed.
    pub fn has_fixed_cells(self) -> bool {
        matches!(self, Self::Csv | Self::Text)
    }
}

/// What shows that a case is not to be run.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SkipMark {
    pub at: Place,
    /// The value that marks it. By default, any but `false` and `null` does.
    pub equals: Option<TomlJson>,
    pub desc: Reason,
}

/// Why, or the place at which a case says why.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(from = "String")]
pub enum Reason {
    Text(String),
    At(Place),
}

impl From<String> for Reason {
    fn from(text: String) -> Self {
        let place = Place::try_from(text.clone()).ok().filter(|_| !text.is_empty());
        place.map_or(Self::Text(text), Self::At)
    }
}

/// What shows that a case must, or may, be rejected.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RejectionMark {
    pub at: Place,
    /// The value that marks it. By default, any but `false` and `null` does.
    pub equals: Option<TomlJson>,
    /// Where a case gives the rejection's name, if it does.
    pub name: Option<Place>,
    /// Where a case gives the rejection's code, if it does.
    pub code: Option<Place>,
}

impl RejectionMark {
    fn places(&self) -> impl Iterator<Item = &Place> {
        [&self.at].into_iter().chain(&self.name).chain(&self.code)
    }
}

impl JsonCases {
    /// Whether it reads the file at this path from the corpus's folder.
    pub fn reads(&self, path: &str) -> bool {
        let has = |extension: &&str| path.to_ascii_lowercase().ends_with(extension);
        match &self.files {
            Some(globs) => globs.iter().any(|glob| glob.matches(path)),
            None => self.convert.is_some() || self.syntax.extensions().iter().any(has),
        }
    }

    pub fn dialect(&self) -> Csv {
        self.csv.clone().unwrap_or_default()
    }

    fn check_csv(&self, at: &mut Checker) {
        if self.syntax != Syntax::Csv {
            if self.csv.is_some() {
                at.report("csv", Diagnostic::error("`csv` needs syntax = \"csv\""));
            }
            return;
        }
        let Csv { delimiter, comment, trim, .. } = self.dialect();
        let is_taken = |mark: char| matches!(mark, '"' | '\r' | '\n');
        if is_taken(delimiter) || comment.is_some_and(|it| it == delimiter || is_taken(it)) {
            let cause = "`delimiter` and `comment` must differ, and be no quote or line end";
            at.report("csv", Diagnostic::error(cause));
        }
        if trim && delimiter == ' ' {
            at.report("csv", Diagnostic::error("`trim` would take away the `delimiter`"));
        }
        for (key, mark) in [
            ("rejection", self.rejection.as_ref().map(|mark| (&mark.at, &mark.equals))),
            ("either", self.either.as_ref().map(|mark| (&mark.at, &mark.equals))),
            ("skip", self.skip.as_ref().map(|mark| (&mark.at, &mark.equals))),
        ] {
            // A row's index is no cell.
            let equals = mark.filter(|(place, _)| place.pointer.is_some()).map(|(_, it)| it);
            if equals.is_some_and(|it| it.as_ref().is_none_or(|it| it.0.as_str().is_none())) {
                let cause = "every cell is text, so a mark needs the text that it `equals`";
                at.report(key, Diagnostic::error(cause).hint("as in equals = \"true\""));
            }
        }
    }

    fn check_text(&self, at: &mut Checker) {
        let is_text = self.syntax == Syntax::Text;
        let keys = [("pattern", self.pattern.is_some()), ("replace", !self.replace.is_empty())];
        for (key, _) in keys.into_iter().filter(|(_, given)| *given && !is_text) {
            at.report(key, Diagnostic::error(format!("`{key}` needs syntax = \"text\"")));
        }
        if is_text && self.pattern.is_none() {
            at.report("syntax", Diagnostic::error("syntax = \"text\" needs a `pattern`"));
        }
        if self.replace.contains_key("") {
            at.report("replace", Diagnostic::error("the text to replace is empty"));
        }
    }

    pub fn check(&self, at: &mut Checker) {
        self.check_csv(at);
        self.check_text(at);
        let inputs = self.input.places();
        let expected = self.expected.as_ref().map(Shape::places).unwrap_or_default();
        let choices = self.expected_any.as_ref().map(Shape::places).unwrap_or_default();
        let skip = self.skip.iter().flat_map(|mark| match &mark.desc {
            Reason::At(place) => vec![&mark.at, place],
            Reason::Text(_) => vec![&mark.at],
        });
        if let Some(command) = &self.convert
            && !command.arguments().iter().any(|word| word.contains("{path}"))
        {
            at.report("convert", Diagnostic::error("`convert` needs an argument with `{path}`"));
        }
        let depth = self.cases.segments().len();
        for (key, places) in [
            ("name", self.name.iter().collect()),
            ("description", self.description.iter().collect()),
            ("method", self.method.iter().collect()),
            ("tags", self.tags.iter().collect()),
            ("skip", skip.collect()),
            ("input", inputs.clone()),
            ("expected", expected.clone()),
            ("expected_any", choices.clone()),
            ("rejection", self.rejection.iter().flat_map(RejectionMark::places).collect()),
            ("either", self.either.iter().flat_map(RejectionMark::places).collect()),
        ] {
            for place in places.iter().filter(|place| place.up > depth) {
                let hint = format!("`cases` goes {depth} levels down, and each `..` goes one up");
                at.report(
                    key,
                    Diagnostic::error(format!("{place} starts above the top of the file"))
                        .hint(hint),
                );
            }
        }
        for place in self
            .optional
            .iter()
            .filter(|place| !inputs.contains(place) && !expected.contains(place))
            .filter(|place| !choices.contains(place) && self.method.as_ref() != Some(place))
        {
            at.report(
                "optional",
                Diagnostic::error(format!(
                    "{place} is not used in `method`, `input` or `expected`"
                )),
            );
        }
        let marks = self.rejection.iter().chain(&self.either).map(|mark| &mark.at);
        for answer in expected.into_iter().chain(choices).chain(marks) {
            // The very same place is a round trip, whose output should be its input.
            if let Some(input) =
                inputs.iter().find(|input| **input != answer && input.encloses(answer))
            {
                let cause = format!(
                    "the input {input} holds {answer}, so adapters would see what is expected"
                );
                at.report(
                    "input",
                    Diagnostic::error(cause)
                        .hint("name its fields, as in input = { text = \"/text\" }"),
                );
            }
        }
    }
}
