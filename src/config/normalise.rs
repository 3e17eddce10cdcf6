//! The values of a corpus's `normalize` table.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::TomlJson;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NormaliserName {
    /// Hex digits, whatever their letter case and the blanks among them.
    Hex,
    /// Text, whatever the blanks at its two ends.
    Trim,
    /// A number, or a string that spells one, as the nearest 64-bit float.
    Float,
    /// An RFC 3339 date and time, whatever its spelling and its offset.
    Rfc3339,
    /// An array, whatever the order of its items.
    Unordered,
    /// Numbers that lie within `absolute` or `relative` of each other.
    Tolerance,
}

/// A normaliser and its settings.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NormaliserSettings {
    #[serde(rename = "as")]
    pub name: NormaliserName,
    /// It applies only where the fields beside this one have these values.
    #[serde(default)]
    pub when: BTreeMap<String, TomlJson>,
    /// For `tolerance`: the largest difference.
    pub absolute: Option<f64>,
    /// For `tolerance`: the largest difference, as a share of the larger number.
    pub relative: Option<f64>,
}

impl NormaliserSettings {
    fn check(&self) -> Result<(), &'static str> {
        let bounds: Vec<f64> = self.absolute.into_iter().chain(self.relative).collect();
        match (self.name == NormaliserName::Tolerance, bounds.is_empty()) {
            (true, true) => {
                Err("a tolerance needs a bound, as in { as = \"tolerance\", absolute = 1e-9 }")
            }
            (false, false) => Err("`absolute` and `relative` belong to as = \"tolerance\""),
            _ if !bounds.iter().all(|bound| bound.is_finite() && *bound > 0.0) => {
                Err("a tolerance must be a finite number above zero")
            }
            _ if self.relative.is_some_and(|share| share >= 1.0) => {
                Err("`relative` is a share below 1: write 0.01 for one per cent")
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Display for NormaliserSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.serialize(&mut *f)?;
        self.absolute.iter().try_for_each(|bound| write!(f, " absolute={bound:?}"))?;
        self.relative.iter().try_for_each(|bound| write!(f, " relative={bound:?}"))?;
        self.when.iter().try_for_each(|(key, value)| write!(f, " when {key}={}", value.0))
    }
}

/// A normaliser's name, a table of its settings, or a list of these, which apply in order.
#[derive(Debug, Clone, JsonSchema)]
#[serde(untagged)]
pub enum Normalisers {
    Named(NormaliserName),
    One(NormaliserSettings),
    Many(Vec<Normalisers>),
}

impl Normalisers {
    pub fn settings(&self) -> Vec<NormaliserSettings> {
        match self {
            &Self::Named(name) => {
                vec![NormaliserSettings {
                    name,
                    when: BTreeMap::new(),
                    absolute: None,
                    relative: None,
                }]
            }
            Self::One(settings) => vec![settings.clone()],
            Self::Many(list) => list.iter().flat_map(Self::settings).collect(),
        }
    }

    fn checked<E: de::Error>(self) -> Result<Self, E> {
        self.settings().iter().try_for_each(NormaliserSettings::check).map_err(E::custom)?;
        Ok(self)
    }
}

impl fmt::Display for Normalisers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.settings().iter().map(ToString::to_string)).join(", "))
    }
}

// Derived, an untagged enum would hide which name or key is wrong.
impl<'de> Deserialize<'de> for Normalisers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyForm)
    }
}

struct AnyForm;

impl<'de> Visitor<'de> for AnyForm {
    type Value = Normalisers;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a normaliser's name, a table with `as`, or a list of these")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Normalisers, E> {
        NormaliserName::deserialize(name.into_deserializer())
            .map(Normalisers::Named)
            .and_then(Normalisers::checked)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Normalisers, A::Error> {
        Normalisers::One(Deserialize::deserialize(MapAccessDeserializer::new(table))?).checked()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Normalisers, A::Error> {
        Deserialize::deserialize(de::value::SeqAccessDeserializer::new(list)).map(Normalisers::Many)
    }
}
