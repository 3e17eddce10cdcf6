//! For `init --from`: the files of a corpus that has no config yet, and a format's guess at one.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::content;
use crate::files::MAX_FILE_BYTES;
use crate::model::{Diagnostic, safe};

pub struct Survey {
    folder: PathBuf,
    /// Paths from the folder, with `/`, in order.
    pub files: Vec<String>,
    /// Whether one file was named, and not its folder.
    pub is_one_file: bool,
}

impl Survey {
    pub fn of(path: &Path) -> Result<Self, Diagnostic> {
        let refuse = |cause: String| Diagnostic::error(cause).in_file(path.display());
        let found = path.metadata().map_err(|error| refuse(format!("cannot be read: {error}")))?;
        let folder = if found.is_dir() { path } else { path.parent().unwrap_or(path) };
        let visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        };
        // Links below are not followed, since suites use them to give their cases second names.
        let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(visible);
        let files = entries.flatten().filter(|entry| entry.path().is_file()).filter_map(|entry| {
            let parts = entry.path().strip_prefix(folder).ok()?.iter().map(|part| part.to_str());
            Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
        });
        match Vec::from_iter(files) {
            files if files.is_empty() => Err(refuse("holds no file".into())),
            files => Ok(Self { folder: folder.to_owned(), files, is_one_file: !found.is_dir() }),
        }
    }

    /// What is wrong with a file is for the run to say.
    pub fn text(&self, file: &str) -> Option<String> {
        content::read_text(&self.folder.join(file), file, MAX_FILE_BYTES).ok()
    }

    pub fn is_binary(&self, file: &str) -> bool {
        let bytes = content::read_bytes(&self.folder.join(file), file, MAX_FILE_BYTES);
        bytes.is_ok_and(|bytes| str::from_utf8(&bytes).is_err())
    }

    /// A name for the method, where the files give none.
    pub fn name(&self) -> String {
        let folder = self.folder.join(".").canonicalize().unwrap_or_default();
        let names = folder.iter().rev().map(|name| name.to_string_lossy());
        let is_bland = |name: &str| ["test", "tests", "testdata", "data", "cases"].contains(&name);
        names.into_iter().find(|name| !is_bland(name)).unwrap_or_default().into_owned()
    }

    /// The guess of a format with a fixed layout, if any file `is_own`.
    pub fn preset(&self, is_own: impl Fn(&str) -> bool) -> Option<Guess> {
        let own = Vec::from_iter(self.files.iter().map(String::as_str).filter(|file| is_own(file)));
        (!own.is_empty()).then(|| Guess::new(Likeness::Preset, own.len(), common_folder(&own)))
    }
}

/// The deepest folder that holds all of `files`, with its last `/`.
pub fn common_folder<'a>(files: &[&'a str]) -> &'a str {
    let first = files.first().copied().unwrap_or_default();
    let mut folders = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    folders.find(|folder| files.iter().all(|file| file.starts_with(folder))).unwrap_or_default()
}

/// The words of a name such as `expected_output`, `expectedOutput` or `x.expected`, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in name.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphanumeric() { character } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

pub fn has_word(name: &str, among: &[&str]) -> bool {
    words(name).iter().any(|word| among.contains(&word.as_str()))
}

/// `text` as a string of the config, in which `${` would name a variable.
pub fn quoted(text: &str) -> String {
    let escaped = serde_json::Value::from(text.replace("${", "$${")).to_string();
    // TOML's strings are JSON's, but for this one character.
    escaped.replace('\u{7f}', "\\u007f")
}

pub fn quoted_list<S: AsRef<str>>(texts: impl IntoIterator<Item = S>) -> String {
    format!("[{}]", Vec::from_iter(texts.into_iter().map(|it| quoted(it.as_ref()))).join(", "))
}

/// How much of a corpus a format could make out; more is later.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Files,
    Cases,
    CasesAndAnswers,
    /// The same again in a second syntax, so that the files would pass for inputs and their goldens.
    AnswersTwice,
    Preset,
}

pub struct Guess {
    pub likeness: Likeness,
    /// How many files it accounts for.
    pub files: usize,
    /// The corpus's folder, from the one that was surveyed.
    pub below: String,
    /// More keys that name a file, each from the folder that was surveyed.
    pub paths: Vec<(&'static str, String)>,
    /// The lines of the `[[corpus]]` that follow those keys.
    pub lines: String,
    /// What the user must check or fill in. Each is a comment among the lines too.
    pub doubts: Vec<String>,
}

impl Guess {
    pub fn new(likeness: Likeness, files: usize, below: &str) -> Self {
        let (paths, lines, doubts) = Default::default();
        Self { likeness, files, below: below.to_owned(), paths, lines, doubts }
    }

    pub fn line(&mut self, line: &str) {
        let _ = writeln!(self.lines, "{line}");
    }

    pub fn comment(&mut self, text: &str) {
        self.line(&format!("# {}", safe(text)));
    }

    /// Says that the next line is a guess which bears on what passes.
    pub fn check(&mut self, text: &str) {
        self.doubt(format!("CHECK: {text}"));
    }

    /// Says what could not be guessed.
    pub fn fill_in(&mut self, text: &str) {
        self.doubt(format!("FILL IN: {text}"));
    }

    fn doubt(&mut self, text: String) {
        self.comment(&text);
        self.doubts.push(text);
    }
}
