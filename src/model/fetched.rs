//! A corpus that was fetched with git: which commit it is, and where its files lie.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// From the config's folder. Below it, each commit has a folder of its own.
pub const CHECKOUTS: &str = ".orchestrator/git/";

/// The commit that a corpus was read from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Fetched {
    /// The repository's address, without any password.
    pub git: String,
    /// As the config has it.
    pub rev: String,
    pub commit: String,
}

/// A path as the config knows it: that of a fetched file starts at the top of its repository.
pub fn as_configured(shown: &str) -> &str {
    let Some((_, below)) = shown.split_once(CHECKOUTS) else { return shown };
    below.split_once('/').map_or("", |(_, within)| within)
}
