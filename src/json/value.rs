//! A JSON tree that loses nothing but blanks and the choice of escapes.

use std::fmt;

use super::scan::{skip_blanks, string_end, value_end};
use super::{Number, Text};

/// A JSON value. `==` is the product's notion of equal: the order of distinct keys and the spelling
/// of a number do not count, and everything else does.
#[derive(Debug, Clone)]
pub enum Value {
    Null,
    Bool(bool),
    Number(Number),
    String(Text),
    Array(Vec<Value>),
    Object(Vec<(Text, Value)>),
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    AsWritten,
    Canonical,
}

impl Value {
    /// Reads the value at `at` in checked text, and moves `at` to the token after it.
    pub(super) fn read(text: &str, at: &mut usize) -> Self {
        let bytes = text.as_bytes();
        let start = *at;
        let value = match bytes[start] {
            b'"' => return Self::String(read_string(text, at)),
            b'[' => Self::Array(read_children(text, at, |at| Self::read(text, at))),
            b'{' => Self::Object(read_children(text, at, |at| {
                let key = read_string(text, at);
                *at = skip_blanks(bytes, *at + 1);
                (key, Self::read(text, at))
            })),
            first => {
                *at = value_end(bytes, start);
                match first {
                    b'n' => Self::Null,
                    b't' | b'f' => Self::Bool(first == b't'),
                    _ => Self::Number(Number(text[start..*at].into())),
                }
            }
        };
        *at = skip_blanks(bytes, *at);
        value
    }

    pub fn string(text: impl Into<Text>) -> Self {
        Self::String(text.into())
    }

    /// A string's content, unless it holds a lone surrogate.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => text.as_str(),
            _ => None,
        }
    }

    /// The first member named `key`, or the item at that index.
    pub fn get(&self, key: &str) -> Option<&Value> {
        match self {
            Self::Object(members) => position(members, key).map(|index| &members[index].1),
            Self::Array(items) => items.get(key.parse::<usize>().ok()?),
            _ => None,
        }
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        match self {
            Self::Object(members) => position(members, key).map(|index| &mut members[index].1),
            Self::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
            _ => None,
        }
    }

    /// Lays `other` over this value: objects are joined key by key, and anything else is replaced.
    pub fn merge(&mut self, other: &Value) {
        let (Self::Object(ours), Self::Object(theirs)) = (&mut *self, other) else {
            *self = other.clone();
            return;
        };
        for (key, value) in theirs {
            match ours.iter_mut().find(|(name, _)| name == key) {
                Some((_, present)) => present.merge(value),
                None => ours.push((key.clone(), value.clone())),
            }
        }
    }

    /// Text that is the same for two values exactly when they are equal. Digests in stored files
    /// are taken of it, so it must never change.
    pub fn canonical(&self) -> String {
        let mut out = String::new();
        self.write(Form::Canonical, &mut out);
        out
    }

    /// An object's members by key. Repeats of a key keep their order, since readers act on it.
    pub fn sorted(members: &[(Text, Value)]) -> Vec<&(Text, Value)> {
        let mut sorted: Vec<_> = members.iter().collect();
        sorted.sort_by_key(|(key, _)| key);
        sorted
    }

    fn write(&self, form: Form, out: &mut String) {
        match self {
            Self::Null => out.push_str("null"),
            Self::Bool(truth) => out.push_str(if *truth { "true" } else { "false" }),
            Self::Number(number) if form == Form::Canonical => out.push_str(&number.canonical()),
            Self::Number(number) => out.push_str(number.as_str()),
            Self::String(text) => text.write(out),
            Self::Array(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    out.push_str(if index == 0 { "" } else { "," });
                    item.write(form, out);
                }
                out.push(']');
            }
            Self::Object(members) => {
                let members = match form {
                    Form::Canonical => Self::sorted(members),
                    Form::AsWritten => members.iter().collect(),
                };
                out.push('{');
                for (index, (key, value)) in members.into_iter().enumerate() {
                    out.push_str(if index == 0 { "" } else { "," });
                    key.write(out);
                    out.push(':');
                    value.write(form, out);
                }
                out.push('}');
            }
        }
    }
}

fn position(members: &[(Text, Value)], key: &str) -> Option<usize> {
    members.iter().position(|(name, _)| name.as_bytes() == key.as_bytes())
}

fn read_string(text: &str, at: &mut usize) -> Text {
    let (start, end) = (*at, string_end(text.as_bytes(), *at));
    *at = skip_blanks(text.as_bytes(), end);
    Text::unescape(&text[start + 1..end - 1])
}

fn read_children<T>(text: &str, at: &mut usize, mut read: impl FnMut(&mut usize) -> T) -> Vec<T> {
    let bytes = text.as_bytes();
    let mut children = Vec::new();
    while !matches!(bytes[*at], b']' | b'}') {
        *at = skip_blanks(bytes, *at + 1);
        if !matches!(bytes[*at], b']' | b'}') {
            children.push(read(at));
        }
    }
    *at += 1;
    children
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::Number(left), Self::Number(right)) => left == right,
            (Self::String(left), Self::String(right)) => left == right,
            (Self::Array(left), Self::Array(right)) => left == right,
            (Self::Object(left), Self::Object(right)) => Self::sorted(left) == Self::sorted(right),
            _ => false,
        }
    }
}

/// Compact JSON, with keys in their order and numbers as spelled.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = String::new();
        self.write(Form::AsWritten, &mut out);
        f.write_str(&out)
    }
}
