//! `[implementation.exec]`: plain programs as an implementation.

use std::fmt;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::check::Checker;
use super::template::{Template, fields_in};
use crate::json::Pointer;
use crate::model::Diagnostic;

/// One run of a program, which gives the output or one field of it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Call {
    /// In an argument, `{/pointer}` stands for that field of the input, and `{file}` for the path
    /// of the temporary file.
    pub command: Template,
    /// The field of the input that is written to stdin.
    pub stdin: Option<Pointer>,
    #[serde(default)]
    pub stdin_as: Encoding,
    /// A field of the input that is written to a temporary file.
    pub file: Option<InputFile>,
    /// The output field that stdout fills; without it, stdout is the whole output.
    pub stdout: Option<String>,
    #[serde(default)]
    pub stdout_as: Encoding,
    /// The exit codes that mean a rejection. Any other but 0 is a crash.
    #[serde(default)]
    pub reject_codes: Vec<u8>,
}

impl Call {
    /// The fields of the input that reach the program, or choose its arguments.
    pub fn fields(&self) -> Vec<Pointer> {
        let file =
            self.file.iter().flat_map(|file| fields_in(&file.name).chain([file.content.clone()]));
        self.command.fields().into_iter().chain(self.stdin.clone()).chain(file).collect()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InputFile {
    /// The field of the input that the file holds.
    pub content: Pointer,
    /// The file's name, in which `{/pointer}` stands for that field of the input.
    pub name: String,
    #[serde(default, rename = "as")]
    pub encoding: Encoding,
}

/// How bytes outside correspond to a JSON value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    /// UTF-8, as a string.
    #[default]
    Text,
    /// Any bytes, as a string of lowercase hex.
    Bytes,
    /// JSON, as that value.
    Json,
}

/// One call, or one for each field of the output.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Calls {
    One(Box<Call>),
    Many(Vec<Call>),
}

impl Calls {
    pub fn as_slice(&self) -> &[Call] {
        match self {
            Self::One(call) => std::slice::from_ref(call),
            Self::Many(calls) => calls,
        }
    }

    pub(super) fn check(&self, method: &str, at: &mut Checker) {
        let calls = self.as_slice();
        let mut report =
            |cause: &str| at.report(method, Diagnostic::error(format!("`{method}`: {cause}")));
        if calls.is_empty() {
            report("there is no command");
        }
        for (index, call) in calls.iter().enumerate() {
            if calls.len() > 1
                && (call.stdout.is_none()
                    || calls[..index].iter().any(|other| other.stdout == call.stdout))
            {
                report("each of several commands needs a `stdout` field of its own");
            }
            if call.file.is_some()
                != call.command.argv.arguments().iter().any(|word| word.contains("{file}"))
            {
                report("`file` and an argument with `{file}` go together");
            }
            if call.reject_codes.contains(&0) {
                report("exit code 0 cannot mean a rejection");
            }
        }
    }
}

/// Written out because serde's untagged enums hide which key is at fault.
impl<'de> Deserialize<'de> for Calls {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrMany;

        impl<'de> Visitor<'de> for OneOrMany {
            type Value = Calls;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a table with a `command`, or a list of them")
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Calls, A::Error> {
                Deserialize::deserialize(MapAccessDeserializer::new(map)).map(Calls::One)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Calls, A::Error> {
                Deserialize::deserialize(SeqAccessDeserializer::new(items)).map(Calls::Many)
            }
        }

        deserializer.deserialize_any(OneOrMany)
    }
}
