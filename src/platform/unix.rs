//! Linux and macOS.

use std::ffi::OsStr;
use std::fmt::Debug;
use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use tempfile::NamedTempFile;

/// Sets `stop` on a signal to end, or exits with `code` if it is set already.
pub fn stop_on_signal(stop: Arc<AtomicBool>, code: i32) {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        let _ = signal_hook::flag::register_conditional_shutdown(signal, code, stop.clone());
        let _ = signal_hook::flag::register(signal, stop.clone());
    }
}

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
