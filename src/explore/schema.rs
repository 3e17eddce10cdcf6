//! Which values a schema allows, and the schema that some examples suggest.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::config::fuzz::{Schema, Spelling, Type, Types};
use crate::json::{Text, Value};

pub static ANYTHING: LazyLock<Schema> = LazyLock::new(Schema::default);

/// Objects with more different keys than this are taken for maps, not records.
const MAX_RECORD_KEYS: usize = 12;

pub fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let padded = digits.starts_with('0') && text != "0";
    !digits.is_empty() && !padded && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_hex(text: &str) -> bool {
    text.len().is_multiple_of(2) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn type_of(value: &Value) -> Type {
    match value {
        Value::Null => Type::Null,
        Value::Bool(_) => Type::Boolean,
        Value::Number(number) if is_integer(number.as_str()) => Type::Integer,
        Value::Number(_) => Type::Number,
        Value::String(_) => Type::String,
        Value::Array(_) => Type::Array,
        Value::Object(_) => Type::Object,
    }
}

fn within<T: PartialOrd>(value: T, [least, most]: [Option<T>; 2]) -> bool {
    least.is_none_or(|least| least <= value) && most.is_none_or(|most| value <= most)
}

impl Schema {
    pub(super) fn admits(&self, value: &Value) -> bool {
        self.kinds.allow(type_of(value))
            && self.constant.as_ref().is_none_or(|only| only.0 == *value)
            && self.choices.as_ref().is_none_or(|all| all.iter().any(|one| one.0 == *value))
            && self.any_of.as_ref().is_none_or(|all| all.iter().any(|one| one.admits(value)))
            && self.admits_content(value)
    }

    fn admits_content(&self, value: &Value) -> bool {
        match value {
            Value::Null | Value::Bool(_) => true,
            Value::Number(number) => self.admits_number(number.as_str()),
            Value::String(text) => {
                let spelt = |spelling| match (spelling, text.as_str()) {
                    (_, None) => false,
                    (Spelling::Hex, Some(text)) => is_hex(text),
                    (Spelling::Decimal, Some(text)) => is_integer(text) && self.admits_number(text),
                };
                let lengths = [self.min_length, self.max_length];
                self.format.is_none_or(spelt)
                    && (lengths == [None; 2] || within(text.points().count(), lengths))
            }
            Value::Array(items) => {
                within(items.len(), [self.min_items, self.max_items])
                    && items.iter().all(|item| self.item().admits(item))
            }
            Value::Object(members) => {
                let allowed = |(key, value): &(Text, Value)| match self.property(key) {
                    Some(schema) => schema.admits(value),
                    None => self.additional_properties != Some(false),
                };
                self.required.iter().all(|key| value.get(key).is_some())
                    && members.iter().all(allowed)
            }
        }
    }

    fn admits_number(&self, text: &str) -> bool {
        match text.parse::<i128>() {
            Ok(integer) => within(integer, self.integer_bounds()),
            Err(_) => text.parse().is_ok_and(|float| within(float, self.float_bounds())),
        }
    }

    fn property(&self, key: &Text) -> Option<&Schema> {
        self.properties.get(key.as_str()?)
    }

    pub(super) fn member(&self, key: &Text) -> &Schema {
        self.property(key).unwrap_or(&ANYTHING)
    }

    pub(super) fn item(&self) -> &Schema {
        self.items.as_deref().unwrap_or(&ANYTHING)
    }

    /// Itself, or the one of its `anyOf` that `value` belongs to.
    pub(super) fn branch(&self, value: &Value) -> &Schema {
        let found = self.any_of.iter().flatten().find(|choice| choice.admits(value));
        found.map_or(self, |choice| choice.branch(value))
    }

    /// The bytes that a string stands for. Where the schema says nothing, long hex is taken for hex.
    pub(super) fn bytes_of(&self, text: &str) -> Option<Vec<u8>> {
        let evident = self.kinds.0.len() != 1 && text.len() >= 8 && !is_integer(text);
        (self.format == Some(Spelling::Hex) || evident).then(|| hex::decode(text).ok())?
    }

    /// What the examples have in common, so that a changed input is still one that an adapter can
    /// read: the same members, of the same types, with hex where they have hex.
    pub(super) fn infer(examples: &[&Value]) -> Self {
        let mut kinds = Types::default();
        examples.iter().for_each(|example| kinds.add(type_of(example)));
        let schema = Self { kinds, ..Self::default() };
        match schema.kinds.0[..] {
            [Type::String] => Self { format: spelling(examples), ..schema },
            [Type::Array] => {
                let items = examples.iter().flat_map(|example| children(example));
                Self { items: Some(Self::infer(&items.collect::<Vec<_>>()).into()), ..schema }
            }
            [Type::Object] => schema.with_members_of(examples),
            _ => schema,
        }
    }

    /// With the bounds that generation keeps to unasked, so that mutation keeps to them too.
    pub(super) fn as_generated(&self) -> Self {
        let mut schema = self.clone();
        if !self.properties.is_empty() {
            schema.additional_properties.get_or_insert(false);
        }
        if self.kinds.names(Type::Integer) && !self.kinds.names(Type::Number) {
            let [least, most] = self.integer_bounds();
            if least.is_none_or(|least| least < i64::MAX.into()) {
                schema.maximum.get_or_insert(i64::MAX.into());
            }
            if most.is_none_or(|most| most > i64::MIN.into()) {
                schema.minimum.get_or_insert(i64::MIN.into());
            }
        }
        let inner = schema.properties.values_mut().chain(schema.items.as_deref_mut());
        inner.chain(schema.any_of.iter_mut().flatten()).for_each(|it| *it = it.as_generated());
        schema
    }

    pub(super) fn forget_spelling(&mut self) {
        self.format = None;
        self.properties.values_mut().for_each(Self::forget_spelling);
    }

    fn with_members_of(mut self, examples: &[&Value]) -> Self {
        let mut by_key: BTreeMap<String, Vec<&Value>> = BTreeMap::new();
        for example in examples {
            let Value::Object(members) = example else { continue };
            for (key, value) in members {
                by_key.entry(key.to_string()).or_default().push(value);
            }
        }
        let record = by_key.len() <= MAX_RECORD_KEYS;
        self.additional_properties = Some(!record);
        for (key, values) in by_key {
            let common = examples.iter().all(|example| example.get(&key).is_some());
            self.required.extend(common.then(|| key.clone()));
            self.properties.extend((record || common).then(|| (key, Self::infer(&values))));
        }
        self
    }
}

/// A few examples may be misspelt on purpose, to be rejected.
fn spelling(examples: &[&Value]) -> Option<Spelling> {
    let texts = Vec::from_iter(examples.iter().filter_map(|example| example.as_str()));
    let share = |test: fn(&str) -> bool| texts.iter().filter(|text| test(text)).count();
    let (hex, decimal) = (share(is_hex), share(is_integer));
    let most = hex.max(decimal) * 5 >= examples.len() * 4;
    // Of two that fit equally, an even length throughout is the less likely to be chance.
    (most && texts.iter().any(|text| !text.is_empty())).then_some(if hex >= decimal {
        Spelling::Hex
    } else {
        Spelling::Decimal
    })
}

/// An array's items, or an object's values.
pub fn children(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().collect(),
        Value::Object(members) => members.iter().map(|(_, value)| value).collect(),
        _ => Vec::new(),
    }
}
