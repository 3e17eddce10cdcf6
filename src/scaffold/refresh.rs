//! A project's copy of a protocol file: whether it is this version's, and `new-adapter --refresh`.

use std::path::{Path, PathBuf};

use super::{LANGUAGES, Language};
use crate::config::{Config, Implementation};
use crate::files::{self, MAX_FILE_BYTES, is_taken};
use crate::model::{Diagnostic, shell_word};

/// In the first lines of every protocol file, which tells it from a user's file of the same name.
const MARK: &str = "the orchestrator's protocol";

/// How a copy stands to the protocol file of this version.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Age {
    Current,
    /// As an earlier version wrote it.
    Old,
    /// Like none that is known here, so it may hold a user's edits.
    Unknown,
}

/// The protocol file in an implementation's `cwd`.
#[derive(Debug)]
pub struct ProtocolCopy {
    pub path: PathBuf,
    pub age: Age,
    language: &'static Language,
    bytes: Vec<u8>,
}

impl ProtocolCopy {
    /// Nothing, if `new-adapter` did not write this implementation.
    pub fn find(config: &Config, entry: &Implementation) -> Result<Option<Self>, Diagnostic> {
        for language in &LANGUAGES {
            let path = config.root.join(&entry.cwd).join(language.protocol.0);
            if entry.command.is_none() || !path.is_file() {
                continue;
            }
            let bytes = files::read_bytes(&path, &path.display().to_string(), MAX_FILE_BYTES)?;
            let text = normalised(&String::from_utf8_lossy(&bytes));
            let age = if text == normalised(language.protocol.1) {
                Age::Current
            } else if language.earlier.contains(&&blake3::hash(text.as_bytes()).to_hex()[..16]) {
                Age::Old
            } else if text.lines().take(100).any(|line| line.contains(MARK)) {
                Age::Unknown
            } else {
                continue;
            };
            return Ok(Some(Self { path, age, language, bytes }));
        }
        Ok(None)
    }

    /// What `doctor` has to say of it.
    pub fn warning(&self, config: &Config, id: &str) -> Option<Diagnostic> {
        let (cause, keeps) = match self.age {
            Age::Current => return None,
            Age::Old => ("is an old protocol file", ""),
            Age::Unknown => {
                ("is an edited protocol file, or another version's", ", and keeps a copy")
            }
        };
        let hint =
            format!("`orchestrator new-adapter --refresh {}` replaces it{keeps}", shell_word(id));
        let file = self.path.strip_prefix(&config.root).unwrap_or(&self.path);
        Some(Diagnostic::warning(cause).in_file(file.display()).hint(hint))
    }

    /// Writes this version's file in its place. If it may hold edits, gives where they are kept.
    pub fn refresh(&self) -> Result<Option<PathBuf>, Diagnostic> {
        let kept = (self.age == Age::Unknown).then(|| free_name(&self.path));
        if let Some(kept) = &kept {
            files::write(kept, &self.bytes)?;
        }
        if self.age != Age::Current {
            files::write(&self.path, self.language.protocol.1)?;
        }
        Ok(kept)
    }

    /// What the protocol file cannot mend in a Rust adapter that was written without `exact.rs`.
    pub fn shortfall(&self) -> Option<Diagnostic> {
        let lacks = self.language.name == "rust" && !self.path.with_file_name("exact.rs").exists();
        lacks.then(|| {
            Diagnostic::warning("`serde_json::json!` turns NaN into null, in the handlers").hint(
                "a new Rust adapter has a `json!` that does not: copy its exact.rs and its dependencies",
            )
        })
    }
}

/// A checkout's line ends and byte order mark are no edit.
fn normalised(text: &str) -> String {
    text.trim_start_matches(files::BYTE_ORDER_MARK).replace("\r\n", "\n")
}

/// `protocol.py.orig`, or else `protocol.py.2.orig` and so on. No compiler takes it for a source.
fn free_name(path: &Path) -> PathBuf {
    let (mut name, mut number) = (path.with_added_extension("orig"), 1);
    while is_taken(&name) {
        number += 1;
        name = path.with_added_extension(format!("{number}.orig"));
    }
    name
}
