//! The implementation that is being looked at, and a way to run its tools.

use std::time::Duration;

use crate::config::{Argv, Implementation};
use crate::host::process::{Bounds, run_to_end};
use crate::host::{Context, Launch};
use crate::model::with_tail;

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub context: &'a Context,
    pub implementation: &'a Implementation,
    pub launch: &'a Launch,
}

pub(super) struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Subject<'_> {
    /// Puts a quick question to a tool.
    pub(super) fn ask(&self, words: &[&str]) -> Result<Printed, String> {
        let argv = Argv::try_from(Vec::from_iter(words.iter().map(|&word| word.to_owned())))?;
        self.output_of(&argv, self.implementation.startup_timeout.0)
    }

    /// Runs a command to its end.
    pub(super) fn output_of(&self, argv: &Argv, timeout: Duration) -> Result<Printed, String> {
        let command = self.launch.command(argv.program(), argv.arguments());
        let limit = self.context.config.max_line_bytes.get().max(64 << 20);
        let bounds =
            Bounds { timeout, stdout: (limit, "max_line_bytes"), stop: &self.context.stop };
        let ended = run_to_end(command, &[], bounds, &self.context.reaper)
            .map_err(|error| format!("`{argv}` cannot be started: {error}"))?;
        let stdout = String::from_utf8_lossy(&ended.stdout).into_owned();
        match ended.succeeded() {
            true => Ok(Printed { stdout, stderr: ended.stderr }),
            false => Err(with_tail(format!("`{argv}` {}", ended.cause), &(stdout + &ended.stderr))),
        }
    }
}
