//! `update`: moves `git` corpora to other commits, and says what that does to the cases.

mod changes;
mod moves;

pub use changes::Changes;
pub use moves::{Move, apply, plan};
