//! What is installed on this machine for an implementation: runtimes, packages and shared libraries.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::language::{Language, tool_name};
use super::{Named, Subject, tree};
use crate::config::Argv;

/// Prints the interpreter and where it finds packages. Then, each after `link `, the folder of every
/// package that was installed from one, which PEP 610 has installers write down.
const PYTHON: &str = r#"
import sys
sys.path = list(filter(None, sys.path))
import glob, json, os
from urllib.parse import unquote, urlparse
print(sys.executable)
for folder in sys.path:
    if folder != os.path.dirname(os.__file__):
        print(folder)
    for path in glob.glob(os.path.join(glob.escape(folder), "*.dist-info", "direct_url.json")):
        with open(path) as file:
            origin = json.load(file)
        if "dir_info" in origin:
            print("link", unquote(urlparse(origin["url"]).path))
"#;
const RUBY: &str = "puts RbConfig.ruby, $LOAD_PATH, Gem.path.map { |path| path + '/gems' }";

#[derive(Default)]
pub struct Installed {
    pub files: BTreeSet<PathBuf>,
    /// The folders of libraries that were installed by path.
    pub linked: Vec<PathBuf>,
    /// What the tools behind a version manager's shims say of themselves.
    pub versions: String,
}

impl Installed {
    /// Nothing if a tool does not answer, or there is too much to look at.
    pub fn find(subject: Subject<'_>, named: &Named) -> Option<Self> {
        let (mut found, mut places) = (Self::default(), BTreeSet::new());
        for tool in named.tools() {
            found.files.extend(tool.canonicalize());
            let program = tool.to_str()?;
            let printed = match tool_name(tool) {
                "python" | "pypy" => {
                    let flags = python_flags(subject, tool);
                    subject.ask(&[&[program, "-B"], &flags[..], &["-c", PYTHON]].concat())
                }
                "ruby" => subject.ask(&[program, "-e", RUBY]),
                name if is_shim(tool) && Language::of_tool(tool).is_some() => {
                    let flag = if matches!(name, "go" | "zig") { "version" } else { "--version" };
                    found.versions += &subject.ask(&[program, flag]).ok()?.stdout;
                    continue;
                }
                _ => continue,
            };
            for line in printed.ok()?.stdout.lines() {
                match line.strip_prefix("link ") {
                    Some(folder) => found.linked.push(folder.into()),
                    None => _ = places.insert(subject.launch.cwd.join(line)),
                }
            }
        }
        let (languages, cwd) = (named.languages(), &subject.launch.cwd);
        if languages.contains(&Language::Python) {
            // Where `uv run` and Poetry keep theirs.
            places.extend(cwd.ancestors().map(|folder| folder.join(".venv")));
        }
        if languages.contains(&Language::JavaScript) {
            let starts = named.started.files.iter().chain([cwd]);
            places.extend(starts.flat_map(|it| it.ancestors()).map(|it| it.join("node_modules")));
        }
        if named.building.tools.iter().any(|tool| tool_name(tool).starts_with("mvn")) {
            found.files.extend(installed_by_maven()?);
        }
        found.files.extend(shared_libraries(subject, named));
        let root = &subject.context.config.root;
        for place in BTreeSet::from_iter(places.iter().filter_map(|it| it.canonicalize().ok())) {
            // A folder that holds the config also holds what a run writes, so only its code counts.
            if root.starts_with(&place) {
                found.linked.push(place);
                continue;
            }
            let enters = |folder: &Path| {
                !["__pycache__", ".git", ".cache"].contains(&tree::name(folder))
                    && !folder.canonicalize().is_ok_and(|folder| root.starts_with(folder))
            };
            found.files.extend(tree::walk(&place, enters)?);
        }
        Some(found)
    }
}

/// The flags that keep this interpreter from some packages, if every command starts it with them.
fn python_flags(subject: Subject<'_>, python: &Path) -> Vec<&'static str> {
    let has = |argv: &Argv, flag: &str| {
        subject.launch.find(argv.program()).is_some_and(|program| program == python)
            && argv.arguments().iter().take_while(|it| it.starts_with('-')).any(|it| it == flag)
    };
    let is_given = |flag: &&str| subject.implementation.programs().all(|argv| has(argv, flag));
    ["-S", "-s", "-I"].into_iter().filter(is_given).collect()
}

/// Whether it stays the same file when a version manager changes what it starts.
fn is_shim(tool: &Path) -> bool {
    tool.parent().is_some_and(|folder| folder.ends_with("shims") || folder.ends_with(".volta/bin"))
}

/// A published version never changes, but `mvn install` replaces one. It rewrites these files then.
fn installed_by_maven() -> Option<Vec<PathBuf>> {
    let home = std::env::home_dir()?.join(".m2");
    let settings = home.join("settings.xml");
    let text = fs::read_to_string(&settings).unwrap_or_default();
    let moved = text.split("<localRepository>").skip(1).filter_map(|rest| rest.split('<').next());
    let mut files = vec![settings];
    for repository in moved.map(|path| path.trim().into()).chain([home.join("repository")]) {
        let all = tree::walk(&repository, |_| true)?.into_iter();
        files.extend(all.filter(|file| tree::name(file) == "maven-metadata-local.xml"));
    }
    Some(files)
}

/// Those that the native programs of the commands link to, where there is an `ldd` to tell.
fn shared_libraries(subject: Subject<'_>, named: &Named) -> Vec<PathBuf> {
    let is_own = |tool: &&PathBuf| Language::of_tool(tool).is_none() && tree::is_native(tool);
    let mut libraries = Vec::new();
    for program in named.started.tools.iter().filter(is_own) {
        // It fails for a program that is linked statically.
        let Ok(printed) = subject.ask(&["ldd", &program.to_string_lossy()]) else { continue };
        let paths = printed.stdout.lines().filter_map(|line| line.split_once(" => "));
        let paths = paths.filter_map(|(_, rest)| Some(rest.rsplit_once(" (")?.0));
        libraries.extend(paths.map(|path| subject.launch.cwd.join(path)));
    }
    libraries
}
