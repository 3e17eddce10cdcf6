//! What a line on an adapter's stdout means.

use jsonrpsee_types::error::METHOD_NOT_FOUND_CODE;

use crate::json::{Json, Kind, MAX_DEPTH, Node};
use crate::model::{Detail, Limits, Outcome, Rejection};

const REJECTED: i32 = 1;
const UNSUPPORTED: i32 = 2;
const LIMIT_REACHED: i32 = 3;

pub enum Line<'a> {
    Reply(Reply<'a>),
    /// A blank line or a notification.
    Ignored,
    /// Not JSON-RPC, or with no id that a request could have.
    Noise,
    /// Meant as a reply, and for this reason of no use as one.
    Broken(String),
}

pub struct Reply<'a> {
    pub id: u64,
    pub result: Option<Node<'a>>,
    pub error: Option<Node<'a>>,
    /// In place of `result`, if that holds an output and nothing else.
    output: Option<Node<'a>>,
    line: &'a str,
    /// Whether a member that matters is there twice, so that readers would disagree on it.
    ambiguous: bool,
}

/// The start and the end of some bytes, in printable ASCII.
pub fn show_bytes(bytes: &[u8]) -> String {
    let show =
        |part: &[u8]| part.escape_ascii().to_string().replace("\\\"", "\"").replace("\\'", "'");
    match bytes.len() {
        0..=300 => show(bytes),
        length => {
            format!("{}...{} ({length} bytes)", show(&bytes[..200]), show(&bytes[length - 80..]))
        }
    }
}

/// The members of `object` with these keys, and whether any is repeated.
fn pick<'a, const N: usize>(object: Node<'a>, keys: [&str; N]) -> ([Option<Node<'a>>; N], bool) {
    let (mut values, mut repeated) = ([None; N], false);
    for (key, value) in object.members() {
        let key = key.to_plain();
        if let Some(index) = keys.iter().position(|wanted| *wanted == key) {
            repeated |= values[index].replace(value).is_some();
        }
    }
    (values, repeated)
}

fn present(node: Option<Node<'_>>) -> Option<Node<'_>> {
    node.filter(|node| node.kind() != Kind::Null)
}

impl<'a> Line<'a> {
    pub fn parse(line: &'a [u8]) -> Self {
        let Some(reply) = Reply::usual(line) else { return Self::read(line) };
        // So every test holds the shortcut to the full reading.
        let said =
            |reply: &Reply<'_>| format!("{} {:?}", reply.id, reply.answer(Limits::default()));
        debug_assert!(matches!(Self::read(line), Self::Reply(full) if said(&full) == said(&reply)));
        Self::Reply(reply)
    }

    fn read(line: &'a [u8]) -> Self {
        let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line).trim_ascii();
        let parsed = std::str::from_utf8(line)
            .map_err(|error| format!("not UTF-8 at byte {}", error.valid_up_to()))
            .and_then(|text| Node::parse(text).map_err(|error| error.to_string()));
        let message = match parsed {
            Ok(message) => message,
            Err(_) if line.is_empty() => return Self::Ignored,
            Err(_) if memchr::memmem::find(line, br#""jsonrpc""#).is_none() => return Self::Noise,
            Err(cause) => return Self::Broken(format!("{cause}: {}", show_bytes(line))),
        };
        let ([version, id, method, result, error], ambiguous) =
            pick(message, ["jsonrpc", "id", "method", "result", "error"]);
        let is_call = method.is_some() && result.is_none() && error.is_none();
        match (version, id.and_then(Node::as_u64)) {
            (Some(_), None) if is_call => Self::Ignored,
            (Some(_), Some(id)) if !is_call => Self::Reply(Reply {
                id,
                result: present(result),
                error: present(error),
                output: None,
                line: message.text(),
                ambiguous,
            }),
            // JSON-RPC's reply to a request that could not be read.
            (Some(_), None) if present(id).is_none() && present(error).is_some() => {
                Self::Broken(format!("an error with no id: {}", show_bytes(line)))
            }
            _ => Self::Noise,
        }
    }
}

impl<'a> Reply<'a> {
    /// A shortcut for a quick adapter's usual line: one that is too short to nest past the limit,
    /// and has only an output for a case.
    fn usual(line: &'a [u8]) -> Option<Self> {
        let line = str::from_utf8(Some(line).filter(|it| it.len() < 2 * MAX_DEPTH)?).ok()?;
        let rest = line.strip_prefix(r#"{"jsonrpc":"2.0","id":"#)?;
        let (id, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let id = id.parse().ok().filter(|_| !id.starts_with('0'))?;
        let output = rest.strip_prefix(r#","result":{"output":"#)?.strip_suffix("}}")?;
        let output = Some(Node::parse(output).ok()?);
        Some(Self { id, result: None, error: None, output, line, ambiguous: false })
    }

    /// What the reply says to a request that was sent with `limits`.
    pub fn answer(&self, limits: Limits) -> (Outcome, Option<Box<Detail>>) {
        if let Some(output) = self.output {
            return (Outcome::Output(output.into()), None);
        }
        let malformed = |cause: &str| {
            (Outcome::Crash(format!("{cause}: {}", show_bytes(self.line.as_bytes()))), None)
        };
        let (body, outcome) = match (self.result, self.error) {
            _ if self.ambiguous => return malformed("the reply repeats a member"),
            (Some(_), Some(_)) => return malformed("the reply has both a result and an error"),
            (None, None) => return malformed("the reply has no result and no error"),
            (None, Some(error)) => {
                (error.get("data").unwrap_or(error), Some(refusal(error, limits)))
            }
            (Some(result), None) => (result, None),
        };
        let ([output, usage, trace, meta], repeated) =
            pick(body, ["output", "usage", "trace", "meta"]);
        let outcome = match (outcome, output) {
            (Some(outcome), _) => outcome,
            (None, Some(_)) if repeated => return malformed("the result repeats a member"),
            (None, Some(output)) => Outcome::Output(output.into()),
            (None, None) => return malformed("the result has no `output`"),
        };
        let over =
            usage.filter(|_| outcome.is_opinion()).and_then(|usage| over_limit(usage, limits));
        let [usage, trace, meta] = [usage, trace, meta].map(|node| present(node).map(Json::from));
        let has_detail = usage.is_some() || trace.is_some() || meta.is_some();
        (
            over.unwrap_or(outcome),
            has_detail.then(|| Box::new(Detail { usage, trace, meta, ..Detail::default() })),
        )
    }
}

fn refusal(error: Node<'_>, limits: Limits) -> Outcome {
    let message = error.get("message").unwrap_or(error).to_plain().into_owned();
    let data = |key| present(error.get("data")?.get(key));
    match error.get("code").and_then(|code| code.text().parse().ok()) {
        Some(REJECTED) => {
            let name = data("name").map(|name| name.to_plain().into_owned());
            Outcome::Rejection(Box::new(Rejection {
                message,
                name,
                code: data("code").map(Json::from),
            }))
        }
        Some(UNSUPPORTED | METHOD_NOT_FOUND_CODE) => Outcome::Unsupported(message),
        Some(LIMIT_REACHED) if limits.any() => Outcome::Limit(message),
        Some(LIMIT_REACHED) => {
            Outcome::Crash(format!("it reached a limit, but none was sent: {message}"))
        }
        Some(code) => Outcome::Crash(format!("error {code}: {message}")),
        None => Outcome::Crash(format!("an error with no integer code: {message}")),
    }
}

fn over_limit(usage: Node<'_>, limits: Limits) -> Option<Outcome> {
    [("steps", limits.steps), ("gas", limits.gas)].into_iter().find_map(|(key, limit)| {
        let (limit, used) = (limit?, usage.get(key)?);
        let over = match used.as_u64() {
            Some(used) => used > limit,
            None => used.text().parse::<f64>().ok()? > limit as f64,
        };
        over.then(|| {
            Outcome::Limit(format!("it used {} {key}, over the limit of {limit}", used.text()))
        })
    })
}
