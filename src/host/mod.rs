//! An implementation's life: build, spawn, handshake, pipeline, restart, stop.
//!
//! A [`Host`] takes [`Job`]s and answers with [`Message`]s, for adapters and plain programs alike.
//! Each of its workers is a thread with a `driver`, which joins a `transport` to `blame`.

mod blame;
mod build;
mod cleanup;
mod clock;
mod context;
mod driver;
mod job;
mod launch;
mod process;
mod queue;
mod ready;
mod shared;
#[cfg(test)]
mod simulation;
mod start;
mod tool;
mod transport;
mod turns;
mod window;
mod worker;

pub use cleanup::Cleanup;
pub use clock::{Clock, Stop};
pub use context::Context;
pub use job::{Job, Message};
pub use launch::Launch;
pub use process::{Process, describe_exit};
pub use ready::{Stage, StartError, prepare};
pub use start::Host;
pub use tool::Tool;
