//! An adapter with no process and no clock, which misbehaves as a script tells it to. It writes
//! real bytes, and the real [`Wire`] reads them.

use std::cell::RefCell;
use std::time::Duration;

use fastrand::Rng;

use super::interface::{Received, Shortage, Transport, Unavailable};
use super::wire::{Wire, Written};
use crate::host::blame::{Loss, Sending, Way};
use crate::host::clock::TICK;

/// No step takes as long as this, unless it hangs.
pub const TIMEOUT: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Manner {
    /// One request after another, and each reply is flushed.
    Prompt,
    /// Replies stay in a buffer while it has more to do, and are lost with it.
    Batching,
    /// All requests at once, so that replies come in any order.
    Concurrent,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Trouble {
    Exit(u8),
    ExitMidLine(u8),
    /// It exits once the case is answered.
    ExitAfterwards(u8),
    Hang,
    /// Half a reply, with no line end.
    Cut,
    Garbage,
    NullId,
}

/// What one step of a case does in place of answering.
#[derive(Debug, Clone, Copy)]
pub struct Script {
    pub step: usize,
    pub trouble: Trouble,
    pub once: bool,
}

/// What really ended a process.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin {
    /// The case with this ticket does so every time.
    Always(u64),
    Once(u64),
    /// A signal, or an exit after an answer.
    NoCase,
}

/// A loss that was reported. Its stderr is its place in [`World::incidents`].
#[derive(Debug)]
pub struct Incident {
    pub origin: Origin,
    pub way: Way,
    /// The tickets that had no reply yet, oldest first.
    pub waiting: Vec<u64>,
    /// Whether the process had been sent one job only.
    pub fresh: bool,
    /// Whether it had already been decided to kill the process.
    pub doomed: bool,
}

/// What all the processes of one schedule share.
#[derive(Debug)]
pub struct World {
    pub rng: Rng,
    pub manner: Manner,
    /// By ticket.
    pub scripts: Vec<Option<Script>>,
    /// How many signals from outside are still to come.
    pub signals: usize,
    /// Whether it exits with an error when stdin closes.
    pub leaks: bool,
    /// How many more times it can be started.
    pub starts: usize,
    pub running: usize,
    pub incidents: Vec<Incident>,
}

impl World {
    /// The right output.
    pub fn output(ticket: u64, step: usize) -> String {
        format!("[{ticket},{step}]")
    }

    /// Nothing can tell a case that crashes from one whose process is killed again when it is tried
    /// by itself, so signals spare that one.
    fn spares(&self, process: &SimulatedProcess) -> bool {
        let was_struck = |incident: &Incident| {
            (incident.fresh || incident.origin == Origin::NoCase)
                && incident.waiting.iter().any(|ticket| process.jobs == [*ticket])
        };
        self.incidents.iter().any(was_struck)
    }
}

pub struct Simulated<'a> {
    world: &'a RefCell<World>,
    process: Option<SimulatedProcess>,
    last_incident: usize,
}

struct SimulatedProcess {
    wire: Wire,
    now: Duration,
    /// The tickets that it has been sent.
    jobs: Vec<u64>,
    /// The ticket and step that must be sent next, in the middle of a session.
    session: Option<(u64, usize)>,
    /// By id and ticket.
    waiting: Vec<(u64, u64)>,
    /// Sorted by when it is done.
    work: Vec<(Duration, Sending)>,
    /// Its output: not flushed, flushed, and read.
    buffer: Vec<u8>,
    pipe: Vec<u8>,
    stdout: Vec<u8>,
    exit: Option<(Way, Origin)>,
    /// The requests that it gave a bad line, and those that it will never answer.
    broken: Vec<(u64, Origin)>,
    hung: Vec<(u64, Origin)>,
}

fn exit(status: String) -> Way {
    Way::Exit { status, clean: false }
}

impl SimulatedProcess {
    fn is_working(&self, manner: Manner) -> bool {
        self.exit.is_none() && (self.hung.is_empty() || manner == Manner::Concurrent)
    }

    fn work_on(&mut self, Sending { id, job, step, .. }: &Sending, world: &mut World) {
        let output = World::output(job.ticket, *step);
        let reply =
            format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"result\":{{\"output\":{output}}}}}\n");
        let half = &reply[..world.rng.usize(10..reply.len() - 1)];
        let place = &mut world.scripts[job.ticket as usize];
        let script = place.filter(|script| script.step == *step);
        place.take_if(|script| script.step == *step && script.once);
        let once = script.is_some_and(|script| script.once);
        let origin = if once { Origin::Once(job.ticket) } else { Origin::Always(job.ticket) };
        let noise = ["hello\n", "\n", "{\"jsonrpc\":\"2.0\",\"id\":9999,\"result\":{}}\n"];
        self.buffer.extend(noise.get(world.rng.usize(..30)).unwrap_or(&"").bytes());

        let (line, sound, code) = match script.map(|script| script.trouble) {
            None => (&*reply, true, None),
            Some(Trouble::Exit(code)) => ("", true, Some((code, origin))),
            Some(Trouble::ExitMidLine(code)) => (half, false, Some((code, origin))),
            Some(Trouble::ExitAfterwards(code)) => (&*reply, true, Some((code, Origin::NoCase))),
            Some(Trouble::Hang) => return self.hung.push((*id, origin)),
            Some(Trouble::Cut) => (half, false, None),
            Some(Trouble::Garbage) => ("{\"jsonrpc\":\"2.0\",NaN}\n", false, None),
            Some(Trouble::NullId) => {
                ("{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":{\"code\":-32700}}\n", false, None)
            }
        };
        self.buffer.extend(line.bytes());
        self.broken.extend((!sound).then_some((*id, origin)));
        self.exit = code.map(|(code, origin)| (exit(format!("exited with code {code}")), origin));
        let holds_back = match code {
            Some(_) => line.is_empty(),
            None => !self.work.is_empty() && world.rng.u8(..4) > 0,
        };
        if !(holds_back && world.manner == Manner::Batching) {
            self.pipe.append(&mut self.buffer);
        }
    }

    /// Why the oldest request has had no reply.
    fn origin_of_silence(&self) -> Origin {
        let oldest = self.waiting[0].0;
        let cut = self.broken.iter().filter(|_| !self.stdout.is_empty());
        let own = cut.chain(&self.hung).find(|(id, _)| *id == oldest);
        own.or(self.hung.first()).expect("it was killed though it was working").1
    }
}

impl<'a> Simulated<'a> {
    pub fn new(world: &'a RefCell<World>) -> Self {
        Self { world, process: None, last_incident: 0 }
    }

    fn end(&mut self, way: Option<Way>) -> Option<Loss> {
        let (process, world) = (self.process.take()?, &mut *self.world.borrow_mut());
        world.running -= 1;
        let way = way?;
        let origin = match &way {
            Way::Exit { clean: true, .. } => return Some(Loss { way, stderr: None }),
            Way::Exit { .. } => process.exit.as_ref().map_or(Origin::NoCase, |(_, origin)| *origin),
            Way::Broken(_) => process.broken.first().expect("a sound line was taken for broken").1,
            Way::Silence { .. } => process.origin_of_silence(),
        };
        self.last_incident = world.incidents.len();
        let stderr = Some(self.last_incident.to_string().into());
        let mut waiting = Vec::from_iter(process.waiting.iter().map(|(_, ticket)| *ticket));
        waiting.extend(process.session.map(|(ticket, _)| ticket));
        waiting.dedup();
        world.incidents.push(Incident {
            origin,
            way: way.clone(),
            waiting,
            fresh: process.jobs.len() == 1,
            doomed: false,
        });
        Some(Loss { way, stderr })
    }
}

impl Transport for Simulated<'_> {
    fn start(&mut self) -> Result<(), Unavailable> {
        assert!(self.process.is_none(), "a process was started over another");
        let world = &mut *self.world.borrow_mut();
        let gone = || Unavailable::Theirs("it is gone".to_owned());
        world.starts = world.starts.checked_sub(1).ok_or_else(gone)?;
        world.running += 1;
        self.process = Some(SimulatedProcess {
            wire: Wire::new(1 << 20),
            now: Duration::ZERO,
            jobs: Vec::new(),
            session: None,
            waiting: Vec::new(),
            work: Vec::new(),
            buffer: Vec::new(),
            pipe: Vec::new(),
            stdout: Vec::new(),
            exit: None,
            broken: Vec::new(),
            hung: Vec::new(),
        });
        Ok(())
    }

    fn send(&mut self, request: &Sending) {
        let process = self.process.as_mut().expect("a request was sent to no process");
        let World { rng, manner, .. } = &mut *self.world.borrow_mut();
        let Sending { id, job, step, .. } = request;
        assert_eq!((job.ticket, *step), process.session.unwrap_or((job.ticket, 0)), "in a session");
        process.session = (step + 1 < job.steps.end).then_some((job.ticket, step + 1));
        process.jobs.extend((*step == 0).then_some(job.ticket));
        process.wire.request(request);
        process.waiting.push((*id, job.ticket));

        // Now and then it is slow to read a request, or to answer it.
        let mut time = |most| match rng.u8(..12) {
            0 if *manner != Manner::Batching => Duration::from_millis(rng.u64(..most)),
            _ => Duration::from_micros(rng.u64(..200)),
        };
        let busy = process.work.last().filter(|_| *manner != Manner::Concurrent);
        let read = (process.now + time(20)).max(busy.map_or(Duration::ZERO, |(due, _)| *due));
        let due = read + time(50);
        let place = process.work.partition_point(|(other, _)| *other <= due);
        process.work.insert(place, (due, request.clone()));
    }

    fn receive(&mut self, nap: Option<Duration>) -> Result<Received, Shortage> {
        let process = self.process.as_mut().expect("no process was there to wait for");
        let mut world = self.world.borrow_mut();
        let next = process.work.first().filter(|_| process.is_working(world.manner));
        let waited = match next {
            _ if !process.pipe.is_empty() || process.exit.is_some() => Duration::ZERO,
            Some((due, _)) => due.saturating_sub(process.now).min(TICK) + nap.unwrap_or_default(),
            None => TICK,
        };
        process.now += waited;
        while process.is_working(world.manner)
            && process.work.first().is_some_and(|(due, _)| *due <= process.now)
        {
            let (_, request) = process.work.remove(0);
            process.work_on(&request, &mut world);
        }
        let struck = world.signals > 0 && world.rng.u8(..16) == 0 && !world.spares(process);
        if struck && process.exit.is_none() {
            world.signals -= 1;
            process.exit = Some((exit("was killed by signal 9".to_owned()), Origin::NoCase));
        }

        // A read may end anywhere, and an exit shows only once all is read.
        let all = world.rng.u8(..4) > 0;
        let count = if all { process.pipe.len() } else { world.rng.usize(..=process.pipe.len()) };
        process.stdout.extend(process.pipe.drain(..count));
        let exit = process.exit.as_ref().filter(|_| all).map(|(way, _)| way.clone());
        let written = Written { stdout: &mut process.stdout, exit, noise: &|_| {} };
        let (replies, end) = process.wire.replies(written);
        process.waiting.retain(|(id, _)| replies.iter().all(|reply| reply.id != *id));
        drop(world);
        let loss = end.and_then(|way| self.end(Some(way)));
        Ok(Received { replies, stderr: None, loss, waited })
    }

    fn time_out(&mut self) -> Option<Loss> {
        self.end(Some(Way::Silence { unfinished: String::new() }))
    }

    fn kill(&mut self) {
        if self.process.is_none() {
            self.world.borrow_mut().incidents[self.last_incident].doomed = true;
        }
        self.end(None);
    }

    fn close(&mut self) -> Option<Loss> {
        let process = self.process.as_ref()?;
        assert_eq!(process.waiting, [], "stdin was closed on requests");
        let (own, leaks) = (process.exit.clone(), self.world.borrow().leaks);
        let status = format!("exited with code {}", if leaks { 23 } else { 0 });
        self.end(Some(own.map_or(Way::Exit { status, clean: !leaks }, |(way, _)| way)))
    }
}
