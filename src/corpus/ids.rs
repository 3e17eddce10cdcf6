//! Keeps ids unique across all corpora.

use std::collections::HashMap;
use std::sync::Arc;

use crate::model::{Case, Origin, SourceFile};

/// Every id that has been read, with its place, in a few bytes each.
#[derive(Default)]
pub struct Ids {
    places: HashMap<[u64; 2], [u32; 2]>,
    files: Vec<Arc<SourceFile>>,
}

impl Ids {
    fn key(id: &str) -> [u64; 2] {
        let hash = xxhash_rust::xxh3::xxh3_128(id.as_bytes());
        [hash as u64, (hash >> 64) as u64]
    }

    pub fn count(&self) -> usize {
        self.places.len()
    }

    pub fn contains(&self, id: &str) -> bool {
        self.places.contains_key(&Self::key(id))
    }

    /// Gives the place at which the case's id was seen before, if it was.
    pub fn insert(&mut self, case: &Case) -> Option<Origin> {
        if self.files.last().is_none_or(|last| !Arc::ptr_eq(last, &case.origin.file)) {
            self.files.push(case.origin.file.clone());
        }
        let place = [self.files.len() as u32 - 1, case.origin.line as u32];
        let [file, line] = self.places.insert(Self::key(&case.id), place)?;
        Some(Origin { file: self.files[file as usize].clone(), line: line as usize })
    }
}
