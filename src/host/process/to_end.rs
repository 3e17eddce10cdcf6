//! The one way to run a command to its end: for builds, plain programs and tools.

use std::io;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::time::Duration;

use super::child::{Process, Unfinished};
use super::system::{Reaper, describe_exit};
use crate::host::clock::Stop;

/// When a command is cut short.
#[derive(Clone, Copy)]
pub struct Bounds<'a> {
    pub timeout: Duration,
    /// The most that it may print, and the config key that sets this.
    pub stdout: (usize, &'a str),
    pub stop: &'a Stop,
}

pub struct Ended {
    pub status: Result<ExitStatus, Unfinished>,
    /// How it ended, to follow the command's name in a message.
    pub cause: String,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Ended {
    pub fn succeeded(&self) -> bool {
        self.status.is_ok_and(|status| status.success())
    }
}

/// Fails only if the command cannot be started. Nothing that it started is left afterwards.
pub fn run_to_end(
    command: Command,
    stdin: &[u8],
    bounds: Bounds<'_>,
    reaper: &Arc<Reaper>,
) -> io::Result<Ended> {
    let Bounds { timeout, stdout: (limit, key), stop } = bounds;
    let mut process = Process::spawn(command, reaper)?;
    process.send(stdin);
    let status = process.finish(timeout, limit, stop);
    let (stdout, stderr) = (std::mem::take(&mut process.stdout), process.take_stderr());
    process.stop();
    let cause = match status {
        Ok(status) => describe_exit(status),
        Err(Unfinished::Timeout) => format!("ran for over {}", humantime::format_duration(timeout)),
        Err(Unfinished::TooMuchOutput) => format!("printed more than `{key}`, which is {limit}"),
        Err(Unfinished::Stopped) => "was interrupted".to_owned(),
    };
    Ok(Ended { status, cause, stdout, stderr })
}
