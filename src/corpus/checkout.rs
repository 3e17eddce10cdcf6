//! The files of `git` corpora, each commit in a folder that is either whole or not there.

use std::fs::{self, File, TryLockError};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::remote::{self, Remote};
use crate::config::{Address, Config, Corpus, Rev};
use crate::files;
use crate::host::Stop;
use crate::model::{CHECKOUTS, Diagnostic, Digest, Fetched, safe};

/// How much of a commit's id names its folder, which every message about its files shows.
const FOLDER_DIGITS: usize = 12;
const DRAFT: &str = "draft-";

/// The commits of one repository that a project has.
pub struct Checkouts<'a> {
    remote: Remote<'a>,
    folder: PathBuf,
}

impl<'a> Checkouts<'a> {
    pub fn new(config: &'a Config, address: &'a Address) -> Self {
        Self { remote: Remote { config, address }, folder: config.home.join(CHECKOUTS) }
    }

    /// The corpus with its paths leading into the commit, which is fetched if it never was.
    pub fn locate(&self, corpus: &Corpus, rev: &Rev) -> Result<(Corpus, Fetched), Diagnostic> {
        let Remote { config, address } = self.remote;
        let commit = self.commit(rev)?;
        let folder = self.folder_of(&commit);
        let shown = folder.strip_prefix(&config.root).unwrap_or(&folder);
        let hint = format!("delete {}, and it is fetched again", shown.display());
        if let Some(file) = remote::first_change(&folder).map_err(|problem| problem.hint(&hint))? {
            let problem = Diagnostic::error(format!("is not as commit {commit} has it"));
            return Err(problem.in_file(shown.join(file).display()).hint(hint));
        }
        let mut located = corpus.clone();
        for (key, path) in located.paths_mut() {
            if !folder.join(&path).exists() {
                let cause = format!("{address} has no `{}` at {rev}", path.display());
                let hint = format!("`{key}` starts at the top of the repository, which is \".\"");
                return Err(Diagnostic::error(cause).hint(hint));
            }
            *path = shown.join(&path).components().collect();
        }
        Ok((located, Fetched { git: address.to_string(), rev: rev.to_string(), commit }))
    }

    /// The commit that `rev` named when it was first fetched.
    pub fn commit(&self, rev: &Rev) -> Result<String, Diagnostic> {
        if let Some(commit) = self.stored(rev) {
            return Ok(commit);
        }
        let _lock = self.lock()?;
        // Another run may have fetched it while this one waited.
        if let Some(commit) = self.stored(rev) {
            return Ok(commit);
        }
        let commit = self.fetch(rev)?;
        files::write(&self.note(rev.as_str()), &commit)?;
        Ok(commit)
    }

    /// The commit that `rev` names now.
    pub fn commit_now(&self, rev: &Rev) -> Result<String, Diagnostic> {
        match rev.could_move() {
            true => self.lock().and_then(|_lock| self.fetch(rev)),
            false => self.commit(rev),
        }
    }

    pub fn newest(&self, branch: Option<&Rev>) -> Result<Option<Rev>, Diagnostic> {
        self.remote.newest(branch)
    }

    fn folder_of(&self, commit: &str) -> PathBuf {
        self.folder.join(commit.get(..FOLDER_DIGITS).unwrap_or("none"))
    }

    /// The file that says which commit a `rev` of this repository is.
    fn note(&self, rev: &str) -> PathBuf {
        let key = Digest::of(format!("{}\0{rev}", self.remote.address));
        self.folder.join("revs").join(key.to_string())
    }

    fn stored(&self, rev: &Rev) -> Option<String> {
        let commit = fs::read_to_string(self.note(rev.as_str())).ok()?;
        self.folder_of(&commit).is_dir().then_some(commit)
    }

    fn unwritable(&self, error: io::Error) -> Diagnostic {
        Diagnostic::error(format!("cannot be written: {error}")).in_file(self.folder.display())
    }

    /// Held until the file is dropped, or the process ends in any way.
    fn lock(&self) -> Result<File, Diagnostic> {
        Config::state_folder_of(&self.remote.config.home);
        let file = fs::create_dir_all(&self.folder)
            .and_then(|()| File::create(self.folder.join("lock")))
            .map_err(|error| self.unwritable(error))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::Error(error)) => return Err(self.unwritable(error)),
                Err(_) if Stop::by_signal().is_set() => {
                    return Err(Diagnostic::error("interrupted"));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(50)),
            }
        }
    }

    /// Needs the lock. The commit's folder appears in one step, once all is in it.
    fn fetch(&self, rev: &Rev) -> Result<String, Diagnostic> {
        remove_drafts(&self.folder);
        if io::stderr().is_terminal() {
            let what = format!("fetching {rev} from {}", self.remote.address);
            let _ = writeln!(io::stderr(), "{}", safe(&what));
        }
        let draft = tempfile::Builder::new().prefix(DRAFT).tempdir_in(&self.folder);
        let draft = draft.map_err(|error| self.unwritable(error))?;
        let commit = self.remote.fetch(rev, draft.path())?;
        let folder = self.folder_of(&commit);
        if !folder.exists() {
            fs::rename(draft.path(), folder).map_err(|error| self.unwritable(error))?;
        }
        files::write(&self.note(&commit), &commit)?;
        Ok(commit)
    }
}

/// What fetches that were killed have left.
fn remove_drafts(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT) {
            // A git that outlived its run may still be writing there, and nothing reads a draft.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// Why an entry of a checkout cannot be trusted to be the commit's, if it cannot.
pub fn foreign(entry: &walkdir::DirEntry, config: &Config) -> Option<&'static str> {
    let (path, checkouts) = (entry.path(), config.home.join(CHECKOUTS));
    if entry.path_is_symlink() || entry.depth() == 0 {
        let top = checkouts.join(path.strip_prefix(&checkouts).ok()?.iter().next()?);
        if !path.canonicalize().ok()?.starts_with(top.canonicalize().ok()?) {
            return Some("is a link that leads out of its repository");
        }
    }
    // Git has no other empty folders.
    (entry.file_type().is_dir() && path.read_dir().ok()?.next().is_none())
        .then_some("is a submodule, which is not fetched: give it a [[corpus]] of its own")
}
