//! A conversation with one adapter, a line at a time, that explains whatever goes wrong.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use crate::config::{Argv, Implementation};
use crate::host::{Cleanup, Clock, Context, Launch, Process, describe_exit};
use crate::json::Json;
use crate::model::{Diagnostic, Identity, Limits, Outcome, with_tail};
use crate::protocol::{self, Line, Reply, Request, show_bytes};

/// After this much silence, a second process is asked whether the answer only comes at exit.
const PATIENCE: Duration = Duration::from_secs(2);

pub const FRAMING_HINT: &str = "read and write one JSON message a line, with no headers: choose your JSON-RPC library's newline-delimited transport";

pub fn has_length_header(output: &[u8]) -> bool {
    output
        .to_ascii_lowercase()
        .split(|byte| *byte == b'\n')
        .any(|line| line.starts_with(b"content-length:"))
}

/// How to start the adapter under test.
pub struct Subject<'a> {
    pub context: &'a Arc<Context>,
    pub implementation: &'a Implementation,
    pub command: &'a Argv,
    pub launch: Launch,
}

impl Subject<'_> {
    fn spawn(&self) -> Result<Process, Diagnostic> {
        let cleanup = Cleanup::new(self.context, self.implementation, &self.launch, drop);
        let arguments = Cleanup::arguments(cleanup.as_ref(), self.command);
        let mut command = self.launch.command(self.command.program(), &arguments);
        // The locale of many containers and CI machines, in which default encodings are at their worst.
        command.env("LANG", "C").env("LC_ALL", "C").envs(&self.implementation.env);
        let process = Process::spawn(command, &self.context.reaper);
        process.map(|process| process.outlived_by(cleanup)).map_err(|error| {
            Diagnostic::error(format!("`{}` cannot be started: {error}", self.command))
                .hint("check `command` and `cwd` in the config")
        })
    }
}

pub struct Wire<'a> {
    subject: &'a Subject<'a>,
    process: Process,
    /// All that has been sent.
    sent: String,
    next_id: u64,
    /// The replies that came before their turn, by id.
    early: BTreeMap<u64, Vec<u8>>,
    opened: Clock,
    pub noise: Vec<String>,
}

impl<'a> Wire<'a> {
    pub fn open(subject: &'a Subject<'a>) -> Result<Self, Diagnostic> {
        Ok(Self {
            subject,
            process: subject.spawn()?,
            sent: String::new(),
            next_id: 1,
            early: BTreeMap::new(),
            opened: Clock::start(),
            noise: Vec::new(),
        })
    }

    /// Goes on with a new process, after a fault of this one.
    pub fn restart(&mut self) -> Result<(), Diagnostic> {
        *self = Self::open(self.subject)?;
        self.shake_hands().map(drop)
    }

    /// After a failed handshake: whether this is a server that puts headers before each message.
    pub fn explain_framing(&mut self) -> Option<Diagnostic> {
        let wrote = self.noise.iter().any(|line| has_length_header(line.as_bytes()));
        let cause = "it frames its messages with `Content-Length`, as a language server does";
        (wrote || self.answers_a_framed_request())
            .then(|| Diagnostic::error(cause).hint(FRAMING_HINT))
    }

    /// Such a server says nothing to a bare line, so a new one is asked in its own way.
    fn answers_a_framed_request(&mut self) -> bool {
        let Subject { context, implementation, .. } = self.subject;
        let Ok(mut process) = self.subject.spawn() else { return false };
        let request = protocol::initialize();
        process.send(format!("Content-Length: {}\r\n\r\n{request}", request.len()).as_bytes());
        let most = (self.opened.elapsed() + PATIENCE).min(implementation.startup_timeout.0);
        let mut clock = Clock::start();
        while process.status().is_none()
            && !has_length_header(&process.stdout)
            && process.stdout.len() < 1 << 16
            && clock.elapsed() < most
            && !context.stop.is_set()
        {
            process.pump();
        }
        has_length_header(&process.stdout)
    }

    pub fn shake_hands(&mut self) -> Result<Identity, Diagnostic> {
        self.send_line(&protocol::initialize());
        let timeout = self.subject.implementation.startup_timeout.0;
        self.receive(0, timeout, protocol::identity)?.map_err(|cause| {
            Diagnostic::error(cause).hint(
                r#"answer it with the result {"protocol": 1, "name": "...", "version": "..."}"#,
            )
        })
    }

    pub fn has_exited(&self) -> bool {
        self.process.status().is_some()
    }

    fn send_line(&mut self, line: &str) {
        self.process.send(line.as_bytes());
        self.sent.push_str(line);
    }

    /// Sends a request, and gives its id.
    pub fn send(&mut self, method: &str, input: &Json) -> u64 {
        let (id, mut line) = (self.next_id, String::new());
        self.next_id += 1;
        Request { id, method, input, limits: Limits::default(), trace: false, session: None }
            .write(&mut line);
        self.send_line(&line);
        id
    }

    /// The reply to request `id`. Ask for them in the order of the requests.
    pub fn answer(&mut self, id: u64) -> Result<Outcome, Diagnostic> {
        self.receive(id, self.subject.implementation.timeout.0, |reply| {
            reply.answer(Limits::default()).0
        })
    }

    pub fn ask(&mut self, method: &str, input: &Json) -> Result<Outcome, Diagnostic> {
        let id = self.send(method, input);
        self.answer(id)
    }

    fn receive<T>(
        &mut self,
        id: u64,
        timeout: Duration,
        read: impl Fn(&Reply<'_>) -> T,
    ) -> Result<T, Diagnostic> {
        let (mut clock, mut replay, mut replay_ended) = (Clock::start(), None, None);
        let (context, noise_before) = (self.subject.context, self.noise.len());
        loop {
            if let Some(value) = self.read_lines(id, &read)? {
                return Ok(value);
            }
            if let Some(status) = self.process.status() {
                let cause = format!("it {} before it answered", describe_exit(status));
                return Err(Diagnostic::error(with_tail(cause, &self.process.take_stderr())).hint(
                    "read requests in a loop until stdin closes, and catch a handler's errors",
                ));
            }
            let waited = clock.elapsed();
            if waited > timeout
                || context.stop.is_set()
                || self.process.stdout.len() > context.config.max_line_bytes.get()
            {
                return Err(self.explain_silence(id, replay.as_ref(), noise_before));
            }
            if replay.is_none() && waited > PATIENCE.min(timeout / 2) {
                replay = Some(self.replay_and_close()?);
            }
            if let Some(replay) = replay
                .as_mut()
                .filter(|replay| replay.stdout.len() <= context.config.max_line_bytes.get())
            {
                replay.pump();
                replay_ended = replay_ended.or(replay.status().map(|_| waited));
            }
            // The replay started later and is done, so this one has had time enough.
            if replay_ended.is_some_and(|ended| waited > ended + PATIENCE / 2) {
                return Err(self.explain_silence(id, replay.as_ref(), noise_before));
            }
            self.process.pump();
        }
    }

    fn read_lines<T>(
        &mut self,
        id: u64,
        read: impl Fn(&Reply<'_>) -> T,
    ) -> Result<Option<T>, Diagnostic> {
        if let Some(line) = self.early.remove(&id)
            && let Line::Reply(reply) = Line::parse(&line)
        {
            return Ok(Some(read(&reply)));
        }
        while let Some(end) = memchr::memchr(b'\n', &self.process.stdout) {
            let line: Vec<u8> = self.process.stdout.drain(..=end).collect();
            match Line::parse(&line) {
                Line::Reply(reply) if reply.id == id => return Ok(Some(read(&reply))),
                Line::Reply(reply) if (id..self.next_id).contains(&reply.id) => {
                    self.early.insert(reply.id, line.clone());
                }
                Line::Broken(cause) => {
                    return Err(Diagnostic::error(format!("it wrote a broken reply: {cause}"))
                        .hint("write each reply as JSON on one line, in UTF-8, with nothing else on that line"));
                }
                Line::Reply(_) | Line::Noise if self.noise.len() < 1000 => {
                    self.noise.push(show_bytes(line.trim_ascii_end()))
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn replay_and_close(&self) -> Result<Process, Diagnostic> {
        let mut replay = self.subject.spawn()?;
        replay.send(self.sent.as_bytes());
        replay.close_stdin();
        Ok(replay)
    }

    fn explain_silence(
        &mut self,
        id: u64,
        replay: Option<&Process>,
        noise_before: usize,
    ) -> Diagnostic {
        let answers =
            |line: &[u8]| matches!(Line::parse(line), Line::Reply(reply) if reply.id == id);
        let (cause, hint) = if !self.process.stdout.is_empty() && answers(&self.process.stdout) {
            (
                format!("the answer has no line end: {}", show_bytes(&self.process.stdout)),
                "end each reply with a newline".to_owned(),
            )
        } else if replay
            .is_some_and(|replay| replay.stdout.split(|byte| *byte == b'\n').any(answers))
        {
            (
                "the answer came only at exit".to_owned(),
                "flush after each line, and answer a line before you read the next".to_owned(),
            )
        } else if let Some(line) = self.noise[noise_before..].last() {
            (
                format!("it wrote no reply, only: {line}"),
                format!(
                    r#"a reply has "jsonrpc": "2.0", and the request's id as a number: "id": {id}"#
                ),
            )
        } else {
            (
                "no answer came".to_owned(),
                "answer every request on stdout, an unknown one with error -32601".to_owned(),
            )
        };
        Diagnostic::error(with_tail(cause, &self.process.take_stderr())).hint(hint)
    }

    /// Closes stdin, and waits for the exit.
    pub fn close(&mut self) -> Result<(), Diagnostic> {
        let Subject { context, implementation, .. } = self.subject;
        let ended = self.process.finish(
            implementation.timeout.0.min(PATIENCE * 3),
            context.config.max_line_bytes.get(),
            &context.stop,
        );
        self.read_lines(self.next_id, |_| ())?;
        match ended {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(Diagnostic::warning(with_tail(
                format!("it {} when stdin closed", describe_exit(status)),
                &self.process.take_stderr(),
            ))
            .hint("the end of stdin is the normal end: exit with 0, or each run lists a fault and fails")),
            Err(_) => Err(Diagnostic::error("it kept running after stdin closed")
                .hint("leave the loop and exit at the end of stdin")),
        }
    }
}
