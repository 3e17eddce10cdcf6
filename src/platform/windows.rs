//! Windows.

use std::fmt::Debug;
use std::fs::{File, Metadata};
use std::os::windows::fs::{symlink_dir, symlink_file};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, io, process, thread};

use tempfile::NamedTempFile;
use tokio::runtime::Builder;
use tokio::signal::windows::{ctrl_break, ctrl_c};

/// Sets `stop` on Ctrl-C or Ctrl-Break, or exits with `code` if it is set already.
pub fn stop_on_signal(stop: Arc<AtomicBool>, code: i32) {
    let listen = async move {
        let (Ok(mut c), Ok(mut pause)) = (ctrl_c(), ctrl_break()) else { return };
        while tokio::select! { got = c.recv() => got, got = pause.recv() => got }.is_some() {
            if stop.swap(true, Ordering::Relaxed) {
                process::exit(code);
            }
        }
    };
    thread::spawn(|| {
        Builder::new_current_thread().enable_all().build().map(|it| it.block_on(listen))
    });
}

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
