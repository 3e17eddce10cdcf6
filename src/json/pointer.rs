//! JSON pointers (RFC 6901), and patterns that match many of them.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One place in a JSON value, such as `/budget/cpu`. The empty pointer is the whole value.
#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "String", into = "String")]
pub struct Pointer(Vec<String>);

impl Pointer {
    pub fn new(segments: Vec<String>) -> Self {
        Self(segments)
    }

    pub fn segments(&self) -> &[String] {
        &self.0
    }
}

impl FromStr for Pointer {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if !text.is_empty() && !text.starts_with('/') {
            return Err(format!("a JSON pointer starts with a slash: write \"/{text}\""));
        }
        let unescape = |segment: &str| segment.replace("~1", "/").replace("~0", "~");
        Ok(Self(text.split('/').skip(1).map(unescape).collect()))
    }
}

impl TryFrom<String> for Pointer {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Pointer> for String {
    fn from(pointer: Pointer) -> Self {
        pointer.to_string()
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|segment| write!(f, "/{}", segment.replace('~', "~0").replace('/', "~1")))
    }
}

/// A pointer in which `*` stands for any one key or index, and `**` for any number of them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Pattern(Pointer);

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Pattern {
    pub fn matches(&self, path: &[String]) -> bool {
        matches(self.0.segments(), path)
    }
}

fn matches(pattern: &[String], path: &[String]) -> bool {
    match (pattern.split_last(), path.split_last()) {
        (None, _) => path.is_empty(),
        (Some((last, rest)), _) if last == "**" => {
            (0..=path.len()).any(|length| matches(rest, &path[..length]))
        }
        (Some((last, rest)), Some((key, above))) => {
            (last == "*" || last == key) && matches(rest, above)
        }
        (Some(_), None) => false,
    }
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let slash = if text.starts_with("**") { "/" } else { "" };
        format!("{slash}{text}").parse().map(Self)
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
