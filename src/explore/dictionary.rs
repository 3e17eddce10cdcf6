//! What mutation knows of a format: its words, and what each key holds.

use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;

use super::generate::pick;
use super::schema::type_of;
use super::text::{Class, class, plain_text};
use crate::config::fuzz::Types;
use crate::json::{Text, Value};
use crate::model::{CaseResult, Outcome};

const MAX_WORDS: usize = 1024;
const MAX_LEARNT: usize = 256;
const MAX_WORD_BYTES: usize = 24;
const MAX_VALUES_OF_A_KEY: usize = 64;

#[derive(Default)]
pub struct Dictionary {
    /// From the cases: those that occur most often.
    words: Vec<Vec<u8>>,
    /// From rejections, oldest first.
    learnt: Vec<String>,
    /// By key, wherever in an input that is.
    fields: HashMap<Vec<u8>, Field>,
}

#[derive(Default)]
struct Field {
    types: Types,
    /// Of its items or members.
    inner: Types,
    values: Vec<Value>,
}

impl Dictionary {
    pub fn of(examples: &[Value]) -> Self {
        let (mut dictionary, mut counts) = (Self::default(), BTreeMap::new());
        examples.iter().for_each(|example| dictionary.read(example, &mut counts));
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        dictionary.words = counts.into_iter().take(MAX_WORDS).map(|(word, _)| word).collect();
        dictionary
    }

    fn read(&mut self, value: &Value, counts: &mut BTreeMap<Vec<u8>, usize>) {
        match value {
            Value::String(text) => {
                let text = plain_text(text.as_bytes());
                for word in words(&text) {
                    *counts.entry(word.to_vec()).or_default() += 1;
                }
            }
            Value::Array(items) => items.iter().for_each(|item| self.read(item, counts)),
            Value::Object(members) => {
                for (key, value) in members {
                    let field = self.fields.entry(key.as_bytes().to_vec()).or_default();
                    field.types.add(type_of(value));
                    each_child(value).for_each(|child| field.inner.add(type_of(child)));
                    if field.values.len() < MAX_VALUES_OF_A_KEY && !field.values.contains(value) {
                        field.values.push(value.clone());
                    }
                    self.read(value, counts);
                }
            }
            _ => {}
        }
    }

    /// Whether each member, and each thing directly in it, has a type that the cases show for its key.
    pub fn keeps_types(&self, value: &Value) -> bool {
        let fits = |(key, value): &(Text, Value)| {
            self.fields.get(key.as_bytes()).is_none_or(|field| {
                field.types.allow(type_of(value))
                    && each_child(value).all(|child| field.inner.allow(type_of(child)))
            })
        };
        !matches!(value, Value::Object(members) if !members.iter().all(fits))
            && each_child(value).all(|child| self.keeps_types(child))
    }

    /// Notes what rejections put in quotes without having it from the input: mostly, what they expected.
    pub fn learn_from(&mut self, result: &CaseResult) {
        let input = texts(&result.case.steps[0].input.node().to_value());
        for answer in &result.answers {
            let Outcome::Rejection(rejection) = &answer.outcome else { continue };
            let message = &rejection.message[..rejection.message.floor_char_boundary(1000)];
            for word in quoted(message) {
                if memchr::memmem::find(&input, word.as_bytes()).is_none() {
                    self.learn(word);
                }
            }
        }
    }

    pub fn learn(&mut self, word: &str) {
        let fits = (1..=MAX_WORD_BYTES).contains(&word.len());
        if fits && self.learnt.len() < MAX_LEARNT && !self.learnt.iter().any(|old| old == word) {
            self.learnt.push(word.to_owned());
        }
    }

    pub fn learnt(&self) -> &[String] {
        &self.learnt
    }

    /// It is never empty.
    pub fn word(&self, rng: &mut Rng) -> Option<&[u8]> {
        let learnt = pick(rng, &self.learnt).map(String::as_bytes);
        let read = pick(rng, &self.words).map(Vec::as_slice);
        if rng.u32(..3) == 0 { learnt.or(read) } else { read.or(learnt) }
    }

    /// One that some case has under this key.
    pub fn value_of(&self, rng: &mut Rng, key: &Text) -> Option<&Value> {
        pick(rng, &self.fields.get(key.as_bytes())?.values)
    }
}

fn each_child(value: &Value) -> impl Iterator<Item = &Value> {
    let (items, members) = match value {
        Value::Array(items) => (&items[..], &[][..]),
        Value::Object(members) => (&[][..], &members[..]),
        _ => Default::default(),
    };
    items.iter().chain(members.iter().map(|(_, value)| value))
}

fn texts(value: &Value) -> Vec<u8> {
    match value {
        Value::String(text) => plain_text(text.as_bytes()).into_owned(),
        _ => each_child(value).flat_map(texts).collect(),
    }
}

/// Runs of letters, runs of punctuation, and escapes such as `\u00e9` and `%2F`.
fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let runs = text.chunk_by(|a, b| class(*a) == class(*b) && *a != b'\n' && *b != b'\n');
    let runs = runs.filter(|run| matches!(class(run[0]), Class::Letter | Class::Other));
    let escapes = memchr::memchr2_iter(b'\\', b'%', text).map(|at| {
        let rest = text.get(at + 2..).unwrap_or_default();
        let digits = rest.iter().take(8).take_while(|byte| byte.is_ascii_hexdigit()).count();
        &text[at..text.len().min(at + 2 + digits)]
    });
    runs.chain(escapes).filter(|word| word.len() <= MAX_WORD_BYTES)
}

fn quoted(message: &str) -> Vec<&str> {
    let (mut found, mut rest) = (Vec::new(), message);
    while let Some(at) = rest.find(['"', '\'', '`']) {
        let (before, mark, after) = (&rest[..at], &rest[at..=at], &rest[at + 1..]);
        // After a letter, it is an apostrophe.
        rest = match after.split_once(mark).filter(|_| !before.ends_with(char::is_alphanumeric)) {
            Some((inside, behind)) => {
                found.push(inside);
                behind
            }
            None => after,
        };
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::Node;

    fn value(text: &str) -> Value {
        Node::parse(text).unwrap().to_value()
    }

    #[test]
    fn a_key_keeps_its_types_at_any_depth() {
        let dictionary =
            Dictionary::of(&[r#"{"min": 1, "names": ["a"]}"#, r#"{"min": null}"#].map(value));
        assert!(dictionary.keeps_types(&value(r#"{"new": [{"min": null, "names": []}]}"#)));
        assert!(!dictionary.keeps_types(&value(r#"{"new": [{"min": "1"}]}"#)));
        assert!(!dictionary.keeps_types(&value(r#"{"names": [1]}"#)));
    }

    #[test]
    fn an_apostrophe_opens_no_quote() {
        assert_eq!(quoted("can't read `x`, expected ']]' or \"=\""), ["x", "]]", "="]);
    }
}
