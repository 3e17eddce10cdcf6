//! An adapter: a child process that answers JSON-RPC on its stdin and stdout.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use arcstr::ArcStr;

use super::interface::{Received, Shortage, Transport, Unavailable};
use super::wire::{Wire, Written, unfinished_line};
use crate::config::Argv;
use crate::host::blame::{Loss, Reply, Sending, Way};
use crate::host::cleanup::{Cleanup, naming};
use crate::host::clock::Clock;
use crate::host::process::{Process, Unfinished, describe_exit};
use crate::host::shared::Shared;
use crate::model::{Answer, Identity, with_tail};
use crate::protocol;

/// How long an adapter gets to exit once its stdin is closed. A leak checker does its work then, and
/// reports by its exit code.
const GRACE: Duration = Duration::from_secs(5);
/// For an adapter that has already outstayed that.
const SHORT_GRACE: Duration = Duration::from_secs(1);

pub struct Adapter {
    shared: Arc<Shared>,
    argv: Argv,
    /// Whether it repeats a case beside the run's own processes.
    aside: bool,
    running: Option<Running>,
    /// The requests of the job that is being inspected.
    inspected: Vec<String>,
}

struct Running {
    process: Process,
    wire: Wire,
    clock: Clock,
    /// What came on stderr with the last answers, while other requests were waiting.
    earlier_stderr: String,
}

impl Adapter {
    pub fn new(shared: &Arc<Shared>, argv: &Argv, aside: bool) -> Self {
        Self {
            shared: shared.clone(),
            argv: argv.clone(),
            aside,
            running: None,
            inspected: Vec::new(),
        }
    }

    /// Starts the process, and waits for its answer to `initialize`.
    pub fn greet(&mut self) -> Result<Identity, Unavailable> {
        let (shared, argv) = (&*self.shared, &self.argv);
        let cleanup = shared.cleanup();
        let arguments = Cleanup::arguments(cleanup.as_ref(), argv);
        let command = shared.launch.command(argv.program(), &arguments);
        let process = Process::spawn(command, &shared.context.reaper)
            .map_err(|error| Unavailable::starting(&argv.to_string(), &error))?
            .outlived_by(cleanup);
        process.widen_pipes();
        let wire = Wire::new(shared.context.config.max_line_bytes.get());
        let mut running =
            Running { process, wire, clock: Clock::start(), earlier_stderr: String::new() };
        let identity = running.shake_hands(shared);
        // What it logged while starting says nothing of any case.
        let log = running.process.take_stderr();
        self.running = identity.is_ok().then_some(running);
        identity.map_err(|cause| Unavailable::Theirs(with_tail(cause, &log)))
    }
}

impl Transport for Adapter {
    fn start(&mut self) -> Result<(), Unavailable> {
        if self.running.is_some() {
            return Ok(());
        }
        let shared = self.shared.clone();
        let _no_recheck = (!self.aside).then(|| shared.recheck.read());
        self.greet().map(drop)
    }

    fn send(&mut self, request: &Sending) {
        let Some(Running { process, wire, clock, .. }) = &mut self.running else { return };
        if !wire.is_waiting() {
            *clock = Clock::start();
        }
        let line = wire.request(request);
        process.send(line.as_bytes());
        if request.job.inspect {
            self.inspected.push(line.trim_end().to_owned());
        }
    }

    fn receive(&mut self, nap: Option<Duration>) -> Result<Received, Shortage> {
        let Some(running) = &mut self.running else { return Ok(Received::default()) };
        nap.into_iter().for_each(|nap| running.process.nap(nap));
        running.process.make_room(self.shared.context.config.max_line_bytes.get());
        running.process.pump();
        let (replies, end) = running.replies(&self.shared);
        let stderr = (!replies.is_empty() || end.is_some()).then(|| running.stderr()).flatten();
        let loss = end.map(|way| Loss { way, stderr: stderr.clone() });
        let waited = running.clock.lap();
        if let Some(lost) = self.running.take_if(|_| loss.is_some()) {
            lost.process.stop();
        }
        Ok(Received { replies, stderr, loss, waited })
    }

    fn time_out(&mut self) -> Option<Loss> {
        let mut running = self.running.take()?;
        let way = Way::Silence { unfinished: unfinished_line(&running.process.stdout) };
        let stderr = running.stderr();
        running.process.stop();
        Some(Loss { way, stderr })
    }

    fn close(&mut self) -> Option<Loss> {
        let mut running = self.running.take()?;
        let (context, lingers) = (&self.shared.context, self.shared.lingers());
        let grace = if lingers { SHORT_GRACE } else { GRACE };
        let ended =
            running.process.finish(grace, context.config.max_line_bytes.get(), &context.stop);
        if ended == Err(Unfinished::Timeout) {
            self.shared.note_lingering(GRACE);
        }
        let (_, end) = running.replies(&self.shared);
        let loss = end.map(|way| Loss { way, stderr: running.stderr() });
        running.process.stop();
        loss
    }

    fn annotate(&mut self, answers: &mut [Answer]) {
        let (handshake, requests) = (protocol::initialize(), mem::take(&mut self.inspected));
        let words = match self.shared.implementation.stop {
            Some(_) => naming(self.argv.words(), "orchestrator-by-hand"),
            None => self.argv.words().to_vec(),
        };
        let mut lines = vec![handshake.trim_end()];
        for (answer, request) in answers.iter_mut().zip(&requests) {
            lines.push(request);
            let detail = answer.detail_mut();
            detail.request = Some(request.clone());
            detail.by_hand = Some(self.shared.launch.by_hand(&words, &lines));
        }
    }
}

impl Running {
    fn shake_hands(&mut self, shared: &Shared) -> Result<Identity, String> {
        self.process.send(protocol::initialize().as_bytes());
        let timeout = shared.implementation.startup_timeout.0;
        loop {
            self.process.pump();
            let (mut identity, noise) = (None, |line: &[u8]| shared.note_noise(line));
            let end = self.wire.read(written(&mut self.process, &noise), |reply| {
                (reply.id == 0).then(|| identity = Some(protocol::identity(reply))).is_some()
            });
            match (identity, end) {
                (Some(identity), _) => return identity,
                (None, Some(Way::Broken(cause))) => return Err(cause),
                (None, Some(Way::Exit { status, .. })) => {
                    return Err(format!("it {status} before it answered `initialize`"));
                }
                _ if shared.stop.is_set() => return Err("interrupted".to_owned()),
                _ if self.clock.elapsed() > timeout => {
                    let timeout = humantime::format_duration(timeout);
                    let unfinished = unfinished_line(&self.process.stdout);
                    return Err(format!("it did not answer `initialize` in {timeout}{unfinished}"));
                }
                _ => {}
            }
        }
    }

    fn replies(&mut self, shared: &Shared) -> (Vec<Reply>, Option<Way>) {
        self.wire.replies(written(&mut self.process, &|line| shared.note_noise(line)))
    }

    /// The stderr that goes with the answers that just came. While more requests wait, some of it
    /// may be about the next answer, which then gets it too.
    fn stderr(&mut self) -> Option<ArcStr> {
        let new = self.process.take_stderr();
        let all = mem::take(&mut self.earlier_stderr) + &new;
        if self.wire.is_waiting() {
            self.earlier_stderr = new;
        }
        (!all.is_empty()).then(|| all.into())
    }
}

fn written<'a>(process: &'a mut Process, noise: &'a dyn Fn(&[u8])) -> Written<'a> {
    let exit = process
        .status()
        .map(|status| Way::Exit { status: describe_exit(status), clean: status.success() });
    Written { stdout: &mut process.stdout, exit, noise }
}
