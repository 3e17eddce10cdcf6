//! The one place that starts git. It is the user's own, with their settings and credentials.

use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use crate::model::Diagnostic;

/// Git in `folder`. A hook's environment would point it at another repository or index.
pub fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.args(arguments).current_dir(folder).stdin(Stdio::null());
    command.env("GIT_OPTIONAL_LOCKS", "0");
    for name in
        ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"]
    {
        command.env_remove(name);
    }
    command
}

/// What a command printed, or, if it failed, an error in git's own words.
pub fn output(command: &mut Command) -> Result<Vec<u8>, Diagnostic> {
    printed(command.output())
}

/// [`output`] of a command that may wait on a network, which is ended once `stopped` says so.
pub fn output_until(
    command: &mut Command,
    stopped: impl Fn() -> bool,
) -> Result<Vec<u8>, Diagnostic> {
    let mut run = || -> io::Result<Output> {
        // Files, since the helpers that git starts would keep a pipe open.
        let (mut out, mut err) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut child = command.stdout(out.try_clone()?).stderr(err.try_clone()?).spawn()?;
        while child.try_wait()?.is_none() {
            match stopped() {
                true => child.kill()?,
                false => std::thread::sleep(Duration::from_millis(20)),
            }
        }
        let mut output = Output { status: child.wait()?, stdout: Vec::new(), stderr: Vec::new() };
        for (file, bytes) in [(&mut out, &mut output.stdout), (&mut err, &mut output.stderr)] {
            file.rewind()?;
            file.read_to_end(bytes)?;
        }
        Ok(output)
    };
    let output = run();
    if stopped() { Err(Diagnostic::error("interrupted")) } else { printed(output) }
}

fn printed(output: io::Result<Output>) -> Result<Vec<u8>, Diagnostic> {
    let output =
        output.map_err(|error| Diagnostic::error(format!("git cannot be started: {error}")))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(Diagnostic::error(format!(
            "git: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        ))),
    }
}

/// [`output`] as text, without the last line's end.
pub fn line(command: &mut Command) -> Result<String, Diagnostic> {
    Ok(String::from_utf8_lossy(&output(command)?).trim_end_matches('\n').to_owned())
}

/// The commit that is checked out in `folder`, if there is one.
pub fn head(folder: &Path) -> Option<String> {
    line(&mut command(folder, &["rev-parse", "--verify", "HEAD"])).ok()
}
