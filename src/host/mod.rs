//! An implementation's life: build, spawn, handshake, pipeline, restart, stop.
//!
//! A [`Host`] takes [`Job`]s and answers with [`Message`]s, for adapters and plain programs alike.
//! Each of its workers is a thread that owns one process at a time and polls that process's pipes.

mod adapter;
mod build;
mod clock;
mod context;
mod exec;
mod job;
mod launch;
mod pipeline;
mod process;
mod queue;
mod ready;
mod shared;
mod slots;
mod start;
mod tool;
mod unix;
mod window;

pub use build::with_tail;
pub use clock::{Clock, Stop};
pub use context::Context;
pub use job::{Job, Message};
pub use launch::Launch;
pub use process::Process;
pub use ready::{Stage, StartError, prepare};
pub use start::Host;
pub use tool::Tool;
pub use unix::{Reaper, describe_exit};
