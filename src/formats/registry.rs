//! The list of formats, and the config's entries checked against it.

use std::path::Path;

use super::Format;
use super::survey::{Guess, Survey};
use crate::config::{Checker, Config, Corpus};
use crate::model::{Diagnostic, Problems, suggestion};

pub const FORMATS: &[&dyn Format] = &[
    &super::vectors::Vectors,
    &super::bsv::Bsv,
    &super::golden::GoldenFiles,
    &super::plutus::Plutus,
    &super::runar::Runar,
    &super::json::JsonFiles,
    &super::command::Command,
    &super::ethereum::Ethereum,
    &super::cellscript::CellScript,
];

fn find(name: &str) -> Option<&'static dyn Format> {
    FORMATS.iter().copied().find(|format| format.name() == name)
}

/// The format of a corpus, or of a case, of a config that has loaded.
pub fn named(name: &str) -> &'static dyn Format {
    find(name).expect("loading a config checks its formats")
}

/// The format that makes the most of these files, and how. Of two that make as much, the later in
/// the list is the more particular.
pub fn guess(survey: &Survey) -> Option<(&'static str, Guess)> {
    let guesses = FORMATS.iter().filter_map(|format| Some((format.name(), format.guess(survey)?)));
    let (name, mut guess) = guesses.max_by_key(|(_, guess)| (guess.likeness, guess.files))?;
    let outside = survey.files.iter().filter(|file| !file.starts_with(&guess.below)).count();
    if outside > guess.files {
        guess.check(&format!("files outside `path`, which are not read: {outside}"));
    }
    Some((name, guess))
}

// Here, so that `config/` need not know the formats.
impl Config {
    /// Reads and checks a config, each corpus by the rules of its format.
    pub fn load(file: &Path) -> Result<Self, Problems> {
        Self::read(file, check)
    }
}

fn check(corpus: &Corpus, at: &mut Checker) {
    let Some(format) = find(&corpus.format) else {
        let hint = suggestion(&corpus.format, FORMATS.iter().map(|format| format.name()));
        let problem = Diagnostic::error(format!("unknown value `{}`", corpus.format));
        return at.report("format", problem.hint(hint));
    };
    for (key, given) in corpus.format_keys() {
        let owner = FORMATS.iter().find(|other| other.keys().contains(&key));
        if let Some(owner) = owner.filter(|_| given && !format.keys().contains(&key)) {
            let cause = format!("`{key}` belongs to format = \"{}\"", owner.name());
            at.report(key, Diagnostic::error(cause));
        } else if !given && format.name() == key {
            let cause = format!("format = \"{key}\" needs the key `{key}`");
            at.report("format", Diagnostic::error(cause));
        }
    }
    if corpus.git.is_some() && !format.has_files() {
        let cause = format!("format = \"{}\" reads no files, so `git` cannot apply", format.name());
        at.report("git", Diagnostic::error(cause));
    }
    format.check(corpus, at);
}
