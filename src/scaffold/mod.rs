//! `init` and `new-adapter`: the files that a new project starts from. Nothing is overwritten.

mod init;
mod language;
mod new_adapter;

pub use init::init;
pub use language::{LANGUAGES, Language};
pub use new_adapter::new_adapter;

/// Unlike `exists`, this is true of a dangling link, which a write would replace.
fn is_taken(path: &std::path::Path) -> bool {
    path.symlink_metadata().is_ok()
}
