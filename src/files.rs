//! Reading and writing whole files, the same way everywhere.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use crate::model::Diagnostic;
use crate::platform;

pub const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// The default limit on a file that is read whole.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// A path as it goes into ids and meets patterns: with `/`, on any system.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Unlike `exists`, this is true of a dangling link, which a write would replace.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// A file's bytes. `shown` is its name in errors.
pub fn read_bytes(path: &Path, shown: &str, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let unreadable =
        |error: io::Error| Diagnostic::error(format!("cannot be read: {error}")).in_file(shown);
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::new();
    if size <= limit {
        bytes.reserve_exact(size as usize);
        file.take(limit.saturating_add(1)).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if size.max(bytes.len() as u64) > limit {
        return Err(
            Diagnostic::error(format!("is larger than the limit of {limit} bytes")).in_file(shown)
        );
    }
    Ok(bytes)
}

/// A file's UTF-8 text, without its byte order mark.
pub fn read_text(path: &Path, shown: &str, limit: u64) -> Result<String, Diagnostic> {
    let mut text = String::from_utf8(read_bytes(path, shown, limit)?).map_err(|error| {
        let valid = String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        Diagnostic::error("is not UTF-8")
            .in_file(shown)
            .at_offset(&valid, valid.len())
            .hint("save it as UTF-8")
    })?;
    if text.starts_with(BYTE_ORDER_MARK) {
        text.drain(..BYTE_ORDER_MARK.len());
    }
    Ok(text)
}

/// Replaces a file in one step, so that a reader or a crash sees all of the old or all of the new.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
    write_with(path, |out| out.write_all(content.as_ref()))
}

/// Like [`write()`], for content that is streamed. A link is followed, the owner and the mode are
/// kept, and the new content is on the disk when this returns.
pub fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    replace(path, fill, File::sync_all).map_err(|error| unwritable(path, &error))
}

/// Like [`write()`], but does not wait for the disk: for a file that a power cut may damage at no cost.
pub fn write_unsynced(path: &Path, content: &[u8]) -> Result<(), Diagnostic> {
    replace(path, |out| out.write_all(content), |_| Ok(()))
        .map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot be written: {error}")).in_file(path.display())
}

/// The file that `path` leads to, and its folder, which is made if it is missing.
fn locate(path: &Path) -> io::Result<(PathBuf, PathBuf)> {
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target).to_owned();
    fs::create_dir_all(&folder)?;
    Ok((target, folder))
}

fn replace(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    sync: fn(&File) -> io::Result<()>,
) -> io::Result<()> {
    let (target, folder) = locate(path)?;
    let draft = platform::draft_in(&folder)?;
    if let Ok(old) = fs::metadata(&target) {
        platform::keep_access(draft.as_file(), &old)?;
    }
    let mut out = BufWriter::with_capacity(1 << 16, draft.as_file());
    fill(&mut out)?;
    out.flush()?;
    drop(out);
    sync(draft.as_file())?;
    // Unlike `persist`, this replaces a file that is open on Windows too.
    let draft = draft.into_temp_path().keep()?;
    fs::rename(&draft, &target).inspect_err(|_| _ = fs::remove_file(&draft))?;
    // The file is replaced by now, and some file systems cannot sync a folder.
    let _ = File::open(&folder).and_then(|folder| sync(&folder));
    Ok(())
}

/// Waits until no other orchestrator is changing `path`, and keeps them out until the result is
/// dropped. Whoever changes a part of a file takes this, reads the file again, and then writes.
/// The lock is on the folder, since each write replaces the file itself.
pub fn lock(path: &Path) -> Result<File, Diagnostic> {
    let folder = locate(path).and_then(|(_, folder)| platform::lockable(&folder));
    let folder = folder.map_err(|error| unwritable(path, &error))?;
    // Some network file systems have no locks.
    let _ = folder.lock();
    Ok(folder)
}

/// Reads one of the tool's own JSON files. Payloads never come this way: see [`crate::json`].
pub fn parse_json<T: serde::de::DeserializeOwned>(
    text: &str,
    shown: &str,
) -> Result<T, Diagnostic> {
    serde_json::from_str(text).map_err(|error| {
        let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        json_problem(&error, shown).marking(text, offset..offset)
    })
}

pub fn json_problem(error: &serde_json::Error, shown: &str) -> Diagnostic {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    Diagnostic::error(cause).in_file(shown).at_line(error.line()).at_column(error.column())
}
