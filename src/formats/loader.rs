//! What a format's reader works with: it finds and opens files, and takes cases and diagnostics.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arcstr::ArcStr;

use super::content;
use crate::config::{Config, Corpus};
use crate::json::{Json, Node, Outline, SyntaxError};
use crate::model::{Case, Diagnostic, Origin, SourceFile};

/// Past this many errors, the rest of the files are not read.
const MAX_ERRORS: usize = 200;
const MAX_WARNINGS: usize = 10_000;

/// Finds a corpus's files, and knows which of them this run opens.
pub trait Finder {
    fn walk(
        &self,
        corpus: &Corpus,
        wanted: &dyn Fn(&str) -> bool,
        log: &mut Log,
    ) -> Vec<Arc<SourceFile>>;
    fn source(&self, corpus: &Corpus, path: &Path) -> Arc<SourceFile>;
    fn opens(&mut self, file: &SourceFile) -> bool;
    fn skips(&self, file: &SourceFile) -> bool;
    fn outside_suite(&self) -> usize;
}

/// Takes a case, to run it if the flag is set and else only to check it. Says whether to read on.
pub type Sink<'a> = &'a mut dyn FnMut(&Corpus, Case, bool) -> Result<bool, Diagnostic>;

/// What is wrong with all that has been read, and whether to read on.
#[derive(Default)]
pub struct Log {
    pub diagnostics: Vec<Diagnostic>,
    pub errors: usize,
    pub stopped: bool,
}

impl Log {
    pub fn report(&mut self, diagnostic: Diagnostic) {
        if self.errors >= MAX_ERRORS
            || (!diagnostic.is_error() && self.diagnostics.len() >= MAX_WARNINGS)
            // Finding a file and then opening it may both come upon one fault.
            || (diagnostic.is_error() && self.diagnostics.contains(&diagnostic))
        {
            return;
        }
        self.errors += usize::from(diagnostic.is_error());
        self.diagnostics.push(diagnostic);
        if self.errors == MAX_ERRORS {
            self.diagnostics
                .push(Diagnostic::error(format!("stopped reading after {MAX_ERRORS} errors")));
            self.stopped = true;
        }
    }
}

pub struct Loader<'a> {
    pub config: &'a Config,
    finder: &'a mut dyn Finder,
    log: &'a mut Log,
    sink: Sink<'a>,
    /// The path and the name of the text file that was opened last.
    last: (PathBuf, String),
}

impl<'a> Loader<'a> {
    pub fn new(
        config: &'a Config,
        finder: &'a mut dyn Finder,
        log: &'a mut Log,
        sink: Sink<'a>,
    ) -> Self {
        Self { config, finder, log, sink, last: Default::default() }
    }

    /// Whether a reader should return early.
    pub fn stopped(&self) -> bool {
        self.log.stopped
    }

    /// Whether nothing that has been read had an error.
    pub fn is_sound(&self) -> bool {
        self.log.errors == 0
    }

    /// An error that names a line of the file being read, and marks nothing, is shown with that line.
    pub fn report(&mut self, mut problem: Diagnostic) {
        let (path, shown) = &self.last;
        if let (Some(line), None) = (problem.line, &problem.excerpt)
            && problem.is_error()
            && !self.stopped()
            && problem.file.as_ref() == Some(shown)
            // Reading it again costs only those who have an error.
            && let Ok(text) = content::read_text(path, shown, self.max_file_bytes())
        {
            problem = problem.on_line(&text, line);
        }
        self.log.report(problem);
    }

    /// The value, or nothing once its error has been reported.
    pub fn ok<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.report(diagnostic)).ok()
    }

    /// The corpus's files that `wanted` picks by their path from its folder, and the suite opens.
    pub fn files(
        &mut self,
        corpus: &Corpus,
        wanted: impl Fn(&str) -> bool,
    ) -> Vec<Arc<SourceFile>> {
        let mut files = self.walk(corpus, wanted);
        files.retain(|file| self.opens(file));
        let mut by_lowercase = HashMap::new();
        for file in &files {
            if let Some(other) = by_lowercase.insert(file.relative.to_lowercase(), file) {
                let cause = format!(
                    "differs from {} only in letter case, so some systems hold only one",
                    other.shown
                );
                self.report(Diagnostic::error(cause).in_file(&file.shown));
            }
        }
        files
    }

    /// Like [`Loader::files`], whatever the suite opens. Names that start with a dot are left out.
    pub fn walk(&mut self, corpus: &Corpus, wanted: impl Fn(&str) -> bool) -> Vec<Arc<SourceFile>> {
        self.finder.walk(corpus, &wanted, self.log)
    }

    /// Names a file at or below the corpus's path.
    pub fn source(&self, corpus: &Corpus, path: &Path) -> Arc<SourceFile> {
        self.finder.source(corpus, path)
    }

    /// Whether the suite's `paths` and the config's `skip_path` let a file be opened.
    pub fn opens(&mut self, file: &SourceFile) -> bool {
        self.finder.opens(file)
    }

    /// Whether a `skip_path` covers a file that is no input.
    pub fn skips(&self, file: &SourceFile) -> bool {
        self.finder.skips(file)
    }

    /// How many files the suite's `paths` have left out so far.
    pub fn outside_suite(&self) -> usize {
        self.finder.outside_suite()
    }

    fn max_file_bytes(&self) -> u64 {
        // Positions in a file are kept in 32 bits.
        self.config.max_file_bytes.get().min(u32::MAX.into())
    }

    pub fn bytes(&mut self, file: &SourceFile) -> Option<Vec<u8>> {
        self.ok(content::read_bytes(&file.path, &file.shown, self.max_file_bytes()))
    }

    pub fn text(&mut self, file: &SourceFile) -> Option<String> {
        self.last = (file.path.clone(), file.shown.clone());
        self.ok(content::read_text(&file.path, &file.shown, self.max_file_bytes()))
    }

    pub fn json(&mut self, file: &Arc<SourceFile>) -> Option<JsonFile> {
        let text = self.text(file)?;
        self.ok(JsonFile::parse(file, text.into(), 1))
    }

    pub fn case(&mut self, corpus: &Corpus, case: Case) {
        let wanted = self.log.errors == 0 && !self.log.stopped;
        match (self.sink)(corpus, case, wanted) {
            Ok(more) => self.log.stopped |= !more,
            Err(problem) => self.report(problem),
        }
    }
}

/// JSON text that knows where it comes from.
pub struct JsonFile {
    pub file: Arc<SourceFile>,
    pub text: ArcStr,
    pub json: Json,
    pub outline: Outline,
    /// The last offset that was asked about and its line, since places are asked for in order.
    cursor: Cell<(usize, usize)>,
}

impl JsonFile {
    /// `text` starts on line `first_line` of `file`.
    pub fn parse(
        file: &Arc<SourceFile>,
        text: ArcStr,
        first_line: usize,
    ) -> Result<Self, Diagnostic> {
        let (json, outline) =
            Json::outlined(text.clone()).map_err(|SyntaxError { offset, cause }| {
                let problem = Diagnostic::error(format!("not JSON: {cause}"))
                    .in_file(&file.shown)
                    .at_offset(&text, offset);
                Diagnostic { line: problem.line.map(|line| line + first_line - 1), ..problem }
            })?;
        Ok(Self { file: file.clone(), text, json, outline, cursor: Cell::new((0, first_line)) })
    }

    pub fn origin(&self, node: Node<'_>) -> Origin {
        let (offset, (known, line)) = (node.span_in(&self.text).start, self.cursor.get());
        let between = &self.text.as_bytes()[offset.min(known)..offset.max(known)];
        let breaks = memchr::memchr_iter(b'\n', between).count();
        let line = if offset < known { line - breaks } else { line + breaks };
        self.cursor.set((offset, line));
        Origin { file: self.file.clone(), line }
    }

    pub fn error(&self, node: Node<'_>, cause: impl Display) -> Diagnostic {
        self.place(node, Diagnostic::error(cause))
    }

    pub fn warning(&self, node: Node<'_>, cause: impl Display) -> Diagnostic {
        self.place(node, Diagnostic::warning(cause))
    }

    pub fn place(&self, node: Node<'_>, problem: Diagnostic) -> Diagnostic {
        let problem = problem.in_file(&self.file.shown).at_line(self.origin(node).line);
        problem.marking(&self.text, node.span_in(&self.text))
    }
}
