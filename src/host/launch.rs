//! Where and with what environment an implementation's commands run.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::config::{Config, Implementation};
use crate::model::shell_word as quote;

#[derive(Debug, Clone)]
pub struct Launch {
    pub cwd: PathBuf,
    env: Vec<(String, String)>,
    /// The config's `path`, absolute.
    first: Vec<PathBuf>,
    search: OsString,
}

impl Launch {
    pub fn new(config: &Config, implementation: &Implementation) -> Self {
        Self::within(config, &implementation.cwd, &implementation.env)
    }

    /// For a command that belongs to no implementation.
    pub fn at_root(config: &Config) -> Self {
        Self::within(config, Path::new(""), &BTreeMap::new())
    }

    fn within(config: &Config, cwd: &Path, variables: &BTreeMap<String, String>) -> Self {
        // Many programs on Windows cannot work with a path in the form that `canonicalize` gives.
        let root = dunce::simplified(&config.root);
        let first: Vec<PathBuf> = config.path.iter().map(|folder| root.join(folder)).collect();
        let inherited = variables
            .get("PATH")
            .map(OsString::from)
            .or_else(|| env::var_os("PATH"))
            .unwrap_or_default();
        let search = env::join_paths(first.iter().cloned().chain(env::split_paths(&inherited)));
        Self {
            cwd: root.join(cwd).components().collect(),
            env: variables.clone().into_iter().collect(),
            first,
            search: search.unwrap_or(inherited),
        }
    }

    /// The whole environment of its commands.
    pub fn variables(&self) -> BTreeMap<String, String> {
        let text = |text: OsString| text.to_string_lossy().into_owned();
        let inherited = env::vars_os().map(|(name, value)| (text(name), text(value)));
        let search = ("PATH".to_owned(), text(self.search.clone()));
        inherited.chain(self.env.clone()).chain([search]).collect()
    }

    /// The file that `program` stands for, if there is an executable one.
    pub fn find(&self, program: &str) -> Option<PathBuf> {
        which::which_in(program, Some(&self.search), &self.cwd).ok()
    }

    pub fn command(&self, program: &str, arguments: &[String]) -> Command {
        let mut command = Command::new(self.find(program).unwrap_or_else(|| program.into()));
        command
            .args(arguments)
            .current_dir(&self.cwd)
            .envs(self.env.clone())
            .env("PATH", &self.search);
        command
    }

    /// A shell command that runs `words` the same way, with `stdin` as its input lines.
    pub fn by_hand(&self, words: &[String], stdin: &[&str]) -> String {
        let path = |path: &Path| quote(&path.to_string_lossy());
        let mut parts = vec![format!("(cd {} &&", path(&self.cwd))];
        if !stdin.is_empty() {
            parts.push(format!(
                "printf '%s\\n' {} |",
                stdin.iter().map(|line| quote(line)).collect::<Vec<_>>().join(" ")
            ));
        }
        parts.extend(self.env.iter().map(|(name, value)| format!("{name}={}", quote(value))));
        if !self.first.is_empty() {
            parts.push(format!(
                "PATH={}:\"$PATH\"",
                self.first.iter().map(|folder| path(folder)).collect::<Vec<_>>().join(":")
            ));
        }
        parts.extend(words.iter().map(|word| quote(word)));
        parts.join(" ") + ")"
    }
}
