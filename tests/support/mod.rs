//! A temporary project, and the real binary run in it.

// Each test file is a crate of its own, and uses only some of this.
#![allow(dead_code)]

use std::env;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

pub const PUPPET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/support/puppet.py");

/// The interpreter itself, since a version manager's shim takes longer to start than it does.
pub static PYTHON: LazyLock<String> = LazyLock::new(|| {
    let name = if cfg!(windows) { "python" } else { "python3" };
    let output = Command::new(name).args(["-c", "import sys; print(sys.executable)"]).output();
    String::from_utf8(output.expect("the tests need python3").stdout).unwrap().trim().to_owned()
});

/// An `[[implementation]]` that runs `puppet.py`. More keys can follow it.
pub fn puppet(id: &str) -> String {
    puppet_with(id, json!({}))
}

pub fn puppet_with(id: &str, options: Value) -> String {
    let command = json!([*PYTHON, "-S", PUPPET, id, options.to_string()]);
    format!("[[implementation]]\nid = \"{id}\"\ncommand = {command}\n")
}

pub struct Project {
    folder: tempfile::TempDir,
}

impl Project {
    pub fn empty() -> Self {
        Self { folder: tempfile::tempdir().unwrap() }
    }

    pub fn new(config: impl AsRef<str>) -> Self {
        let project = Self::empty();
        project.write("Config.toml", config.as_ref());
        project
    }

    /// Puppets with these ids, and these vectors in the group `t`.
    pub fn of(ids: &[&str], vectors: Value) -> Self {
        Self::new(ids.iter().map(|id| puppet(id)).collect::<String>()).vectors(vectors)
    }

    /// Writes `vectors/t.json`.
    pub fn vectors(self, vectors: Value) -> Self {
        self.write("vectors/t.json", format!("{:#}\n", json!({ "vectors": vectors })));
        self
    }

    /// Appends to the config.
    pub fn config(self, more: &str) -> Self {
        self.write("Config.toml", format!("{}\n{more}\n", self.read("Config.toml")));
        self
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        match fs::read_to_string(self.path(name)) {
            Ok(text) => text,
            Err(error) => panic!("{name} cannot be read: {error}"),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// The lines of a log that an adapter creates with its first line.
    pub fn log(&self, name: &str) -> Vec<String> {
        match self.has(name) {
            true => self.read(name).lines().map(Into::into).collect(),
            false => Vec::new(),
        }
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.program(env!("CARGO_BIN_EXE_orchestrator"), arguments)
    }

    /// A program to run in the project, without the variables of whatever runs the tests.
    pub fn program(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.root());
        for name in ["GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "CLICOLOR_FORCE", "NO_COLOR"] {
            command.env_remove(name);
        }
        // Cargo lists its output there, so a build beside the tests would change every fingerprint.
        if let Some(folders) = env::var_os("LD_LIBRARY_PATH") {
            let built = Path::new(env!("CARGO_BIN_EXE_orchestrator")).parent().unwrap();
            let others = env::split_paths(&folders).filter(|folder| !folder.starts_with(built));
            command.env("LD_LIBRARY_PATH", env::join_paths(others).unwrap());
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// The requests that a puppet has been sent, in all runs so far.
    pub fn requests(&self, id: &str) -> Vec<String> {
        self.log(&format!("requests-{id}"))
    }

    /// Every process that puppets have noted.
    pub fn pids(&self) -> Vec<String> {
        self.log("pids")
    }

    #[track_caller]
    pub fn assert_no_process_is_left(&self) {
        assert!(!self.pids().is_empty());
        wait_until("every process is gone", || !self.pids().iter().any(|pid| is_alive(pid)));
    }
}

#[cfg(unix)]
fn is_alive(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|state| *state != b'Z')
}

#[cfg(windows)]
fn is_alive(pid: &str) -> bool {
    let script = "import _winapi as w, sys
try: print(w.GetExitCodeProcess(w.OpenProcess(0x1000, False, int(sys.argv[1]))) == w.STILL_ACTIVE)
except OSError: print(False)";
    let output = Command::new(&*PYTHON).args(["-S", "-c", script, pid]).output().unwrap();
    assert!(output.status.success());
    output.stdout.starts_with(b"True")
}

#[track_caller]
pub fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let mut looks = (0..3000).inspect(|_| thread::sleep(Duration::from_millis(20)));
    assert!(looks.any(|_| condition()), "waited in vain until {what}");
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }
}

impl Run {
    /// Runs the command to its end. One that hangs fails its test, and does not hold up the rest.
    pub fn of(command: &mut Command) -> Self {
        const PATIENCE: Duration = Duration::from_secs(300);
        fn drain(mut pipe: impl Read + Send + 'static) -> Receiver<Vec<u8>> {
            let ((sender, receiver), mut bytes) = (channel(), Vec::new());
            thread::spawn(move || pipe.read_to_end(&mut bytes).map(|_| sender.send(bytes)));
            receiver
        }
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let pipes = [drain(child.stdout.take().unwrap()), drain(child.stderr.take().unwrap())];
        let [stdout, stderr] = pipes.map(|pipe| {
            pipe.recv_timeout(PATIENCE).unwrap_or_else(|error| {
                child.kill().unwrap();
                panic!("{command:?} did not end: {error}")
            })
        });
        Output { status: child.wait().unwrap(), stdout, stderr }.into()
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.text());
        // These exit with 2 as well, and must not pass for a refusal.
        let ends =
            ["error: the orchestrator itself", "memory allocation of", "fatal runtime error"];
        let broke = |line: &str| ends.iter().any(|end| line.starts_with(end));
        assert!(!self.stderr.lines().any(broke), "{}", self.text());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.text().contains(text), "no {text:?} in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(!self.text().contains(text), "{text:?} in:\n{}", self.text());
        self
    }

    /// What `--json` printed.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in:\n{}", self.text()))
    }

    /// From `--json`, one field of every result, such as "/status" or "/implementations/a/kind".
    #[track_caller]
    pub fn column(&self, pointer: &str) -> Vec<String> {
        let cell = |result: &Value| {
            result.pointer(pointer).and_then(Value::as_str).unwrap_or("-").to_owned()
        };
        self.json()["results"].as_array().unwrap().iter().map(cell).collect()
    }
}
