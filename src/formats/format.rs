//! What a format is.

use std::ops::Range;
use std::sync::Arc;

use super::loader::Loader;
use super::survey::{Guess, Survey};
use crate::config::{Checker, Corpus};
use crate::model::{Diagnostic, Expectation, Rules, SourceFile};

/// One way in which cases are written down. To add one, implement this in a module of its own, and
/// list it in `formats/registry.rs`.
pub trait Format: Sync {
    /// The value of `format` in a `[[corpus]]`.
    fn name(&self) -> &'static str;

    /// The keys of a `[[corpus]]` that it reads, of those that not every format does. A key with
    /// the format's own name is required.
    fn keys(&self) -> &'static [&'static str] {
        &[]
    }

    /// Reports what is wrong with a corpus's entry, without opening a file.
    fn check(&self, _corpus: &Corpus, _at: &mut Checker) {}

    /// Whether its cases are in the files at the corpus's `path`.
    fn has_files(&self) -> bool {
        true
    }

    /// How it compares outputs, with the normalisers that it offers. The config adds to this.
    fn rules(&self) -> Rules {
        Rules::default()
    }

    /// Asks `loader` for files, and hands it cases and diagnostics. `rules` are the format's own,
    /// with the config's.
    fn read(&self, corpus: &Corpus, rules: Arc<Rules>, loader: &mut Loader);

    /// For `init --from`: how it would read these files, if they look like its own.
    fn guess(&self, _survey: &Survey) -> Option<Guess> {
        None
    }

    /// Writes new expected values into a file of its cases: all of them or none. `text` is what the
    /// file held when it was read. An expected value in a file of its own is written through its
    /// [`GoldenCodec`](crate::model::GoldenCodec) instead.
    fn rewrite(&self, file: &SourceFile, _text: &str, _edits: Vec<Edit>) -> Result<(), Diagnostic> {
        Err(Diagnostic::error(format!("format = \"{}\" is read only", self.name()))
            .in_file(&file.shown))
    }
}

/// A new expected value for the vector, or the step, at `span`.
#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    pub span: Range<usize>,
    pub expected: Expectation,
    pub recorded_by: String,
    /// Whether an output's blanks count, so that it must be written just as it came.
    pub verbatim: bool,
}
