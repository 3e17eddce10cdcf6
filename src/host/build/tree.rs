//! Files and folders, as a fingerprint reads them.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::model::Digest;
use crate::platform::status_changed;

/// A folder with more entries than this is not watched, so the work that rests on it is not skipped.
const MAX_ENTRIES: usize = 250_000;

pub fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

/// The first bytes of a file, or none.
pub fn head(path: &Path, bytes: u64) -> Vec<u8> {
    let mut head = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(bytes).read_to_end(&mut head));
    head
}

/// Whether it holds machine code: ELF, Mach-O or PE.
pub fn is_native(path: &Path) -> bool {
    let head = head(path, 4);
    [&b"\x7fELF"[..], b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0", b"MZx\0"]
        .contains(&head.as_slice())
}

/// Whether a folder is a tool's and not the user's, such as `node_modules` or Cargo's `target`.
pub fn is_tools_folder(path: &Path) -> bool {
    let names = ["node_modules", "__pycache__", "zig-cache", ".zig-cache", ".git", ".orchestrator"];
    names.contains(&name(path))
        || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|marker| path.join(marker).exists())
}

/// The files at or below `start`, in the folders that `enters` allows. Nothing if there are too many.
pub fn walk(start: &Path, enters: impl Fn(&Path) -> bool) -> Option<Vec<PathBuf>> {
    let entries = WalkDir::new(start).follow_links(true).into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_type().is_dir() || enters(entry.path())
    });
    let mut files = Vec::new();
    for (count, entry) in entries.flatten().enumerate() {
        if count > MAX_ENTRIES {
            return None;
        }
        files.extend(entry.file_type().is_file().then(|| entry.into_path()));
    }
    Some(files)
}

/// A file that cannot be read counts as empty. Whoever needs it will name it.
pub fn content(path: &Path) -> Digest {
    let mut hasher = blake3::Hasher::new();
    let _ = File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
    hasher.finalize().into()
}

/// Changes whenever the file is written, and costs no reading.
pub fn status(path: &Path) -> Digest {
    let status =
        fs::metadata(path).map(|file| (file.len(), file.modified().ok(), status_changed(&file)));
    Digest::of(format!("{:?}", status.ok()))
}
