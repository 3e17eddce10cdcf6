//! What files and signals need of the operating system, behind the same names on each. Processes
//! have their own pair, in `host/process`.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::{
    draft_in, keep_access, lockable, path_from_bytes, status_changed, stop_on_signal, symlink,
};
