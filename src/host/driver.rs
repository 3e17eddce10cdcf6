//! The one reply loop: it carries out [`Blame`]'s commands on a transport, and tells it what happens.

use std::mem;
use std::time::Duration;

use super::blame::{Blame, Command, Decision, Event, Settings};
use super::job::Job;
use super::transport::{Received, Shortage, Transport, Unavailable};
use super::window::{self, Window};

pub struct Driver<T> {
    pub transport: T,
    blame: Blame,
    window: Window,
    isolated: bool,
    /// The weight of the cases that are not answered yet.
    bytes: usize,
    /// Since the last answer came, or work began.
    since: Duration,
    /// Whether the last step ended on a decision, and so may have left commands undone.
    unfinished: bool,
}

impl<T: Transport> Driver<T> {
    pub fn new(transport: T, settings: Settings) -> Self {
        let (isolated, blame, window) = (settings.isolated, Blame::new(settings), Window::new());
        Self {
            transport,
            blame,
            window,
            isolated,
            bytes: 0,
            since: Duration::ZERO,
            unfinished: false,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.blame.jobs() > 0 || self.unfinished
    }

    /// How many more jobs it wants, and of what weight in all.
    pub fn room(&self) -> (usize, usize) {
        let most = match self.blame.is_inquiring() {
            true => 0,
            false if self.isolated => 1,
            false => self.window.jobs,
        };
        (most.saturating_sub(self.blame.jobs()), window::BYTES.saturating_sub(self.bytes))
    }

    pub fn queue(&mut self, job: Job) {
        self.bytes += job.case.weight();
        self.blame.handle(Event::Queued(job));
    }

    pub fn give_up(&mut self) {
        self.blame.handle(Event::GivenUp);
    }

    /// Sends what can be sent, waits briefly for replies, and gives what is decided.
    pub fn step(&mut self) -> Result<Vec<Decision>, Shortage> {
        // Decisions go out before anything that may take long, such as starting a process.
        while !self.blame.has_decided() {
            match self.blame.command() {
                Some(command) => self.carry_out(command)?,
                None if self.blame.pending() == 0 => break,
                None => {
                    self.receive()?;
                    break;
                }
            }
        }
        self.unfinished = self.blame.has_decided();
        Ok(self.decisions())
    }

    /// Ends the process, and gives what its end shows.
    pub fn end(&mut self) -> Vec<Decision> {
        self.blame.handle(Event::Ended);
        // The first process is started before the machine asks for it, and it may never have.
        let commands = self.blame.command().into_iter().chain([Command::Close]);
        commands.for_each(|command| _ = self.carry_out(command));
        self.decisions()
    }

    fn carry_out(&mut self, command: Command) -> Result<(), Shortage> {
        let event = match command {
            Command::Start => Some(Event::Started(match self.transport.start() {
                Ok(()) => Ok(()),
                Err(Unavailable::Theirs(cause)) => Err(cause),
                Err(Unavailable::Ours(shortage)) => return Err(shortage),
            })),
            Command::Send(request) => {
                self.transport.send(&request);
                None
            }
            Command::TimeOut => self.transport.time_out().map(Event::Lost),
            Command::Kill => {
                self.transport.kill();
                None
            }
            Command::Close => self.transport.close().map(Event::Closed),
        };
        if let Some(event) = event {
            self.since = Duration::ZERO;
            self.blame.handle(event);
        }
        Ok(())
    }

    fn receive(&mut self) -> Result<(), Shortage> {
        let nap = self.window.nap(self.blame.pending(), self.bytes);
        let Received { replies, stderr, loss, waited } = self.transport.receive(nap)?;
        self.since += waited;
        self.blame.handle(Event::Waited(waited));
        if !replies.is_empty() {
            let bytes = replies.iter().map(|reply| reply.outcome.text().len()).sum();
            self.window.adapt(replies.len(), bytes, mem::take(&mut self.since));
        }
        for reply in replies {
            let (time, stderr) = (self.window.pace, stderr.clone());
            self.blame.handle(Event::Replied { reply, time, stderr });
        }
        loss.into_iter().for_each(|loss| self.blame.handle(Event::Lost(loss)));
        Ok(())
    }

    fn decisions(&mut self) -> Vec<Decision> {
        let mut decisions = self.blame.decisions();
        for decision in &mut decisions {
            if let Decision::Answered(job, answers) = decision {
                self.bytes -= job.case.weight();
                if job.inspect {
                    self.transport.annotate(answers);
                }
            }
        }
        decisions
    }
}
