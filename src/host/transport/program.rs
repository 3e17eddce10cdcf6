//! Plain programs as an implementation: a process for each call.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, fs};

use tempfile::TempDir;

use super::arguments::Fields;
use super::interface::{Received, Shortage, Transport, Unavailable};
use crate::config::{Call, Encoding, Implementation, InputFile};
use crate::host::blame::{Loss, Reply, Sending};
use crate::host::process::{Bounds, Ended, Unfinished, run_to_end};
use crate::host::shared::Shared;
use crate::json::Json;
use crate::model::{Detail, Outcome, Rejection, shell_word, wildcard_matches};
use crate::protocol::show_bytes;

/// Stands for the temporary folder in what a program prints, since that differs in every call.
const FOLDER_TOKEN: &str = "{tmp}";

/// It is sent one request at a time, and every call ends in a reply: a program's exit or hang can
/// only be its own case's.
pub struct Programs {
    shared: Arc<Shared>,
    request: Option<Sending>,
}

impl Programs {
    pub fn new(shared: &Arc<Shared>) -> Self {
        Self { shared: shared.clone(), request: None }
    }
}

impl Transport for Programs {
    fn start(&mut self) -> Result<(), Unavailable> {
        Ok(())
    }

    fn send(&mut self, request: &Sending) {
        self.request = Some(request.clone());
    }

    fn receive(&mut self, _nap: Option<Duration>) -> Result<Received, Shortage> {
        let Some(Sending { id, job, step, input }) = self.request.take() else {
            return Ok(Received::default());
        };
        let (shared, start) = (&*self.shared, Instant::now());
        let (exec, method) = (&shared.implementation.exec, job.case.steps[step].method.as_str());
        let calls = exec.get(method).or_else(|| {
            exec.iter().find(|(glob, _)| wildcard_matches(glob, method)).map(|(_, calls)| calls)
        });
        let mut run = Run {
            shared,
            input: Fields(input.node()),
            inspect: job.inspect,
            detail: Detail::default(),
        };
        let outcome = match calls.map(|calls| run.all(calls.as_slice())) {
            None => Outcome::Unsupported(format!("no command is set for `{method}`")),
            Some(Ok(output)) => Outcome::Output(output),
            Some(Err(NoOutput::Answer(outcome))) => outcome,
            Some(Err(NoOutput::Shortage(shortage))) => return Err(shortage),
            Some(Err(NoOutput::Stopped)) => return Ok(Received::default()),
        };
        let detail = (job.inspect || run.detail.stderr.is_some()).then(|| Box::new(run.detail));
        let replies = vec![Reply { id, outcome, detail }];
        Ok(Received { replies, waited: start.elapsed(), ..Received::default() })
    }

    fn time_out(&mut self) -> Option<Loss> {
        None
    }

    fn close(&mut self) -> Option<Loss> {
        None
    }
}

/// What ends a step's calls early.
enum NoOutput {
    Answer(Outcome),
    Shortage(Shortage),
    Stopped,
}

impl From<String> for NoOutput {
    fn from(cause: String) -> Self {
        Self::Answer(Outcome::Crash(cause))
    }
}

/// The calls that answer one step.
struct Run<'a> {
    shared: &'a Shared,
    input: Fields<'a>,
    inspect: bool,
    detail: Detail,
}

/// An input file in a folder of its own, which goes when this is dropped.
struct Temporary {
    folder: TempDir,
    path: String,
}

impl Temporary {
    fn hide_in(&self, text: &str) -> String {
        let path = self.folder.path();
        let (whole, name) = (path.to_string_lossy(), path.file_name().unwrap_or_default());
        // JSON escapes a backslash, and some writers escape a slash too.
        let escaped = whole.replace('\\', "\\\\").replace('/', "\\/");
        [&escaped, &*whole, &*name.to_string_lossy()]
            .iter()
            .fold(text.to_owned(), |text, spelling| text.replace(spelling, FOLDER_TOKEN))
    }
}

impl Run<'_> {
    fn all(&mut self, calls: &[Call]) -> Result<Json, NoOutput> {
        let mut fields = Vec::new();
        for call in calls {
            let value = self.call(call)?;
            match call.stdout.as_deref().map(|field| field.trim_start_matches('/')) {
                None | Some("") => return Ok(value),
                Some(field) => fields.push((field, value)),
            }
        }
        Ok(Json::object(fields))
    }

    fn call(&mut self, call: &Call) -> Result<Json, NoOutput> {
        let Shared { launch, context, implementation, stop, .. } = self.shared;
        let file = call.file.as_ref().map(|file| self.write_file(file)).transpose()?;
        let path = file.as_ref().map(|file| file.path.as_str());
        // Named before the input is filled in, since that may hold `{process}` too.
        let cleanup = self.shared.cleanup();
        let named = cleanup.as_ref().map(|it| call.command.with(Implementation::PROCESS, &it.name));
        let template = named.as_deref().unwrap_or(call.command.arguments());
        let (program, arguments) =
            (call.command.argv.program(), self.input.arguments(template, path)?);
        let stdin = call.stdin.as_ref().map(|pointer| self.input.encode(pointer, call.stdin_as));
        let stdin = stdin.transpose()?.unwrap_or_default();
        if self.inspect {
            self.describe(call, &arguments, path, &stdin);
        }
        let timeout = implementation.timeout.0;
        let stdout = (context.config.max_line_bytes.get(), "max_line_bytes");
        let (command, bounds) =
            (launch.command(program, &arguments), Bounds { timeout, stdout, stop });
        let Ended { status, cause, stdout, stderr } =
            run_to_end(command, &stdin, bounds, &context.reaper).map_err(|error| {
                match Unavailable::starting(program, &error) {
                    Unavailable::Theirs(cause) => cause.into(),
                    Unavailable::Ours(shortage) => NoOutput::Shortage(shortage),
                }
            })?;
        let shown =
            |text: &str| file.as_ref().map_or_else(|| text.into(), |file| file.hide_in(text));
        let stderr = shown(&stderr);
        if !stderr.is_empty() {
            self.detail.stderr = Some(stderr.as_str().into());
        }
        let rejects = |code: i32| call.reject_codes.iter().any(|listed| i32::from(*listed) == code);
        match status.map(|status| status.code()) {
            Ok(Some(0)) => Ok(decode(&stdout, call.stdout_as, shown)?),
            Ok(Some(code)) if rejects(code) => Err(NoOutput::Answer(rejection(code, &stderr))),
            Err(Unfinished::Timeout) => Err(NoOutput::Answer(Outcome::Timeout(format!(
                "no answer in {}",
                humantime::format_duration(timeout)
            )))),
            Err(Unfinished::Stopped) => Err(NoOutput::Stopped),
            _ => Err(format!("`{program}` {cause}").into()),
        }
    }

    fn write_file(&self, file: &InputFile) -> Result<Temporary, NoOutput> {
        let given = self.input.fill(&file.name, None)?;
        let bad_name = || format!("{given:?} cannot be a file's name");
        let name = Path::new(&given).file_name().ok_or_else(bad_name)?;
        let content = self.input.encode(&file.content, file.encoding)?;
        let shortage = |error| {
            let place = env::temp_dir();
            NoOutput::Shortage(Shortage(format!("write a file in {}: {error}", place.display())))
        };
        // With links resolved, the folder has one spelling whether or not a program resolves them.
        let folder = dunce::canonicalize(env::temp_dir()).and_then(|parent| {
            tempfile::Builder::new().prefix("input-").rand_bytes(12).tempdir_in(parent)
        });
        let folder = folder.map_err(shortage)?;
        let path = folder.path().join(name);
        fs::write(&path, content).map_err(|error| match error.kind() {
            ErrorKind::InvalidFilename | ErrorKind::InvalidInput => bad_name().into(),
            _ => shortage(error),
        })?;
        Ok(Temporary { folder, path: path.to_string_lossy().into_owned() })
    }

    /// Keeps the command line, and a shell command that repeats the call.
    fn describe(&mut self, call: &Call, arguments: &[String], path: Option<&str>, stdin: &[u8]) {
        let words = [&[call.command.argv.program().to_owned()], arguments].concat();
        let mut by_hand =
            format!("{} | {}", printf(stdin), self.shared.launch.by_hand(&words, &[]));
        if let (Some(file), Some(path)) = (&call.file, path) {
            let content =
                printf(&self.input.encode(&file.content, file.encoding).unwrap_or_default());
            let folder = shell_word(path.rsplit_once('/').map_or(".", |(folder, _)| folder));
            by_hand = format!("mkdir -p {folder} && {content} > {} && {by_hand}", shell_word(path));
        }
        let request = words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ");
        for (kept, line) in
            [(&mut self.detail.request, request), (&mut self.detail.by_hand, by_hand)]
        {
            *kept = Some(kept.take().map(|earlier| earlier + "; ").unwrap_or_default() + &line);
        }
    }
}

fn rejection(code: i32, stderr: &str) -> Outcome {
    let first = stderr.lines().find(|line| !line.trim().is_empty());
    let message = first.map_or_else(|| format!("exit code {code}"), Into::into);
    let code = Json::parse(code.to_string()).ok();
    Outcome::Rejection(Box::new(Rejection { message, name: None, code }))
}

/// A shell command that prints exactly these bytes.
fn printf(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b' '..=b'~' if !b"'\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\0{byte:03o}"),
    };
    format!("printf %b '{}'", bytes.iter().map(escape).collect::<String>())
}

fn decode(
    stdout: &[u8],
    encoding: Encoding,
    shown: impl Fn(&str) -> String,
) -> Result<Json, String> {
    if encoding == Encoding::Bytes {
        return Ok(Json::string(&hex::encode(stdout)));
    }
    let text = std::str::from_utf8(stdout).map(shown).map_err(|_| {
        format!(
            "stdout is not UTF-8 (stdout_as = \"bytes\" reads any bytes): {}",
            show_bytes(stdout)
        )
    })?;
    match encoding {
        Encoding::Json => Json::parse(text.as_str()).map_err(|error| {
            format!("stdout is not JSON: {error}: {}", show_bytes(text.as_bytes()))
        }),
        _ => Ok(Json::string(&text)),
    }
}
