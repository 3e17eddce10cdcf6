//! The project as it was at the base commit, in a temporary folder.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::inventory::Inventory;
use super::repo::{self, Repo, Revision};
use crate::config::Config;
use crate::formats;
use crate::host::Stop;
use crate::model::{Diagnostic, Problems};
use crate::store::Known;

pub struct Base {
    folder: TempDir,
    pub revision: Revision,
    /// Its own config; where it had none, today's.
    pub config: Config,
    pub had_config: bool,
}

impl Base {
    pub fn open(repo: &Repo, revision: Revision, today: &Config) -> Result<Self, Problems> {
        let folder = repo::scratch_folder()?;
        repo::export(&repo.top, &revision.id, folder.path())
            .map_err(|problem| unreadable(&revision, folder.path(), problem.into()))?;
        let below = today.root.strip_prefix(&repo.top).unwrap_or(Path::new(""));
        let name = below.join(today.file.file_name().unwrap_or_default());
        let file = Some(folder.path().join(&name))
            .filter(|file| file.exists())
            .or_else(|| Some(folder.path().join(repo.former_name(&revision, &name)?)));
        let config = match &file {
            Some(file) => Config::load(file)
                .map_err(|problems| unreadable(&revision, folder.path(), problems))?,
            None => {
                let mut config = today.clone();
                config.root = folder.path().join(below);
                config
            }
        };
        let mut base = Self { folder, revision, config, had_config: file.is_some() };
        base.redirect(repo, today);
        Ok(base)
    }

    /// Makes every corpus read the base's files, and drops those that git has no record of.
    fn redirect(&mut self, repo: &Repo, today: &Config) {
        let (copy, root) = (self.folder.path(), &self.config.root);
        // Where a path leads in the working tree, unless it stays in the copy as it is.
        let escapes = |path: &Path| match root.join(path).canonicalize() {
            Ok(found) if found.starts_with(copy) => None,
            _ => today.root.join(path).canonicalize().ok(),
        };
        let in_copy = |found: &Path| Some(copy.join(found.strip_prefix(&repo.top).ok()?));
        self.config.corpora.retain_mut(|corpus| {
            let mut recorded = corpus.git.is_none();
            corpus.may_be_empty = true;
            let others = corpus.filled.iter_mut().chain(&mut corpus.errors);
            for (index, path) in [&mut corpus.path].into_iter().chain(others).enumerate() {
                let Some(found) = escapes(path) else { continue };
                let copied: Option<PathBuf> = in_copy(&found).filter(|_| repo.holds(&found));
                recorded &= index > 0 || copied.is_some();
                *path = copied.unwrap_or(found);
            }
            let exists = self.had_config || root.join(&corpus.path).exists();
            !formats::named(&corpus.format).has_files() || (recorded && exists)
        });
        // Tools are installed, not committed.
        let tools: Vec<_> = self.config.path.iter().map(|path| today.root.join(path)).collect();
        self.config.path.extend(tools);
    }

    pub fn inventory(&self, stop: &Stop) -> Result<Inventory, Problems> {
        let take = |config: &Config| Inventory::take(config, &Known::default(), |_| true, stop);
        // What a `skip_path` retired stays published, unless it was skipped for being unreadable.
        let inventory = take(&self.config.without_skipped_paths())
            .or_else(|_| take(&self.config))
            .map_err(|problems| self.unreadable(problems))?;
        if inventory.entries.is_empty() {
            let cause = format!("{} has no case to compare with", self.revision.name);
            let hint = "the corpus must be in this repository: commit it, and name that commit \
                        with --base";
            return Err(Diagnostic::error(cause).hint(hint).into());
        }
        Ok(inventory)
    }

    /// The copy of the top of the repository.
    pub fn top(&self) -> &Path {
        self.folder.path()
    }

    /// Problems with the base's files, said to be so.
    pub fn unreadable(&self, problems: Problems) -> Problems {
        unreadable(&self.revision, self.folder.path(), problems)
    }
}

fn unreadable(revision: &Revision, copy: &Path, mut problems: Problems) -> Problems {
    for file in problems.0.iter_mut().filter_map(|problem| problem.file.as_mut()) {
        let shown = Path::new(&file).strip_prefix(copy).unwrap_or(Path::new(&file));
        *file = format!("{}:{}", revision.name, shown.display());
    }
    problems.0.push(
        Diagnostic::error(format!("the base, {}, cannot be read", revision.name))
            .hint("name a commit whose files are sound with --base"),
    );
    problems
}
