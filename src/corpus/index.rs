//! Which files hold which ids, so that one case of a large corpus is found without reading the rest.
//! A file that is missing, damaged or cannot be written is no error.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::config::Config;
use crate::files;
use crate::model::Case;

/// A smaller corpus is read about as quickly as its index would be.
const MIN_CASES: usize = 10_000;
const HASH_DIGITS: usize = 8;

/// By each file's name in messages.
#[derive(Default, Serialize, Deserialize)]
pub struct Index(BTreeMap<String, Entry>);

#[derive(PartialEq, Serialize, Deserialize)]
struct Entry {
    path: PathBuf,
    stamp: Option<(u64, SystemTime)>,
    /// A [`hash`] for each case, with nothing between them.
    names: String,
}

/// Of the last part of an id, since a user may leave out the others.
fn hash(id: &str) -> String {
    let name = id.rsplit('/').next().unwrap_or(id);
    hex::encode(&xxh3_64(name.as_bytes()).to_le_bytes()[..HASH_DIGITS / 2])
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

impl Index {
    /// Other settings can give the same files other ids.
    fn path(config: &Config) -> PathBuf {
        let settings = format!("{} {:?}", env!("CARGO_PKG_VERSION"), config.corpora);
        config.state_folder().join(format!("index/{:016x}", xxh3_64(settings.as_bytes())))
    }

    pub fn load(config: &Config) -> Self {
        let text = std::fs::read_to_string(Self::path(config)).unwrap_or_default();
        serde_json::from_str(&text).unwrap_or_default()
    }

    /// The files that had no case that ends in `id`, and have not changed since.
    pub fn lacking(&self, id: &str) -> HashSet<String> {
        let wanted = hash(id);
        let lacks = |entry: &Entry| {
            !entry.names.contains(&wanted)
                && entry.stamp.is_some()
                && entry.stamp == stamp(&entry.path)
        };
        self.0.iter().filter(|(_, entry)| lacks(entry)).map(|(file, _)| file.clone()).collect()
    }

    pub fn note(&mut self, case: &Case) {
        let file = &case.origin.file;
        let entry = match self.0.get_mut(&file.shown) {
            Some(entry) => entry,
            None => self.0.entry(file.shown.clone()).or_insert(Entry {
                path: file.path.clone(),
                stamp: stamp(&file.path),
                names: String::new(),
            }),
        };
        entry.names += &hash(&case.id);
    }

    /// Takes in the files that were just read, and saves what that changes.
    pub fn update(&mut self, config: &Config, read: Self) {
        let changed = read.0.iter().any(|(file, entry)| self.0.get(file) != Some(entry));
        self.0.extend(read.0);
        let cases = self.0.values().map(|entry| entry.names.len() / HASH_DIGITS).sum::<usize>();
        if changed
            && cases >= MIN_CASES
            && let Ok(text) = serde_json::to_vec(self)
        {
            let _ = files::write_unsynced(&Self::path(config), &text);
        }
    }
}
