//! Plain programs as an implementation: a process for each call.

use std::borrow::Cow;
use std::path::Path;
use std::time::Instant;

use super::process::Unfinished;
use super::shared::Shared;
use super::{Job, Process, unix};
use crate::config::{Call, Encoding, InputFile};
use crate::json::{Json, Node, Pointer, Value};
use crate::model::{Answer, Detail, Outcome, Rejection, shell_word, wildcard_matches};
use crate::protocol::show_bytes;

/// Works until the queue closes.
pub fn run(shared: &Shared) {
    while let Some(_slot) = shared.wait_for_turn() {
        for job in shared.queue.take(1, usize::MAX) {
            let answers = if shared.is_given_up() { Vec::new() } else { answer(shared, &job) };
            if !shared.stop.is_set() {
                shared.deliver(vec![(job.ticket, answers)]);
            }
        }
    }
}

pub fn answer(shared: &Shared, job: &Job) -> Vec<Answer> {
    let exec = &shared.implementation.exec;
    let mut answers = Vec::new();
    while let Some((step, input)) = job.next(&answers) {
        let method = job.case.steps[step].method.as_str();
        let calls = exec.get(method).or_else(|| {
            exec.iter().find(|(glob, _)| wildcard_matches(glob, method)).map(|(_, calls)| calls)
        });
        let mut run =
            Run { shared, input: input.node(), inspect: job.inspect, detail: Detail::default() };
        let start = Instant::now();
        let outcome = match calls {
            Some(calls) => {
                run.all(calls.as_slice()).map_or_else(|outcome| outcome, Outcome::Output)
            }
            None => Outcome::Unsupported(format!("no command is set for `{method}`")),
        };
        // An exit code that is a crash costs no more than an answer, so only hangs add up.
        match &outcome {
            Outcome::Timeout(cause) => shared.note_fault(cause),
            _ => shared.note_answer(),
        }
        let detail = (job.inspect || run.detail.stderr.is_some()).then(|| Box::new(run.detail));
        answers.push(Answer {
            time: start.elapsed(),
            detail,
            ..job.answer(&shared.implementation.id, step, outcome)
        });
    }
    answers
}

/// The calls that answer one step. Whatever is not an output ends them, as the `Err`.
struct Run<'a> {
    shared: &'a Shared,
    input: Node<'a>,
    inspect: bool,
    detail: Detail,
}

impl Run<'_> {
    fn all(&mut self, calls: &[Call]) -> Result<Json, Outcome> {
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

    fn call(&mut self, call: &Call) -> Result<Json, Outcome> {
        let Shared { launch, context, implementation, stop, .. } = self.shared;
        let file = call
            .file
            .as_ref()
            .map(|file| self.write_file(file))
            .transpose()
            .map_err(Outcome::Crash)?;
        let path = file.as_ref().map(|(_, path)| path.as_str());
        let arguments: Result<Vec<_>, _> =
            call.command.arguments().iter().map(|word| self.fill(word, path)).collect();
        let arguments = arguments.map_err(Outcome::Crash)?;
        let stdin = call
            .stdin
            .as_ref()
            .map(|pointer| self.encode(pointer, call.stdin_as))
            .transpose()
            .map_err(Outcome::Crash)?;
        let program = call.command.program();
        if self.inspect {
            self.describe(call, &arguments, path, stdin.as_deref());
        }
        let mut process = Process::spawn(&mut launch.command(program, &arguments), &context.reaper)
            .map_err(|error| Outcome::Crash(format!("`{program}` cannot be started: {error}")))?;
        process.send(&stdin.unwrap_or_default());
        let (timeout, limit) = (implementation.timeout.0, context.config.max_line_bytes.get());
        let ended = process.finish(timeout, limit, stop);
        let (stdout, stderr) = (std::mem::take(&mut process.stdout), process.take_stderr());
        process.stop(false);
        if !stderr.is_empty() {
            self.detail.stderr = Some(stderr.as_str().into());
        }
        match ended {
            Ok(status) if status.success() => {
                decode(stdout, call.stdout_as).map_err(Outcome::Crash)
            }
            Ok(status) => Err(
                match status.code().filter(|code| {
                    call.reject_codes.iter().any(|listed| i32::from(*listed) == *code)
                }) {
                    Some(code) => {
                        let message = stderr
                            .lines()
                            .find(|line| !line.trim().is_empty())
                            .map_or_else(|| format!("exit code {code}"), Into::into);
                        Outcome::Rejection(Box::new(Rejection {
                            message,
                            name: None,
                            code: Json::parse(code.to_string()).ok(),
                        }))
                    }
                    None => Outcome::Crash(format!("`{program}` {}", unix::describe_exit(status))),
                },
            ),
            Err(Unfinished::TooMuchOutput) => Err(Outcome::Crash(format!(
                "`{program}` printed more than `max_line_bytes`, which is {limit}"
            ))),
            Err(_) => Err(Outcome::Timeout(format!(
                "no answer in {}",
                humantime::format_duration(timeout)
            ))),
        }
    }

    fn field(&self, pointer: &Pointer) -> Result<Node<'_>, String> {
        self.input
            .at(pointer)
            .ok_or_else(|| format!("the input has no {pointer}, which the command needs"))
    }

    /// A field's text. A lone surrogate has no UTF-8, and is refused rather than replaced.
    fn text(&self, pointer: &Pointer) -> Result<Cow<'_, str>, String> {
        let node = self.field(pointer)?;
        match node.to_value() {
            Value::String(text) if text.as_str().is_none() => {
                Err(format!("{pointer} holds a lone surrogate, which has no UTF-8"))
            }
            _ => Ok(node.to_plain()),
        }
    }

    fn encode(&self, pointer: &Pointer, encoding: Encoding) -> Result<Vec<u8>, String> {
        match encoding {
            Encoding::Text => Ok(self.text(pointer)?.as_bytes().to_vec()),
            Encoding::Json => Ok(self.field(pointer)?.compact().into_bytes()),
            Encoding::Bytes => hex::decode(&*self.text(pointer)?)
                .map_err(|error| format!("{pointer} is not hex: {error}")),
        }
    }

    /// Replaces `{/pointer}` and `{file}` in a word. What is put in is not looked at again, and
    /// `{{/` is a literal `{/`.
    fn fill(&self, mut rest: &str, file: Option<&str>) -> Result<String, String> {
        let mut word = String::new();
        while let Some((before, after)) = rest.split_once('{') {
            word.push_str(before);
            rest = after;
            match (after.split_once('}'), file) {
                _ if after.starts_with("{/") => (word, rest) = (word + "{", &after[1..]),
                (Some(("file", after)), Some(file)) => (word, rest) = (word + file, after),
                (Some((pointer, after)), _) if pointer.starts_with('/') => {
                    (word, rest) = (word + &self.text(&pointer.parse()?)?, after)
                }
                _ => word.push('{'),
            }
        }
        Ok(word + rest)
    }

    /// Writes the input file into a folder of its own, which goes when it is dropped.
    fn write_file(&self, file: &InputFile) -> Result<(tempfile::TempDir, String), String> {
        let given = self.fill(&file.name, None)?;
        let name = Path::new(&given)
            .file_name()
            .ok_or_else(|| format!("{given:?} cannot be a file's name"))?;
        let content = self.encode(&file.content, file.encoding)?;
        let written = tempfile::tempdir().and_then(|folder| {
            let path = folder.path().join(name);
            std::fs::write(&path, content).map(|()| (folder, path.to_string_lossy().into_owned()))
        });
        written.map_err(|error| format!("the input file {given:?} cannot be written: {error}"))
    }

    /// Keeps the command line, and a shell command that repeats the call.
    fn describe(
        &mut self,
        call: &Call,
        arguments: &[String],
        path: Option<&str>,
        stdin: Option<&[u8]>,
    ) {
        let words: Vec<String> = [call.command.program().to_owned()]
            .into_iter()
            .chain(arguments.iter().cloned())
            .collect();
        let mut by_hand = format!(
            "{} | {}",
            printf(stdin.unwrap_or_default()),
            self.shared.launch.by_hand(&words, &[])
        );
        if let (Some(file), Some(path)) = (&call.file, path) {
            let content = printf(&self.encode(&file.content, file.encoding).unwrap_or_default());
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

/// A shell command that prints exactly these bytes.
fn printf(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b' '..=b'~' if !b"'\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\0{byte:03o}"),
    };
    format!("printf %b '{}'", bytes.iter().map(escape).collect::<String>())
}

fn decode(stdout: Vec<u8>, encoding: Encoding) -> Result<Json, String> {
    if encoding == Encoding::Bytes {
        return Ok(Json::string(&hex::encode(stdout)));
    }
    let text = std::str::from_utf8(&stdout).map_err(|_| {
        format!(
            "stdout is not UTF-8 (stdout_as = \"bytes\" reads any bytes): {}",
            show_bytes(&stdout)
        )
    })?;
    match encoding {
        Encoding::Json => Json::parse(text)
            .map_err(|error| format!("stdout is not JSON: {error}: {}", show_bytes(&stdout))),
        _ => Ok(Json::string(text)),
    }
}
