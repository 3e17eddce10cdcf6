//! The findings that `fuzz` has saved. They are read after the corpora, whatever those are, and
//! each is compared by the rules of its method's corpus.

use std::collections::HashMap;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::load;
use crate::config::{Config, Corpus, Format, PathRules, Suite};
use crate::formats::loader::Loader;
use crate::formats::{normalise, vectors};
use crate::model::{Case, Name, Rules};

pub(super) const FOLDER: &str = "vectors/regressions";
const PREFIX: &str = "fuzz-";

/// The file of a finding, from the config's folder.
pub fn path(name: &str) -> PathBuf {
    Path::new(FOLDER).join(format!("{PREFIX}{name}.json"))
}

pub fn is_saved(config: &Config, file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(PREFIX.as_bytes()))
        && file.parent() == Some(&config.root.join(FOLDER))
}

/// How the cases of one method are run.
#[derive(Clone)]
pub struct Terms {
    /// Those of its first case.
    rules: Arc<Rules>,
    /// All who are asked any of its cases.
    implementations: Option<Vec<Name>>,
}

impl Terms {
    pub fn apply(&self, case: &mut Case) {
        case.rules = self.rules.clone();
        if let Some(allowed) = &self.implementations {
            case.implementations =
                Some(allowed.iter().filter(|id| case.allows(id)).cloned().collect());
        }
    }
}

/// The terms of each method that the corpora have a case for.
#[derive(Default)]
pub struct Methods(HashMap<Name, Terms>);

impl Methods {
    /// Reads all the corpora. What is wrong with them is for a run to report.
    pub fn read(config: &Config) -> Self {
        let mut discard = |_| true;
        let paths = PathRules::new(config, &Suite::everything());
        let mut loader = Loader::new(config, paths, &mut discard);
        load::read_corpora(&mut loader);
        loader.methods
    }

    pub fn note(&mut self, case: &Case) {
        for step in &case.steps {
            let terms = self.0.entry(step.method.clone()).or_insert_with(|| Terms {
                rules: case.rules.clone(),
                implementations: Some(Vec::new()),
            });
            match (&mut terms.implementations, &case.implementations) {
                (Some(all), Some(own)) => {
                    let new = Vec::from_iter(own.iter().filter(|id| !all.contains(id)).cloned());
                    all.extend(new);
                }
                (all, _) => *all = None,
            }
        }
    }

    /// A method with no case takes its terms from the vector corpus that holds the folder, if any.
    pub fn terms(&self, config: &Config, method: &str) -> Terms {
        self.0.get(method).cloned().unwrap_or_else(|| {
            let holds = |corpus: &&Corpus| {
                corpus.format == Format::Vectors
                    && config.root.join(FOLDER).starts_with(config.root.join(&corpus.path))
            };
            let corpus = config.corpora.iter().find(holds).cloned().unwrap_or_default();
            let rules = normalise::rules(&corpus, Rules::default());
            Terms { rules, implementations: corpus.implementations }
        })
    }
}

pub(super) fn read(loader: &mut Loader) {
    let config = loader.config;
    if loader.stopped() || !config.root.join(FOLDER).is_dir() {
        return;
    }
    // A suite's `paths` may have left a method's corpus unopened.
    let narrowed = !loader.unopened.is_empty();
    let (seen, all) = (mem::take(&mut loader.methods), std::cell::OnceCell::new());
    loader.reading_findings = true;
    let corpus = Corpus { path: FOLDER.into(), ..Corpus::default() };
    vectors::read_with(&corpus, loader, Rules::default(), |case, _| {
        let method = case.steps[0].method.clone();
        let methods = match narrowed && !seen.0.contains_key(&method) {
            true => all.get_or_init(|| Methods::read(config)),
            false => &seen,
        };
        methods.terms(config, &method).apply(case);
    });
}
