//! The ways to reach an implementation, behind one trait.

mod adapter;
mod arguments;
mod interface;
mod program;
mod recorded;
#[cfg(test)]
pub mod simulated;
mod wire;

pub use adapter::Adapter;
pub use interface::{Received, Shortage, Transport, Unavailable};
pub use program::Programs;
pub use recorded::Recorded;
