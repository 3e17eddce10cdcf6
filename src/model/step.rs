//! One request of a case, what it should give, and where that is written down.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Answer, Diagnostic, Evidence, Name, Outcome};
use crate::json::{Json, Pointer, Value};

#[derive(Debug, Clone)]
pub struct Step {
    /// Empty in a case of one step.
    pub name: String,
    pub method: Name,
    pub input: Json,
    pub expected: Option<Expectation>,
    /// Whether a rejection is wrong, even where no output is expected and all reject.
    pub must_accept: bool,
    /// What a match with the expected value is evidence of.
    pub evidence: Evidence,
    /// The earlier steps whose outputs the input refers to with `$from`.
    pub uses: Vec<usize>,
    pub slot: Slot,
    /// The input as written, and what is merged into it once its `$from`s are filled in.
    pub unmerged: Option<Box<(Value, Value)>>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Expectation {
    Output(Json),
    /// A rejection, with the name and code that it must have, where the case gives them.
    Rejection {
        name: Option<String>,
        code: Option<Json>,
    },
    /// Any one of these outputs and rejections. [`Expectation::any`] makes it.
    Any(Vec<Expectation>),
}

impl Expectation {
    /// Several right answers, in the order in which reports number them; `None` if there are none.
    pub fn any(choices: impl IntoIterator<Item = Self>) -> Option<Self> {
        let flat = Vec::from_iter(choices.into_iter().flat_map(|it| it.choices().to_vec()));
        (!flat.is_empty()).then_some(Self::Any(flat))
    }

    /// Each right answer.
    pub fn choices(&self) -> &[Self] {
        match self {
            Self::Any(choices) => choices,
            one => std::slice::from_ref(one),
        }
    }

    /// Appends what a case's digest takes of it, which must never change.
    pub(super) fn write_digested(&self, text: &mut String) {
        match self {
            Self::Output(output) => output.node().write_ascii(text),
            Self::Rejection { name, code } => {
                let code = code.as_ref().map_or("", Json::text);
                text.extend(["!", name.as_deref().unwrap_or_default(), "\0", code]);
            }
            Self::Any(choices) => choices.iter().for_each(|choice| {
                text.push('\x01');
                choice.write_digested(text);
            }),
        }
    }
}

/// Where `--accept` writes a step's expected value.
#[derive(Debug, Clone)]
pub enum Slot {
    /// Nowhere: the corpus is read only.
    None,
    /// Into the JSON object at this span of the case's file, counted after any byte order mark.
    Object { span: Range<usize>, recorded: bool },
    /// Into the places that the config names, in the case of this number in a data file.
    Places { writer: Arc<dyn CaseWriter>, number: usize },
    /// Into files of its own.
    Goldens(Arc<[Golden]>),
}

/// Changes what the cases of one data file expect.
pub trait CaseWriter: Debug + Send + Sync {
    /// Writes what it can, by each case's number, and says why it left the others alone.
    fn write(
        &self,
        recordings: &BTreeMap<usize, Recording<'_>>,
    ) -> Result<BTreeMap<usize, String>, Diagnostic>;
}

/// What a case of a data file is to expect.
pub struct Recording<'a> {
    pub expected: &'a Expectation,
    /// Whether an output's blanks count, so that it must be written just as it came.
    pub verbatim: bool,
    /// Whether the case's rules take two outputs for the same.
    pub same: Box<SameOutput<'a>>,
}

type SameOutput<'a> = dyn Fn(&Json, &Json) -> bool + 'a;

/// A file that holds one field of an expected output, or would if it existed.
#[derive(Debug, Clone)]
pub struct Golden {
    pub path: PathBuf,
    pub field: Pointer,
    pub codec: Arc<dyn GoldenCodec>,
}

/// Spells answers the way that a golden tree stores them.
pub trait GoldenCodec: Debug + Send + Sync {
    /// The content with which `golden` expects `outcome`, or why it cannot.
    fn encode(&self, golden: &Golden, outcome: &Outcome) -> Result<Vec<u8>, String>;
}

impl Step {
    /// A step whose expected value, if it has one, is absolute and cannot be rewritten.
    pub fn new(method: Name, input: Json, expected: Option<Expectation>) -> Self {
        let (name, uses) = (String::new(), Vec::new());
        Self {
            name,
            method,
            input,
            expected,
            must_accept: false,
            evidence: Evidence::Absolute,
            uses,
            slot: Slot::None,
            unmerged: None,
        }
    }

    /// Whether some answer would be wrong by itself.
    pub fn expects_something(&self) -> bool {
        self.expected.is_some() || self.must_accept
    }

    /// Keeps of the expected value only whether it is an output or a rejection.
    pub fn expect_only_the_outcome(&mut self) {
        let Some(expected) = self.expected.take() else { return };
        let is_output = |choice: &Expectation| matches!(choice, Expectation::Output(_));
        self.must_accept = expected.choices().iter().all(is_output);
        if !expected.choices().iter().any(is_output) {
            self.expected = Some(Expectation::Rejection { name: None, code: None });
        }
    }

    /// Merges the object `extra` into the input, and into what its `$from`s will stand for.
    pub fn merge(&mut self, extra: &Value) {
        let mut input = self.input.node().to_value();
        self.unmerged = (!self.uses.is_empty()).then(|| Box::new((input.clone(), extra.clone())));
        input.merge(extra);
        self.input = Json::from(&input);
    }

    /// The step's name and the pointer into its output that `{"$from": "encode/hex"}` stands for.
    pub fn reference(value: &Value) -> Option<(&str, Pointer)> {
        let target = match value {
            Value::Object(members) if members.len() == 1 => value.get("$from")?.as_str()?,
            _ => return None,
        };
        let (name, pointer) = target.split_at(target.find('/').unwrap_or(target.len()));
        Some((name, pointer.parse().ok()?))
    }

    /// The input with each `$from` filled in from the `earlier` answers to `steps`, which are
    /// one implementation's and in order.
    pub fn resolve(&self, steps: &[Step], earlier: &[Answer]) -> Result<Json, String> {
        if self.uses.is_empty() {
            return Ok(self.input.clone());
        }
        let unmerged = self.unmerged.as_deref();
        let mut input =
            unmerged.map_or_else(|| self.input.node().to_value(), |(own, _)| own.clone());
        fill(&mut input, &|name, pointer| {
            let used = self.uses.iter().find(|index| steps[**index].name == name);
            let place = used.and_then(|used| earlier.binary_search_by_key(used, |it| it.step).ok());
            let answer = place.map(|place| &earlier[place]);
            let Some(Outcome::Output(output)) = answer.map(|answer| &answer.outcome) else {
                return Err(format!("step `{name}` gave no output"));
            };
            let part = output.node().at(pointer);
            Ok(part
                .ok_or_else(|| format!("the output of step `{name}` has no {pointer}"))?
                .to_value())
        })?;
        if let Some((_, extra)) = unmerged {
            if !matches!(input, Value::Object(_)) {
                return Err(
                    "`$from` gives no object for the suite to merge its `input` into".into()
                );
            }
            input.merge(extra);
        }
        Ok(Json::from(&input))
    }
}

fn fill(
    value: &mut Value,
    look_up: &impl Fn(&str, &Pointer) -> Result<Value, String>,
) -> Result<(), String> {
    if let Some((name, pointer)) = Step::reference(value) {
        *value = look_up(name, &pointer)?;
        return Ok(());
    }
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(|item| fill(item, look_up)),
        Value::Object(members) => members.iter_mut().try_for_each(|(_, item)| fill(item, look_up)),
        _ => Ok(()),
    }
}
