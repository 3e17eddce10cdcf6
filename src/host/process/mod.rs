//! Starting and stopping processes, on tokio. `unix` and `windows` have the same names.

mod child;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
mod to_end;

pub use child::{Process, Unfinished};
pub use system::{Reaper, describe_exit, is_shortage};
pub use to_end::{Bounds, Ended, run_to_end};
