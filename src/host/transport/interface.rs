//! What a worker needs of an implementation, however it is reached.

use std::io;
use std::time::Duration;

use arcstr::ArcStr;

use crate::host::blame::{Loss, Reply, Sending};
use crate::host::process::is_shortage;
use crate::model::{Answer, Diagnostic};

/// One process at a time. A transport reports what happens, and never decides whose fault it is.
pub trait Transport {
    /// Starts a process that has answered nothing yet.
    fn start(&mut self) -> Result<(), Unavailable>;

    fn send(&mut self, request: &Sending);

    /// Waits briefly for news of what was sent, after leaving the process alone for any `nap`. If
    /// it reports a loss, the process is gone. It fails only for the orchestrator's own trouble.
    fn receive(&mut self, nap: Option<Duration>) -> Result<Received, Shortage>;

    /// Ends a process that has had its time, and describes its silence.
    fn time_out(&mut self) -> Option<Loss>;

    /// Ends a process whose replies nobody wants.
    fn kill(&mut self) {
        self.time_out();
    }

    /// Ends a process that owes nothing, and says how it went if it ended by itself.
    fn close(&mut self) -> Option<Loss>;

    /// Adds to the answers of the job that was last inspected how to ask for them by hand.
    fn annotate(&mut self, _answers: &mut [Answer]) {}
}

#[derive(Default)]
pub struct Received {
    pub replies: Vec<Reply>,
    /// What was logged around these replies.
    pub stderr: Option<ArcStr>,
    /// What came after them.
    pub loss: Option<Loss>,
    /// How long the process has had since the last call, or since it was given work.
    pub waited: Duration,
}

/// The orchestrator lacks something that it needs, which is no implementation's fault. The text
/// says what it could not do.
#[derive(Debug)]
pub struct Shortage(pub String);

impl Shortage {
    pub fn diagnostic(&self) -> Diagnostic {
        Diagnostic::error(format!("the orchestrator cannot {}", self.0)).hint(
            "no implementation is at fault: check `ulimit -a`, `TMPDIR` and the free space, or \
             lower --jobs",
        )
    }
}

/// Why there is no process.
#[derive(Debug)]
pub enum Unavailable {
    Theirs(String),
    Ours(Shortage),
}

impl Unavailable {
    pub(super) fn starting(program: &str, error: &io::Error) -> Self {
        match is_shortage(error) {
            true => Self::Ours(Shortage(format!("start a process: {error}"))),
            false => Self::Theirs(format!("`{program}` cannot be started: {error}")),
        }
    }
}
