//! A program that the config names and that is no implementation, such as one that prints cases.

use std::sync::Arc;
use std::time::Duration;

use super::build::with_tail;
use super::process::Unfinished;
use super::{Launch, Process, Reaper, Stop, unix};
use crate::config::{Argv, Config};

const TIMEOUT: Duration = Duration::from_secs(600);

/// Runs `argv` in the config's folder with no input, and gives its stdout if it succeeds.
pub fn tool_output(config: &Config, argv: &Argv) -> Result<Vec<u8>, String> {
    let mut command = Launch::at_root(config).command(argv.program(), argv.arguments());
    let mut process = Reaper::start()
        .and_then(|reaper| Process::spawn(&mut command, &Arc::new(reaper)))
        .map_err(|error| format!("`{argv}` cannot be started: {error}"))?;
    let limit = config.max_file_bytes.get();
    let ended = process.finish(TIMEOUT, limit.try_into().unwrap_or(usize::MAX), &Stop::by_signal());
    let cause = match ended {
        Ok(status) if status.success() => return Ok(std::mem::take(&mut process.stdout)),
        Ok(status) => unix::describe_exit(status),
        Err(Unfinished::Timeout) => format!("ran for over {}", humantime::format_duration(TIMEOUT)),
        Err(Unfinished::TooMuchOutput) => format!("printed more than `max_file_bytes`, {limit}"),
        Err(Unfinished::Stopped) => "was interrupted".to_owned(),
    };
    Err(with_tail(format!("`{argv}` {cause}"), &process.take_stderr()))
}
