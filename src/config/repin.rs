//! Writes new values of `rev` into a config, and changes no other byte.

use std::path::Path;

use toml::de::DeTable;

use super::document::MAX_BYTES;
use super::repository::Rev;
use super::source::Source;
use crate::files::{self, BYTE_ORDER_MARK};
use crate::model::Diagnostic;

/// The corpus at this position goes from one `rev` to a commit.
pub struct Repin<'a> {
    pub corpus: usize,
    pub from: &'a Rev,
    pub to: &'a str,
}

/// `repins` are in the config's order. The file is read again, so an edit made meanwhile is kept.
pub fn repin(file: &Path, repins: &[Repin]) -> Result<(), Diagnostic> {
    let shown = file.display().to_string();
    let changed = || Diagnostic::error("has changed since it was read").in_file(&shown);
    let bytes = files::read_bytes(file, &shown, MAX_BYTES)?;
    let mut whole = String::from_utf8(bytes).map_err(|_| changed())?;
    let text = whole.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&whole).to_owned();
    let (start, source) = (whole.len() - text.len(), Source { shown: shown.clone(), text });
    let table = DeTable::parse(&source.text).map_err(|_| changed())?;
    let corpora = table.get_ref().get("corpus").ok_or_else(changed)?.get_ref();
    for Repin { corpus, from, to } in repins.iter().rev() {
        let rev = corpora.get(*corpus).and_then(|corpus| corpus.get_ref().get("rev"));
        let rev = rev.ok_or_else(changed)?;
        let (span, written) = (rev.span(), rev.get_ref().as_str().unwrap_or_default());
        if written.contains("${") {
            let problem = Diagnostic::error("this `rev` comes from the environment");
            return Err(source.place(problem.hint(format!("set it to {to}")), span));
        } else if written != from.as_str() {
            return Err(changed());
        }
        // A string has one or three quotes at each end.
        let spelled = &source.text.as_bytes()[span.clone()];
        let quotes = if spelled[0] == spelled[1] { 3 } else { 1 };
        whole.replace_range(start + span.start + quotes..start + span.end - quotes, to);
    }
    files::write(file, whole)
}
