//! The shape of the source that docs/architecture.md promises.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

fn sources(path: &Path) -> impl Iterator<Item = (PathBuf, String)> {
    let files = WalkDir::new(path).into_iter().map(|entry| entry.unwrap().into_path());
    files.filter(|file| file.extension().is_some_and(|it| it == "rs")).map(|file| {
        let text = fs::read_to_string(&file).unwrap();
        (file, text)
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first name of each path that follows `prefix`, as in `prefix::a::B` or `prefix::{a, B}`.
fn named_after<'a>(text: &'a str, prefix: &str) -> Vec<&'a str> {
    let paths = text.split(prefix).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.filter_map(|path| words(path).next()).collect()
}

/// The modules of `folder` that each of them uses, by their own names or through its `mod.rs`.
fn imports(folder: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let top = fs::read_to_string(folder.join("mod.rs")).unwrap();
    let children = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let children: BTreeMap<_, _> = children
        .map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), path))
        .filter(|(name, _)| name != "mod" && name != "tests")
        .collect();
    let mut home: BTreeMap<&str, &str> = children.keys().map(|it| (&**it, &**it)).collect();
    for export in top.split(" use ").skip(1).map(|rest| rest.split(';').next().unwrap()) {
        let mut names = words(export).filter(|word| *word != "self");
        if let Some(module) = names.next().filter(|module| children.contains_key(*module)) {
            home.extend(names.map(|name| (name, module)));
        }
    }
    let absolute = format!("crate::{}::", folder.strip_prefix("src").unwrap().display());
    let used_by = |name: &str, path: &Path| {
        let mut used = BTreeSet::new();
        for (file, text) in sources(path) {
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let mut names = named_after(code, &absolute.replace('/', "::"));
            if file == path || file == path.join("mod.rs") {
                names.extend(named_after(code, "super::"));
            }
            // `mod.rs` uses its modules, so they may use nothing that it defines itself.
            let from_top = names.iter().find(|name| **name != "super" && !home.contains_key(*name));
            assert_eq!(from_top, None, "{} and its mod.rs form a circle", file.display());
            used.extend(names.iter().filter_map(|name| home.get(name)).map(|it| it.to_string()));
        }
        used.remove(name);
        used
    };
    children.iter().map(|(name, path)| (name.clone(), used_by(name, path))).collect()
}

#[test]
fn no_modules_that_read_or_judge_cases_import_each_other_in_a_circle() {
    let tops = ["src/config", "src/corpus", "src/formats", "src/judge", "src/model"].map(Path::new);
    let modules = tops.into_iter().flat_map(sources).filter(|(file, _)| file.ends_with("mod.rs"));
    for (file, _) in modules {
        let mut left = imports(file.parent().unwrap());
        while let Some(free) =
            left.iter().find(|(_, used)| used.iter().all(|it| !left.contains_key(it)))
        {
            let name = free.0.clone();
            left.remove(&name);
        }
        assert!(left.is_empty(), "a circle beside {}, among {left:#?}", file.display());
    }
}

#[test]
fn only_formats_names_a_project_whose_corpus_it_reads() {
    for (file, text) in sources(Path::new("src")).filter(|(it, _)| !it.starts_with("src/formats")) {
        let text = text.replace("RunArgs", "").to_lowercase();
        let names = ["plutus", "runar", "rúnar", "ethereum", "bsv", "cellscript"];
        assert_eq!(names.iter().find(|name| text.contains(**name)), None, "{}", file.display());
    }
}
