//! `format = "ethereum"`.

use super::loader::Loader;
use crate::config::Corpus;
use crate::model::Diagnostic;

pub(super) fn read(corpus: &Corpus, loader: &mut Loader) {
    loader.report(Diagnostic::error(format!("format `{}` is not built yet", corpus.format)));
}
