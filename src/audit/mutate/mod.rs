//! Plants bugs in copies of the project, to see which suites and gates notice.

mod edit;
mod file;
mod sandbox;
mod text;
mod trial;

pub use file::Mutants;
pub use text::{describe, summarise};
pub use trial::Lab;
