//! What an input is made of, whatever the order: its words and its marks.

use xxhash_rust::xxh3::xxh3_64;

use super::text::plain_text;
use crate::json::{Json, Value};

/// The bits of [`Ingredients::marks`] that stand for a whole class.
const CONTROL: u8 = 1;
const NOT_ASCII: u8 = 2;
const CAPITAL: u8 = 3;

/// Single letters, digits and spaces are left out: shrinking puts those in place of anything.
#[derive(Debug, Clone, Default)]
pub struct Ingredients {
    /// A bit for each ASCII character.
    marks: u128,
    /// Hashes of their lower case, sorted.
    words: Vec<u64>,
}

impl Ingredients {
    pub fn of(input: &Json) -> Self {
        let mut all = Self::default();
        all.add(&input.node().to_value());
        all.words.sort_unstable();
        all.words.dedup();
        all
    }

    fn add(&mut self, value: &Value) {
        match value {
            Value::String(text) => self.add_text(&plain_text(text.as_bytes())),
            Value::Array(items) => items.iter().for_each(|item| self.add(item)),
            Value::Object(members) => {
                for (key, value) in members {
                    self.add_text(key.as_bytes());
                    self.add(value);
                }
            }
            _ => {}
        }
    }

    fn add_text(&mut self, text: &[u8]) {
        let mut start = 0;
        for (at, byte) in text.iter().chain(b" ").enumerate() {
            match byte {
                b'a'..=b'z' => continue,
                b'A'..=b'Z' => {
                    self.marks |= 1 << CAPITAL;
                    continue;
                }
                b'0'..=b'9' | b' ' => {}
                b'!'..=b'~' | b'\t' | b'\n' | b'\r' => self.marks |= 1 << byte,
                0x80.. => self.marks |= 1 << NOT_ASCII,
                _ => self.marks |= 1 << CONTROL,
            }
            if at > start + 1 {
                self.words.push(hash(&text[start..at]));
            }
            start = at + 1;
        }
    }

    /// Whether the first word of `text`, if it has one, could have come from the input.
    pub fn could_give(&self, text: &str) -> bool {
        let mut words = text.split(|c: char| !c.is_ascii_alphabetic());
        let word = words.find(|word| word.len() > 1);
        word.is_none_or(|word| self.words.binary_search(&hash(word.as_bytes())).is_ok())
    }

    pub fn includes(&self, other: &Self) -> bool {
        other.marks & !self.marks == 0
            && other.words.iter().all(|word| self.words.binary_search(word).is_ok())
    }
}

fn hash(word: &[u8]) -> u64 {
    xxh3_64(&word.to_ascii_lowercase())
}
