//! What the host needs of the operating system: process groups, signals and non-blocking pipes.

use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};

/// Starts a command as the leader of a new process group, with pipes that never block.
pub fn spawn_group(command: &mut Command) -> io::Result<Child> {
    let child = command
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    pipes(&child)
        .into_iter()
        .flatten()
        .try_for_each(|pipe| rustix::io::ioctl_fionbio(pipe, true))?;
    Ok(child)
}

fn pipes(child: &Child) -> [Option<BorrowedFd<'_>>; 3] {
    [
        child.stdin.as_ref().map(AsFd::as_fd),
        child.stdout.as_ref().map(AsFd::as_fd),
        child.stderr.as_ref().map(AsFd::as_fd),
    ]
}

/// Waits until the child has written something or, if `writing`, has room for more input.
pub fn wait_for_pipes(child: &Child, writing: bool, longest: Duration) {
    let wanted = pipes(child)
        .into_iter()
        .zip([PollFlags::OUT, PollFlags::IN, PollFlags::IN])
        .skip(usize::from(!writing));
    let mut pipes: Vec<_> =
        wanted.filter_map(|(pipe, flags)| Some(PollFd::from_borrowed_fd(pipe?, flags))).collect();
    // A wait that a signal cuts short is only a short one.
    let _ = poll(&mut pipes, Timespec::try_from(longest).ok().as_ref());
}

pub fn terminate_group(leader: &Child) {
    let _ = kill_process_group(Pid::from_child(leader), Signal::TERM);
}

pub fn kill_group(leader: &Child) {
    let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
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
        let mut command = Command::new("/bin/sh");
        command.args(["-c", REAPER_SCRIPT]).current_dir("/").process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    pub(super) fn watch(&self, leader: &Child) {
        self.tell('+', leader);
    }

    pub(super) fn forget(&self, leader: &Child) {
        self.tell('-', leader);
    }

    fn tell(&self, change: char, leader: &Child) {
        if let Some(mut stdin) = self.0.stdin.as_ref() {
            // One short write, so that the lines of different threads cannot mix.
            let _ = stdin.write_all(format!("{change} {}\n", leader.id()).as_bytes());
        }
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}
