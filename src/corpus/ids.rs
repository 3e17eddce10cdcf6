//! Keeps ids unique across all corpora.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::Arc;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::model::{Case, Origin, SourceFile};

/// Every id that has been read, with its place, in a few bytes each.
#[derive(Default)]
pub struct Ids {
    /// A table for each first part of an id. The cases of a file share one, which stays in the
    /// processor's cache where a table of millions would not.
    places: Table<u64, Table<(u64, u64), [u32; 2]>>,
    count: usize,
    files: Vec<Arc<SourceFile>>,
}

type Table<K, V> = HashMap<K, V, BuildHasherDefault<Hashed>>;

/// For keys that are hashes already.
#[derive(Default)]
struct Hashed(u64);

impl Hasher for Hashed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxh3_64(bytes);
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

fn keys(id: &str) -> (u64, (u64, u64)) {
    let first = id.as_bytes().split(|byte| *byte == b'/').next().unwrap_or_default();
    let whole = xxh3_128(id.as_bytes());
    (xxh3_64(first), (whole as u64, (whole >> 64) as u64))
}

impl Ids {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn contains(&self, id: &str) -> bool {
        let (table, key) = keys(id);
        self.places.get(&table).is_some_and(|table| table.contains_key(&key))
    }

    /// Gives the place at which the case's id was seen before, if it was.
    pub fn insert(&mut self, case: &Case) -> Option<Origin> {
        if self.files.last().is_none_or(|last| !Arc::ptr_eq(last, &case.origin.file)) {
            self.files.push(case.origin.file.clone());
        }
        let place = [self.files.len() as u32 - 1, case.origin.line as u32];
        let (table, key) = keys(&case.id);
        let earlier = self.places.entry(table).or_default().insert(key, place);
        self.count += usize::from(earlier.is_none());
        let [file, line] = earlier?;
        Some(Origin { file: self.files[file as usize].clone(), line: line as usize })
    }
}
