//! Runs the commands that a corpus names under `compilers`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{env, thread};

use super::scalar;
use crate::config::{Argv, Config};

pub const LANGUAGES: [&str; 4] = ["lll", "yul", "solidity", "abi"];

const TIMEOUT: Duration = Duration::from_secs(60);
const MAX_OUTPUT_BYTES: u64 = 16 << 20;

pub struct Source<'a> {
    pub language: &'static str,
    pub text: &'a str,
    /// The words between the language's tag and its text, or the name of the contract wanted.
    pub options: &'a str,
}

pub struct Compilers<'a> {
    pub config: &'a Config,
    pub commands: &'a BTreeMap<String, Argv>,
}

impl Compilers<'_> {
    /// None if the language has no command.
    pub fn compile(&self, source: &Source) -> Result<Option<Vec<u8>>, String> {
        let Some(argv) = self.commands.get(source.language) else { return Ok(None) };
        let failed = |cause: String| format!("the compiler `{argv}` {cause}");
        let (status, stdout, stderr) =
            self.run(argv, source).map_err(|error| failed(format!("did not run: {error}")))?;
        match stdout.trim() {
            _ if !status.success() => Err(failed(format!("failed ({status})\n{}", stderr.trim()))),
            "" => {
                Err(failed(format!("printed nothing; for empty code, print 0x\n{}", stderr.trim())))
            }
            hex => scalar::bytes(hex)
                .map(Some)
                .map_err(|cause| failed(format!("must print hex alone: {cause}"))),
        }
    }

    /// Files stand in for the three pipes, so that none can fill up and block.
    fn run(&self, argv: &Argv, source: &Source) -> io::Result<(ExitStatus, String, String)> {
        let root = &self.config.root;
        let inherited = env::var_os("PATH").unwrap_or_default();
        let folders = self
            .config
            .path
            .iter()
            .map(|folder| root.join(folder))
            .chain(env::split_paths(&inherited));
        let path = env::join_paths(folders).map_err(io::Error::other)?;
        let program =
            which::which_in(argv.program(), Some(&path), root).map_err(io::Error::other)?;

        let (mut stdin, stdout, stderr) =
            (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        stdin.write_all(source.text.as_bytes())?;
        stdin.rewind()?;
        let mut command = Command::new(program);
        command
            .args(argv.arguments())
            .current_dir(root)
            .env("PATH", path)
            .env("COMPILER_OPTIONS", source.options);
        let child =
            command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
        Ok((wait(child)?, content(stdout)?, content(stderr)?))
    }
}

fn wait(mut child: Child) -> io::Result<ExitStatus> {
    let start = Instant::now();
    while start.elapsed() < TIMEOUT {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        thread::sleep(Duration::from_millis(2));
    }
    child.kill()?;
    child.wait()?;
    Err(io::Error::other(format!("it was stopped after {} s", TIMEOUT.as_secs())))
}

fn content(mut file: File) -> io::Result<String> {
    if file.metadata()?.len() > MAX_OUTPUT_BYTES {
        return Err(io::Error::other(format!(
            "it printed more than the limit of {MAX_OUTPUT_BYTES} bytes"
        )));
    }
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
