//! `init`: a config, for a first vector file or for a corpus that is already there.

use std::io;
use std::path::{Path, PathBuf};

use crate::files::{self, is_taken};
use crate::formats;
use crate::formats::survey::{Survey, quoted};
use crate::model::Diagnostic;

const CONFIG: &str = include_str!("templates/project/Config.toml");
const VECTORS: &str = include_str!("templates/project/starter.json");

/// Starts a project whose config is the file `config`, and returns the files that it wrote.
pub fn init(config: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    refuse_existing(
        config,
        "add an implementation to it with `orchestrator new-adapter LANGUAGE`",
    )?;
    let vectors = config.with_file_name("vectors/starter.json");
    let mut written = Vec::new();
    // The config comes last, so that a failed `init` can be run again.
    for (path, text) in [(vectors, VECTORS), (config.to_owned(), CONFIG)] {
        if !is_taken(&path) {
            files::write(&path, text)?;
            written.push(path);
        }
    }
    Ok(written)
}

/// The `[[corpus]]` that `init --from` wrote, and what in it the user must check or fill in.
pub struct Guessed {
    pub table: String,
    pub doubts: Vec<String>,
}

/// Starts a project for the corpus at `path`.
pub fn init_from(config: &Path, path: &Path) -> Result<Guessed, Diagnostic> {
    refuse_existing(
        config,
        "write the guess to another file with --config, and copy its [[corpus]]",
    )?;
    let survey = Survey::of(path)?;
    let (format, guess) = formats::guess(&survey).ok_or_else(|| {
        Diagnostic::error("holds nothing that looks like cases, so nothing was written")
            .in_file(path.display())
            .hint("run `orchestrator init`, and describe it as docs/own-corpus.md shows")
    })?;
    let mut table = format!("[[corpus]]\nformat = {}\n", quoted(format));
    for (key, below) in [("path", guess.below)].into_iter().chain(guess.paths) {
        let spelled = from_config(config, &path.join(below))
            .map_err(|error| Diagnostic::error(error).in_file(path.display()))?;
        table += &format!("{key} = {}\n", quoted(&spelled));
    }
    table += &guess.lines;
    // The template's first paragraph is its heading, and its last is about implementations.
    let [heading, implementations] =
        [CONFIG.split("\n\n").next(), CONFIG.rsplit("\n\n").next()].map(Option::unwrap_or_default);
    files::write(config, format!("{heading}\n\n{table}\n{implementations}"))?;
    Ok(Guessed { table, doubts: guess.doubts })
}

/// A path that was typed in the current folder, as the config must spell it.
fn from_config(config: &Path, path: &Path) -> io::Result<String> {
    let (config, whole) = (std::path::absolute(config)?, std::path::absolute(path)?);
    let folder = config.parent().unwrap_or(&config);
    let path = whole.strip_prefix(folder).unwrap_or(&whole).components().collect::<PathBuf>();
    match path.to_str() {
        None => Err(io::Error::other("a config cannot hold this path, as it is not UTF-8")),
        Some("") => Ok(".".into()),
        Some(path) => Ok(path.into()),
    }
}

fn refuse_existing(config: &Path, hint: &str) -> Result<(), Diagnostic> {
    let problem = Diagnostic::error("exists already, so nothing was written");
    if is_taken(config) { Err(problem.in_file(config.display()).hint(hint)) } else { Ok(()) }
}
