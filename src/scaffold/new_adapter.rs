//! `new-adapter`: a working adapter, and its entry in the config.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Language;
use crate::config::{Document, Implementation};
use crate::files::{self, MAX_FILE_BYTES, is_taken};
use crate::model::{Diagnostic, Problems};

/// What [`new_adapter`] did.
#[derive(Debug)]
pub struct NewAdapter {
    pub written: Vec<PathBuf>,
    /// The file to edit.
    pub handlers: PathBuf,
    /// The suites that list their implementations, and so leave this one out.
    pub left_out_of: Vec<String>,
}

/// As much of a config as is needed here: the rest may be unfinished, or need variables that are unset.
#[derive(Deserialize)]
struct Outline {
    #[serde(default)]
    implementation: Vec<Entry>,
    #[serde(default)]
    suite: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    id: String,
    implementations: Option<Vec<String>>,
}

/// Writes `adapters/<id>/` beside the file `config`, and adds it to that file.
pub fn new_adapter(config: &Path, language: &Language, id: &str) -> Result<NewAdapter, Problems> {
    if !is_taken(config) {
        let missing = Diagnostic::error("does not exist").in_file(config.display());
        return Err(missing
            .hint("run `orchestrator init` first, or name a config with --config")
            .into());
    }
    let outline: Outline = Document::open(config)?.read(false, |_, _| {})?;
    let folder = config.with_file_name("adapters").join(id);
    check_free(id, &outline, config, &folder).map_err(|problem| {
        let advice =
            format!("give another id, as in `orchestrator new-adapter {0} {0}-2`", language.name);
        problem.hint(advice)
    })?;
    let extended = with_entry(config, &entry(language, id))?;

    let write = |(name, text): &(&str, &str)| {
        let path = folder.join(name);
        files::write(&path, text).map(|()| path)
    };
    let written = [&language.handlers, &language.protocol]
        .into_iter()
        .chain(language.others)
        .map(write)
        .collect::<Result<Vec<_>, _>>();
    let written = written
        .and_then(|written| files::write(config, extended).map(|()| written))
        .inspect_err(|_| {
            // The folder is ours, and would be in the way of a second try.
            let _ = fs::remove_dir_all(&folder);
        })?;

    let leaves_out = |suite: &Entry| {
        suite.implementations.as_ref().is_some_and(|ids| ids.iter().all(|other| other != id))
    };
    Ok(NewAdapter {
        written,
        handlers: folder.join(language.handlers.0),
        left_out_of: outline.suite.into_iter().filter(leaves_out).map(|suite| suite.id).collect(),
    })
}

fn check_free(id: &str, outline: &Outline, config: &Path, folder: &Path) -> Result<(), Diagnostic> {
    if !Implementation::is_valid_id(id) {
        return Err(Diagnostic::error(format!(
            "{id:?} cannot be an id: use letters and digits, and after the first also - _ . + @; `all` is reserved"
        )));
    }
    // Ids name folders, and some file systems ignore letter case.
    if let Some(other) =
        outline.implementation.iter().find(|other| other.id.to_lowercase() == id.to_lowercase())
    {
        return Err(Diagnostic::error(format!("has an implementation `{}` already", other.id))
            .in_file(config.display()));
    }
    if is_taken(folder) {
        return Err(
            Diagnostic::error("exists already, so nothing was written").in_file(folder.display())
        );
    }
    Ok(())
}

/// A starter's command is written for Unix, and some words differ on Windows.
fn for_this_system<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let on_windows = |word| match word {
        "python3" => "python",
        "adapter" => "adapter.exe",
        "target/classes:target/dependency/*" => "target/classes;target/dependency/*",
        word => word,
    };
    match words {
        _ if !cfg!(windows) => words.to_vec(),
        ["sh", "build.sh"] => vec!["zig", "build-exe", "handlers.zig", "--name", "adapter"],
        _ => words.iter().copied().map(on_windows).collect(),
    }
}

fn entry(language: &Language, id: &str) -> String {
    let cwd = format!("adapters/{id}");
    let owned =
        |words: &[&str]| Vec::from_iter(for_this_system(words).into_iter().map(str::to_owned));
    let lists = [
        ("requires", owned(language.requires)),
        ("build", owned(language.build)),
        ("sources", language.sources.iter().map(|glob| format!("{cwd}/{glob}")).collect()),
        ("command", owned(language.command)),
    ];
    let lines = lists.into_iter().filter(|(_, list)| !list.is_empty());
    let lines = lines.map(|(key, list)| format!("{key} = {}\n", toml::Value::from(list)));
    format!("[[implementation]]\nid = \"{id}\"\ncwd = \"{cwd}\"\n{}", lines.collect::<String>())
}

/// The config's own bytes, then `entry`. Printing it anew would lose its line ends and byte order mark.
fn with_entry(config: &Path, entry: &str) -> Result<String, Diagnostic> {
    let shown = config.display().to_string();
    let old =
        String::from_utf8_lossy(&files::read_bytes(config, &shown, MAX_FILE_BYTES)?).into_owned();
    let gap = if old.ends_with('\n') { "\n" } else { "\n\n" };
    let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let new = old + &(gap.to_owned() + entry).replace('\n', line_end);
    match new.trim_start_matches(files::BYTE_ORDER_MARK).parse::<toml::Table>() {
        Ok(_) => Ok(new),
        Err(_) => Err(Diagnostic::error(
            "has its implementations in an inline array, to which a table cannot be added",
        )
        .in_file(shown)
        .hint("write each as an [[implementation]] table")),
    }
}
