//! `check-adapter`: tries the ways in which adapters commonly get the protocol wrong.

mod checks;
mod values;
mod wire;

pub use checks::{Check, check_adapter};
