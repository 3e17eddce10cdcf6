//! An answer or an expected value as it is compared: normalised, less what is ignored, and split
//! into the fields that are judged by themselves.

use std::cell::OnceCell;
use std::mem;

use crate::json::{Json, Node, Pointer, Value};
use crate::model::{Digest, Expectation, MatchMode, Outcome, Rules};

pub enum View<'a> {
    Output(Output<'a>),
    Rejection { name: Option<&'a str>, code: Option<&'a Json> },
}

pub struct Output<'a> {
    /// The text, where the rules changed nothing. Most outputs then need no tree at all.
    pub text: Option<Node<'a>>,
    /// `None` inside for a field that is not there.
    tree: OnceCell<Option<Value>>,
    /// Whether something was taken out, so that an empty object may be only what is left.
    pub reduced: bool,
}

impl Output<'_> {
    pub fn value(&self) -> Option<&Value> {
        self.tree.get_or_init(|| self.text.map(Node::to_value)).as_ref()
    }
}

impl<'a> View<'a> {
    /// The whole of an opinion less its `fields`, and then, for an output, each of those.
    pub fn of_outcome(outcome: &'a Outcome, rules: &Rules, fields: &[Pointer]) -> Vec<Self> {
        match outcome {
            Outcome::Output(output) => Self::of_output(output, rules, fields),
            Outcome::Rejection(rejection) => vec![Self::Rejection {
                name: rejection.name.as_deref(),
                code: rejection.code.as_ref(),
            }],
            _ => Vec::new(),
        }
    }

    pub fn of_expectation(
        expected: &'a Expectation,
        rules: &Rules,
        fields: &[Pointer],
    ) -> Vec<Self> {
        match expected {
            Expectation::Output(output) => Self::of_output(output, rules, fields),
            Expectation::Rejection { name, code } => {
                vec![Self::Rejection { name: name.as_deref(), code: code.as_ref() }]
            }
        }
    }

    fn of_output(output: &'a Json, rules: &Rules, fields: &[Pointer]) -> Vec<Self> {
        if rules.ignore.is_empty() && rules.normalise.is_empty() && fields.is_empty() {
            return vec![Self::Output(Output {
                text: Some(output.node()),
                tree: OnceCell::new(),
                reduced: false,
            })];
        }
        let mut value = output.node().to_value();
        let reduced = prepare(&mut value, rules);
        // Longer pointers sort later, so going backwards takes a field out before any that holds it.
        let parts: Vec<_> = fields.iter().rev().map(|field| take(&mut value, field)).collect();
        let view = |value, reduced| {
            Self::Output(Output { text: None, tree: OnceCell::from(value), reduced })
        };
        let rest = view(Some(value), reduced || !fields.is_empty());
        [rest].into_iter().chain(parts.into_iter().rev().map(|part| view(part, reduced))).collect()
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Output(output) if output.text.is_none() && output.value().is_none())
    }

    /// Identifies what is compared of it. Known divergences store this.
    pub fn digest(&self, mode: MatchMode) -> Option<Digest> {
        match self {
            Self::Output(Output { text: Some(text), .. }) if mode == MatchMode::Bytes => {
                Some(Digest::of(text.text()))
            }
            Self::Output(output) => {
                Some(Digest::of(output.value().map(Value::canonical).unwrap_or_default()))
            }
            Self::Rejection { name: None, code: None } => None,
            Self::Rejection { name, code } => Some(Digest::of(
                [name.unwrap_or_default(), "\0", code.map_or("", Json::text)].concat(),
            )),
        }
    }
}

/// What stands in for an item that is not compared, so that the others keep their indexes.
fn blank() -> Value {
    Value::Object(Vec::new())
}

fn take(value: &mut Value, field: &Pointer) -> Option<Value> {
    let Some((last, above)) = field.segments().split_last() else {
        return Some(mem::replace(value, blank()));
    };
    match above.iter().try_fold(value, |value, key| value.get_mut(key))? {
        Value::Object(members) => {
            let index = members.iter().position(|(key, _)| key.as_bytes() == last.as_bytes())?;
            Some(members.remove(index).1)
        }
        other => other.get_mut(last).map(|item| mem::replace(item, blank())),
    }
}

/// Applies `ignore` and `normalize`, and says whether anything was ignored.
fn prepare(value: &mut Value, rules: &Rules) -> bool {
    if rules.ignore.iter().any(|pattern| pattern.matches(&[])) {
        *value = blank();
        return true;
    }
    let reduced = !(rules.ignore.is_empty() && rules.normalise.is_empty())
        && prepare_children(value, rules, &mut Vec::new());
    rules
        .normalise
        .iter()
        .filter(|rule| rule.applies(&[], None))
        .for_each(|rule| rule.with.apply(value));
    reduced
}

fn prepare_children(parent: &mut Value, rules: &Rules, path: &mut Vec<String>) -> bool {
    let keys: Vec<String> = match parent {
        Value::Object(members) => members.iter().map(|(key, _)| key.to_string()).collect(),
        Value::Array(items) => (0..items.len()).map(|index| index.to_string()).collect(),
        _ => return false,
    };
    let (mut ignored, mut reduced) = (Vec::new(), false);
    for (index, key) in keys.into_iter().enumerate() {
        path.push(key);
        let normalisers: Vec<_> =
            rules.normalise.iter().filter(|rule| rule.applies(path, Some(parent))).collect();
        let child = match parent {
            Value::Object(members) => &mut members[index].1,
            Value::Array(items) => &mut items[index],
            _ => unreachable!("only containers have keys"),
        };
        if rules.ignore.iter().any(|pattern| pattern.matches(path)) {
            ignored.push(index);
        } else {
            reduced |= prepare_children(child, rules, path);
            normalisers.iter().for_each(|rule| rule.with.apply(child));
        }
        path.pop();
    }
    // Last, since an ignored field may be the sibling that a normaliser depends on.
    for &index in ignored.iter().rev() {
        match parent {
            Value::Object(members) => drop(members.remove(index)),
            Value::Array(items) => items[index] = blank(),
            _ => {}
        }
    }
    reduced || !ignored.is_empty()
}
