//! `git`, `rev` and `branch` of a `[[corpus]]`. None of them can pass for an option of git's.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

/// What `git clone` takes: a URL, `host:path`, or a folder.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Address(String);

impl TryFrom<String> for Address {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match text.is_empty() || text.starts_with('-') || text.contains(char::is_control) {
            true => Err("this is not the address of a repository"),
            false => Ok(Self(text)),
        }
    }
}

impl Address {
    /// For git alone, since it may hold a password.
    pub fn in_full(&self) -> &str {
        &self.0
    }

    /// The name and password in a URL, with the `@` after them.
    pub fn credentials(&self) -> Option<&str> {
        let host = self.0.split_once("://")?.1.split('/').next()?;
        Some(&host[..=host.rfind('@')?])
    }
}

/// Without its credentials.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.replacen(self.credentials().unwrap_or_default(), "", 1))
    }
}

/// A commit's id, a tag or a branch.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Rev(String);

impl TryFrom<String> for Rev {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        // With one of these, git would read a refspec, a pattern or a way to another commit.
        let special = |c: char| c.is_control() || " :*?[\\~^".contains(c);
        match text.is_empty() || text.starts_with(['-', '+']) || text.contains(special) {
            true => Err(format!("{text:?} is not a commit's id, a tag or a branch")),
            false => Ok(Self(text)),
        }
    }
}

impl Rev {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it could be a commit's id, or the start of one.
    pub fn is_hex(&self) -> bool {
        self.0.bytes().all(|byte| byte.is_ascii_hexdigit())
    }

    /// Only a whole id cannot: a tag can be moved, and a branch can be named like a short id.
    pub fn could_move(&self) -> bool {
        !self.is_hex() || self.0.len() != 40
    }
}

impl fmt::Display for Rev {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
