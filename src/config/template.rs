//! A plain program's command, in which fields of the input fill in and choose arguments.

use std::fmt;

use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::values::Argv;
use crate::json::Pointer;

/// A program and its arguments. No shell reads it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<Argument>", into = "Vec<Argument>")]
pub struct Template {
    /// The program, and every word that any input can make it get.
    pub argv: Argv,
    words: Vec<Argument>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Argument {
    Word(String),
    Choice(Choice),
}

/// Arguments that depend on a field of the input.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    #[serde(rename = "if")]
    pub field: Pointer,
    /// For an input that has the field, with any value but `false` and `null`.
    #[serde(default)]
    pub then: Vec<Argument>,
    /// For any other input.
    #[serde(default, rename = "else")]
    pub otherwise: Vec<Argument>,
}

/// A part of one word.
pub enum Piece<'a> {
    Text(&'a str),
    /// `{file}`
    File,
    /// `{/pointer}`
    Field(&'a str),
}

/// `{{/` is a literal `{/`, and any other brace is itself.
pub fn pieces(mut rest: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    while let Some((before, after)) = rest.split_once('{') {
        let (piece, after) = match after.split_once('}') {
            _ if after.starts_with("{/") => (Piece::Text("{"), &after[1..]),
            Some(("file", after)) => (Piece::File, after),
            Some((pointer, after)) if pointer.starts_with('/') => (Piece::Field(pointer), after),
            _ => (Piece::Text("{"), after),
        };
        pieces.extend([Piece::Text(before), piece]);
        rest = after;
    }
    pieces.push(Piece::Text(rest));
    pieces
}

pub(super) fn fields_in(word: &str) -> impl Iterator<Item = Pointer> {
    pieces(word).into_iter().filter_map(|piece| match piece {
        Piece::Field(pointer) => pointer.parse().ok(),
        _ => None,
    })
}

/// Every argument, whichever way each choice goes.
fn flattened(arguments: &[Argument]) -> Vec<&Argument> {
    let mut all = Vec::new();
    for argument in arguments {
        all.push(argument);
        if let Argument::Choice(Choice { then, otherwise, .. }) = argument {
            all.extend([then, otherwise].into_iter().flat_map(|branch| flattened(branch)));
        }
    }
    all
}

fn replaced(arguments: &[Argument], from: &str, to: &str) -> Vec<Argument> {
    let replace = |argument: &Argument| match argument {
        Argument::Word(word) => Argument::Word(word.replace(from, to)),
        Argument::Choice(Choice { field, then, otherwise }) => Argument::Choice(Choice {
            field: field.clone(),
            then: replaced(then, from, to),
            otherwise: replaced(otherwise, from, to),
        }),
    };
    arguments.iter().map(replace).collect()
}

impl Template {
    /// Its arguments, with `text` in the place of `placeholder`.
    pub fn with(&self, placeholder: &str, text: &str) -> Vec<Argument> {
        replaced(self.arguments(), placeholder, text)
    }

    pub fn arguments(&self) -> &[Argument] {
        &self.words[1..]
    }

    pub(super) fn fields(&self) -> Vec<Pointer> {
        let fields = flattened(self.arguments()).into_iter().flat_map(|argument| match argument {
            Argument::Word(word) => fields_in(word).collect(),
            Argument::Choice(choice) => vec![choice.field.clone()],
        });
        fields.collect()
    }
}

impl TryFrom<Vec<Argument>> for Template {
    type Error = &'static str;

    fn try_from(words: Vec<Argument>) -> Result<Self, Self::Error> {
        if let Some(Argument::Choice(_)) = words.first() {
            return Err("`if` can choose arguments, but not the program");
        }
        let plain = flattened(&words).into_iter().filter_map(|argument| match argument {
            Argument::Word(word) => Some(word.clone()),
            Argument::Choice(_) => None,
        });
        Ok(Self { argv: Vec::from_iter(plain).try_into()?, words })
    }
}

impl From<Template> for Vec<Argument> {
    fn from(template: Template) -> Self {
        template.words
    }
}

/// Written out because serde's untagged enums hide which key is at fault.
impl<'de> Deserialize<'de> for Argument {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct WordOrChoice;

        impl<'de> Visitor<'de> for WordOrChoice {
            type Value = Argument;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string, or a table with `if`, `then` and `else`")
            }

            fn visit_str<E: Error>(self, word: &str) -> Result<Argument, E> {
                Ok(Argument::Word(word.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Argument, A::Error> {
                match Choice::deserialize(MapAccessDeserializer::new(map))? {
                    choice if choice.then.is_empty() && choice.otherwise.is_empty() => {
                        Err(Error::custom("`if` needs arguments under `then` or `else`"))
                    }
                    choice => Ok(Argument::Choice(choice)),
                }
            }
        }

        deserializer.deserialize_any(WordOrChoice)
    }
}
