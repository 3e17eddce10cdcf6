//! Windows.

use std::ffi::c_int;
use std::fmt::Debug;
use std::fs::{File, Metadata};
use std::os::windows::fs::{symlink_dir, symlink_file};
use std::path::{Path, PathBuf};
use std::{env, io};

use signal_hook::consts::{SIGBREAK, SIGINT, SIGTERM};
use tempfile::NamedTempFile;

pub const STOP_SIGNALS: &[c_int] = &[SIGINT, SIGTERM, SIGBREAK];

pub fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    NamedTempFile::new_in(folder)
}

/// A new file takes its access rights from its folder.
pub fn keep_access(_draft: &File, _old: &Metadata) -> io::Result<()> {
    Ok(())
}

/// A folder cannot be locked here, and a locked file cannot be read, so another stands in.
pub fn lockable(path: &Path) -> io::Result<File> {
    let digest = blake3::hash(path.canonicalize()?.as_os_str().as_encoded_bytes());
    let stand_in = env::temp_dir().join(format!("orchestrator-{}.lock", &digest.to_hex()[..32]));
    File::options().create(true).truncate(false).write(true).open(stand_in)
}

/// Git prints paths in UTF-8 here.
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

pub fn status_changed(file: &Metadata) -> impl Debug + use<> {
    file.created().ok()
}

/// It takes Developer Mode, or an administrator.
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    if target.as_ref().is_dir() { symlink_dir(target, link) } else { symlink_file(target, link) }
}
