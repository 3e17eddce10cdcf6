//! What the hosts of a run have in common.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use super::clock::Stop;
use super::process::Reaper;
use super::turns::Turns;
use crate::config::Config;
use crate::model::Diagnostic;
use crate::store::Recording;

pub struct Context {
    pub config: Config,
    pub reaper: Arc<Reaper>,
    pub stop: Stop,
    /// The cap on busy processes.
    pub jobs: usize,
    pub(super) turns: Turns,
    recordings: Mutex<HashMap<PathBuf, Result<Arc<Recording>, Diagnostic>>>,
}

impl Context {
    /// Without `jobs`, the cap is the number of cores, or the most `workers` that one asks for.
    pub fn new(
        config: &Config,
        jobs: Option<NonZeroUsize>,
        stop: &Stop,
    ) -> Result<Arc<Self>, Diagnostic> {
        let wanted =
            config.implementations.iter().filter_map(|implementation| implementation.workers);
        let jobs = jobs
            .or_else(|| wanted.chain(thread::available_parallelism()).max())
            .map_or(1, NonZeroUsize::get);
        let reaper = Reaper::start().map_err(|error| {
            Diagnostic::error(format!("the orchestrator cannot start a process: {error}"))
        })?;
        Ok(Arc::new(Self {
            config: config.clone(),
            reaper: reaper.into(),
            stop: stop.clone(),
            jobs,
            turns: Turns::new(jobs),
            recordings: Mutex::default(),
        }))
    }

    /// A report is read once, for all the implementations that are `recorded` in it.
    pub(super) fn recording(&self, file: &Path) -> Result<Arc<Recording>, Diagnostic> {
        let read = || {
            let all = self.config.implementations.iter();
            let within = all.filter(|entry| entry.recorded.as_deref() == Some(file));
            let wanted = Vec::from_iter(within.map(|entry| entry.id_in_recording()));
            Recording::read(&self.config.file.with_file_name(file), &wanted).map(Arc::new)
        };
        let mut recordings = self.recordings.lock().unwrap_or_else(PoisonError::into_inner);
        recordings.entry(file.to_owned()).or_insert_with(read).clone()
    }
}
