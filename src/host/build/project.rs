//! The user's code that an implementation may reach, though its entry does not name it.
//!
//! An interpreter cannot say beforehand what a program will import. So every file of its language
//! in the repository is watched, and in any folder outside that the code names.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use super::language::{Language, is_lock_file};
use super::named::{MAX_SCRIPT_BYTES, Named, words};
use super::{Subject, tree};
use crate::config::{Argv, Implementation};

/// The top of the repository, or else the config's folder.
pub fn top(root: &Path) -> &Path {
    root.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(root)
}

/// Where an entry's commands lead within its own folder: `dist` for `node dist/main.js`.
pub fn started_from(root: &Path, entry: &Implementation) -> BTreeSet<PathBuf> {
    let Ok(cwd) = root.join(&entry.cwd).canonicalize() else { return BTreeSet::new() };
    let all = entry.programs().flat_map(Argv::words).flat_map(|word| words(word));
    let first = all.filter_map(|word| {
        match Path::new(word).components().find(|part| *part != Component::CurDir)? {
            Component::Normal(first) => Some(cwd.join(first)),
            _ => None,
        }
    });
    first.collect()
}

/// What is not this implementation's code: the corpora, and the programs of other implementations.
fn foreign(subject: Subject<'_>, named: &Named) -> BTreeSet<PathBuf> {
    let (config, cwd) = (&subject.context.config, &subject.launch.cwd);
    let is_apart = |other: &&Implementation| {
        let theirs = config.root.join(&other.cwd);
        !theirs.starts_with(cwd) && !cwd.starts_with(theirs)
    };
    let others = config.implementations.iter().filter(is_apart);
    let started = others.flat_map(|other| {
        let paths = started_from(&config.root, other).into_iter();
        // A folder that nothing builds holds code that others may share.
        paths.filter(|path| other.build.is_some() || path.is_file())
    });
    let corpora = config.corpora.iter().map(|corpus| config.root.join(&corpus.path));
    let holds_ours =
        |path: &PathBuf| cwd.starts_with(path) || named.files().any(|file| file.starts_with(path));
    let corpora = corpora.filter_map(|path| path.canonicalize().ok());
    started.chain(corpora).filter(|path| !holds_ours(path)).collect()
}

/// The files and folders that a source or a manifest has the path of.
fn references(file: &Path, cwd: &Path) -> BTreeSet<PathBuf> {
    let text = String::from_utf8_lossy(&tree::head(file, MAX_SCRIPT_BYTES)).into_owned();
    let quoted = text.split(['"', '\'']).filter(|part| !part.contains('\n'));
    // A bare word is more likely a name in the code, and `/` or `/tmp` a piece of some other path.
    let is_path = |word: &&str| match word.strip_prefix('/') {
        Some(rest) => rest.trim_matches('/').contains('/') && !word.starts_with("//"),
        None => word.contains(['/', '.']),
    };
    let paths = words(&text).into_iter().filter(|word| word.contains('/')).chain(quoted);
    let mut found = BTreeSet::new();
    for word in BTreeSet::from_iter(paths.filter(is_path)) {
        for base in file.parent().into_iter().chain([cwd]) {
            let path = base.join(word);
            // An import may leave out the extension, or say `.js` for `.ts`.
            let completed = path.with_extension(tree::extension(file));
            found.extend([path, completed].iter().filter_map(|path| path.canonicalize().ok()));
        }
    }
    found.retain(|path| !["/dev", "/proc", "/sys"].iter().any(|system| path.starts_with(system)));
    found
}

#[derive(Default)]
pub struct Reach {
    pub code: BTreeSet<PathBuf>,
    /// Other files that the code has the path of.
    pub data: BTreeSet<PathBuf>,
    /// Other files in a folder of code, or below one, such as the tables of a package.
    pub beside: Vec<PathBuf>,
}

/// Nothing if there is too much to look at. `linked` are the folders of libraries installed by path.
pub fn reach(subject: Subject<'_>, named: &Named, linked: &[PathBuf]) -> Option<Reach> {
    let (root, cwd) = (&subject.context.config.root, &subject.launch.cwd);
    let (top, languages, foreign) = (top(root), named.languages(), foreign(subject, named));
    let is_code = |file: &Path| languages.iter().any(|language| language.may_use(file));
    let manifests = languages.iter().flat_map(|language| language.manifests());
    let manifests = Vec::from_iter(manifests.map(|name| cwd.join(name)));
    let mut unread = Vec::from_iter(named.files().chain(&manifests).cloned());
    unread.retain(|file| is_code(file) || tree::extension(file) == "sh");
    let mut folders = BTreeSet::from_iter(linked.iter().chain(&named.started.folders).cloned());
    let built_from = named.building.folders.iter().filter(|folder| !top.starts_with(folder));
    folders.extend(built_from.filter(|folder| !tree::is_tools_folder(folder)).cloned());
    folders.extend(cwd.canonicalize().into_iter().chain([top.to_owned()]));
    let (mut reach, mut read) = (Reach::default(), BTreeSet::new());
    while let Some(file) = unread.pop() {
        if is_lock_file(&file) || !read.insert(file.clone()) {
            continue;
        }
        for path in references(&file, cwd) {
            if path.is_dir() {
                folders.extend((!top.starts_with(&path)).then_some(path));
            } else if is_code(&path) {
                folders.extend(path.parent().filter(|it| !top.starts_with(it)).map(PathBuf::from));
                unread.extend(Language::of_source(&path).map(|_| path.clone()));
                reach.code.insert(path);
            } else if path.is_file() && !["", "log"].contains(&tree::extension(&path)) {
                reach.data.insert(path);
            }
        }
    }
    let enters = |folder: &Path| {
        !(tree::name(folder).starts_with('.')
            || tree::is_tools_folder(folder)
            || foreign.contains(folder))
    };
    for folder in folders.iter().filter(|_| !languages.is_empty()) {
        for file in tree::walk(folder, enters)?.into_iter().filter(|it| !foreign.contains(it)) {
            match is_code(&file) {
                true => _ = reach.code.insert(file),
                false => reach.beside.push(file),
            }
        }
    }
    // The folders that hold the config also hold what a run writes.
    let of_code = reach.code.iter().filter_map(|file| file.parent());
    let of_code = BTreeSet::from_iter(of_code.filter(|folder| !root.starts_with(folder)));
    let is_resources = |folder: &Path| folder.ends_with("main/resources");
    reach.beside.retain(|file| {
        tree::extension(file) != "log"
            && file.ancestors().any(|folder| of_code.contains(folder) || is_resources(folder))
    });
    Some(reach)
}
