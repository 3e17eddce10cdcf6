//! An implementation's fingerprint, and its build.
//!
//! Work is skipped only when all that is known to bear on it is as it was. Where it is not clear
//! whether a file matters, it is watched: a wrong guess then costs time, and never a stale verdict.

mod commands;
mod fingerprint;
mod installed;
mod language;
mod named;
mod outdated;
mod project;
mod run;
mod script;
mod subject;
mod tree;

pub use commands::toolchain;
pub use named::Named;
pub use outdated::outdated_program;
pub use run::Built;
pub use script::find_crlf;
pub use subject::Subject;
