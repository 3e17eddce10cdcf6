//! A service: an adapter that answers at a `url`, and the process that serves it if we start one.
//!
//! Requests go one at a time and in order, as through a pipe, so blame works as for any adapter.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;
use std::{mem, thread};

use arcstr::ArcStr;

use super::http::{Failure, Http, is_listening};
use super::interface::{Received, Shortage, Transport, Unavailable};
use super::wire::write_request;
use crate::config::{Argv, Endpoint};
use crate::host::blame::{Loss, Reply, Sending, Way};
use crate::host::cleanup::Cleanup;
use crate::host::clock::{Clock, TICK};
use crate::host::process::{Process, describe_exit};
use crate::host::shared::Shared;
use crate::model::{Answer, Identity, Outcome, shell_word, with_tail};
use crate::protocol::{self, Line, show_bytes};

/// A server's connections end a moment before its exit can be seen.
const EXIT_LAG: Duration = Duration::from_millis(500);

pub struct Service {
    shared: Arc<Shared>,
    url: Endpoint,
    server: Option<Server>,
    /// Whether it has answered in this run. Only then is it worth waiting for its port.
    was_up: bool,
    /// The case that it was at work on when it was last lost.
    lost_at: Option<String>,
    /// The requests of the job that is being inspected.
    inspected: Vec<String>,
}

struct Server {
    http: Http,
    process: Option<Process>,
    /// Oldest first. Only that one is on its way.
    waiting: VecDeque<Sending>,
    clock: Clock,
}

fn request(sending: &Sending) -> String {
    let mut line = String::new();
    write_request(sending, &mut line);
    line
}

fn reply_to(id: u64, body: &[u8]) -> Result<protocol::Reply<'_>, String> {
    match Line::parse(body) {
        Line::Reply(reply) if reply.id == id => Ok(reply),
        Line::Broken(cause) => Err(format!("it sent a broken reply: {cause}")),
        _ => Err(format!("it sent no JSON-RPC reply with the id {id}: {}", show_bytes(body))),
    }
}

fn status(code: u16) -> String {
    format!("it answered with HTTP status {code}")
}

impl Service {
    pub fn new(shared: &Arc<Shared>, url: &Endpoint) -> Self {
        let (shared, url) = (shared.clone(), url.clone());
        Self { shared, url, server: None, was_up: false, lost_at: None, inspected: Vec::new() }
    }

    /// Starts the server if there is a command, and waits for its answer to `initialize`.
    pub fn greet(&mut self) -> Result<Identity, Unavailable> {
        let limit = self.shared.context.config.max_line_bytes.get();
        let http = Http::new(&self.url, limit).map_err(Unavailable::Ours)?;
        let command = self.shared.implementation.command.as_ref();
        let process = command.map(|argv| self.spawn(argv)).transpose()?;
        let mut server = Server { http, process, waiting: VecDeque::new(), clock: Clock::start() };
        let identity = self.shake_hands(&mut server).map_err(Unavailable::Ours)?;
        // What it logged while starting says nothing of any case.
        let log = server.stderr().unwrap_or_default();
        self.was_up |= identity.is_ok();
        self.server = identity.is_ok().then_some(server);
        identity.map_err(|cause| Unavailable::Theirs(with_tail(cause, &log)))
    }

    fn spawn(&self, argv: &Argv) -> Result<Process, Unavailable> {
        let (shared, mut clock) = (&*self.shared, Clock::start());
        // Whatever is there already would answer in place of the code as it is now.
        while is_listening(&self.url) {
            let is_late = clock.elapsed() > shared.implementation.startup_timeout.0;
            if !self.was_up || is_late || shared.stop.is_set() {
                let cause = format!("{} answers before `command` has started it", self.url);
                return Err(Unavailable::Theirs(cause));
            }
            thread::sleep(TICK);
        }
        let cleanup = shared.cleanup();
        let arguments = Cleanup::arguments(cleanup.as_ref(), argv);
        Process::spawn(shared.launch.command(argv.program(), &arguments), &shared.context.reaper)
            .map(|process| process.outlived_by(cleanup))
            .map_err(|error| Unavailable::starting(&argv.to_string(), &error))
    }

    /// A server that is starting, or a proxy before it, may fail for a while in any of these ways.
    fn shake_hands(&self, server: &mut Server) -> Result<Result<Identity, String>, Shortage> {
        let timeout = self.shared.implementation.startup_timeout.0;
        let mut latest = String::new();
        let cause = loop {
            if !server.http.is_busy() {
                server.http.begin(protocol::initialize());
            }
            let ended = server.http.wait();
            if let Some(exit) = server.exit() {
                break format!("{exit} before it answered `initialize`");
            }
            match ended {
                Some(Ok(body)) => {
                    return Ok(reply_to(0, &body).and_then(|reply| protocol::identity(&reply)));
                }
                Some(Err(Failure::Ours(shortage))) => return Err(shortage),
                Some(Err(Failure::Body(cause))) => break cause,
                Some(Err(Failure::Status(code @ 502..=504))) => {
                    latest = format!("; {}", status(code))
                }
                Some(Err(Failure::Status(code))) => break status(code),
                Some(Err(Failure::Connection(cause))) => latest = format!("; {cause}"),
                None => {}
            }
            if self.shared.stop.is_set() {
                break "interrupted".to_owned();
            } else if server.clock.elapsed() > timeout {
                let timeout = humantime::format_duration(timeout);
                break format!("it did not answer `initialize` in {timeout}{latest}");
            } else if !server.http.is_busy() {
                thread::sleep(TICK);
            }
        };
        Ok(Err(cause))
    }

    fn lose(&mut self, way: Way) -> Option<Loss> {
        let mut server = self.server.take()?;
        self.lost_at = server.waiting.front().map(|request| request.job.case.id.clone());
        let stderr = server.stderr();
        server.process.into_iter().for_each(Process::stop);
        Some(Loss { way, stderr })
    }
}

impl Transport for Service {
    fn start(&mut self) -> Result<(), Unavailable> {
        if self.server.is_some() {
            return Ok(());
        }
        self.greet().map(drop).map_err(|unavailable| match (unavailable, &self.lost_at) {
            (Unavailable::Theirs(cause), Some(case)) => {
                Unavailable::Theirs(format!("it was lost at {case}, and then {cause}"))
            }
            (unavailable, _) => unavailable,
        })
    }

    fn send(&mut self, sending: &Sending) {
        let Some(server) = &mut self.server else { return };
        if server.waiting.is_empty() {
            server.clock = Clock::start();
        }
        server.waiting.push_back(sending.clone());
        if sending.job.inspect {
            self.inspected.push(request(sending).trim_end().to_owned());
        }
    }

    fn receive(&mut self, _nap: Option<Duration>) -> Result<Received, Shortage> {
        let Some(server) = &mut self.server else { return Ok(Received::default()) };
        let news = server.next_reply()?;
        let mut received = Received { waited: server.clock.lap(), ..Received::default() };
        match news {
            Some(Ok(reply)) => (received.replies, received.stderr) = (vec![reply], server.stderr()),
            // Never `Way::Exit`: whether the exit is seen in time must not make two losses unlike.
            Some(Err(cause)) => received.loss = self.lose(Way::Broken(cause)),
            None => {}
        }
        Ok(received)
    }

    fn time_out(&mut self) -> Option<Loss> {
        self.lose(Way::Silence { unfinished: String::new() })
    }

    /// A server is not meant to end by itself, and how it takes being stopped is not judged.
    fn close(&mut self) -> Option<Loss> {
        let exit = self.server.as_mut()?.exit();
        let ended_by_itself = exit.is_some();
        self.lose(Way::Broken(exit.unwrap_or_default())).filter(|_| ended_by_itself)
    }

    fn annotate(&mut self, answers: &mut [Answer]) {
        let (url, mut commands) = (shell_word(self.url.0.as_str()), Vec::new());
        for (answer, request) in answers.iter_mut().zip(mem::take(&mut self.inspected)) {
            commands.push(format!("curl --globoff --json {} {url}", shell_word(&request)));
            let detail = answer.detail_mut();
            (detail.request, detail.by_hand) = (Some(request), Some(commands.join("; ")));
        }
    }
}

impl Server {
    /// Waits briefly for the reply to the oldest request. An error says why none will come.
    fn next_reply(&mut self) -> Result<Option<Result<Reply, String>>, Shortage> {
        let Some(oldest) = self.waiting.front() else { return Ok(None) };
        let (id, limits) = (oldest.id, oldest.job.case.limits);
        if !self.http.is_busy() {
            self.http.begin(request(oldest));
        }
        // Looked at first, so that a reply which was sent before the exit is still read.
        let exit = self.exit();
        let answer = match self.http.wait() {
            None => return Ok(exit.map(Err)),
            Some(Ok(body)) => reply_to(id, &body).map(|reply| reply.answer(limits)),
            // That is how a framework tells of an exception, and the server goes on.
            Some(Err(Failure::Status(code @ 500))) => Ok((Outcome::Crash(status(code)), None)),
            Some(Err(Failure::Status(code))) => Err(status(code)),
            Some(Err(Failure::Body(cause))) => Err(cause),
            Some(Err(Failure::Connection(cause))) => Err(self.late_exit().unwrap_or(cause)),
            Some(Err(Failure::Ours(shortage))) => return Err(shortage),
        };
        self.waiting.pop_front_if(|_| answer.is_ok());
        Ok(Some(answer.map(|(outcome, detail)| Reply { id, outcome, detail })))
    }

    /// Empties the process's pipes, and says how it ended if it has.
    fn exit(&mut self) -> Option<String> {
        let process = self.process.as_mut()?;
        process.glance();
        process.stdout.clear();
        process.status().map(|status| format!("the server {}", describe_exit(status)))
    }

    fn late_exit(&mut self) -> Option<String> {
        let (process, mut clock) = (self.process.as_mut()?, Clock::start());
        while process.status().is_none() && clock.elapsed() < EXIT_LAG {
            process.pump();
            process.stdout.clear();
        }
        self.exit()
    }

    fn stderr(&mut self) -> Option<ArcStr> {
        self.exit();
        Some(self.process.as_mut()?.take_stderr()).filter(|log| !log.is_empty()).map(Into::into)
    }
}
