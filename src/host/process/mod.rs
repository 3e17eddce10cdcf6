//! Starting and stopping processes, on tokio. What depends on the operating system is in `unix`.

mod child;
mod to_end;
mod unix;

pub use child::{Process, Unfinished};
pub use to_end::{Bounds, Ended, run_to_end};
pub use unix::{Reaper, describe_exit, is_shortage};
