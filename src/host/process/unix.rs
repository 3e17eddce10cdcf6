//! What processes need of Linux and macOS: groups, signals, and their words for trouble.

use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::runtime::Builder;

/// All that a process wrote can be read at once when it has exited.
pub(super) const LAST_OUTPUT: Duration = Duration::ZERO;

/// A process and all that it starts.
pub(super) struct Group {
    child: tokio::process::Child,
    /// Gone once they are killed, since the number may then be given to others.
    leader: Option<Pid>,
    reaper: Arc<Reaper>,
}

impl Group {
    pub fn spawn(mut command: tokio::process::Command, reaper: &Arc<Reaper>) -> io::Result<Self> {
        let child = command.process_group(0).spawn()?;
        let leader = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        leader.into_iter().for_each(|leader| reaper.tell('+', leader));
        Ok(Self { child, leader, reaper: reaper.clone() })
    }

    pub fn pipes(&mut self) -> (Option<ChildStdin>, Option<ChildStdout>, Option<ChildStderr>) {
        (self.child.stdin.take(), self.child.stdout.take(), self.child.stderr.take())
    }

    /// Waits for the first process alone.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.child.wait().await
    }

    /// Asks them to end.
    pub fn terminate(&mut self) {
        self.leader.into_iter().for_each(|leader| _ = kill_process_group(leader, Signal::TERM));
    }

    pub fn kill(&mut self) {
        let Some(leader) = self.leader.take() else { return };
        let _ = kill_process_group(leader, Signal::KILL);
        // The first may have left its group.
        let _ = self.child.start_kill();
        self.reaper.tell('-', leader);
    }
}

/// Whether an error means that this machine is out of descriptors, processes, memory or disk.
pub fn is_shortage(error: &io::Error) -> bool {
    let shortages = [Errno::MFILE, Errno::NFILE, Errno::AGAIN, Errno::NOMEM, Errno::NOSPC];
    Errno::from_io_error(error).is_some_and(|errno| shortages.contains(&errno))
}

/// Such as "exited with code 3" or "was killed by signal 11 (SIGSEGV)".
pub fn describe_exit(status: ExitStatus) -> String {
    match (status.code(), status.signal()) {
        (Some(code), _) => format!("exited with code {code}"),
        (None, signal) => {
            let signal = signal.unwrap_or_default();
            let name = signal_hook::low_level::signal_name(signal).unwrap_or("unnamed");
            format!("was killed by signal {signal} ({name})")
        }
    }
}

/// A small process that kills our process groups when we die in a way that runs none of our code,
/// such as by SIGKILL. It learns of that because its stdin closes.
pub struct Reaper(Child);

const REAPER_SCRIPT: &str = r#"
groups=" "
while read -r change group; do
  case $change in
    +) groups="$groups$group " ;;
    -) groups="${groups%% $group *} ${groups#* $group }" ;;
  esac
done
for group in $groups; do kill -s KILL -- "-$group"; done
"#;

impl Reaper {
    pub fn start() -> io::Result<Self> {
        // tokio's first runtime panics if it cannot get descriptors, so this makes that one while
        // there are known to be enough.
        drop((0..6).map(|_| io::pipe()).collect::<io::Result<Vec<_>>>()?);
        drop(Builder::new_current_thread().enable_all().build()?);
        let mut command = Command::new("/bin/sh");
        command.args(["-c", REAPER_SCRIPT]).current_dir("/").process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    fn tell(&self, change: char, leader: Pid) {
        if let Some(mut stdin) = self.0.stdin.as_ref() {
            // One short write, so that the lines of different threads cannot mix.
            let _ = stdin.write_all(format!("{change} {}\n", leader.as_raw_nonzero()).as_bytes());
        }
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

/// Lets a pipe hold some 10 ms of a native adapter's requests or replies, so that it does not wait
/// whenever our thread waits for a core. Where that is refused, it only waits more.
pub(super) fn widen(_pipe: &impl AsFd) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_pipe, 256 << 10);
}
