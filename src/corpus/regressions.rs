//! The findings that `fuzz` has saved. They are read after the corpora, whatever those are, and
//! each is compared by the rules of its method's corpus.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::{Config, Corpus};
use crate::formats::normalise;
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
    pub fn has(&self, method: &str) -> bool {
        self.0.contains_key(method)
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
                corpus.format == Corpus::DEFAULT_FORMAT
                    && corpus.git.is_none()
                    && config.root.join(FOLDER).starts_with(config.root.join(&corpus.path))
            };
            let corpus = config.corpora.iter().find(holds).cloned().unwrap_or_default();
            let rules = normalise::rules(&corpus, Rules::default());
            Terms { rules, implementations: corpus.implementations }
        })
    }
}
