//! What processes need of the operating system: groups, signals, and its words for trouble.

use std::io::{self, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;

use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::runtime::{Builder, Runtime};

pub(super) fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

/// A process and all that it starts. Dropping it kills them.
pub(super) struct Group {
    leader: Pid,
    reaper: Arc<Reaper>,
}

impl Group {
    pub fn spawn(
        mut command: tokio::process::Command,
        reaper: &Arc<Reaper>,
    ) -> io::Result<(tokio::process::Child, Self)> {
        let child = command.process_group(0).spawn()?;
        let leader = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        let leader = leader.expect("a child that was never waited for has an id");
        reaper.tell('+', leader);
        Ok((child, Self { leader, reaper: reaper.clone() }))
    }

    /// Asks them to end.
    pub fn terminate(&self) {
        let _ = kill_process_group(self.leader, Signal::TERM);
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = kill_process_group(self.leader, Signal::KILL);
        self.reaper.tell('-', self.leader);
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
        drop(runtime()?);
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
