//! The ways to reach an implementation, behind one trait.

mod adapter;
mod arguments;
mod http;
mod interface;
mod program;
mod recorded;
mod service;
#[cfg(test)]
pub mod simulated;
mod wire;

pub use adapter::Adapter;
pub use http::is_listening;
pub use interface::{Received, Shortage, Transport, Unavailable};
pub use program::Programs;
pub use recorded::Recorded;
pub use service::Service;
