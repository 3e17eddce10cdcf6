//! What the hosts of a run have in common.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::thread;

use super::clock::Stop;
use super::process::Reaper;
use super::turns::Turns;
use crate::config::Config;
use crate::model::Diagnostic;

pub struct Context {
    pub config: Config,
    pub reaper: Arc<Reaper>,
    pub stop: Stop,
    /// The cap on busy processes.
    pub jobs: usize,
    pub(super) turns: Turns,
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
        }))
    }
}
