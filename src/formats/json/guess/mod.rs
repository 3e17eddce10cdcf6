//! Guesses `[corpus.json]` from what data files hold.

mod lists;
mod roles;
mod vocabulary;

use std::collections::{BTreeMap, BTreeSet};

use self::lists::Path;
use crate::config::json_cases::Syntax;
use crate::formats::survey::{Guess, Likeness, Survey, common_folder, quoted, quoted_list};
use crate::formats::syntax::Document;
use crate::json::Pointer;

/// How much text of one syntax is looked at.
const SAMPLE_BYTES: usize = 64 << 20;
const MAX_GLOBS: usize = 10;

pub fn guess(survey: &Survey) -> Option<Guess> {
    let syntaxes = [
        ("toml", Syntax::Toml),
        ("yaml", Syntax::Yaml),
        ("ndjson", Syntax::Ndjson),
        ("json", Syntax::Json),
    ];
    let guesses = syntaxes.into_iter().filter_map(|(name, syntax)| in_syntax(survey, name, syntax));
    let mut guesses = Vec::from_iter(guesses);
    guesses.sort_by_key(|guess| (guess.likeness, guess.files));
    let mut best = guesses.pop()?;
    let is_twin = |other: &Guess| (other.likeness, other.files) == (best.likeness, best.files);
    if best.likeness == Likeness::CasesAndAnswers && guesses.last().is_some_and(is_twin) {
        best.likeness = Likeness::AnswersTwice;
        best.check("as many files in another syntax hold cases too, and are not read");
    }
    Some(best)
}

fn in_syntax(survey: &Survey, name: &str, syntax: Syntax) -> Option<Guess> {
    let has_extension = |file: &&str| {
        syntax.extensions().iter().any(|extension| file.to_ascii_lowercase().ends_with(extension))
    };
    let files = Vec::from_iter(survey.files.iter().map(String::as_str).filter(has_extension));
    let (mut documents, mut bytes) = (Vec::new(), 0);
    let mut unread = files.as_slice();
    while let (Some((file, rest)), true) = (unread.split_first(), bytes < SAMPLE_BYTES) {
        let text = survey.text(file);
        bytes += text.as_ref().map_or(0, String::len);
        documents.extend(text.and_then(|text| Some((*file, Document::read(syntax, text).ok()?))));
        unread = rest;
    }

    // Each file votes for the list that most looks like its cases.
    let mut votes: BTreeMap<Path, (bool, Vec<_>)> = BTreeMap::new();
    for (file, document) in &documents {
        let Some(list) = lists::find(document.json.node()).into_iter().next() else { continue };
        let (has_answers, voters) = votes.entry(list.path).or_default();
        *has_answers |= list.has_answers;
        voters.push((*file, document));
    }
    let (path, (has_answers, voters)) =
        votes.into_iter().max_by_key(|(_, (has_answers, voters))| (*has_answers, voters.len()))?;

    let own = Vec::from_iter(voters.iter().map(|(file, _)| *file).chain(unread.iter().copied()));
    let below = common_folder(&own);
    let likeness = if has_answers { Likeness::CasesAndAnswers } else { Likeness::Cases };
    let mut guess = Guess::new(likeness, own.len(), below);
    guess.line(&format!("method = {}  # what the adapters are asked", quoted(&survey.name())));
    guess.line("\n[corpus.json]");
    if syntax != Syntax::Json {
        guess.line(&format!("syntax = {}", quoted(name)));
    }
    let is_own = BTreeSet::from_iter(&own);
    let strays = files.iter().filter(|file| file.starts_with(below) && !is_own.contains(file));
    leave_out(&Vec::from_iter(strays.copied()), &own, below, &mut guess);
    let spelled = |path: Path| Pointer::new(path).to_string();
    for other in lists::find(voters[0].1.json.node()).into_iter().skip(1).take(5) {
        guess.check(&format!(
            "{} is not read. If it holds cases, it needs a [[corpus]] of its own",
            spelled(other.path)
        ));
    }
    let mut rows = Vec::new();
    voters.iter().for_each(|(_, document)| lists::rows(document.json.node(), &path, &mut rows));
    guess.line(&format!("cases = {}", quoted(&spelled(path))));
    roles::assign(rows, &mut guess);
    Some(guess)
}

/// Writes `files`, where a few globs tell the `own` files from the `strays`.
fn leave_out(strays: &[&str], own: &[&str], below: &str, guess: &mut Guess) {
    if strays.is_empty() {
        return;
    }
    let by_name = |file: &&str| globset::escape(&file[below.len()..]);
    let by_folder = |file: &&str| {
        let folder = &file[below.len()..file.rfind('/').map_or(0, |slash| slash + 1)];
        format!("{}*.{}", globset::escape(folder), file.rsplit('.').next().unwrap_or_default())
    };
    let globs = Some(BTreeSet::from_iter(own.iter().map(by_folder)))
        .filter(|globs| !strays.iter().any(|stray| globs.contains(&by_folder(stray))))
        .unwrap_or_else(|| own.iter().map(by_name).collect());
    let count = strays.len();
    if globs.len() <= MAX_GLOBS {
        guess.check(&format!("files that have another shape, and are not read: {count}"));
        guess.line(&format!("files = {}", quoted_list(globs)));
    } else {
        guess.check(&format!("files that have another shape: {count}. `files` can leave them out"));
    }
}
