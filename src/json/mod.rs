//! JSON as text, losslessly.
//!
//! A payload keeps its repeated keys, lone surrogates and number spellings, none of which survive
//! a general-purpose JSON tree. [`Json`] owns checked text, [`Node`] walks it without copying, and
//! [`Value`] is a tree for when it has to be compared or rewritten.

mod large;
mod node;
mod number;
mod outline;
mod pointer;
#[cfg(test)]
mod properties;
mod scan;
mod string;
mod text;
mod value;

pub use node::{Kind, Node};
pub use number::Number;
pub use outline::Outline;
pub use pointer::{Pattern, Pointer};
pub use scan::{MAX_DEPTH, SyntaxError};
pub use string::{Text, quote};
pub use text::Json;
pub use value::Value;
