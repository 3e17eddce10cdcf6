//! One adapter's stdout as replies to what it was sent. There is no I/O here.

use std::collections::VecDeque;

use crate::host::blame::{Reply, Sending, Way};
use crate::model::Limits;
use crate::protocol::{self, Line, Request, show_bytes};

pub struct Wire {
    max_line_bytes: usize,
    /// The requests that have no reply yet, oldest first.
    waiting: VecDeque<(u64, Limits)>,
    /// How much of the unread stdout is known to hold no line end.
    searched: usize,
    line: String,
}

/// What an adapter has written and not yet had read, and its exit if that is known.
pub struct Written<'a> {
    pub stdout: &'a mut Vec<u8>,
    pub exit: Option<Way>,
    /// Told of each line that answers no request.
    pub noise: &'a dyn Fn(&[u8]),
}

impl Wire {
    pub fn new(max_line_bytes: usize) -> Self {
        Self { max_line_bytes, waiting: VecDeque::new(), searched: 0, line: String::new() }
    }

    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// The line to write for a request.
    pub fn request(&mut self, sending: &Sending) -> &str {
        self.waiting.push_back((sending.id, sending.job.case.limits));
        self.line.clear();
        write_request(sending, &mut self.line);
        &self.line
    }

    /// The replies that have come, and why no more can, if that is so.
    pub fn replies(&mut self, written: Written<'_>) -> (Vec<Reply>, Option<Way>) {
        let (mut waiting, mut replies) = (std::mem::take(&mut self.waiting), Vec::new());
        let end = self.read(written, |reply| {
            let index = waiting.iter().position(|(id, _)| *id == reply.id);
            let Some((id, limits)) = index.and_then(|index| waiting.remove(index)) else {
                return false;
            };
            let (outcome, detail) = reply.answer(limits);
            replies.push(Reply { id, outcome, detail });
            true
        });
        self.waiting = waiting;
        (replies, end)
    }

    /// Gives each reply to `take`, which says whether it was waiting for it.
    pub fn read(
        &mut self,
        Written { stdout, exit, noise }: Written<'_>,
        mut take: impl FnMut(&protocol::Reply<'_>) -> bool,
    ) -> Option<Way> {
        if exit.is_some() && stdout.last().is_some_and(|byte| *byte != b'\n') {
            stdout.push(b'\n');
        }
        let limit = self.max_line_bytes;
        let too_long = || {
            let cause = format!("it wrote a line longer than `max_line_bytes`, which is {limit}");
            Some(Way::Broken(cause))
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
                Line::Reply(_) | Line::Noise => noise(line),
                Line::Ignored => {}
                Line::Broken(cause) => {
                    let exit = match &exit {
                        Some(Way::Exit { status, .. }) => format!(", and then {status}"),
                        _ => String::new(),
                    };
                    return Some(Way::Broken(format!("it wrote a broken reply{exit}: {cause}")));
                }
            }
        }
        stdout.drain(..start);
        self.searched = stdout.len();
        if stdout.len() > limit { too_long() } else { exit }
    }
}

/// Appends a request as one line.
pub fn write_request(Sending { id, job, step, input }: &Sending, line: &mut String) {
    let (method, limits) = (&job.case.steps[*step].method, job.case.limits);
    Request { id: *id, method, input, limits, trace: job.inspect, session: job.session(*step) }
        .write(line);
}

/// For a timeout's message: what was written of a line that never ended.
pub fn unfinished_line(stdout: &[u8]) -> String {
    match stdout {
        [] => String::new(),
        bytes => format!("; it wrote this with no line end: {}", show_bytes(bytes)),
    }
}
