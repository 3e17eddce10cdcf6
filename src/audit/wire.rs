//! `wire_paths`: a change to what goes on the wire must move an expected value.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::change::Change;
use super::outcome::{Gate, GateOutcome, Violation, toml_string};
use super::records::{Records, content_digest};
use crate::model::{Diagnostic, Digest, Evidence};
use crate::report::text::count;

pub fn check(change: &Change<'_>) -> Result<GateOutcome, Diagnostic> {
    let (root, base_root) = (&change.config.root, &change.base.config.root);
    let (mut now, mut then, mut findings) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for glob in &change.config.audit.wire_paths {
        let mut files = glob.files(root);
        files.retain(|file| change.repo.holds(file));
        if files.is_empty() {
            findings.push(Violation::new(
                change.config.file.display(),
                format!("`{glob}` matches no file of the repository, so it guards nothing"),
                "correct it; it is relative to the config, and files that git ignores are left out",
            ));
        }
        now.extend(digests(files, root)?);
        then.extend(digests(glob.files(base_root), base_root)?);
    }
    let paths: BTreeSet<&String> = now.keys().chain(then.keys()).collect();
    let changed = Vec::from_iter(paths.iter().filter(|path| now.get(**path) != then.get(**path)));
    let moved = moved(change);
    for path in changed.iter().filter(|_| moved == 0) {
        let digest = now.get(**path).copied();
        let records = &change.records.wire_change;
        if !records.iter().any(|entry| entry.path == ***path && entry.digest == digest) {
            let outdated = records.iter().any(|entry| entry.path == ***path);
            findings.push(unexplained(path, digest, outdated));
        }
    }
    let summary = format!(
        "{} of {} changed, and {} added or changed",
        changed.len(),
        count(paths.len(), "file"),
        count(moved, "expected value")
    );
    Ok(GateOutcome { gate: Gate::WirePaths, summary, findings })
}

fn digests(files: Vec<PathBuf>, root: &Path) -> Result<Vec<(String, Digest)>, Diagnostic> {
    let name = |file: &Path| file.strip_prefix(root).unwrap_or(file).display().to_string();
    files.iter().map(|file| Ok((name(file), content_digest(file)?))).collect()
}

/// How many cases pin something that none did. A copy, a new name or a case that cannot fail does
/// not, and nor does one that nobody else will get.
fn moved(change: &Change<'_>) -> usize {
    let before: HashSet<Digest> = change.then.entries.iter().map(|entry| entry.digest).collect();
    let binding = change.now.entries.iter().filter(|entry| {
        let can_fail = entry.pins && entry.skip.is_none() && entry.reach.evidence > Evidence::None;
        can_fail
            && !before.contains(&entry.digest)
            && entry.versioned
            && entry.files().all(|file| !file.is_file() || change.repo.holds(file))
    });
    let only_unskipped = |entry| change.then.left_unread(entry) && change.untouched(entry);
    binding.filter(|entry| !only_unskipped(entry)).count()
}

fn unexplained(path: &str, digest: Option<Digest>, outdated: bool) -> Violation {
    let what = if digest.is_some() { "it changed" } else { "it was deleted" };
    let more = if outdated { "; the reason on record is for other content" } else { "" };
    let digest = digest.map(|digest| format!("digest = \"{digest}\"\n")).unwrap_or_default();
    Violation::new(
        path,
        format!("{what}, and no expected value was added or changed{more}"),
        format!(
            "add a case that pins the new bytes, which a round trip does not. If no byte changes, \
             say why in {}:",
            Records::FILE
        ),
    )
    .with_entry(format!("[[wire_change]]\npath = {}\n{digest}reason = \"\"\n", toml_string(path)))
}
