//! `init`: a config and a first vector file.

use std::path::{Path, PathBuf};

use super::is_taken;
use crate::files;
use crate::model::Diagnostic;

const CONFIG: &str = include_str!("templates/project/Config.toml");
const VECTORS: &str = include_str!("templates/project/starter.json");

/// Starts a project whose config is the file `config`, and returns the files that it wrote.
pub fn init(config: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if is_taken(config) {
        return Err(Diagnostic::error("exists already, so nothing was written")
            .in_file(config.display())
            .hint("add an implementation to it with `orchestrator new-adapter LANGUAGE`"));
    }
    let vectors = config.with_file_name("vectors/starter.json");
    let mut written = Vec::new();
    // The config comes last, so that a failed `init` can be run again.
    for (path, text) in [(vectors, VECTORS), (config.to_owned(), CONFIG)] {
        if !is_taken(&path) {
            files::write(&path, text)?;
            written.push(path);
        }
    }
    Ok(written)
}
