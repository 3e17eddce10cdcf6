//! One running adapter: its handshake, and its stdout as lines.

use std::process::ExitStatus;

use arcstr::ArcStr;

use super::build::with_tail;
use super::shared::Shared;
use super::{Clock, Process, unix};
use crate::model::Identity;
use crate::protocol::{self, Line, Reply, show_bytes};

pub struct Adapter {
    pub process: Process,
    /// How much of the unread stdout is known to hold no line end.
    searched: usize,
    /// What came on stderr with the last answers, while other requests were waiting.
    earlier_stderr: String,
}

/// Why an adapter cannot go on.
pub enum Failure {
    Exit(ExitStatus),
    /// What it wrote is no reply, and nothing after it can be trusted.
    Broken(String),
}

impl Adapter {
    /// Starts the adapter, and waits for its answer to `initialize`.
    pub fn start(shared: &Shared) -> Result<(Self, Identity), String> {
        let argv = shared.implementation.command.as_ref().ok_or("it has no command")?;
        let mut command = shared.launch.command(argv.program(), argv.arguments());
        let process = Process::spawn(&mut command, &shared.context.reaper)
            .map_err(|error| format!("`{argv}` cannot be started: {error}"))?;
        let mut adapter = Self { process, searched: 0, earlier_stderr: String::new() };
        match adapter.handshake(shared) {
            Ok(identity) => {
                // What it logged while starting says nothing of any case.
                adapter.process.take_stderr();
                Ok((adapter, identity))
            }
            Err(cause) => Err(with_tail(cause, &adapter.process.take_stderr())),
        }
    }

    fn handshake(&mut self, shared: &Shared) -> Result<Identity, String> {
        self.process.send(protocol::initialize().as_bytes());
        let (mut clock, timeout) = (Clock::start(), shared.implementation.startup_timeout.0);
        loop {
            let mut identity = None;
            let failure = self.read(shared, |reply| {
                (reply.id == 0).then(|| identity = Some(protocol::identity(reply))).is_some()
            });
            match (identity, failure) {
                (Some(identity), _) => return identity,
                (None, Some(Failure::Broken(cause))) => return Err(cause),
                (None, Some(Failure::Exit(status))) => {
                    return Err(format!(
                        "it {} before it answered `initialize`",
                        unix::describe_exit(status)
                    ));
                }
                (None, None) if shared.stop.is_set() => return Err("interrupted".to_owned()),
                (None, None) if clock.elapsed() > timeout => {
                    let timeout = humantime::format_duration(timeout);
                    return Err(format!(
                        "it did not answer `initialize` in {timeout}{}",
                        self.unfinished_line()
                    ));
                }
                (None, None) => {}
            }
        }
    }

    /// Waits up to a tick, and gives each reply that has come to `take`, which says whether it was
    /// waiting for it.
    pub fn read(
        &mut self,
        shared: &Shared,
        mut take: impl FnMut(&Reply<'_>) -> bool,
    ) -> Option<Failure> {
        self.process.pump();
        let (status, limit) = (self.process.status(), shared.context.config.max_line_bytes.get());
        let stdout = &mut self.process.stdout;
        if status.is_some() && stdout.last().is_some_and(|byte| *byte != b'\n') {
            stdout.push(b'\n');
        }
        let too_long = || {
            Some(Failure::Broken(format!(
                "it wrote a line longer than `max_line_bytes`, which is {limit}"
            )))
        };
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', &stdout[self.searched..]).map(|at| at + self.searched)
        {
            let line = &stdout[start..end];
            start = end + 1;
            if line.len() > limit {
                return too_long();
            }
            match Line::parse(line) {
                Line::Reply(reply) if take(&reply) => {}
                Line::Reply(_) | Line::Noise => shared.note_noise(line),
                Line::Ignored => {}
                Line::Broken(cause) => {
                    let exit =
                        status.map(|status| format!(", and then {}", unix::describe_exit(status)));
                    return Some(Failure::Broken(format!(
                        "it wrote a broken reply{}: {cause}",
                        exit.unwrap_or_default()
                    )));
                }
            }
        }
        stdout.drain(..start);
        self.searched = stdout.len();
        if stdout.len() > limit { too_long() } else { status.map(Failure::Exit) }
    }

    /// The stderr that goes with the answers that just came. With `more_pending`, some of it may be
    /// about the next answer, which then gets it too.
    pub fn stderr(&mut self, more_pending: bool) -> Option<ArcStr> {
        let new = self.process.take_stderr();
        let all = std::mem::take(&mut self.earlier_stderr) + &new;
        if more_pending {
            self.earlier_stderr = new;
        }
        (!all.is_empty()).then(|| all.into())
    }

    /// For a timeout's message: what it has written of a line that never ended.
    pub fn unfinished_line(&self) -> String {
        match self.process.stdout.as_slice() {
            [] => String::new(),
            bytes => format!("; it wrote this with no line end: {}", show_bytes(bytes)),
        }
    }
}
