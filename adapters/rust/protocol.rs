//! Speaks the orchestrator's protocol: JSON-RPC 2.0, one message a line.
//!
//! Copy this file unchanged, and call [`Adapter::serve`]. It needs `serde_json`.

// An adapter uses only the parts that it needs.
#![allow(dead_code)]

use std::any::Any;
use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::panic::{self, AssertUnwindSafe};

use serde_json::{Map, Number, Value, json};

/// The output, or why there is none.
pub type Answer = Result<Value, Failure>;

/// Answers one method. A panic counts as a crash.
pub type Handler = fn(&Value, &mut Context) -> Answer;

/// An answer other than an output. `?` on any other error counts as a crash.
#[derive(Debug)]
pub struct Failure(Value);

impl Failure {
    fn new(code: i32, cause: impl Display) -> Self {
        Self(json!({"code": code, "message": cause.to_string()}))
    }

    /// The implementation refused the input.
    pub fn reject(cause: impl Display) -> Self {
        Self::new(1, cause)
    }

    /// Gives a rejection the name that a case can expect.
    pub fn with_name(mut self, name: &str) -> Self {
        self.0["data"]["name"] = name.into();
        self
    }

    /// Gives a rejection the code that a case can expect.
    pub fn with_code(mut self, code: i64) -> Self {
        self.0["data"]["code"] = code.into();
        self
    }

    /// The implementation lacks what this input needs.
    pub fn unsupported(cause: impl Display) -> Self {
        Self::new(2, cause)
    }

    /// The work went past one of [`Context::limits`].
    pub fn limit_reached(cause: impl Display) -> Self {
        Self::new(3, cause)
    }

    /// The adapter itself went wrong.
    pub fn internal(cause: impl Display) -> Self {
        Self::new(-32603, cause)
    }
}

impl<E: Into<Box<dyn std::error::Error>>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::internal(error.into())
    }
}

/// The most to spend.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub steps: Option<u64>,
    pub gas: Option<u64>,
}

/// What a handler may know besides its input.
#[derive(Default)]
pub struct Context {
    pub method: String,
    pub limits: Limits,
    pub trace_wanted: bool,
    pub session: Value,
    pub session_end: bool,
    state: Option<Box<dyn Any>>,
    attached: Map<String, Value>,
}

impl Context {
    /// A value that is kept from one step of a session to the next.
    pub fn state<T: Any + Default>(&mut self) -> &mut T {
        let state = self.state.get_or_insert_with(|| Box::new(T::default()));
        state.downcast_mut().expect("one type of state a session")
    }

    /// Sends `usage`, `trace` or `meta` beside the output. They are never compared.
    pub fn attach(&mut self, key: &str, value: Value) {
        self.attached.insert(key.to_owned(), value);
    }

    fn next(self, method: &str, params: &Value) -> Self {
        let session = params["session"].clone();
        let continues = !session.is_null() && session == self.session && !self.session_end;
        Self {
            method: method.to_owned(),
            limits: Limits {
                steps: params["limits"]["steps"].as_u64(),
                gas: params["limits"]["gas"].as_u64(),
            },
            trace_wanted: params["trace"] == true,
            session,
            session_end: params["session_end"] == true,
            state: self.state.filter(|_| continues),
            attached: Map::new(),
        }
    }
}

/// Describes an implementation. `tier` and `meta` are optional.
#[derive(Default)]
pub struct Adapter<'a> {
    pub name: &'a str,
    pub version: &'a str,
    pub tier: Option<&'a str>,
    pub meta: Option<Value>,
    pub methods: &'a [(&'a str, Handler)],
}

impl Adapter<'_> {
    /// Answers requests until stdin closes.
    pub fn serve(&self) -> io::Result<()> {
        let (requests, mut replies) = take_wire()?;
        // Ends a line that the library began as it loaded.
        replies.write_all(b"\n")?;
        let mut context = Context::default();
        for line in BufReader::new(requests).lines() {
            let line = line?;
            let answer = parse(&line).and_then(|request| {
                let (method, params) = (request["method"].as_str(), &request["params"]);
                context = std::mem::take(&mut context).next(method.unwrap_or_default(), params);
                self.answer(&params["input"], &mut context)
            });
            let (key, body) = match answer {
                Ok(result) => ("result", result),
                Err(Failure(error)) => ("error", error),
            };
            // The id is found in the text, so that a request that cannot be read is answered too.
            let id = line.split("\"id\":").nth(1).and_then(|rest| rest.split([',', '}']).next());
            let id = id.unwrap_or("null");
            let reply = format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"{key}\":{body}}}\n");
            replies.write_all(reply.as_bytes())?;
            replies.flush()?;
        }
        Ok(())
    }

    fn answer(&self, input: &Value, context: &mut Context) -> Answer {
        let found = self.methods.iter().find(|(name, _)| *name == context.method);
        let output = match (found, context.method.as_str()) {
            (Some((_, handle)), _) => {
                panic::catch_unwind(AssertUnwindSafe(|| handle(input, context)))
                    .map_err(|payload| panicked(&*payload))??
            }
            (None, "initialize") => return Ok(self.hello()),
            (None, "echo") => input.clone(),
            (None, method) => return Err(Failure::new(-32601, format!("no method {method}"))),
        };
        context.attach("output", output);
        Ok(std::mem::take(&mut context.attached).into())
    }

    fn hello(&self) -> Value {
        let names = self.methods.iter().map(|(name, _)| *name);
        let mut hello = json!({
            "protocol": 1,
            "name": self.name,
            "version": self.version,
            "language": "rust",
            "methods": names.chain(["echo"]).collect::<Vec<_>>(),
        });
        if let Some(tier) = self.tier {
            hello["tier"] = tier.into();
        }
        if let Some(meta) = &self.meta {
            hello["meta"] = meta.clone();
        }
        hello
    }
}

fn panicked(payload: &(dyn Any + Send)) -> Failure {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    let message = owned.or(payload.downcast_ref::<&str>().copied());
    Failure::internal(format!("panic: {}", message.unwrap_or("its payload is not text")))
}

/// `serde_json::from_str`, which by itself rounds integers past 64 bits and drops a repeated key.
fn parse(line: &str) -> Answer {
    let request = serde_json::from_str(line)?;
    let (mut colons, mut in_string, mut escaped, mut start) = (0, false, false, 0);
    for (at, byte) in line.bytes().enumerate() {
        if in_string {
            (in_string, escaped) = (escaped || byte != b'"', !escaped && byte == b'\\');
            start = at + 1;
        } else if matches!(byte, b'"' | b':' | b',' | b' ' | b'[' | b']' | b'{' | b'}') {
            let word = &line[start..at];
            let long_integer = word.len() > 19 && !word.contains(['.', 'e', 'E']);
            if long_integer && word.parse::<Number>()?.to_string() != word {
                return Err(format!("a serde_json Value cannot hold {word}").into());
            }
            colons += usize::from(byte == b':');
            (in_string, start) = (byte == b'"', at + 1);
        }
    }
    if keys(&request) < colons { Err("the input repeats a key".into()) } else { Ok(request) }
}

fn keys(value: &Value) -> usize {
    match value {
        Value::Object(members) => members.len() + members.values().map(keys).sum::<usize>(),
        Value::Array(items) => items.iter().map(keys).sum(),
        _ => 0,
    }
}

/// Moves stdin and stdout to descriptors of our own. The library's are empty, and stderr.
#[cfg(unix)]
fn take_wire() -> io::Result<(impl Read, impl Write)> {
    use std::fs::File;
    use std::os::fd::{AsFd, AsRawFd};
    unsafe extern "C" {
        safe fn dup2(from: i32, to: i32) -> i32;
    }
    let requests = io::stdin().as_fd().try_clone_to_owned()?;
    let replies = io::stdout().as_fd().try_clone_to_owned()?;
    let empty = File::open("/dev/null")?;
    if dup2(empty.as_raw_fd(), 0) < 0 || dup2(2, 1) < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok((File::from(requests), File::from(replies)))
}

/// The C runtime's `_dup2` changes the process's standard handles too.
#[cfg(windows)]
fn take_wire() -> io::Result<(impl Read, impl Write)> {
    use std::fs::File;
    use std::os::windows::io::{AsHandle, IntoRawHandle, RawHandle};
    unsafe extern "C" {
        safe fn _dup2(from: i32, to: i32) -> i32;
        safe fn _open_osfhandle(handle: RawHandle, flags: i32) -> i32;
    }
    let requests = io::stdin().as_handle().try_clone_to_owned()?;
    let replies = io::stdout().as_handle().try_clone_to_owned()?;
    let empty = _open_osfhandle(File::open("NUL")?.into_raw_handle(), 0);
    if _dup2(empty, 0) < 0 || _dup2(2, 1) < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok((File::from(requests), File::from(replies)))
}

#[cfg(not(any(unix, windows)))]
fn take_wire() -> io::Result<(impl Read, impl Write)> {
    Ok((io::stdin(), io::stdout()))
}
