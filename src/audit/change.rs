//! The working tree beside its base: what the gates on history look at.

use std::path::Path;

use super::base::Base;
use super::inventory::{Entry, Inventory};
use super::records::{Records, content_digest};
use super::repo::Repo;
use crate::config::Config;

pub struct Change<'a> {
    pub config: &'a Config,
    pub repo: &'a Repo,
    pub base: &'a Base,
    pub records: &'a Records,
    pub now: &'a Inventory,
    pub then: &'a Inventory,
}

impl Change<'_> {
    /// Whether the files of a case, from either side, are the same on the other.
    pub fn untouched(&self, entry: &Entry) -> bool {
        let (here, there) = (self.repo.top.as_path(), self.base.top());
        let same = |file: &Path| {
            let below = file.strip_prefix(there).or(file.strip_prefix(here)).unwrap_or(file);
            content_digest(&here.join(below)).ok() == content_digest(&there.join(below)).ok()
        };
        entry.files().all(|file| same(file))
    }

    /// Whether a case that was not read may still exist, in a file under a `skip_path`.
    pub fn may_be_unread(&self, id: &str) -> bool {
        match self.then.get(id) {
            Some(old) => self.now.left_unread(old),
            None => self.now.skipped_files() > 0 && self.then.skipped_files() > 0,
        }
    }
}
