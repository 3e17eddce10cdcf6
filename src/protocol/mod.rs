//! The messages on the wire. `protocol/README.md` is their specification.

mod handshake;
mod reply;
mod request;

pub use handshake::{identity, initialize};
pub use reply::{Line, Reply, show_bytes};
pub use request::{Request, Session};
