//! What goes into the state machine, and what comes out.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use arcstr::ArcStr;

use crate::host::job::Job;
use crate::json::Json;
use crate::model::{Answer, Detail, Fault, Name, Outcome};

#[derive(Clone)]
pub struct Settings {
    pub implementation: Name,
    pub timeout: Duration,
    /// Each job gets a process of its own.
    pub isolated: bool,
    pub streak: Streak,
}

/// Counts the cases in a row that cost their process, across an implementation's workers.
#[derive(Clone)]
pub struct Streak {
    length: Arc<AtomicUsize>,
    pub(super) most: usize,
}

impl Streak {
    pub fn new(most: usize) -> Self {
        Self { length: Arc::default(), most }
    }

    pub(super) fn end(&self) {
        self.length.store(0, Relaxed);
    }

    /// Adds one, and says whether that is too many.
    pub(super) fn extend(&self) -> bool {
        self.length.fetch_add(1, Relaxed) + 1 >= self.most
    }
}

pub enum Event {
    Queued(Job),
    /// How [`Command::Start`] went.
    Started(Result<(), String>),
    /// The process has had this much more time.
    Waited(Duration),
    Replied {
        reply: Reply,
        time: Duration,
        stderr: Option<ArcStr>,
    },
    /// The process is gone, by itself or after [`Command::TimeOut`].
    Lost(Loss),
    /// It ended in this way after [`Command::Close`].
    Closed(Loss),
    /// Another worker has given the implementation up.
    GivenUp,
    /// The run is over, whether or not every job is answered.
    Ended,
}

pub enum Command {
    Start,
    Send(Sending),
    /// Kill the process, and report its silence as a loss.
    TimeOut,
    /// Kill the process; nobody wants its replies.
    Kill,
    /// Let a process that owes nothing exit.
    Close,
}

pub enum Decision {
    /// A job's answers; none if the implementation was given up.
    Answered(Job, Vec<Answer>),
    Fault(Fault),
    Warning(String),
    GiveUp(String),
}

/// One step of a job, as a request.
#[derive(Clone)]
pub struct Sending {
    pub id: u64,
    pub job: Job,
    pub step: usize,
    pub input: Json,
}

pub struct Reply {
    pub id: u64,
    pub outcome: Outcome,
    pub detail: Option<Box<Detail>>,
}

/// The end of a process.
#[derive(Debug, Clone)]
pub struct Loss {
    pub way: Way,
    pub stderr: Option<ArcStr>,
}

#[derive(Debug, Clone)]
pub enum Way {
    /// `status` is such as "exited with code 3"; `clean` means code 0.
    Exit { status: String, clean: bool },
    /// What it wrote is no reply, and nothing after that can be trusted.
    Broken(String),
    /// `unfinished` tells of a line that it began, to follow the message.
    Silence { unfinished: String },
}

impl Way {
    /// Whether two losses can have one cause. A line that is cut short is a broken reply when
    /// another follows it, and silence when none does.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Exit { status, .. }, Self::Exit { status: other, .. }) => status == other,
            (Self::Exit { .. }, _) | (_, Self::Exit { .. }) => false,
            _ => true,
        }
    }

    pub(super) fn is_silence(&self) -> bool {
        matches!(self, Self::Silence { .. })
    }

    pub(super) fn describe(&self, timeout: Duration) -> String {
        match self {
            Self::Exit { status, .. } => format!("the process {status}"),
            Self::Broken(cause) => cause.clone(),
            Self::Silence { unfinished } => {
                format!("no answer in {}{unfinished}", humantime::format_duration(timeout))
            }
        }
    }
}
