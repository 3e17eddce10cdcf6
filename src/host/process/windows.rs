//! What processes need of Windows: job objects, and its words for trouble.

use std::io::{self, ErrorKind};
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};

/// Other threads read the pipes here, so the last output can come after the exit.
pub(super) const LAST_OUTPUT: Duration = Duration::from_secs(5);

/// Keeps Ctrl-C from the child, whose death would look like a crash.
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

/// A process and all that it starts.
pub(super) struct Group(Box<dyn ChildWrapper>);

impl Group {
    pub fn spawn(command: Command, _reaper: &Arc<Reaper>) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        command.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(KillOnDrop).wrap(JobObject);
        command.spawn().map(Self)
    }

    pub fn pipes(&mut self) -> (Option<ChildStdin>, Option<ChildStdout>, Option<ChildStderr>) {
        (self.0.stdin().take(), self.0.stdout().take(), self.0.stderr().take())
    }

    /// Waits for the first process alone.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.inner_mut().wait().await
    }

    /// There is no gentle way to ask.
    pub fn terminate(&mut self) {
        self.kill();
    }

    pub fn kill(&mut self) {
        let _ = self.0.start_kill();
    }
}

/// Whether an error means that this machine is out of handles, memory or disk.
pub fn is_shortage(error: &io::Error) -> bool {
    const TOO_MANY_OPEN_FILES: i32 = 4;
    const NO_SYSTEM_RESOURCES: i32 = 1450;
    const COMMITMENT_LIMIT: i32 = 1455;
    matches!(error.kind(), ErrorKind::OutOfMemory | ErrorKind::StorageFull)
        || matches!(
            error.raw_os_error(),
            Some(TOO_MANY_OPEN_FILES | NO_SYSTEM_RESOURCES | COMMITMENT_LIMIT)
        )
}

/// Such as "exited with code 3". The codes of crashes are known in hex, as 0xC0000005 is.
pub fn describe_exit(status: ExitStatus) -> String {
    match status.code().unwrap_or_default() {
        code @ 0.. => format!("exited with code {code}"),
        code => format!("exited with code {code:#X}"),
    }
}

/// Windows kills a job when its last handle closes, however we die, so there is nothing to start.
pub struct Reaper;

impl Reaper {
    pub fn start() -> io::Result<Self> {
        Ok(Self)
    }
}

/// A pipe keeps the size that it was made with.
pub(super) fn widen<T>(_pipe: &T) {}
