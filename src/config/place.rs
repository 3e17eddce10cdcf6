//! Places in a case of `[corpus.json]`, and values that are made of them.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::json::Pointer;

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

/// A place, or the first of several that a case has.
#[derive(Debug, Clone, JsonSchema)]
#[serde(untagged)]
pub enum FirstOf {
    One(Place),
    Several(Vec<Place>),
}

impl FirstOf {
    /// Never empty.
    pub fn places(&self) -> &[Place] {
        match self {
            Self::One(place) => std::slice::from_ref(place),
            Self::Several(places) => places,
        }
    }
}

impl fmt::Display for FirstOf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.places().iter().map(Place::to_string)).join(" or "))
    }
}

impl<'de> Deserialize<'de> for FirstOf {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Shape::deserialize(deserializer)? {
            Shape::Whole(source) => Ok(source),
            Shape::Fields(_) => {
                Err(de::Error::custom("a field takes a pointer, or a list of them"))
            }
        }
    }
}

/// One value of a case, or an object with a value of the case in each field.
#[derive(Debug, Clone, JsonSchema)]
#[serde(untagged)]
pub enum Shape {
    Whole(FirstOf),
    Fields(BTreeMap<String, FirstOf>),
}

impl Shape {
    pub fn places(&self) -> Vec<&Place> {
        match self {
            Self::Whole(source) => source.places().iter().collect(),
            Self::Fields(fields) => fields.values().flat_map(FirstOf::places).collect(),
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
        f.write_str("a pointer, a list of pointers, or a table of those")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Shape, E> {
        text.to_owned().try_into().map(FirstOf::One).map(Shape::Whole).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Shape, A::Error> {
        match Vec::deserialize(SeqAccessDeserializer::new(list))? {
            places if places.is_empty() => Err(de::Error::custom("the list names no place")),
            places => Ok(Shape::Whole(FirstOf::Several(places))),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Shape, A::Error> {
        Deserialize::deserialize(MapAccessDeserializer::new(table)).map(Shape::Fields)
    }
}

impl Place {
    /// Whether the value here holds the one at `other`.
    pub fn encloses(&self, other: &Place) -> bool {
        let (Some(outer), Some(inner)) = (&self.pointer, &other.pointer) else {
            return false;
        };
        match self.up == other.up {
            true => inner.segments().starts_with(outer.segments()),
            false => self.up > other.up && outer.segments().is_empty(),
        }
    }
}
