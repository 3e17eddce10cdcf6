//! Speaks the orchestrator's protocol: JSON-RPC 2.0, one message a line.
//!
//! Copy this file unchanged, and call [`Adapter::serve`]. It needs `serde_json`.

// An adapter uses only the parts that it needs.
#![allow(dead_code)]

use std::any::Any;
use std::fmt::Display;
use std::io::{self, BufRead, Write};
use std::panic::{self, AssertUnwindSafe};

use serde_json::{Map, Value, json};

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
        let mut wire = take_stdout()?;
        let mut context = Context::default();
        for line in io::stdin().lock().lines() {
            let request: Value = serde_json::from_str(&line?)?;
            let params = &request["params"];
            context = context.next(request["method"].as_str().unwrap_or_default(), params);
            let mut reply = json!({"jsonrpc": "2.0", "id": request["id"]});
            match self.answer(&params["input"], &mut context) {
                Ok(result) => reply["result"] = result,
                Err(Failure(error)) => reply["error"] = error,
            }
            wire.write_all(format!("{reply}\n").as_bytes())?;
            wire.flush()?;
        }
        Ok(())
    }

    fn answer(&self, input: &Value, context: &mut Context) -> Answer {
        let found = self.methods.iter().find(|(name, _)| *name == context.method);
        let output = match (found, context.method.as_str()) {
            (Some((_, handle)), _) => {
                panic::catch_unwind(AssertUnwindSafe(|| handle(input, context)))
                    .map_err(|_| Failure::internal("the handler panicked"))??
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

/// Keeps the real stdout to ourselves, so that stray prints go to stderr.
#[cfg(unix)]
fn take_stdout() -> io::Result<impl Write> {
    use std::os::fd::AsFd;
    unsafe extern "C" {
        safe fn dup2(from: i32, to: i32) -> i32;
    }
    let wire = io::stdout().as_fd().try_clone_to_owned()?;
    if dup2(2, 1) < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(std::fs::File::from(wire))
}

#[cfg(not(unix))]
fn take_stdout() -> io::Result<impl Write> {
    Ok(io::stdout())
}
