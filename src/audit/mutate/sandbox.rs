//! A fresh copy of the project, so that no build or cache outlives its mutant.
//!
//! Each file's copy lies at the file's own absolute path below a temporary folder. So relative
//! paths work as they do in the original, even those that leave the repository.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::audit::repo::{self, Repo, Revision};
use crate::config::Config;
use crate::git;
use crate::model::{Diagnostic, Problems};
use crate::platform::symlink;

/// What is copied.
pub struct Original {
    /// The top of the repository, or else the config's folder.
    top: PathBuf,
    config_file: PathBuf,
    files: Vec<PathBuf>,
    /// What the mutants' file asks for besides.
    extra: Vec<PathBuf>,
    /// Corpora, which are only read, and so are linked where they are not copied.
    linked: Vec<PathBuf>,
    /// The folders of the config's `path`. A build may write there, so they are never linked.
    tools: Vec<PathBuf>,
}

impl Original {
    pub fn list(config: &Config, copy: &[PathBuf]) -> Result<Self, Diagnostic> {
        let config_file = config.root.join(config.file.file_name().unwrap_or_default());
        let (top, files) = match Repo::find(&config.root) {
            Ok(repo) if repo.files.contains(&config_file) => (repo.top, Vec::from_iter(repo.files)),
            _ => (config.root.clone(), walk(&config.root)?),
        };
        let extra = copy.iter().map(|path| walk(&plain(&config.root.join(path))));
        let corpora = config.corpora.iter().flat_map(|corpus| {
            [&corpus.path].into_iter().chain(&corpus.filled).chain(&corpus.errors)
        });
        let existing = |path| Some(plain(&config.root.join(path))).filter(|path| path.exists());
        Ok(Self {
            extra: extra.collect::<Result<Vec<_>, _>>()?.concat(),
            linked: corpora.filter_map(existing).collect(),
            tools: config.path.iter().filter_map(existing).collect(),
            top,
            config_file,
            files,
        })
    }
}

fn walk(start: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let state = |entry: &walkdir::DirEntry| {
        [".git", ".orchestrator", "__pycache__"].iter().any(|name| entry.file_name() == *name)
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(start).into_iter().filter_entry(|entry| !state(entry)) {
        let entry =
            entry.map_err(|error| Diagnostic::error(format!("cannot be copied: {error}")))?;
        if entry.file_type().is_file() || (entry.path_is_symlink() && entry.depth() > 0) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// An absolute path without `..`.
fn plain(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut plain, component| {
        match component {
            Component::ParentDir => _ = plain.pop(),
            other => plain.push(other),
        }
        plain
    })
}

pub struct Sandbox<'a> {
    folder: TempDir,
    original: &'a Original,
}

impl<'a> Sandbox<'a> {
    pub fn new(original: &'a Original) -> Result<Self, Diagnostic> {
        let sandbox = Self { folder: repo::scratch_folder()?, original };
        let failed = |path: &Path, error: io::Error| {
            Diagnostic::error(format!("cannot be copied: {error}")).in_file(path.display())
        };
        for file in original.files.iter().chain(&original.extra) {
            sandbox
                .place(file, |copy| sandbox.copy(file, copy))
                .map_err(|error| failed(file, error))?;
        }
        for path in &original.linked {
            sandbox.place(path, |link| symlink(path, link)).map_err(|error| failed(path, error))?;
        }
        for folder in &original.tools {
            sandbox
                .place(folder, |copy| fs::create_dir(copy))
                .map_err(|error| failed(folder, error))?;
        }
        Ok(sandbox)
    }

    fn mirror(&self, path: &Path) -> PathBuf {
        self.folder.path().join(path.strip_prefix("/").unwrap_or(path))
    }

    /// Makes the counterpart of `path`, unless there is one.
    fn place(&self, path: &Path, make: impl Fn(&Path) -> io::Result<()>) -> io::Result<()> {
        let copy = self.mirror(path);
        if copy.symlink_metadata().is_ok() {
            return Ok(());
        }
        copy.parent().map_or(Ok(()), fs::create_dir_all)?;
        make(&copy)
    }

    /// A link within the project leads within the copy.
    fn copy(&self, file: &Path, copy: &Path) -> io::Result<()> {
        match file.canonicalize() {
            _ if !file.is_symlink() => fs::copy(file, copy).map(drop),
            Ok(target) if target.starts_with(&self.original.top) => {
                symlink(self.mirror(&target), copy)
            }
            Ok(target) => symlink(target, copy),
            Err(_) => symlink(file.read_link()?, copy),
        }
    }

    /// The copy's config. A command that its `path` lacks is looked for in the original's.
    pub fn config(&self) -> Result<Config, Problems> {
        let mut config = Config::load(&self.mirror(&self.original.config_file))?;
        config.path.extend(self.original.tools.iter().cloned());
        config.home = self.original.config_file.with_file_name("");
        Ok(config)
    }

    /// The copy of the config's folder.
    pub fn root(&self) -> PathBuf {
        self.mirror(self.original.config_file.parent().unwrap_or(&self.original.top))
    }

    /// Whether writing to `path` would stay within the copy.
    pub fn contains(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| path.starts_with(self.folder.path()))
    }

    /// Makes the copy a repository, and gives its present state as a base for the gates.
    pub fn snapshot(&self) -> Result<Revision, Diagnostic> {
        let top = self.mirror(&self.original.top);
        git::output(&mut git::command(&top, &["init", "--quiet", "--template="]))?;
        git::output(&mut git::command(&top, &["add", "--all", "--force"]))?;
        let id = git::line(&mut git::command(&top, &["write-tree"]))?;
        Ok(Revision { name: "the unmutated copy".to_owned(), id })
    }

    /// A message with the original's paths in place of the copy's.
    pub fn unmirrored(&self, message: &str) -> String {
        message
            .replace(&format!("{}/", self.root().display()), "")
            .replace(&*self.folder.path().to_string_lossy(), "")
    }
}
