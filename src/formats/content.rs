//! Reads a file of a corpus, and refuses what only stands in for one.

use std::path::Path;

use crate::files;
use crate::model::Diagnostic;

pub fn read_bytes(path: &Path, shown: &str, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    read(path, shown, || files::read_bytes(path, shown, limit))
}

pub fn read_text(path: &Path, shown: &str, limit: u64) -> Result<String, Diagnostic> {
    read(path, shown, || files::read_text(path, shown, limit))
}

pub fn not_a_file(shown: &str) -> Diagnostic {
    Diagnostic::error("is not a regular file").in_file(shown)
}

fn read<T: AsRef<[u8]>>(
    path: &Path,
    shown: &str,
    open: impl FnOnce() -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    // Opening a pipe would wait for a writer.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(not_a_file(shown));
    }
    let content = open()?;
    if is_lfs_pointer(content.as_ref()) {
        let problem =
            Diagnostic::error("is a Git LFS pointer, and not the file that it stands for");
        return Err(problem.in_file(shown).hint("install Git LFS, and run `git lfs pull`"));
    }
    Ok(content)
}

/// By Git LFS's specification, a pointer is under 1,024 bytes, and names its version first.
fn is_lfs_pointer(bytes: &[u8]) -> bool {
    let has = |key: &[u8]| bytes.split(|byte| *byte == b'\n').any(|line| line.starts_with(key));
    bytes.len() < 1024
        && bytes.starts_with(b"version https://git-lfs.github.com/spec/")
        && has(b"oid ")
        && has(b"size ")
}
