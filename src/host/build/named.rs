//! The files and programs that an implementation's entry names, itself or through its scripts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::language::{self, Language};
use super::{Subject, script, toolchain, tree};
use crate::config::Argv;

/// A longer file is not read for the names in it.
pub(super) const MAX_SCRIPT_BYTES: u64 = 1 << 20;

const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];

/// The paths of files and folders are canonical. Those of tools are not, since a link's own place
/// decides which virtual environment it stands for.
#[derive(Debug, Default)]
pub struct Named {
    pub(super) sources: BTreeSet<PathBuf>,
    /// The `sources` that match no file, and so can tell of no change.
    pub unmatched: Vec<String>,
    /// What `command` or `exec` names, and the entries of search paths such as `PYTHONPATH`.
    pub(super) started: Mentions,
    /// What `build`, `toolchain` and `requires` name.
    pub(super) building: Mentions,
}

#[derive(Debug, Default)]
pub(super) struct Mentions {
    pub files: BTreeSet<PathBuf>,
    pub folders: BTreeSet<PathBuf>,
    pub tools: BTreeSet<PathBuf>,
}

/// The parts of a command, a script or a search path that could each be a path.
pub(super) fn words(text: &str) -> BTreeSet<&str> {
    let is_between = |it: char| it.is_whitespace() || "\"'`=:;,|&<>(){}[]".contains(it);
    text.split(is_between).filter(|word| !word.is_empty()).collect()
}

impl Mentions {
    /// Notes a word as it stands, which may have a space in it, and then its parts.
    fn add(&mut self, subject: Subject<'_>, text: &str) {
        self.add_word(subject, text, true);
        let is_pointer = |word: &str| text.contains(&format!("{{{word}}}"));
        for word in words(text).into_iter().filter(|word| *word != text && !is_pointer(word)) {
            self.add_word(subject, word, true);
        }
    }

    fn add_word(&mut self, subject: Subject<'_>, word: &str, in_config: bool) {
        let launch = subject.launch;
        let program = launch.find(word);
        self.tools.extend(program.clone());
        // On Windows, `./adapter` is adapter.exe. In a class path, `lib/*` is that folder's jars.
        let path = program.filter(|_| word.contains('/'));
        let path = path.unwrap_or_else(|| launch.cwd.join(word.trim_end_matches("/*")));
        let Ok(path) = path.canonicalize() else { return };
        if ["/dev", "/proc", "/sys"].iter().any(|system| path.starts_with(system)) {
            return;
        }
        if path.is_dir() {
            self.folders.extend((in_config && path.parent().is_some()).then_some(path));
        } else if path.is_file() && self.files.insert(path.clone()) {
            if let Some(interpreter) = script::interpreter(&path).first() {
                self.tools.extend(launch.find(interpreter));
            }
            if script::is_shell_script(&path) {
                self.add_script(subject, &path);
            }
        }
    }

    /// Make rebuilds nothing for an edit to its own file, or for a new compiler.
    fn add_makefile(&mut self, subject: Subject<'_>, path: &Path) {
        if let Ok(path) = path.canonicalize() {
            self.add_script(subject, &path);
            self.files.insert(path);
            self.tools.extend(["cc", "c++"].iter().filter_map(|tool| subject.launch.find(tool)));
        }
    }

    fn add_script(&mut self, subject: Subject<'_>, path: &Path) {
        let text = String::from_utf8_lossy(&tree::head(path, MAX_SCRIPT_BYTES)).into_owned();
        let code = String::from_iter(text.split_inclusive('\n').filter(|line| !is_comment(line)));
        for word in words(&code) {
            self.add_word(subject, word, false);
            // As in `"$(dirname "$0")/helper.sh"` and `"$here/helper.sh"`.
            if let (Some(folder), Some((first, rest))) = (path.parent(), word.split_once('/'))
                && (first.is_empty() || first.starts_with('$'))
            {
                self.add_word(subject, &folder.join(rest).to_string_lossy(), false);
            }
        }
    }
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

/// Whether a variable lists the places that code is loaded from.
fn is_search_path(name: &str) -> bool {
    let inherited = ["PYTHONPATH", "RUBYLIB", "NODE_PATH", "CLASSPATH", "PERL5LIB"];
    inherited.contains(&name) || name.ends_with("LD_LIBRARY_PATH")
}

impl Named {
    pub fn find(subject: Subject<'_>) -> Self {
        let Subject { context, implementation, .. } = subject;
        let mut named = Self::default();
        for glob in &implementation.sources {
            let found = glob.files(&context.config.root);
            named.unmatched.extend(found.is_empty().then(|| glob.to_string()));
            named.sources.extend(found.iter().filter_map(|file| file.canonicalize().ok()));
        }
        for word in BTreeSet::from_iter(implementation.programs().flat_map(Argv::words)) {
            named.started.add(subject, word);
        }
        for (name, value) in subject.launch.variables() {
            if is_search_path(&name) {
                named.started.add(subject, &value);
            } else if implementation.env.contains_key(&name) {
                named.started.add_word(subject, &value, false);
            }
        }
        let commands = implementation.build.iter().chain(&implementation.toolchain);
        for word in commands.flat_map(Argv::words).map(String::as_str) {
            named.building.add(subject, word);
        }
        let tools = toolchain(implementation).filter_map(|tool| subject.launch.find(tool));
        named.building.tools.extend(tools);
        if named.building.tools.iter().any(|tool| language::tool_name(tool).ends_with("make")) {
            let folders = Vec::from_iter(named.building.folders.iter().cloned());
            for folder in folders.iter().chain([&subject.launch.cwd]) {
                MAKEFILES
                    .iter()
                    .for_each(|it| named.building.add_makefile(subject, &folder.join(it)));
            }
        }
        let required = implementation.requires.iter().filter(|word| word.contains('/'));
        required.for_each(|word| named.building.add_word(subject, word, false));
        named
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.sources.iter().chain(&self.started.files).chain(&self.building.files)
    }

    pub(super) fn tools(&self) -> BTreeSet<&PathBuf> {
        self.started.tools.union(&self.building.tools).collect()
    }

    pub(super) fn languages(&self) -> BTreeSet<Language> {
        let of_tools = self.tools().into_iter().filter_map(|tool| Language::of_tool(tool));
        self.files().filter_map(|file| Language::of_source(file)).chain(of_tools).collect()
    }

    /// Whether the build is left to a tool that knows better than `sources` what it needs.
    pub(super) fn has_incremental_build(&self) -> bool {
        let is_go_or_rust = |file: &PathBuf| {
            matches!(Language::of_source(file), Some(Language::Go | Language::Rust))
        };
        self.building.tools.iter().any(|tool| language::is_incremental(tool))
            || self.sources.iter().any(is_go_or_rust)
    }

    /// A shell script among these that has CRLF line ends.
    pub fn crlf_script(&self) -> Option<&PathBuf> {
        self.files().find(|file| script::has_crlf(file) && script::is_shell_script(file))
    }
}
