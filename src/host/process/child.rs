//! One child process and its three pipes. Nothing here blocks for longer than a tick.

use std::future::poll_fn;
use std::io;
use std::pin::{Pin, pin};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::task::{Context, Poll};
use std::thread;
use std::time::{Duration, Instant};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::runtime::{Builder, Runtime};
use tokio::task::yield_now;
use tokio::time::{sleep, timeout};

use super::system::{Group, LAST_OUTPUT, Reaper, widen};
use crate::host::clock::{Clock, Stop, TICK};
use crate::model::Log;

/// The most that one look reads from a pipe, so that an endless writer cannot hold the thread.
const READ_BYTES: usize = 1 << 20;
const PIPE_BYTES: usize = 64 << 10;
/// How long a process gets once it is asked to end.
const GRACE: Duration = Duration::from_millis(300);

/// Dropping it kills its whole process group.
pub struct Process {
    group: Group,
    input: Input,
    pipes: (Option<ChildStdout>, Option<ChildStderr>),
    /// What it has written to stdout. The owner removes what it has used.
    pub stdout: Vec<u8>,
    stderr: Log,
    status: Option<ExitStatus>,
    /// Its own, and driven by whichever thread owns the process: a reply is parsed where it was
    /// read, and no thread is woken to pass it on.
    runtime: Runtime,
    /// Dropped once the process is gone.
    guard: Option<Box<dyn Send>>,
}

/// Why a process was not waited for to its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unfinished {
    Timeout,
    TooMuchOutput,
    Stopped,
}

/// A process's stdin, and what waits to be written to it.
#[derive(Default)]
struct Input {
    pipe: Option<ChildStdin>,
    bytes: Vec<u8>,
    written: usize,
    closing: bool,
}

impl Input {
    /// Writes as much as the pipe takes.
    fn poll_write(&mut self, context: &mut Context<'_>) -> Poll<()> {
        while let Some(pipe) = self.pipe.as_mut().filter(|_| self.written < self.bytes.len()) {
            match Pin::new(pipe).poll_write(context, &self.bytes[self.written..]) {
                Poll::Ready(Ok(count)) => self.written += count,
                // It has stopped reading for good. Its exit or its silence will tell.
                Poll::Ready(Err(_)) => self.pipe = None,
                Poll::Pending => {
                    if self.written > self.bytes.len() / 2 {
                        self.bytes.drain(..std::mem::take(&mut self.written));
                    }
                    return Poll::Pending;
                }
            }
        }
        self.bytes.clear();
        self.written = 0;
        self.pipe.take_if(|_| self.closing);
        Poll::Ready(())
    }
}

/// Appends what the pipe holds now, closes it at its end, and says whether there was anything.
fn read(
    context: &mut Context<'_>,
    pipe: &mut Option<impl AsyncRead + Unpin>,
    into: &mut Vec<u8>,
) -> bool {
    let before = into.len();
    while let Some(open) = pipe.as_mut().filter(|_| into.len() - before < READ_BYTES) {
        into.reserve(PIPE_BYTES);
        let outcome = pin!(open.read_buf(into)).poll(context);
        match outcome {
            Poll::Ready(Ok(1..)) => {}
            Poll::Ready(_) => *pipe = None,
            Poll::Pending => break,
        }
    }
    into.len() > before
}

impl Process {
    pub fn spawn(mut command: Command, reaper: &Arc<Reaper>) -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = {
            let _inside = runtime.enter();
            Group::spawn(command.into(), reaper)?
        };
        let (stdin, out, err) = group.pipes();
        let input = Input { pipe: stdin, ..Input::default() };
        let (stdout, stderr) = Default::default();
        let pipes = (out, err);
        Ok(Self { group, input, pipes, stdout, stderr, status: None, runtime, guard: None })
    }

    /// Keeps `guard` until the process is gone, however that comes about.
    pub fn outlived_by(mut self, guard: impl Send + 'static) -> Self {
        self.guard = Some(Box::new(guard));
        self
    }

    /// For a process that will be sent many requests.
    pub fn widen_pipes(&self) {
        self.input.pipe.iter().for_each(widen);
        self.pipes.0.iter().for_each(widen);
    }

    /// Once the unused output is long, makes room for `limit` bytes of it in one step. The room costs
    /// nothing until it is filled, while each doubling would leave a copy behind.
    pub fn make_room(&mut self, limit: usize) {
        let (length, most) = (self.stdout.len(), limit.saturating_add(2 * READ_BYTES));
        if length > 4 * READ_BYTES {
            let _ = self.stdout.try_reserve_exact(most.saturating_sub(length));
        }
    }

    /// Queues input; [`Process::pump`] writes it.
    pub fn send(&mut self, bytes: &[u8]) {
        self.input.bytes.extend_from_slice(bytes);
    }

    /// Closes stdin once all that is queued has been written.
    pub fn close_stdin(&mut self) {
        self.input.closing = true;
    }

    /// How it ended. Once this is known, all its output has been read.
    pub fn status(&self) -> Option<ExitStatus> {
        self.status
    }

    /// Writes what the pipe takes, waits up to a tick for output or an exit, and reads it.
    pub fn pump(&mut self) {
        self.look(async { sleep(TICK).await });
    }

    /// The same with no wait, for an owner that waits for something else.
    pub fn glance(&mut self) {
        self.look(yield_now());
    }

    fn look(&mut self, patience: impl Future<Output = ()>) {
        if self.status.is_some() {
            return;
        }
        let Self { group, input, pipes: (out, err), stdout, stderr, status, runtime, .. } = self;
        runtime.block_on(async {
            let news = poll_fn(|context| {
                let _ = input.poll_write(context);
                // A child of its own may keep the pipes open, so their end cannot stand for its exit.
                if let Poll::Ready(Ok(exit)) = pin!(group.wait()).poll(context) {
                    *status = Some(exit);
                }
                let wrote =
                    read(context, out, stdout) | stderr.append(|bytes| read(context, err, bytes));
                if wrote || status.is_some() { Poll::Ready(()) } else { Poll::Pending }
            });
            tokio::select! {
                biased;
                () = news => {}
                () = patience => {}
            }
            if status.is_some() {
                group.kill();
            }
            // This makes the runtime look at the pipes again. So what the process logged before an
            // answer arrives with that answer, and all that it wrote arrives with its exit.
            yield_now().await;
            let rest = poll_fn(|context| {
                if status.is_some() {
                    read(context, out, stdout);
                }
                stderr.append(|bytes| read(context, err, bytes));
                let more = status.is_some() && (out.is_some() || err.is_some());
                if more && !LAST_OUTPUT.is_zero() { Poll::Pending } else { Poll::Ready(()) }
            });
            let _ = timeout(LAST_OUTPUT, rest).await;
        });
    }

    /// Lets answers pile up, so that a fast adapter's every write need not wake this thread.
    pub fn nap(&mut self, length: Duration) {
        let input = &mut self.input;
        self.runtime.block_on(async {
            if poll_fn(|context| Poll::Ready(input.poll_write(context))).await.is_pending() {
                yield_now().await;
                let _ = poll_fn(|context| Poll::Ready(input.poll_write(context))).await;
            }
        });
        // tokio's timers count whole milliseconds, and a nap is often shorter.
        thread::sleep(length);
    }

    /// What it has written to stderr since the last call; of much, the telling lines and the end.
    pub fn take_stderr(&mut self) -> String {
        self.stderr.take()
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
            self.make_room(limit);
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

    /// Asks it to end, and kills it if it does not.
    pub fn stop(mut self) {
        self.input = Input::default();
        self.group.terminate();
        let start = Instant::now();
        while self.status.is_none() && start.elapsed() < GRACE {
            self.pump();
            self.stdout.clear();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.status.is_none() {
            self.group.kill();
            let _ = self.runtime.block_on(self.group.wait());
        }
    }
}
