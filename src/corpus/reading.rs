//! One pass over the corpora: each is read by its format, and then the saved findings.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::mem;

use super::checkout::Checkouts;
use super::files::Files;
use super::ids::Ids;
use super::regressions::{self, Methods};
use crate::config::{Config, Corpus, Suite};
use crate::formats::loader::{Loader, Log};
use crate::formats::{self, normalise};
use crate::model::{Case, Diagnostic, Fetched};

/// Takes each case, and says whether it wants more.
type Sink<'a> = &'a mut dyn FnMut(Case) -> bool;

pub struct Reading<'a> {
    config: &'a Config,
    pub files: Files<'a>,
    pub log: Log,
    pub ids: Ids,
    pub fetched: Vec<Fetched>,
    methods: Methods,
}

/// The terms of every method of the corpora. What is wrong with them is for a run to report.
pub fn methods(config: &Config) -> Methods {
    let mut reading = Reading::new(config, &Suite::everything());
    reading.corpora(&mut |_| true);
    reading.methods
}

impl<'a> Reading<'a> {
    pub fn new(config: &'a Config, suite: &Suite) -> Self {
        let (log, ids, fetched, methods) = Default::default();
        Self { config, files: Files::new(config, suite), log, ids, fetched, methods }
    }

    pub fn corpora(&mut self, sink: Sink<'_>) {
        for corpus in &self.config.corpora {
            if self.log.stopped {
                break;
            }
            let Some(corpus) = self.located(corpus) else { continue };
            let (corpus, before) = (&*corpus, self.progress());
            self.corpus(corpus, sink);
            if self.progress() == before && !corpus.may_be_empty && self.files.reaches(corpus) {
                empty(self.config, corpus).into_iter().for_each(|problem| self.log.report(problem));
            }
        }
    }

    /// The corpus with paths that lead to its files, or nothing after an error.
    fn located<'c>(&mut self, corpus: &'c Corpus) -> Option<Cow<'c, Corpus>> {
        let (Some(address), Some(rev)) = (&corpus.git, &corpus.rev) else {
            return Some(Cow::Borrowed(corpus));
        };
        let located = Checkouts::new(self.config, address).locate(corpus, rev);
        let (located, fetched) = located.map_err(|problem| self.log.report(problem)).ok()?;
        if !self.fetched.contains(&fetched) {
            if rev.could_move() {
                let cause = format!(
                    "`rev = \"{rev}\"` of {address} could move, so other machines may get other cases"
                );
                let hint = format!("write rev = \"{}\", which this one has", fetched.commit);
                self.log.report(Diagnostic::warning(cause).hint(hint));
            }
            self.fetched.push(fetched);
        }
        Some(Cow::Owned(located))
    }

    /// A corpus that adds no case, no error and no file left out has nothing in it.
    fn progress(&self) -> [usize; 3] {
        [self.ids.count(), self.log.errors, self.files.left_out]
    }

    /// Each finding is compared by the rules of its method's corpus.
    pub fn findings(&mut self, sink: Sink<'_>) {
        let config = self.config;
        if self.log.stopped || !config.root.join(regressions::FOLDER).is_dir() {
            return;
        }
        // A suite's `paths` may have left a method's corpus unopened.
        let narrowed = !self.files.unopened.is_empty();
        let (seen, all) = (mem::take(&mut self.methods), OnceCell::new());
        self.files.only_findings = true;
        let corpus = Corpus { path: regressions::FOLDER.into(), ..Corpus::default() };
        self.corpus(&corpus, &mut |mut case| {
            let method = case.steps[0].method.clone();
            let known = match narrowed && !seen.has(&method) {
                true => all.get_or_init(|| methods(config)),
                false => &seen,
            };
            known.terms(config, &method).apply(&mut case);
            sink(case)
        });
    }

    fn corpus(&mut self, corpus: &Corpus, sink: Sink<'_>) {
        let Self { config, files, log, ids, methods, .. } = self;
        let format = formats::named(&corpus.format);
        let mut take = |corpus: &Corpus, mut case: Case, wanted: bool| {
            if let Some(all) = case.implementations.as_ref().and_then(|it| config.with_versions(it))
            {
                case.implementations = Some(all.into());
            }
            adopt(corpus, &mut case);
            (case.format, case.index) = (format.name(), ids.count());
            methods.note(&case);
            if let Some(first) = ids.insert(&case) {
                return Err(case.error(format!("the id `{}` is already used at {first}", case.id)));
            }
            Ok(!wanted || sink(case))
        };
        let rules = normalise::rules(corpus, format.rules());
        format.read(corpus, rules, &mut Loader::new(config, files, log, &mut take));
    }
}

/// The folder `vectors` is there before a project has a vector, and holds what `fuzz` saves.
fn empty(config: &Config, corpus: &Corpus) -> Option<Diagnostic> {
    let (path, findings) = (config.root.join(&corpus.path), config.root.join(regressions::FOLDER));
    let of_vectors = corpus.format == Corpus::DEFAULT_FORMAT;
    if of_vectors && findings.starts_with(&path) && findings.is_dir() {
        return None;
    }
    let problem = match of_vectors && path == config.root.join(Corpus::default().path) {
        true => Diagnostic::warning("holds no vector"),
        false => Diagnostic::error(format!(
            "the corpus has no case of format = \"{}\"",
            corpus.format
        ))
        .hint(match path.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            true => "the folder is empty: if it is a submodule, run `git submodule update --init`",
            false => "check `path` and `format`, or leave it out with a [[skip_path]]",
        }),
    };
    Some(problem.in_file(corpus.path.display()))
}

/// Gives a case what the corpus's entry in the config says of all its cases.
fn adopt(corpus: &Corpus, case: &mut Case) {
    if !corpus.prefix.is_empty() {
        let dot = if corpus.prefix.ends_with(['.', '/', '-', '_', ':']) { "" } else { "." };
        case.add_prefix(&format!("{}{dot}", corpus.prefix));
    }
    if let Some(allowed) = &corpus.implementations {
        case.implementations = Some(allowed.iter().filter(|id| case.allows(id)).cloned().collect());
    }
}
