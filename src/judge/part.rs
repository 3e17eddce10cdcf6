//! A part of an output, read from its text or from its tree.

use std::borrow::Cow;

use crate::json::{Kind, Node, Text, Value};

/// A tree takes some thirty times the memory of its text, so a large output is read as text.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Text(Node<'a>),
    Tree(&'a Value),
}

pub type Member<'a> = (Cow<'a, Text>, Part<'a>);

impl<'a> Part<'a> {
    pub fn kind(self) -> Kind {
        match self {
            Self::Text(node) => node.kind(),
            Self::Tree(Value::Null) => Kind::Null,
            Self::Tree(Value::Bool(_)) => Kind::Bool,
            Self::Tree(Value::Number(_)) => Kind::Number,
            Self::Tree(Value::String(_)) => Kind::String,
            Self::Tree(Value::Array(_)) => Kind::Array,
            Self::Tree(Value::Object(_)) => Kind::Object,
        }
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        let (text, tree) = match self {
            Self::Text(node) => (Some(node.items()), &[][..]),
            Self::Tree(Value::Array(items)) => (None, &items[..]),
            Self::Tree(_) => (None, &[][..]),
        };
        text.into_iter().flatten().map(Self::Text).chain(tree.iter().map(Self::Tree))
    }

    pub fn members(self) -> Vec<Member<'a>> {
        match self {
            Self::Text(node) => node
                .members()
                .map(|(key, value)| (Cow::Owned(key.key()), Self::Text(value)))
                .collect(),
            Self::Tree(Value::Object(members)) => {
                members.iter().map(|(key, value)| (Cow::Borrowed(key), Self::Tree(value))).collect()
            }
            Self::Tree(_) => Vec::new(),
        }
    }

    pub fn at(self, path: &[String]) -> Option<Self> {
        path.iter().try_fold(self, |part, key| match part {
            Self::Tree(value) => value.get(key).map(Self::Tree),
            Self::Text(node) if node.kind() == Kind::Array => part.items().nth(key.parse().ok()?),
            Self::Text(node) => node.get(key).map(Self::Text),
        })
    }

    pub fn tree(self) -> Option<&'a Value> {
        match self {
            Self::Text(_) => None,
            Self::Tree(value) => Some(value),
        }
    }

    pub fn to_value(self) -> Cow<'a, Value> {
        match self {
            Self::Text(node) => Cow::Owned(node.to_value()),
            Self::Tree(value) => Cow::Borrowed(value),
        }
    }

    pub fn compact(self) -> String {
        match self {
            Self::Text(node) => node.compact(),
            Self::Tree(value) => value.to_string(),
        }
    }
}
