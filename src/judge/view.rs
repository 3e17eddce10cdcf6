//! An answer or an expected value as it is compared: normalised, and less what is ignored.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::mem;

use super::part::Part;
use crate::json::{Json, Kind, Node, Pointer, Value};
use crate::model::{Digest, Expectation, MatchMode, Outcome, Rules};

pub struct View<'a> {
    pub said: Said<'a>,
    /// The fields that are skipped or excused for this answer alone.
    pub skipped: Vec<&'a Pointer>,
}

pub enum Said<'a> {
    Output(Output),
    Rejection { name: Option<&'a str>, code: Option<&'a Json> },
}

pub struct Output {
    /// The text, where the rules change nothing. Most outputs then need no tree at all.
    pub text: Option<Json>,
    tree: OnceCell<Value>,
    /// Whether something was ignored, so that an empty object may be only what is left.
    pub reduced: bool,
}

impl Output {
    fn new(output: &Json, rules: &Rules) -> Self {
        if rules.ignore.is_empty() && rules.normalise.is_empty() {
            return Self { text: Some(output.clone()), tree: OnceCell::new(), reduced: false };
        }
        let mut value = output.node().to_value();
        let reduced = prepare(&mut value, rules);
        Self { text: None, tree: value.into(), reduced }
    }

    pub fn root(&self) -> Part<'_> {
        match &self.text {
            Some(text) if text.text().len() >= Node::LARGE => Part::Text(text.node()),
            text => Part::Tree(
                self.tree
                    .get_or_init(|| text.as_ref().map_or_else(blank, |it| it.node().to_value())),
            ),
        }
    }
}

impl<'a> View<'a> {
    /// Only an output or a rejection has one.
    pub fn of_outcome(outcome: &'a Outcome, rules: &Rules) -> Option<Self> {
        let said = match outcome {
            Outcome::Output(output) => Said::Output(Output::new(output, rules)),
            Outcome::Rejection(rejection) => {
                Said::Rejection { name: rejection.name.as_deref(), code: rejection.code.as_ref() }
            }
            _ => return None,
        };
        Some(Self { said, skipped: Vec::new() })
    }

    /// One for each right answer.
    pub fn of_expectation(expected: &'a Expectation, rules: &Rules) -> Vec<Self> {
        let said = match expected {
            // No reply spans lines, so an expected value that does stands for its text without the blanks.
            Expectation::Output(output)
                if rules.mode == MatchMode::Bytes && output.text().contains('\n') =>
            {
                let compact = Json::parse(output.node().compact()).expect("only blanks are gone");
                Said::Output(Output::new(&compact, rules))
            }
            Expectation::Output(output) => Said::Output(Output::new(output, rules)),
            Expectation::Rejection { name, code } => {
                Said::Rejection { name: name.as_deref(), code: code.as_ref() }
            }
            Expectation::Any(choices) => {
                return choices.iter().flat_map(|it| Self::of_expectation(it, rules)).collect();
            }
        };
        vec![Self { said, skipped: Vec::new() }]
    }

    pub fn output(&self) -> Option<&Output> {
        match &self.said {
            Said::Output(output) => Some(output),
            Said::Rejection { .. } => None,
        }
    }

    /// Whether it is an output in which this place is skipped, by itself or with one that holds it.
    pub fn skips(&self, path: &[String]) -> bool {
        self.output().is_some() && self.skipped.iter().any(|it| path.starts_with(it.segments()))
    }

    /// Whether it has a value at this place that counts. A rejection is a value at the top.
    pub fn speaks_of(&self, path: &[String]) -> bool {
        let has = |output: &Output| output.root().at(path).is_some();
        !self.skips(path) && (path.is_empty() || self.output().is_some_and(has))
    }

    /// Identifies what is compared of it, or of one field. Known divergences store this.
    pub fn digest(&self, mode: MatchMode, field: Option<&Pointer>) -> Option<Digest> {
        let output = match &self.said {
            Said::Output(output) => output,
            Said::Rejection { name: None, code: None } => return None,
            Said::Rejection { name, code } => {
                let parts = [name.unwrap_or_default(), "\0", code.map_or("", Json::text)];
                return Some(Digest::of(parts.concat()));
            }
        };
        let mut skipped = Vec::from_iter(self.skipped.iter().map(|it| it.segments()));
        skipped.sort();
        skipped.dedup();
        Some(match (&output.text, field) {
            (Some(text), None) if mode == MatchMode::Bytes => {
                Digest::of(&*without(text.node(), &skipped))
            }
            (Some(text), None) if skipped.is_empty() => Digest::of(text.node().canonical()),
            _ => {
                let mut value = output.root().to_value().into_owned();
                skipped.iter().for_each(|path| drop(take(&mut value, path)));
                let part = take(&mut value, field.map_or(&[], Pointer::segments));
                Digest::of(part.as_ref().map(Value::canonical).unwrap_or_default())
            }
        })
    }
}

/// The text with these fields cut out, and every other byte as it was.
pub fn without<'a>(node: Node<'a>, fields: &[&[String]]) -> Cow<'a, str> {
    let mut fields = fields.to_vec();
    fields.sort();
    fields.dedup();
    fields.into_iter().fold(node.text().into(), |text, field| {
        let whole = Node::parse(&text).expect("a cut leaves JSON");
        cut(whole, field).map_or(text, Cow::Owned)
    })
}

fn cut(whole: Node<'_>, field: &[String]) -> Option<String> {
    let text = whole.text();
    let value = whole.at(&Pointer::new(field.to_vec()))?.span_in(text);
    let above = field.split_last().and_then(|(_, above)| whole.at(&Pointer::new(above.to_vec())));
    let Some(object) = above.filter(|parent| parent.kind() == Kind::Object) else {
        return Some([&text[..value.start], "{}", &text[value.end..]].concat());
    };
    let span =
        |(key, value): (Node<'_>, Node<'_>)| key.span_in(text).start..value.span_in(text).end;
    let members = Vec::from_iter(object.members().map(span));
    // The member goes with the comma before it, or if it is the first, with the one after it.
    let (start, end) = match members.iter().position(|member| member.end == value.end)? {
        0 => (members[0].start, members.get(1).map_or(value.end, |next| next.start)),
        place => (members[place - 1].end, value.end),
    };
    Some([&text[..start], &text[end..]].concat())
}

/// What stands in for an item that is not compared, so that the others keep their indexes.
fn blank() -> Value {
    Value::Object(Vec::new())
}

fn take(value: &mut Value, field: &[String]) -> Option<Value> {
    let Some((last, above)) = field.split_last() else {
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
