//! Files under a `skip_path`. They may be broken, so they are compared as bytes.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::change::Change;
use super::inventory::Inventory;
use super::records::content_digest;
use crate::config::{Config, PathRules, Suite};
use crate::model::Digest;

/// Of a file's content, or of none if it is gone.
pub fn digest(path: &Path) -> Digest {
    content_digest(path).unwrap_or_else(|_| Digest::of(""))
}

/// The files that were edited, and not read as cases on both sides: each by its path from the
/// config's folder, with its digest now.
pub fn edited(change: &Change<'_>) -> BTreeMap<String, Digest> {
    let (config, here, there) = (change.config, change.repo.top.as_path(), change.base.top());
    let below = |file: &Path| -> Option<PathBuf> {
        let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        Some(file.strip_prefix(there).or(file.strip_prefix(here)).ok()?.to_owned())
    };
    let read = |inventory: &Inventory| -> HashSet<PathBuf> {
        let files: HashSet<_> = inventory.entries.iter().flat_map(|entry| entry.files()).collect();
        files.into_iter().filter_map(|file| below(file)).collect()
    };
    let (read_now, read_then) = (read(change.now), read(change.then));
    let skipped = skipped(change).into_iter().filter_map(|file| below(file));
    // A new file holds only new cases.
    let skipped = skipped.filter(|file| there.join(file).exists());
    // These include goldens, which the `skip_path` need not name.
    let unread = change.then.entries.iter().filter(|old| change.now.left_unread(old));
    let of_cases = unread.flat_map(|old| old.files()).filter_map(|file| below(file));
    let files: HashSet<PathBuf> = skipped.chain(of_cases).collect();
    let unseen = files.iter().filter(|it| !(read_now.contains(*it) && read_then.contains(*it)));
    let edited = unseen.filter_map(|file| {
        let now = digest(&here.join(file));
        (now != digest(&there.join(file))).then(|| (from_config(config, &here.join(file)), now))
    });
    edited.collect()
}

/// The files of today's corpora that a `skip_path` covers, today or at the base.
fn skipped<'a>(change: &Change<'a>) -> Vec<&'a PathBuf> {
    let config = change.config;
    let rules = [config, &change.base.config].map(|it| PathRules::new(it, &Suite::everything()));
    let mut skipped = Vec::new();
    for corpus in &config.corpora {
        let Ok(root) = config.root.join(&corpus.path).canonicalize() else { continue };
        let files = change.repo.files.range(root.clone()..);
        skipped.extend(
            files
                .take_while(|file| file.starts_with(&root))
                .filter(|file| rules.iter().any(|rules| rules.skips(&from_config(config, file)))),
        );
    }
    skipped
}

fn from_config(config: &Config, file: &Path) -> String {
    let mut folders = config.root.ancestors().enumerate();
    let path = folders.find_map(|(ups, folder)| {
        Some(format!("{}{}", "../".repeat(ups), file.strip_prefix(folder).ok()?.display()))
    });
    path.unwrap_or_else(|| file.display().to_string())
}
