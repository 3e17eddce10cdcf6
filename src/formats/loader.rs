//! What a format's reader works with: it finds and opens files, and takes cases and diagnostics.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use arcstr::ArcStr;
use walkdir::WalkDir;

use crate::config::{Config, Corpus, PathRules};
use crate::corpus::regressions::{self, Methods};
use crate::files;
use crate::json::{Json, Node, SyntaxError};
use crate::model::{Case, Diagnostic, Origin, SourceFile};

/// Past this many errors, the rest of the files are not read.
const MAX_ERRORS: usize = 200;
const MAX_WARNINGS: usize = 10_000;

pub struct Loader<'a> {
    pub config: &'a Config,
    pub paths: PathRules,
    pub diagnostics: Vec<Diagnostic>,
    /// The files that the suite or a `skip_path` left out, from their corpus's folder.
    pub unopened: HashSet<String>,
    pub ids: Ids,
    pub methods: Methods,
    /// Saved findings belong to no corpus, and are read by themselves.
    pub reading_findings: bool,
    errors: usize,
    stopped: bool,
    /// Takes each case, and says whether it wants more.
    sink: &'a mut dyn FnMut(Case) -> bool,
}

impl<'a> Loader<'a> {
    pub fn new(
        config: &'a Config,
        paths: PathRules,
        sink: &'a mut dyn FnMut(Case) -> bool,
    ) -> Self {
        let (diagnostics, unopened, ids, methods, reading_findings) = Default::default();
        Self {
            config,
            paths,
            diagnostics,
            unopened,
            ids,
            methods,
            reading_findings,
            errors: 0,
            stopped: false,
            sink,
        }
    }

    /// Whether a reader should return early.
    pub fn stopped(&self) -> bool {
        self.stopped
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if self.errors >= MAX_ERRORS
            || (!diagnostic.is_error() && self.diagnostics.len() >= MAX_WARNINGS)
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
        let root = self.config.root.join(&corpus.path);
        let visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        };
        let mut files = Vec::new();
        for entry in WalkDir::new(&root)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(visible)
        {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry)
                    if regressions::is_saved(self.config, entry.path())
                        != self.reading_findings => {}
                Ok(entry) => {
                    let file = self.source(corpus, entry.path());
                    match (wanted(&file.relative), entry.file_type().is_file()) {
                        (true, true) => files.push(file),
                        // Opening a pipe would wait for a writer.
                        (true, false) if !self.paths.skips(&file.shown) => self.report(
                            Diagnostic::error("is not a regular file").in_file(&file.shown),
                        ),
                        _ => {}
                    }
                }
                Err(error) => self.report_unreadable(corpus, &root, &error),
            }
        }
        files
    }

    fn report_unreadable(&mut self, corpus: &Corpus, root: &Path, error: &walkdir::Error) {
        let file = self.source(corpus, error.path().unwrap_or(root));
        let cause = match error.io_error() {
            None => "is a link to a folder above it, which makes a loop".to_owned(),
            Some(error) if file.path.is_symlink() => {
                format!("is a link that leads nowhere: {error}")
            }
            Some(error) if file.path == root => format!("the corpus cannot be read: {error}"),
            Some(error) => format!("cannot be read: {error}"),
        };
        if !self.paths.skips(&file.shown) {
            self.report(Diagnostic::error(cause).in_file(&file.shown));
        }
    }

    /// Names a file at or below the corpus's path.
    pub fn source(&self, corpus: &Corpus, path: &Path) -> Arc<SourceFile> {
        let below = path.strip_prefix(self.config.root.join(&corpus.path)).unwrap_or(path);
        let (shown, relative) = match below.as_os_str().is_empty() {
            true => (corpus.path.clone(), path.file_name().map_or(below, Path::new)),
            false => (corpus.path.join(below), below),
        };
        let shown =
            shown.strip_prefix(&self.config.root).or(shown.strip_prefix(".")).unwrap_or(&shown);
        let [shown, relative] = [shown, relative].map(|path| path.display().to_string());
        Arc::new(SourceFile { path: path.to_owned(), shown, relative })
    }

    /// Whether the suite's `paths` and the config's `skip_path` let a file be opened.
    pub fn opens(&mut self, file: &SourceFile) -> bool {
        // What lies above a corpus elsewhere on the machine is no part of its files' names.
        let within =
            if Path::new(&file.shown).is_absolute() { &file.relative } else { &file.shown };
        let open = self.paths.opens(&file.shown, within);
        if !open {
            self.unopened.insert(file.relative.clone());
        }
        open
    }

    fn max_file_bytes(&self) -> u64 {
        // Positions in a file are kept in 32 bits.
        self.config.max_file_bytes.get().min(u32::MAX.into())
    }

    pub fn bytes(&mut self, file: &SourceFile) -> Option<Vec<u8>> {
        self.ok(files::read_bytes(&file.path, &file.shown, self.max_file_bytes()))
    }

    pub fn text(&mut self, file: &SourceFile) -> Option<String> {
        self.ok(files::read_text(&file.path, &file.shown, self.max_file_bytes()))
    }

    pub fn json(&mut self, file: &Arc<SourceFile>) -> Option<JsonFile> {
        let text = self.text(file)?;
        self.ok(JsonFile::parse(file, text.into(), 1))
    }

    /// Takes a case, and gives it what the corpus's entry in the config says of all its cases.
    pub fn case(&mut self, corpus: &Corpus, mut case: Case) {
        if !corpus.prefix.is_empty() {
            let dot = if corpus.prefix.ends_with(['.', '/', '-', '_', ':']) { "" } else { "." };
            case.add_prefix(&format!("{}{dot}", corpus.prefix));
        }
        if let Some(allowed) = &corpus.implementations {
            case.implementations =
                Some(allowed.iter().filter(|id| case.allows(id)).cloned().collect());
        }
        self.methods.note(&case);
        case.index = self.ids.places.len();
        if let Some(first) = self.ids.insert(&case) {
            let problem =
                Diagnostic::error(format!("the id `{}` is already used at {first}", case.id));
            self.report(problem.in_file(&case.origin.file.shown).at_line(case.origin.line));
        }
        if self.errors == 0 && !self.stopped {
            self.stopped = !(self.sink)(case);
        }
    }
}

/// Every id that has been read, with its place, in a few bytes each.
#[derive(Default)]
pub struct Ids {
    places: HashMap<[u64; 2], [u32; 2]>,
    files: Vec<Arc<SourceFile>>,
}

impl Ids {
    fn key(id: &str) -> [u64; 2] {
        let hash = xxhash_rust::xxh3::xxh3_128(id.as_bytes());
        [hash as u64, (hash >> 64) as u64]
    }

    pub fn contains(&self, id: &str) -> bool {
        self.places.contains_key(&Self::key(id))
    }

    /// Gives the place at which the case's id was seen before, if it was.
    fn insert(&mut self, case: &Case) -> Option<Origin> {
        if self.files.last().is_none_or(|last| !Arc::ptr_eq(last, &case.origin.file)) {
            self.files.push(case.origin.file.clone());
        }
        let place = [self.files.len() as u32 - 1, case.origin.line as u32];
        let [file, line] = self.places.insert(Self::key(&case.id), place)?;
        Some(Origin { file: self.files[file as usize].clone(), line: line as usize })
    }
}

/// JSON text that knows where it comes from.
pub struct JsonFile {
    pub file: Arc<SourceFile>,
    pub text: ArcStr,
    pub json: Json,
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
        let json = Json::parse(text.clone()).map_err(|SyntaxError { offset, cause }| {
            let problem = Diagnostic::error(format!("not JSON: {cause}"))
                .in_file(&file.shown)
                .at_offset(&text, offset);
            Diagnostic { line: problem.line.map(|line| line + first_line - 1), ..problem }
        })?;
        Ok(Self { file: file.clone(), text, json, cursor: Cell::new((0, first_line)) })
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
        Diagnostic::error(cause).in_file(&self.file.shown).at_line(self.origin(node).line)
    }

    pub fn warning(&self, node: Node<'_>, cause: impl Display) -> Diagnostic {
        Diagnostic::warning(cause).in_file(&self.file.shown).at_line(self.origin(node).line)
    }
}
