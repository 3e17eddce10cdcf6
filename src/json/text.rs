//! Owned JSON text.

use std::fmt;

use arcstr::{ArcStr, Substr};

use super::{Node, Outline, SyntaxError, Value, scan};

/// The text of one JSON value. Clones and parts share their storage.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Json(Substr);

impl Json {
    pub fn parse(text: impl Into<ArcStr>) -> Result<Self, SyntaxError> {
        let text = text.into();
        let node = Node::parse(&text)?;
        Ok(Self(text.substr_from(node.text())))
    }

    /// For a whole file, which is about to be walked from its top.
    pub(crate) fn outlined(text: ArcStr) -> Result<(Self, Outline), SyntaxError> {
        let mut outline = Outline::default();
        scan::check(&text, Some(&mut outline))?;
        Ok((Self(text.substr_from(text.trim_ascii())), outline))
    }

    pub fn node(&self) -> Node<'_> {
        Node(&self.0)
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// All the text that this value, or the one that it is a part of, was parsed from.
    pub fn source(&self) -> &ArcStr {
        self.0.parent()
    }

    /// A value inside this one, without a copy. `node` must come from [`Json::node`].
    pub fn part(&self, node: Node<'_>) -> Self {
        Self(self.0.substr_from(node.text()))
    }

    /// A JSON string.
    pub fn string(text: &str) -> Self {
        Self(super::quote(text).into())
    }

    /// An object of these members, each value kept as it is written.
    pub fn object<K: AsRef<str>>(members: impl IntoIterator<Item = (K, Json)>) -> Self {
        let members: Vec<String> = members
            .into_iter()
            .map(|(key, value)| format!("{}:{value}", super::quote(key.as_ref())))
            .collect();
        Self(format!("{{{}}}", members.join(",")).into())
    }
}

impl From<Node<'_>> for Json {
    fn from(node: Node<'_>) -> Self {
        Self(node.text().into())
    }
}

impl From<&Value> for Json {
    fn from(value: &Value) -> Self {
        Self(value.to_string().into())
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
