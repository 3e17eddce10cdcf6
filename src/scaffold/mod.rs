//! `init` and `new-adapter`: the files that a new project starts from.
//! Only `--refresh` overwrites one.

mod init;
mod language;
mod new_adapter;
mod refresh;

pub use init::{Guessed, init, init_from};
pub use language::{LANGUAGES, Language};
pub use new_adapter::new_adapter;
pub use refresh::{Age, ProtocolCopy};
