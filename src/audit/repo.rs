//! What the gates ask of git. Nothing here writes to the user's repository.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::git::{self, line, output};
use crate::model::Diagnostic;
use crate::platform::path_from_bytes;

/// Where changes are published, in the order in which they are tried.
const TRUNKS: [&str; 5] = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];
const FETCH_HINT: &str = "name a commit with --base, or fetch the history: `git fetch --unshallow` \
    in a shallow clone, then `git fetch origin '+refs/heads/*:refs/remotes/origin/*'`. \
    In GitHub Actions, check out with `fetch-depth: 0`";

fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|byte| *byte == 0).filter(|field| !field.is_empty())
}

/// What the working tree is compared with.
#[derive(Debug, Clone, Serialize)]
pub struct Revision {
    /// As the user gave it, or how it was chosen.
    pub name: String,
    pub id: String,
}

/// A working tree.
pub struct Repo {
    pub top: PathBuf,
    /// Tracked or not, all the files that git does not ignore, with those of submodules.
    pub files: BTreeSet<PathBuf>,
}

impl Repo {
    /// The one that holds `folder`.
    pub fn find(folder: &Path) -> Result<Self, Diagnostic> {
        let top =
            PathBuf::from(line(&mut git::command(folder, &["rev-parse", "--show-toplevel"]))?);
        let mut files = BTreeSet::new();
        list(&top, &mut files)?;
        Ok(Self { top, files })
    }

    /// Whether `path` leads to one of its files, or to a folder that has one.
    pub fn holds(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| {
            self.files.range(path.clone()..).next().is_some_and(|file| file.starts_with(path))
        })
    }

    fn ask(&self, arguments: &[&str]) -> Option<String> {
        line(&mut git::command(&self.top, arguments)).ok()
    }

    fn commit(&self, name: &str) -> Option<String> {
        self.ask(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")])
    }

    /// Where `HEAD` left the history of `name`, so that later work there is not taken for a removal.
    pub fn base(&self, name: &str) -> Result<Revision, Diagnostic> {
        let commit = self.commit(name).ok_or_else(|| {
            Diagnostic::error(format!("git knows no commit `{name}` to compare with"))
                .hint(FETCH_HINT)
        })?;
        let id = match self.ask(&["merge-base", &commit, "HEAD"]) {
            Some(id) => id,
            None if self.is_shallow() => {
                let cause = format!("this clone is too shallow to tell where HEAD left `{name}`");
                return Err(Diagnostic::error(cause).hint(FETCH_HINT));
            }
            None => commit,
        };
        Ok(Revision { name: name.to_owned(), id })
    }

    fn is_shallow(&self) -> bool {
        self.ask(&["rev-parse", "--is-shallow-repository"]).as_deref() != Some("false")
    }

    /// The work that is not published yet; failing that, the last commit.
    pub fn default_base(&self) -> Result<Revision, Diagnostic> {
        let (head, shallow) = (self.base("HEAD")?, self.is_shallow());
        // A shallow clone has one branch, which `origin/HEAD` may name whatever it is.
        let tells = |name: &str, id: String| !(shallow && name == TRUNKS[0] && id == head.id);
        let trunk = TRUNKS.iter().find(|name| self.commit(name).is_some_and(|id| tells(name, id)));
        let first = self.commit("HEAD^").is_none() && !shallow;
        let is_clone = shallow || self.ask(&["remote"]).is_some_and(|names| !names.is_empty());
        match trunk.map(|name| self.base(name)).transpose()? {
            Some(trunk) if trunk.id != head.id => return Ok(trunk),
            None if is_clone && !first => {
                let cause = "this clone has no main branch, so where this work began is unknown";
                return Err(Diagnostic::error(cause).hint(FETCH_HINT));
            }
            _ => {}
        }
        let edited =
            !output(&mut git::command(&self.top, &["status", "--porcelain", "-uno"]))?.is_empty();
        if edited || first { Ok(head) } else { self.base("HEAD^") }
    }

    /// The name that a file, given from the top, had at `revision`, if git sees it as renamed.
    pub fn former_name(&self, revision: &Revision, file: &Path) -> Option<PathBuf> {
        let renames = ["diff", "-z", "-M", "--name-status", "--diff-filter=R", &revision.id, "--"];
        let output = output(&mut git::command(&self.top, &renames)).ok()?;
        let fields: Vec<_> = fields(&output).collect();
        fields
            .chunks_exact(3)
            .find(|row| path_from_bytes(row[2]) == file)
            .map(|row| path_from_bytes(row[1]))
    }
}

fn list(top: &Path, files: &mut BTreeSet<PathBuf>) -> Result<(), Diagnostic> {
    let all = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
    // A name that ends in a slash is a clone that the repository knows nothing of.
    for name in fields(&output(&mut git::command(top, &all))?).filter(|name| !name.ends_with(b"/"))
    {
        let file = top.join(path_from_bytes(name));
        match file.symlink_metadata() {
            Ok(entry) if !entry.is_dir() => _ = files.insert(file),
            Ok(_) if file.join(".git").exists() => list(&file, files)?,
            _ => {}
        }
    }
    Ok(())
}

/// Writes the files of `tree`, and of its submodules that are checked out, into `folder`.
pub fn export(top: &Path, tree: &str, folder: &Path) -> Result<(), Diagnostic> {
    let scratch = scratch_folder()?;
    let with_own_index = |arguments: &[&str]| {
        let mut command = git::command(top, &["-c", "core.sparseCheckout=false"]);
        output(command.args(arguments).env("GIT_INDEX_FILE", scratch.path().join("index")))
    };
    with_own_index(&["read-tree", tree])?;
    with_own_index(&["checkout-index", "--all", &format!("--prefix={}/", folder.display())])?;
    let entries = with_own_index(&["ls-files", "-z", "--stage"])?;
    for link in fields(&entries).filter_map(|entry| entry.strip_prefix(b"160000 ")) {
        let link = String::from_utf8_lossy(link);
        if let Some((commit, name)) = link.split_once(" 0\t")
            && top.join(name).join(".git").exists()
        {
            export(&top.join(name), commit, &folder.join(name))?;
        }
    }
    Ok(())
}

/// A temporary folder whose path has no link in it.
pub fn scratch_folder() -> Result<tempfile::TempDir, Diagnostic> {
    std::env::temp_dir()
        .canonicalize()
        .and_then(|parent| tempfile::Builder::new().prefix("orchestrator-").tempdir_in(parent))
        .map_err(|error| Diagnostic::error(format!("no temporary folder can be made: {error}")))
}
