//! One child process and its three pipes. Nothing here blocks for longer than a tick.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::clock::{Clock, Stop, TICK};
use super::unix::{self, Reaper};

const STDERR_TAIL_BYTES: usize = 8 << 10;
/// The most that one look reads from a pipe, so that an endless writer cannot hold the thread.
const READ_BYTES: u64 = 1 << 20;
/// How long a process gets to exit once its stdin is closed, and again after SIGTERM.
const GRACE: [Duration; 2] = [Duration::from_millis(1000), Duration::from_millis(300)];

/// Dropping it kills its whole process group.
pub struct Process {
    child: Child,
    reaper: Arc<Reaper>,
    /// Input that is not yet written, from `written` on.
    outbox: Vec<u8>,
    written: usize,
    closing: bool,
    /// What it has written to stdout. The owner removes what it has used.
    pub stdout: Vec<u8>,
    stderr: Vec<u8>,
    status: Option<ExitStatus>,
    /// How long to wait for an exit once there is no pipe left to wait on.
    pause: Duration,
}

/// Why a process was not waited for to its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unfinished {
    Timeout,
    TooMuchOutput,
    Stopped,
}

impl Process {
    pub fn spawn(command: &mut Command, reaper: &Arc<Reaper>) -> io::Result<Self> {
        let child = unix::spawn_group(command)?;
        reaper.watch(&child);
        let (outbox, stdout, stderr) = Default::default();
        let (reaper, pause) = (reaper.clone(), Duration::from_micros(50));
        Ok(Self {
            child,
            reaper,
            outbox,
            written: 0,
            closing: false,
            stdout,
            stderr,
            status: None,
            pause,
        })
    }

    /// Queues input; [`Process::pump`] writes it.
    pub fn send(&mut self, bytes: &[u8]) {
        self.outbox.extend_from_slice(bytes);
    }

    /// Closes stdin once all that is queued has been written.
    pub fn close_stdin(&mut self) {
        self.closing = true;
    }

    /// How it ended. Once this is known, all its output has been read.
    pub fn status(&self) -> Option<ExitStatus> {
        self.status
    }

    /// Writes what the pipe takes, waits up to a tick for something to happen, and reads it.
    pub fn pump(&mut self) {
        if self.status.is_some() {
            return;
        }
        self.write();
        let mut longest = TICK;
        if self.child.stdout.is_none() {
            longest = self.pause;
            self.pause = TICK.min(self.pause * 2);
        }
        unix::wait_for_pipes(&self.child, !self.outbox.is_empty(), longest);
        // A child of its own may keep the pipes open, so their end cannot stand for its exit.
        self.status = self.child.try_wait().ok().flatten();
        if self.status.is_some() {
            self.release_group();
        }
        read(&mut self.child.stdout, &mut self.stdout);
        // Second, so that what it logged before an answer arrives with that answer.
        read(&mut self.child.stderr, &mut self.stderr);
        self.stderr.drain(..self.stderr.len().saturating_sub(STDERR_TAIL_BYTES));
    }

    /// Writes as much of the queued input as the pipe takes.
    pub fn write(&mut self) {
        while self.written < self.outbox.len() {
            match self.child.stdin.as_mut().map(|stdin| stdin.write(&self.outbox[self.written..])) {
                Some(Ok(count)) => self.written += count,
                Some(Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => {
                    if self.written > self.outbox.len() / 2 {
                        self.outbox.drain(..std::mem::take(&mut self.written));
                    }
                    return;
                }
                // It has stopped reading for good. Its exit or its silence will tell.
                _ => break,
            }
        }
        self.outbox.clear();
        self.written = 0;
        if self.closing {
            self.child.stdin = None;
        }
    }

    /// The tail of what it has written to stderr since the last call.
    pub fn take_stderr(&mut self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut self.stderr)).into_owned()
    }

    /// Closes stdin, and collects at most `limit` bytes of stdout until it exits.
    pub fn finish(
        &mut self,
        timeout: Duration,
        limit: usize,
        stop: &Stop,
    ) -> Result<ExitStatus, Unfinished> {
        self.close_stdin();
        let mut clock = Clock::start();
        loop {
            self.pump();
            match self.status {
                _ if self.stdout.len() > limit => return Err(Unfinished::TooMuchOutput),
                Some(status) => return Ok(status),
                None if stop.is_set() => return Err(Unfinished::Stopped),
                None if clock.elapsed() > timeout => return Err(Unfinished::Timeout),
                None => {}
            }
        }
    }

    /// Closes stdin and waits, if it is `idle`; then SIGTERM; and SIGKILL as it is dropped. Gives
    /// its status if it exited without a signal from us.
    pub fn stop(mut self, idle: bool) -> Option<ExitStatus> {
        self.outbox.clear();
        self.close_stdin();
        let own_exit = self.wait(if idle { GRACE[0] } else { Duration::ZERO });
        if own_exit.is_none() {
            unix::terminate_group(&self.child);
            self.wait(GRACE[1]);
        }
        own_exit
    }

    fn wait(&mut self, longest: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        while self.status.is_none() && start.elapsed() < longest {
            self.pump();
            self.stdout.clear();
        }
        self.status
    }

    fn release_group(&self) {
        unix::kill_group(&self.child);
        self.reaper.forget(&self.child);
    }

    /// Lets answers pile up, so that a fast adapter's every write need not wake this thread.
    pub fn nap(&mut self, length: Duration) {
        self.write();
        thread::sleep(length);
    }
}

/// Appends what the pipe holds now, and closes it at its end.
fn read(pipe: &mut Option<impl Read>, into: &mut Vec<u8>) {
    let outcome = pipe.as_mut().map(|pipe| pipe.take(READ_BYTES).read_to_end(into));
    match outcome {
        Some(Ok(count)) if count as u64 == READ_BYTES => {}
        Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => {}
        _ => *pipe = None,
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.status.is_none() {
            self.release_group();
            // The leader may have left its group.
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}
