//! What the implementations did with an input, in a form that inputs which take one path share.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::ingredients::Ingredients;
use super::split::Split;
use super::wording::Wording;
use crate::json::{Kind, Node};
use crate::model::{CaseResult, Outcome};

/// So many values or lines of an output are looked at.
const MAX_PIECES: usize = 200;

/// A hash. Its upper half is the place in an output that it speaks of, and 0 for the whole answers.
pub type Behaviour = u64;

pub fn place(behaviour: Behaviour) -> u32 {
    (behaviour >> 32) as u32
}

fn at(place: u64, what: u64) -> Behaviour {
    (place | 1) << 32 | what >> 32
}

fn mixed(hash: u64, text: &str) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), hash)
}

/// One for the answers together: who gave what kind, in what words, and who agrees. Then one for each
/// piece of an agreed output's shape. Whole shapes would nearly all be new.
pub fn behaviours(result: &CaseResult, input: &Ingredients) -> Vec<Behaviour> {
    let split = Split::of(result);
    let mut whole = split.as_ref().map_or(0, |split| mixed(0, &split.to_string()));
    for answer in &result.answers {
        whole = mixed(whole, &answer.implementation) ^ answer.outcome.kind() as u64;
        whole = Wording::of(&answer.outcome, input).own_words().fold(whole, mixed);
    }
    let mut shape = Shape { input, pieces: vec![at(0, whole) & u64::from(u32::MAX)] };
    let output = result.answers.iter().find_map(|answer| match &answer.outcome {
        Outcome::Output(output) => Some(output),
        _ => None,
    });
    if let Some(output) = output.filter(|_| split.is_none()) {
        shape.add(output.node(), [0, 0]);
    }
    shape.pieces.sort_unstable();
    shape.pieces.dedup();
    shape.pieces
}

struct Shape<'a> {
    input: &'a Ingredients,
    pieces: Vec<Behaviour>,
}

impl Shape<'_> {
    /// A value's place is its key and its parent's. A key that the input gave counts as any key.
    fn add(&mut self, node: Node<'_>, [parent, key]: [u64; 2]) {
        let place = parent.rotate_left(1) ^ key;
        let what = match node.kind() {
            Kind::Object => {
                let mut keys = 0;
                for (name, value) in node.members() {
                    let name = self.label(&name.to_plain());
                    keys |= 1 << (name % 64);
                    if self.pieces.len() < MAX_PIECES {
                        self.add(value, [key, name]);
                    }
                }
                mixed(keys, "{")
            }
            Kind::Array => {
                let mut count = 0;
                for item in node.items().take(MAX_PIECES) {
                    count += 1;
                    if self.pieces.len() < MAX_PIECES {
                        self.add(item, [key, 1]);
                    }
                }
                mixed(count.min(3), "[")
            }
            Kind::String => self.text(&node.to_plain(), place),
            Kind::Number => {
                let text = node.text();
                let size = if text == "0" { 0 } else { 1 + text.len().ilog2() };
                mixed(marks(text) << 8 | u64::from(size), "0")
            }
            _ => mixed(0, node.text()),
        };
        self.pieces.push(at(place, what));
    }

    fn text(&mut self, text: &str, place: u64) -> u64 {
        // Lines of text are a tree in another notation, in which a line's first word is its key.
        if place == 0 && text.contains('\n') {
            let mut above = 0;
            for line in text.lines().take(MAX_PIECES) {
                let (head, rest) = line.trim_start().split_once(' ').unwrap_or((line, ""));
                let head = self.label(head) ^ marks(head);
                let first = rest.bytes().next().filter(u8::is_ascii_punctuation).unwrap_or(0);
                self.pieces.push(at(head, mixed(above, "after")));
                self.pieces.push(at(head ^ u64::from(first) << 8, mixed(marks(rest), "line")));
                above = head;
            }
            return 0;
        }
        // A short word of the implementation's own is as telling as a key.
        let is_name = text.len() <= 24
            && text.bytes().all(|it| it.is_ascii_alphabetic() || b"-_ ".contains(&it));
        mixed(marks(text), "\"") ^ if is_name { self.label(text) } else { 0 }
    }

    fn label(&self, name: &str) -> u64 {
        if self.input.could_give(name) { 2 } else { mixed(0, name) }
    }
}

/// A bit for each class of characters that the text has.
fn marks(text: &str) -> u64 {
    let class = |byte: u8| match byte {
        b'\\' => 1,
        b'%' => 2,
        b'"' | b'\'' => 3,
        b'-' | b'+' => 4,
        b'.' => 5,
        b' '..=b'~' => 0,
        0x80.. => 6,
        _ => 7,
    };
    text.bytes().take(256).fold(0, |all, byte| all | 1 << class(byte))
}
