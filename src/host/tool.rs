//! A program that the config names and that is no implementation, such as one that prints cases.

use std::sync::Arc;
use std::time::Duration;

use super::build::with_tail;
use super::process::Unfinished;
use super::{Launch, Process, Reaper, Stop, unix};
use crate::config::{Argv, Config};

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
        let mut process = Reaper::start()
            .and_then(|reaper| Process::spawn(&mut command, &Arc::new(reaper)))
            .map_err(|error| format!("`{argv}` cannot be started: {error}"))?;
        process.send(self.stdin.as_bytes());
        let limit = config.max_file_bytes.get();
        let ended =
            process.finish(timeout, limit.try_into().unwrap_or(usize::MAX), &Stop::by_signal());
        let cause = match ended {
            Ok(status) if status.success() => return Ok(std::mem::take(&mut process.stdout)),
            Ok(status) => unix::describe_exit(status),
            Err(Unfinished::Timeout) => {
                format!("ran for over {}", humantime::format_duration(timeout))
            }
            Err(Unfinished::TooMuchOutput) => {
                format!("printed more than `max_file_bytes`, {limit}")
            }
            Err(Unfinished::Stopped) => "was interrupted".to_owned(),
        };
        Err(with_tail(format!("`{argv}` {cause}"), &process.take_stderr()))
    }
}
