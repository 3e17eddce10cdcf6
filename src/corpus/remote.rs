//! What a `git` corpus asks of git: the newest commit, the files of one, and whether those are intact.

use std::path::Path;
use std::process::Command;

use crate::config::{Address, Config, Rev};
use crate::git;
use crate::host::Stop;
use crate::model::Diagnostic;

/// A commit's own `.gitattributes` decide the bytes of its files, and the user's settings do not.
const SETTINGS: [&str; 8] = [
    "core.autocrlf=false",
    "core.eol=lf",
    "core.attributesFile=/dev/null",
    "core.hooksPath=/dev/null",
    "core.sparseCheckout=false",
    "core.fsmonitor=false",
    "gc.auto=0",
    "maintenance.auto=false",
];

/// Naming the repository keeps git from taking the project's own for it.
fn git_in(folder: &Path) -> Command {
    let mut command = git::command(folder, &["--git-dir=.git"]);
    command.args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting]));
    command
}

/// The first file of a checkout that was edited, removed or added, if any was.
pub fn first_change(folder: &Path) -> Result<Option<String>, Diagnostic> {
    // No corpus reads a name that starts with a dot, and file managers leave such files about.
    let list = ["ls-files", "-z", "--modified", "--others", "--exclude=.*"];
    let changes = git::line(git_in(folder).args(list))?;
    Ok(changes.split_once('\0').map(|(first, _)| first.to_owned()))
}

pub struct Remote<'a> {
    pub config: &'a Config,
    pub address: &'a Address,
}

impl Remote<'_> {
    /// The address, with a folder taken from the config's.
    fn url(&self) -> String {
        let folder = self.config.home.join(self.address.in_full());
        if folder.exists() { folder.display().to_string() } else { self.address.in_full().into() }
    }

    fn run(&self, command: &mut Command) -> Result<String, Diagnostic> {
        let output = git::output_until(command, || Stop::by_signal().is_set());
        let output = output.map_err(|problem| {
            let cause = problem.cause.replace(self.address.credentials().unwrap_or_default(), "");
            Diagnostic::error(format!("{} cannot be fetched: {cause}", self.address))
        })?;
        Ok(String::from_utf8_lossy(&output).trim_end().to_owned())
    }

    /// The newest commit of a branch, or with none of the default one, if there is such a branch.
    pub fn newest(&self, branch: Option<&Rev>) -> Result<Option<Rev>, Diagnostic> {
        let name = branch.map_or("HEAD".to_owned(), |branch| format!("refs/heads/{branch}"));
        let list = ["ls-remote", "--", &self.url(), &name];
        let listed = self.run(&mut git::command(&self.config.home, &list))?;
        let mut rows = listed.lines().filter_map(|line| line.split_once('\t'));
        Ok(rows.find(|(_, found)| *found == name).and_then(|(id, _)| id.to_owned().try_into().ok()))
    }

    /// Puts the files of `rev` into an empty folder, and gives its commit.
    pub fn fetch(&self, rev: &Rev, folder: &Path) -> Result<String, Diagnostic> {
        // Given anew each time, so that a password is never stored. Git LFS looks for it too.
        let origin = format!("remote.origin.url={}", self.url());
        let git = |words: &[&str]| self.run(git_in(folder).args(["-c", &origin]).args(words));
        let fetch = |words: &[&str]| {
            git(&[&["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"], words].concat())
        };
        self.run(&mut git::command(folder, &["init", "--quiet", "--template="]))?;
        let name = match fetch(&["--depth=1", "--", "origin", rev.as_str()]) {
            Ok(_) => "FETCH_HEAD",
            // A short id, and on some servers a whole one, is only found in the history.
            Err(_) if rev.is_hex() => {
                let all = ["+refs/heads/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*"];
                fetch(&["--", "origin", all[0], all[1]])?;
                rev.as_str()
            }
            Err(problem) => return Err(problem),
        };
        let commit =
            git(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")])
                .map_err(|_| Diagnostic::error(format!("{} has no commit {rev}", self.address)))?;
        git(&["read-tree", "--reset", "-u", &commit])?;
        // Or a file that was committed against its own attributes would look edited.
        git(&["add", "--renormalize", "--update"])?;
        Ok(commit)
    }
}
