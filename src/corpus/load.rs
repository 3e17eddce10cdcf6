//! Reads every corpus of a config, and hands on the cases that are selected.

use std::collections::{HashSet, VecDeque};
use std::path::Path;

use super::detach::Detacher;
use super::files::Files;
use super::ids::Ids;
use super::reading::Reading;
use super::regressions;
use crate::config::{Config, Selector, Suite};
use crate::formats::loader::Log;
use crate::model::{
    Case, Diagnostic, Digest, Fetched, Problems, Selection, Severity, Shard, nearest,
};

/// Reading gets this far ahead of selecting. So a corpus within it is checked whole before its
/// first case runs, while a larger one needs no more memory.
const AHEAD_CASES: usize = 10_000;
const AHEAD_BYTES: usize = 64 << 20;

/// Which cases are wanted.
#[derive(Debug, Clone, Default)]
pub struct Query {
    pub suite: Suite,
    pub selection: Selection,
    pub shard: Option<Shard>,
    /// Whether the files' warnings, and patterns that match nothing, are errors.
    pub strict: bool,
    /// Whether to work out the corpus digest.
    pub digest: bool,
    /// Files that are known to hold none of the wanted cases, as messages name them.
    pub passed_over: HashSet<String>,
}

/// What reading found, besides cases.
#[derive(Default)]
pub struct Loaded {
    /// Faults in the files.
    pub diagnostics: Vec<Diagnostic>,
    /// Paths, patterns and tags that matched nothing.
    pub unmatched: Vec<Diagnostic>,
    pub selected: usize,
    /// How many cases the filter let through, in all shards.
    filtered: usize,
    pub digest: Digest,
    pub fetched: Vec<Fetched>,
    pub skipped_files: Vec<(String, usize)>,
    /// Whether reading went on to the end.
    pub finished: bool,
    ids: Ids,
    unopened: HashSet<String>,
}

impl Loaded {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// All that there is to say: the files' faults, what matched nothing, and an empty selection.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let empty =
            (self.finished && self.filtered == 0).then(|| Diagnostic::error("no case is selected"));
        self.diagnostics.iter().chain(&self.unmatched).cloned().chain(empty).collect()
    }

    /// Whether no case has this id, given the file that once held it.
    pub fn lacks(&self, id: &str, file: &str) -> bool {
        let unread =
            if file.is_empty() { !self.unopened.is_empty() } else { self.unopened.contains(file) };
        self.finished && !unread && !self.ids.contains(id)
    }
}

/// Gives each selected case to `sink`, in corpus order, for as long as it returns true. After an
/// error it gets no more, and the rest is only checked.
pub fn load(config: &Config, query: &Query, sink: impl FnMut(Case) -> bool) -> Loaded {
    let mut picker = Picker {
        selector: Selector::new(config, &query.suite, &query.selection, query.shard),
        waiting: VecDeque::new(),
        waiting_bytes: 0,
        direct: false,
        hasher: query.digest.then(blake3::Hasher::new),
        selected: 0,
        error: None,
        detacher: Detacher::default(),
        sink,
    };
    let mut take = |case| picker.take(case);
    let mut reading = Reading::new(config, &query.suite);
    reading.files.passed_over.clone_from(&query.passed_over);
    reading.corpora(&mut take);
    reading.findings(&mut take);
    let Reading { files: Files { paths, unopened, .. }, log, ids, fetched, .. } = reading;
    let Log { diagnostics, stopped, .. } = log;
    let mut loaded = Loaded {
        diagnostics,
        ids,
        fetched,
        unopened,
        skipped_files: paths.skipped(),
        ..Loaded::default()
    };
    if query.strict {
        loaded.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Error);
    }
    loaded.finished = !stopped && !loaded.has_errors() && picker.release(0, 0);
    if loaded.finished {
        loaded.unmatched = paths
            .unmatched()
            .chain(picker.selector.unmatched(loaded.unopened.is_empty()))
            .collect();
        if query.strict {
            loaded.unmatched.iter_mut().for_each(|it| it.severity = Severity::Error);
        }
        loaded.unmatched.extend(
            picker
                .selector
                .unmatched_filters()
                .map(|pattern| unmatched_filter(config, query, pattern)),
        );
    }
    loaded.diagnostics.extend(picker.error);
    loaded.selected = picker.selected;
    loaded.filtered = picker.selector.filtered;
    loaded.digest = picker.hasher.map(|hasher| hasher.finalize().into()).unwrap_or_default();
    loaded
}

/// Whether the suite's `paths` would take a file, named from its corpus's folder, if there were one.
pub fn would_open(config: &Config, suite: &Suite, file: &str) -> bool {
    let (Some(globs), false) = (&suite.paths, file.is_empty()) else { return true };
    let corpora = config.corpora.iter().map(|corpus| corpus.path.as_path());
    corpora.chain([Path::new(regressions::FOLDER)]).any(|folder| {
        let path = folder.join(file);
        let path = path.strip_prefix(&config.root).or(path.strip_prefix(".")).unwrap_or(&path);
        globs.iter().any(|glob| glob.matches(path))
    })
}

/// Whether the pattern matches a case that the suite leaves out.
fn lies_outside(config: &Config, suite: &Suite, pattern: &str) -> bool {
    let selection = Selection { filter: vec![pattern.to_owned()], ..Selection::default() };
    let query = Query { suite: Suite::everything(), selection, ..Query::default() };
    (suite.paths.is_some() || suite.allow_tests.is_some())
        && load(config, &query, |_| false).selected > 0
}

fn unmatched_filter(config: &Config, query: &Query, pattern: &str) -> Diagnostic {
    let warning = Diagnostic::warning(format!("--filter `{pattern}` matches no case"));
    if lies_outside(config, &query.suite, pattern) {
        return warning.hint(format!("what it matches is outside suite `{}`", query.suite.id));
    }
    match nearest_names(config, &query.suite, pattern) {
        near if near.is_empty() => warning,
        near => warning.hint(format!("did you mean `{}`?", near.join("` or `"))),
    }
}

/// The ids and groups of a suite that `typed` could be a slip for.
pub fn nearest_names(config: &Config, suite: &Suite, typed: &str) -> Vec<String> {
    let (mut names, mut group) = (Vec::new(), String::new());
    load(config, &Query { suite: suite.clone(), ..Query::default() }, |case| {
        if group != case.group() && !typed.contains('/') {
            group = case.group().to_owned();
            names.push(group.clone());
        }
        names.push(case.id);
        if names.len() > AHEAD_CASES {
            names = nearest(typed, &names);
        }
        true
    });
    nearest(typed, names)
}

/// The selected cases that `wanted` picks, or all that is wrong with the files.
pub fn collect(
    config: &Config,
    query: &Query,
    mut wanted: impl FnMut(&Case) -> bool,
) -> Result<Vec<Case>, Problems> {
    let mut cases = Vec::new();
    let loaded = load(config, query, |case| {
        cases.extend(wanted(&case).then_some(case));
        true
    });
    match loaded.has_errors() {
        true => {
            Err(Problems(loaded.diagnostics.into_iter().filter(Diagnostic::is_error).collect()))
        }
        false => Ok(cases),
    }
}

struct Picker<F> {
    selector: Selector,
    waiting: VecDeque<Case>,
    waiting_bytes: usize,
    /// Whether cases wait no more, since the corpus is too large and no pattern needs notice.
    direct: bool,
    hasher: Option<blake3::Hasher>,
    selected: usize,
    error: Option<Diagnostic>,
    detacher: Detacher,
    sink: F,
}

impl<F: FnMut(Case) -> bool> Picker<F> {
    fn take(&mut self, case: Case) -> bool {
        if self.direct {
            return self.pick(case);
        }
        self.selector.notice(&case.id);
        self.waiting_bytes += case.weight();
        self.waiting.push_back(case);
        if self.waiting.len() > AHEAD_CASES && !self.selector.has_patterns() {
            self.direct = true;
            return self.release(0, 0);
        }
        self.release(AHEAD_CASES, AHEAD_BYTES)
    }

    /// Passes cases on until no more than so many wait, and says whether to go on.
    fn release(&mut self, cases: usize, bytes: usize) -> bool {
        while self.waiting.len() > cases || self.waiting_bytes > bytes {
            let Some(case) = self.waiting.pop_front() else { break };
            self.waiting_bytes -= case.weight();
            if !self.pick(case) {
                return false;
            }
        }
        true
    }

    fn pick(&mut self, mut case: Case) -> bool {
        if !self.selector.in_suite(&case) {
            return true;
        }
        if let Err(error) = self.selector.adjust(&mut case) {
            self.error = Some(error);
            return false;
        }
        if let Some(hasher) = &mut self.hasher {
            let digest = *case.loaded_digest.insert(case.digest());
            hasher.update(case.id.as_bytes()).update(digest.as_bytes());
            if case.skip.is_some() || case.limits.any() {
                let [steps, gas] =
                    [case.limits.steps, case.limits.gas].map(Option::unwrap_or_default);
                hasher.update(format!("{} {steps} {gas}", case.skip.is_some()).as_bytes());
            }
        }
        if !(self.selector.in_filter(&case) && self.selector.in_shard()) {
            return true;
        }
        self.selected += 1;
        if self.selector.narrows() {
            self.detacher.detach(&mut case);
        }
        (self.sink)(case)
    }
}
