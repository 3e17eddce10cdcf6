//! `[[fuzz]]`: a method to fuzz, and where its inputs come from.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Number;

use super::{Argv, Checker, Implementation, TomlJson};
use crate::json::Pointer;
use crate::model::Diagnostic;

/// With no `input` and no `generator`, the method's cases are mutated.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fuzz {
    pub id: String,
    /// By default, the id.
    pub method: Option<String>,
    /// What an input may be. Inputs are made from it, unless another source is named.
    pub input: Option<Schema>,
    /// Mutate the method's cases, within the bounds of `input`.
    #[serde(default)]
    pub mutate: bool,
    /// Starts an adapter that answers `fuzz.generate`.
    pub generator: Option<Argv>,
    /// Draws one field of the input from an ABNF rule.
    pub grammar: Option<GrammarRule>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GrammarRule {
    /// A file of ABNF (RFC 5234), from the config's folder.
    pub file: PathBuf,
    pub rule: String,
    /// Where in the input the text goes, such as "/selector". By default it is the whole input.
    #[serde(default)]
    pub field: Pointer,
}

/// A subset of JSON Schema. With no keyword, it allows any value.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Schema {
    #[serde(rename = "type")]
    pub kinds: Types,
    #[serde(rename = "enum")]
    pub choices: Option<Vec<TomlJson>>,
    #[serde(rename = "const")]
    pub constant: Option<TomlJson>,
    pub any_of: Option<Vec<Schema>>,
    pub minimum: Option<Number>,
    pub maximum: Option<Number>,
    pub format: Option<Spelling>,
    /// In characters, so two for each byte of hex.
    pub min_length: Option<usize>,
    pub max_length: Option<usize>,
    pub items: Option<Box<Schema>>,
    pub min_items: Option<usize>,
    pub max_items: Option<usize>,
    pub properties: BTreeMap<String, Schema>,
    pub required: Vec<String>,
    pub additional_properties: Option<bool>,
    /// For the reader.
    pub description: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    Null,
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

/// A type, or a list of types. Where there is none, any will do.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(try_from = "serde_json::Value")]
#[schemars(with = "WrittenTypes")]
pub struct Types(pub Vec<Type>);

#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "it only describes what `Types` reads")]
enum WrittenTypes {
    One(Type),
    Several(Vec<Type>),
}

impl TryFrom<serde_json::Value> for Types {
    type Error = String;

    fn try_from(written: serde_json::Value) -> Result<Self, String> {
        let list = if written.is_array() { written } else { vec![written].into() };
        match serde_json::from_value::<Vec<Type>>(list).map_err(|error| error.to_string())? {
            types if types.is_empty() => Err("an empty `type` leaves no value to make".to_owned()),
            types => Ok(Self(types)),
        }
    }
}

impl Types {
    pub fn names(&self, kind: Type) -> bool {
        self.0.contains(&kind)
    }

    pub fn allow(&self, kind: Type) -> bool {
        self.0.is_empty() || self.names(kind) || (kind == Type::Integer && self.names(Type::Number))
    }

    pub fn add(&mut self, kind: Type) {
        if !self.names(kind) {
            self.0.push(kind);
        }
    }
}

/// What a string spells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Spelling {
    /// Bytes, as pairs of hex digits.
    Hex,
    /// An integer of any size. `minimum` and `maximum` apply to it.
    Decimal,
}

impl Fuzz {
    pub fn method(&self) -> &str {
        self.method.as_deref().unwrap_or(&self.id)
    }

    pub fn mutates(&self) -> bool {
        self.mutate || (self.input.is_none() && self.generator.is_none())
    }

    pub(super) fn check(&self, at: &mut Checker) {
        if !Implementation::is_valid_id(&self.id) {
            let hint = "use letters and digits, and after the first also - _ . + @";
            at.report("id", Diagnostic::error(format!("{:?} cannot be an id", self.id)).hint(hint));
        }
        if self.mutate && self.generator.is_some() {
            at.report("mutate", Diagnostic::error("give `mutate` or `generator`, not both"));
        }
        if self.grammar.is_some() && self.generator.is_some() {
            at.report("grammar", Diagnostic::error("give `grammar` or `generator`, not both"));
        }
        if let Some(schema) = &self.input {
            at.within("input", |at| schema.check(at));
        }
    }
}

impl Schema {
    /// The most characters or items that a schema may demand.
    const MAX_SIZE: usize = 1 << 20;

    /// The least and the greatest integer that it allows.
    pub fn integer_bounds(&self) -> [Option<i128>; 2] {
        let whole = |bound: &Option<Number>, round: fn(f64) -> f64| {
            let bound = bound.as_ref()?;
            bound.as_i128().or_else(|| Some(round(bound.as_f64()?) as i128))
        };
        [whole(&self.minimum, f64::ceil), whole(&self.maximum, f64::floor)]
    }

    pub fn float_bounds(&self) -> [Option<f64>; 2] {
        [&self.minimum, &self.maximum].map(|bound| bound.as_ref()?.as_f64())
    }

    fn check(&self, at: &mut Checker) {
        self.check_types(at);
        self.check_bounds(at);
        self.items.iter().for_each(|items| at.within("items", |at| items.check(at)));
        at.each("anyOf", self.any_of.as_deref().unwrap_or_default(), Self::check);
        at.within("properties", |at| {
            self.properties.iter().for_each(|(key, schema)| at.within(key, |at| schema.check(at)));
        });
        let keys: Vec<&str> = self.properties.keys().map(String::as_str).collect();
        at.refer("required", "property", &self.required, &keys);
    }

    /// A keyword that does not fit the type would do nothing.
    fn check_types(&self, at: &mut Checker) {
        let is = |kind| self.kinds.names(kind);
        let decimal = self.format == Some(Spelling::Decimal);
        let numeric = (is(Type::Integer) || is(Type::Number) || decimal, "a numeric type");
        let string = (is(Type::String), "type = \"string\"");
        let sized = (is(Type::String) && !decimal, "type = \"string\", of text or hex");
        let array = (is(Type::Array), "type = \"array\"");
        let object = (is(Type::Object), "type = \"object\"");
        for (key, given, (fits, needs)) in [
            ("minimum", self.minimum.is_some(), numeric),
            ("maximum", self.maximum.is_some(), numeric),
            ("format", self.format.is_some(), string),
            ("minLength", self.min_length.is_some(), sized),
            ("maxLength", self.max_length.is_some(), sized),
            ("items", self.items.is_some(), array),
            ("minItems", self.min_items.is_some(), array),
            ("maxItems", self.max_items.is_some(), array),
            ("properties", !self.properties.is_empty(), object),
            ("additionalProperties", self.additional_properties.is_some(), object),
            (
                "anyOf",
                self.any_of.is_some(),
                (self.kinds.0.is_empty(), "`type` inside each choice"),
            ),
        ] {
            if given && !fits {
                at.report(key, Diagnostic::error(format!("`{key}` needs {needs}")));
            }
        }
    }

    fn check_bounds(&self, at: &mut Checker) {
        fn crossed<T: PartialOrd>(bounds: [Option<T>; 2]) -> bool {
            matches!(bounds, [Some(least), Some(most)] if least > most)
        }
        let whole = self.kinds.names(Type::Integer) || self.format == Some(Spelling::Decimal);
        let numbers = crossed(self.float_bounds()) || (whole && crossed(self.integer_bounds()));
        let unit = if self.format == Some(Spelling::Hex) { 2 } else { 1 };
        let shortest = self.min_length.map(|least| least.div_ceil(unit));
        for (key, empty) in [
            ("minimum", numbers),
            ("minLength", crossed([shortest, self.max_length.map(|most| most / unit)])),
            ("minItems", crossed([self.min_items, self.max_items])),
            ("enum", self.choices.as_ref().is_some_and(Vec::is_empty)),
            ("anyOf", self.any_of.as_ref().is_some_and(Vec::is_empty)),
        ] {
            if empty {
                at.report(key, Diagnostic::error(format!("this `{key}` leaves no value to make")));
            }
        }
        for (key, least) in [("minLength", self.min_length), ("minItems", self.min_items)] {
            if least > Some(Self::MAX_SIZE) {
                let cause = format!("`{key}` is above the limit of {}", Self::MAX_SIZE);
                at.report(key, Diagnostic::error(cause));
            }
        }
    }
}
