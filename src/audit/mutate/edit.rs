//! Applies a mutant to a copy. An edit that does not fit exactly is an error.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::Path;

use super::file::{Mutant, Replacement};
use super::sandbox::Sandbox;
use crate::files;
use crate::git;
use crate::model::Diagnostic;
use crate::report::text::count;

/// `home` is the original config's folder, from which a patch is found.
pub fn apply(mutant: &Mutant, sandbox: &Sandbox<'_>, home: &Path) -> Result<(), Diagnostic> {
    if let Some(name) = &mutant.patch {
        patch(&home.join(name), &sandbox.root())
            .map_err(|problem| problem.in_file(name.display()))?;
    }
    mutant.replace.iter().try_for_each(|replacement| replace(replacement, sandbox))
}

fn patch(file: &Path, root: &Path) -> Result<(), Diagnostic> {
    let mut command = git::command(root, &["apply", "--whitespace=nowarn", "--"]);
    // In a repository's subfolder, git would silently pass over the paths of a relative diff.
    command.arg(file).env("GIT_CEILING_DIRECTORIES", root.parent().unwrap_or(root));
    git::output(&mut command).map(drop)
}

fn replace(replacement: &Replacement, sandbox: &Sandbox<'_>) -> Result<(), Diagnostic> {
    if replacement.find == replacement.with {
        return Err(Diagnostic::error("`find` and `with` are the same, so nothing changes"));
    }
    let (root, mut paths) = (sandbox.root(), BTreeSet::new());
    for glob in &replacement.files {
        let files = glob.files(&root);
        if files.is_empty() {
            return Err(Diagnostic::error(format!("`{glob}` matches no file of the copy")));
        }
        paths.extend(files);
    }
    for path in paths {
        let shown = path.strip_prefix(&root).unwrap_or(&path).display().to_string();
        if !sandbox.contains(&path) {
            let problem = Diagnostic::error("it lies outside the copy, and so is never edited");
            return Err(problem.in_file(shown));
        }
        let text = files::read_text(&path, &shown, files::MAX_FILE_BYTES)?;
        let edited = replace_in(&text, replacement).map_err(|problem| problem.in_file(shown))?;
        files::write(&path, edited)?;
    }
    Ok(())
}

fn replace_in(text: &str, replacement: &Replacement) -> Result<String, Diagnostic> {
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let [find, with] = [&replacement.find, &replacement.with]
        .map(|part| part.replace("\r\n", "\n").replace('\n', ending));
    let wanted = replacement.count.map_or(1, NonZeroUsize::get);
    match text.matches(&find).count() {
        found if found == wanted => Ok(text.replace(&find, &with)),
        0 => Err(Diagnostic::error(format!("{find:?} does not occur"))),
        found => Err(Diagnostic::error(format!(
            "{find:?} occurs {}, and `count` is {wanted}",
            count(found, "time")
        ))),
    }
}
