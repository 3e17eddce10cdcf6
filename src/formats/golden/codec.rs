//! A golden's bytes to what it expects, and an answer back to bytes that expect it.

use std::collections::BTreeMap;

use super::layout::File;
use crate::config::golden::Content;
use crate::config::json_cases::Syntax;
use crate::files::BYTE_ORDER_MARK;
use crate::formats::loader::{JsonFile, Loader};
use crate::formats::syntax::Document;
use crate::json::{Json, Kind, Node, Pattern};
use crate::model::{Expectation, Golden, GoldenCodec, Outcome, Rejection};

#[derive(Debug)]
pub struct Codec {
    pub content: Content,
    pub reject_texts: BTreeMap<String, String>,
    /// Fields that are not compared, and so not written.
    pub ignore: Vec<Pattern>,
}

impl Codec {
    pub fn decode(&self, file: &File, loader: &mut Loader) -> Option<Expectation> {
        if self.content == Content::Bytes {
            let bytes = loader.bytes(file)?;
            return self
                .rejection(&bytes)
                .or_else(|| Some(Expectation::Output(Json::string(&hex::encode(bytes)))));
        }
        let text = loader.text(file)?;
        if let Some(rejection) = self.rejection(text.as_bytes()) {
            return Some(rejection);
        }
        Some(Expectation::Output(match self.content {
            Content::Json => loader.ok(JsonFile::parse(file, text.into(), 1))?.json,
            Content::Ndjson => {
                let lines = Document::read(Syntax::Ndjson, text);
                loader.ok(lines.map_err(|problem| problem.in_file(&file.shown)))?.json
            }
            Content::Line => {
                Json::string(text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(&text))
            }
            _ => Json::string(&text),
        }))
    }

    /// The rejection that a golden with these bytes expects, if it does.
    fn rejection(&self, bytes: &[u8]) -> Option<Expectation> {
        let (_, name) = self
            .reject_texts
            .iter()
            .find(|(text, _)| text.trim().as_bytes() == bytes.trim_ascii())?;
        Some(Expectation::Rejection {
            name: Some(name.clone()).filter(|name| !name.is_empty()),
            code: None,
        })
    }

    fn encode_rejection(&self, rejection: &Rejection) -> Result<Vec<u8>, String> {
        let text_for = |wanted: &str| self.reject_texts.iter().rfind(|(_, name)| *name == wanted);
        let name = rejection.name.as_deref().unwrap_or_default();
        match text_for(name).or_else(|| text_for("")) {
            Some((text, _)) => Ok(format!("{text}\n").into()),
            None if name.is_empty() => {
                Err("no text of `reject_texts` stands for a rejection with no name".to_owned())
            }
            None => Err(format!("no text of `reject_texts` stands for the rejection `{name}`")),
        }
    }

    fn encode_value(&self, value: Node<'_>, path: &[String]) -> Result<Vec<u8>, String> {
        let string = || {
            value.as_str().ok_or_else(|| {
                format!("the golden holds a string, and the answer is {}", value.kind())
            })
        };
        let text = match self.content {
            Content::Bytes => return lowercase_hex(&string()?),
            Content::Text => string()?.into_owned(),
            // A lone line feed would be read back together with the carriage return before it.
            Content::Line if string()?.ends_with('\r') => string()?.into_owned() + "\r\n",
            Content::Line => string()?.into_owned() + "\n",
            Content::Json => self.spelled(value, &mut path.to_vec(), "\n") + "\n",
            Content::Ndjson if value.kind() != Kind::Array => {
                return Err(format!(
                    "the golden holds an array, and the answer is {}",
                    value.kind()
                ));
            }
            Content::Ndjson => {
                let line = |(index, item): (usize, _)| {
                    self.spelled(item, &mut [path, &[index.to_string()]].concat(), "") + "\n"
                };
                value.items().enumerate().map(line).collect()
            }
        };
        // Reading drops one byte order mark, so an answer's own needs another before it.
        let mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        Ok([mark, &text].concat().into())
    }

    /// The value at `path` with each token as the implementation wrote it: indented, or on one line
    /// if `line_start` is empty.
    fn spelled(&self, value: Node<'_>, path: &mut Vec<String>, line_start: &str) -> String {
        let space = if line_start.is_empty() { "" } else { " " };
        let (open, close, children): (_, _, Vec<(String, String, Node<'_>)>) = match value.kind() {
            Kind::Object => {
                let members = value.members().map(|(key, member)| {
                    (key.to_plain().into(), format!("{}:{space}", key.text()), member)
                });
                ('{', '}', members.collect())
            }
            Kind::Array => {
                let items = value
                    .items()
                    .enumerate()
                    .map(|(index, item)| (index.to_string(), String::new(), item));
                ('[', ']', items.collect())
            }
            _ => return value.text().to_owned(),
        };
        let inner_start = format!("{line_start}{space}{space}");
        let mut lines = Vec::new();
        for (segment, label, child) in children {
            path.push(segment);
            // An ignored item stays, or those after it would move up.
            if label.is_empty() || !self.ignore.iter().any(|pattern| pattern.matches(path)) {
                lines.push(format!(
                    "{inner_start}{label}{}",
                    self.spelled(child, path, &inner_start)
                ));
            }
            path.pop();
        }
        let last_start = if lines.is_empty() { "" } else { line_start };
        format!("{open}{}{last_start}{close}", lines.join(","))
    }
}

fn lowercase_hex(text: &str) -> Result<Vec<u8>, String> {
    let bytes = hex::decode(text).ok().filter(|_| !text.contains(char::is_uppercase));
    bytes.ok_or_else(|| "the golden holds bytes, and the answer is not lowercase hex".to_owned())
}

impl GoldenCodec for Codec {
    fn encode(&self, golden: &Golden, outcome: &Outcome) -> Result<Vec<u8>, String> {
        let output = match outcome {
            Outcome::Output(output) => output,
            Outcome::Rejection(rejection) => return self.encode_rejection(rejection),
            other => return Err(format!("a golden cannot expect this answer: {}", other.kind())),
        };
        let value = output
            .node()
            .at(&golden.field)
            .ok_or_else(|| format!("the output has no {}", golden.field))?;
        let bytes = self.encode_value(value, golden.field.segments())?;
        match self.rejection(&bytes) {
            Some(_) => Err("the output would be read back as a rejection".to_owned()),
            None => Ok(bytes),
        }
    }
}
