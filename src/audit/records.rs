//! `audit.toml`: the reasons that gates ask for, each bound to what it excuses.

use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::config::{Checker, Document};
use crate::files;
use crate::model::{Diagnostic, Digest, Problems};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Records {
    pub wire_change: Vec<WireChange>,
    pub provenance: Vec<Provenance>,
    pub weakened: Vec<Weakened>,
}

/// Why a file under `wire_paths` could change while no expected value did.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WireChange {
    pub path: String,
    /// Of its new content; none where it was deleted.
    pub digest: Option<Digest>,
    pub reason: String,
}

/// What a changed expected value was checked against.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Provenance {
    /// The case's id; or, for a file under a `skip_path`, its path from the config's folder.
    pub case: String,
    pub digest: Digest,
    pub verified_against: String,
}

/// Why a gate asks for less than it did.
#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Weakened {
    pub setting: String,
    pub to: String,
    pub reason: String,
}

impl Records {
    pub const FILE: &str = "audit.toml";

    /// Reads the file beside a config. Without one, nothing is recorded.
    pub fn load(config_file: &Path) -> Result<Self, Problems> {
        let path = config_file.with_file_name(Self::FILE);
        if path.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        Document::open(&path)?.read(false, Self::check)
    }

    fn check(&self, at: &mut Checker) {
        let filled = |key: &str, text: &str, at: &mut Checker| {
            if text.trim().is_empty() {
                let hint = "say it in words that a reviewer can check";
                at.report(key, Diagnostic::error(format!("`{key}` is blank")).hint(hint));
            }
        };
        at.each("wire_change", &self.wire_change, |entry, at| filled("reason", &entry.reason, at));
        at.each("weakened", &self.weakened, |entry, at| filled("reason", &entry.reason, at));
        at.each("provenance", &self.provenance, |entry, at| {
            filled("verified_against", &entry.verified_against, at)
        });
    }
}

/// A file's digest, which for text is the same in a checkout with CRLF or a byte order mark.
pub fn content_digest(path: &Path) -> Result<Digest, Diagnostic> {
    let bytes = files::read_bytes(path, &path.to_string_lossy(), files::MAX_FILE_BYTES)?;
    Ok(match str::from_utf8(&bytes) {
        Ok(text) => {
            Digest::of(text.trim_start_matches(files::BYTE_ORDER_MARK).replace("\r\n", "\n"))
        }
        Err(_) => Digest::of(bytes),
    })
}
