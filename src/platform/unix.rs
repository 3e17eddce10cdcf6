//! Linux and macOS.

use std::ffi::{OsStr, c_int};
use std::fmt::Debug;
use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use tempfile::NamedTempFile;

pub const STOP_SIGNALS: &[c_int] = &[SIGINT, SIGTERM, SIGHUP];

/// A temporary file with the mode of any new file, and not a private one.
pub fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)
}

/// Gives a draft the owner and the mode of the file that it will replace.
pub fn keep_access(draft: &File, old: &Metadata) -> io::Result<()> {
    // Only root may give a file away. Anyone else can still keep a group that they are in.
    let _ = fchown(draft, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(draft, None, Some(old.gid())));
    draft.set_permissions(old.permissions())
}

/// What to lock in order to claim a file or a folder.
pub fn lockable(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// A path as git prints it.
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// An installer or `cp -p` can set the time of modification, but not this one.
pub fn status_changed(file: &Metadata) -> impl Debug + use<> {
    (file.ctime(), file.ctime_nsec())
}
