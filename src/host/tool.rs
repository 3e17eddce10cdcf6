//! A program that the config names and that is no implementation, such as one that prints cases.

use std::sync::Arc;
use std::time::Duration;

use super::clock::Stop;
use super::launch::Launch;
use super::process::{Bounds, Reaper, run_to_end};
use crate::config::{Argv, Config};
use crate::model::with_tail;

pub struct Tool<'a> {
    pub argv: &'a Argv,
    pub stdin: &'a str,
    pub env: &'a [(&'a str, &'a str)],
    pub timeout: Duration,
}

impl Tool<'_> {
    /// Runs it in the config's folder, and gives its stdout if it succeeds.
    pub fn output(&self, config: &Config) -> Result<Vec<u8>, String> {
        let Self { argv, timeout, .. } = *self;
        let mut command = Launch::at_root(config).command(argv.program(), argv.arguments());
        command.envs(self.env.iter().copied());
        let limit = config.max_file_bytes.get().try_into().unwrap_or(usize::MAX);
        let bounds =
            Bounds { timeout, stdout: (limit, "max_file_bytes"), stop: &Stop::by_signal() };
        let ended = Reaper::start()
            .and_then(|reaper| {
                run_to_end(command, self.stdin.as_bytes(), bounds, &Arc::new(reaper))
            })
            .map_err(|error| format!("`{argv}` cannot be started: {error}"))?;
        match ended.succeeded() {
            true => Ok(ended.stdout),
            false => Err(with_tail(format!("`{argv}` {}", ended.cause), &ended.stderr)),
        }
    }
}
