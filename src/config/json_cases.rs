//! `[corpus.json]`: where the cases are in JSON files of any shape, and what they are made of.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Checker, PathGlob, TomlJson};
use crate::json::Pointer;
use crate::model::Diagnostic;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct JsonCases {
    /// Globs from the corpus's folder. By default, every `.json` file is read.
    pub files: Option<Vec<PathGlob>>,
    /// Leads from the top of a file to its cases; `*` stands for each item or member.
    pub cases: Pointer,
    /// What lacks this is a comment, not a case. By default, strings are the comments.
    pub comment_unless: Option<Pointer>,
    /// The parts of a case's name. By default, it is named by its input's digest.
    #[serde(default)]
    pub name: Vec<Place>,
    pub description: Option<Place>,
    pub input: Shape,
    /// Without it, the answers are only cross-checked.
    pub expected: Option<Shape>,
    pub rejection: Option<RejectionMark>,
    /// The fields of `input` and `expected` that a case may lack.
    #[serde(default)]
    pub optional: Vec<Place>,
}

/// What shows that a case must be rejected.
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

/// A JSON pointer from a case, such as `/data`. Each `..` before it starts one level further up, as
/// in `../../schema`. A last `#` stands for the key or index of that level, as in `../#`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Place {
    pub up: usize,
    /// `None` is the level's own key.
    pub pointer: Option<Pointer>,
    text: String,
}

impl TryFrom<String> for Place {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let up = text.split('/').take_while(|segment| *segment == "..").count();
        let rest = &text[(up * "../".len()).saturating_sub(1)..];
        let is_key = rest == if up == 0 { "#" } else { "/#" };
        let pointer = if is_key { None } else { Some(rest.parse()?) };
        Ok(Self { up, pointer, text })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.text)
    }
}

/// One value of a case, or an object with a value of the case in each field.
#[derive(Debug, Clone, JsonSchema)]
#[serde(untagged)]
pub enum Shape {
    Whole(Place),
    Fields(BTreeMap<String, Place>),
}

impl Shape {
    fn places(&self) -> Vec<&Place> {
        match self {
            Self::Whole(place) => vec![place],
            Self::Fields(fields) => fields.values().collect(),
        }
    }
}

// Derived, an untagged enum would hide which pointer is wrong.
impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EitherForm)
    }
}

struct EitherForm;

impl<'de> Visitor<'de> for EitherForm {
    type Value = Shape;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a pointer, or a table of pointers")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Shape, E> {
        text.to_owned().try_into().map(Shape::Whole).map_err(E::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Shape, A::Error> {
        Deserialize::deserialize(MapAccessDeserializer::new(table)).map(Shape::Fields)
    }
}

impl Place {
    /// Whether the value here holds the one at `other`.
    fn encloses(&self, other: &Place) -> bool {
        let (Some(outer), Some(inner)) = (&self.pointer, &other.pointer) else {
            return false;
        };
        match self.up == other.up {
            true => inner.segments().starts_with(outer.segments()),
            false => self.up > other.up && outer.segments().is_empty(),
        }
    }
}

impl JsonCases {
    pub fn check(&self, at: &mut Checker) {
        let inputs = self.input.places();
        let expected = self.expected.as_ref().map(Shape::places).unwrap_or_default();
        let marks = self
            .rejection
            .iter()
            .flat_map(|mark| [Some(&mark.at), mark.name.as_ref(), mark.code.as_ref()]);
        let depth = self.cases.segments().len();
        for (key, places) in [
            ("name", self.name.iter().collect()),
            ("description", self.description.iter().collect()),
            ("input", inputs.clone()),
            ("expected", expected.clone()),
            ("rejection", marks.flatten().collect()),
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
        {
            at.report(
                "optional",
                Diagnostic::error(format!("{place} is not used in `input` or `expected`")),
            );
        }
        for answer in expected.into_iter().chain(self.rejection.iter().map(|mark| &mark.at)) {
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
