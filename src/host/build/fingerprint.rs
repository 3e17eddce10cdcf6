//! Everything that an implementation's answers are known to depend on, as digests.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::installed::Installed;
use super::language::{self, Language};
use super::{Named, Subject, project, script, tree};
use crate::config::Implementation;
use crate::model::{Digest, Fingerprint, wildcard_matches};

/// Variables that differ from one terminal, login or CI job to the next, and steer no program.
const PASSING_VARIABLES: &str = "_ PWD OLDPWD SHLVL COLUMNS LINES TERM* COLORTERM NO_COLOR \
    CLICOLOR* DISPLAY WAYLAND_DISPLAY XAUTHORITY WINDOW* TMUX* STY SSH_* GPG_TTY XDG_SESSION_* \
    DBUS_* *_SESSION_ID *_WINDOW_ID GNOME_TERMINAL_* VSCODE_* DIRENV_* HOSTNAME MAKEFLAGS \
    MAKELEVEL MAKE_TERM* MFLAGS INVOCATION_ID JOURNAL_STREAM GITHUB_* RUNNER_* ACTIONS_* CI_* SLURM*";

/// A fingerprint, and the parts of it that a build needs to know.
pub struct Survey {
    pub named: Named,
    pub fingerprint: Fingerprint,
    /// Of what a build only reads. If this changes during one, nobody knows what was built.
    pub inputs: Digest,
    /// Of all the files that the entry names and of the build's tools. A build may write some.
    pub means: Digest,
}

/// Files, each with the digest of its content or its status.
type Digests = BTreeMap<PathBuf, Digest>;

fn digest_of(files: &Digests, more: &str) -> Digest {
    let mut hasher = blake3::Hasher::new();
    for (path, digest) in files {
        hasher.update(path.as_os_str().as_encoded_bytes()).update(b"\0").update(digest.as_bytes());
    }
    hasher.update(more.as_bytes()).finalize().into()
}

fn add_contents<'a>(to: &mut Digests, files: impl IntoIterator<Item = &'a PathBuf>) {
    for file in files {
        to.entry(file.clone()).or_insert_with(|| tree::content(file));
    }
}

fn is_script(file: &Path) -> bool {
    Language::of_source(file).is_some()
        || script::is_shell_script(file)
        || !script::interpreter(file).is_empty()
}

impl Survey {
    /// Looking beyond what the entry names takes time, so it is done only if work may be skipped.
    pub fn take(subject: Subject<'_>) -> Result<Self, String> {
        let Implementation { command, exec, build, env, cwd, url, .. } = subject.implementation;
        let mut entry = serde_json::json!([command, exec, build, env, cwd]).to_string();
        entry.extend(url.as_ref().map(|url| url.0.as_str()));
        let named = Named::find(subject);
        let products = Products::of(subject, &named);
        let mut files = Digests::new();
        add_contents(&mut files, named.sources.iter().chain(&named.started.files));
        let mut fingerprint = Fingerprint {
            named: named_digest(subject, &files, &entry),
            portable: Some(portable(subject, &named, &products)),
            whole: None,
        };
        add_contents(&mut files, &named.building.files);
        let tools = named.building.tools.iter().map(|tool| tree::status(tool).to_string());
        let means = digest_of(&files, &String::from_iter(tools));
        let mut read = named.sources.clone();
        read.extend(named.files().filter(|file| is_script(file)).cloned());
        let settings = entry + &environment(subject) + &toolchain_version(subject)?;
        let may_skip = !subject.implementation.runs_elsewhere()
            && (subject.implementation.scrutiny.cached || may_skip_build(subject, &named));
        if may_skip && let Some(versions) = look_around(subject, &named, &mut files, &mut read) {
            let whole = digest_of(&files, &(versions + &settings));
            fingerprint.whole = is_understood(subject, &named).then_some(whole);
        }
        let top = project::top(&subject.context.config.root);
        let may_be_written = |file: &PathBuf| {
            products.has(file)
                || language::is_lock_file(file)
                || is_installed(file, top) && !named.sources.contains(file)
        };
        files.retain(|file, _| read.contains(file) && !may_be_written(file));
        Ok(Self { inputs: digest_of(&files, &settings), means, fingerprint, named })
    }
}

/// Whether the fingerprint, and not the build's own tool, decides if there is anything to build.
pub fn may_skip_build(subject: Subject<'_>, named: &Named) -> bool {
    let Implementation { build, sources, .. } = subject.implementation;
    build.is_some() && !sources.is_empty() && !named.has_incremental_build()
}

fn named_digest(subject: Subject<'_>, files: &Digests, entry: &str) -> Digest {
    let root = &subject.context.config.root;
    let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
    digest_of(&files.iter().map(|(path, digest)| (relative(path), *digest)).collect(), entry)
}

fn environment(subject: Subject<'_>) -> String {
    let is_passing = |name: &str| {
        !subject.implementation.env.contains_key(name)
            && PASSING_VARIABLES.split(' ').any(|glob| wildcard_matches(glob, name))
    };
    let mut variables = subject.launch.variables();
    variables.retain(|name, _| !is_passing(name));
    format!("{variables:?}")
}

fn toolchain_version(subject: Subject<'_>) -> Result<String, String> {
    let Implementation { toolchain, build, scrutiny, startup_timeout, .. } = subject.implementation;
    let Some(command) = toolchain.as_ref().filter(|_| build.is_some() || scrutiny.cached) else {
        return Ok(String::new());
    };
    subject.output_of(command, startup_timeout.0).map(|printed| printed.stdout + &printed.stderr)
}

/// Adds the files that the entry does not name, and to `read` those that are the user's code.
/// Gives the versions of tools, or nothing if something could not be seen.
fn look_around(
    subject: Subject<'_>,
    named: &Named,
    files: &mut Digests,
    read: &mut BTreeSet<PathBuf>,
) -> Option<String> {
    let mut installed = Installed::find(subject, named)?;
    let root = &subject.context.config.root;
    let top = project::top(root);
    for folder in named.started.folders.iter().filter(|folder| !root.starts_with(folder)) {
        let found = tree::walk(folder, |folder| !tree::is_tools_folder(folder))?;
        match folder.starts_with(top) {
            true => add_contents(files, &found),
            false => installed.files.extend(found),
        }
    }
    // All that an incremental tool read has gone into the program that it made.
    if !(named.has_incremental_build() && is_built_natively(subject)) {
        let reach = project::reach(subject, named, &installed.linked)?;
        add_contents(files, reach.code.iter().chain(&reach.data));
        installed.files.extend(reach.beside);
        if may_skip_build(subject, named) {
            let is_installed = |file: &Path| file.iter().any(|part| part == "node_modules");
            read.extend(
                reach.code.into_iter().filter(|it| it.starts_with(top) && !is_installed(it)),
            );
        }
    }
    for file in installed.files {
        files.entry(file).or_insert_with_key(|file| tree::status(file));
    }
    Some(installed.versions)
}

fn is_built_natively(subject: Subject<'_>) -> bool {
    let is_native = |program: &str| {
        program.contains('/')
            && subject.launch.find(program).is_some_and(|path| {
                Language::of_tool(&path).is_none()
                    && !script::is_shell(&path)
                    && tree::is_native(&path)
            })
    };
    subject.implementation.build.is_some()
        && subject.implementation.programs().all(|argv| is_native(argv.program()))
}

/// Whether there is reason to think that the watched files are all of its code. There is none for
/// `docker run image`, or a script in a language that is not known here, until `sources` says so.
fn is_understood(subject: Subject<'_>, named: &Named) -> bool {
    if !subject.implementation.sources.is_empty() {
        return named.unmatched.is_empty();
    }
    let runs_known_script = named.started.files.iter().any(|it| Language::of_source(it).is_some())
        && named.started.tools.iter().any(|tool| Language::of_tool(tool).is_some());
    runs_known_script || is_built_natively(subject)
}

/// What the build is taken to make: the places that the commands start from, and that hold no source.
struct Products(BTreeSet<PathBuf>);

impl Products {
    fn of(subject: Subject<'_>, named: &Named) -> Self {
        let Subject { context, implementation, .. } = subject;
        let mut places = project::started_from(&context.config.root, implementation);
        places.extend(named.started.files.iter().cloned());
        places.retain(|place| {
            implementation.build.is_some() && !named.sources.iter().any(|it| it.starts_with(place))
        });
        Self(places)
    }

    fn has(&self, file: &Path) -> bool {
        file.ancestors().any(|place| self.0.contains(place))
    }
}

fn is_installed(file: &Path, top: &Path) -> bool {
    file.ancestors().take_while(|folder| !top.starts_with(folder)).any(tree::is_tools_folder)
}

/// Has no path, no line end and nothing built in it, since those differ between machines.
fn portable(subject: Subject<'_>, named: &Named, products: &Products) -> Digest {
    let top = project::top(&subject.context.config.root);
    // A program from elsewhere, such as a launcher that pip wrote, is this machine's own.
    let is_own_script = |file: &&PathBuf| {
        is_script(file) && (file.starts_with(top) || Language::of_source(file).is_some())
    };
    let scripts = named.started.files.iter().chain(&named.building.files).filter(is_own_script);
    let mut files = BTreeSet::from_iter(scripts.filter(|file| !products.has(file)));
    files.extend(&named.sources);
    files.retain(|file| !language::is_compiled(file) && !is_installed(file, top));
    let mut digests = Vec::from_iter(files.into_iter().map(|file| {
        let mut hasher = blake3::Hasher::new();
        for line in fs::read(file).unwrap_or_default().split(|byte| *byte == b'\n') {
            hasher.update(line.strip_suffix(b"\r").unwrap_or(line)).update(b"\n");
        }
        format!("{} {}", tree::name(file), hasher.finalize())
    }));
    digests.sort();
    Digest::of(digests.join("\n") + &subject.implementation.written)
}
