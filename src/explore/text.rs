//! The parts of a text in no particular language: lines, tokens, characters and bracketed groups.
//! It is bytes, since the text inside a hex field need not be UTF-8.

use std::ops::Range;

pub type Span = Range<usize>;

fn spans(lengths: impl Iterator<Item = usize>) -> Vec<Span> {
    let mut end = 0;
    let span = |length| {
        end += length;
        end - length..end
    };
    lengths.map(span).collect()
}

pub fn lines(text: &[u8]) -> Vec<Span> {
    spans(text.split_inclusive(|byte| *byte == b'\n').map(<[u8]>::len))
}

#[derive(PartialEq)]
pub enum Class {
    Digit,
    Letter,
    Blank,
    Other,
}

pub fn class(byte: u8) -> Class {
    match byte {
        b'0'..=b'9' => Class::Digit,
        b'a'..=b'z' | b'A'..=b'Z' | 0x80.. => Class::Letter,
        b' ' => Class::Blank,
        _ => Class::Other,
    }
}

/// Runs of digits, of letters and of blanks, and each other byte by itself.
pub fn tokens(text: &[u8]) -> Vec<Span> {
    let joined = |a: &u8, b: &u8| class(*a) == class(*b) && class(*a) != Class::Other;
    spans(text.chunk_by(joined).map(<[u8]>::len))
}

/// A byte that is not UTF-8 counts as one.
pub fn characters(text: &[u8]) -> Vec<Span> {
    spans(text.utf8_chunks().flat_map(|chunk| {
        chunk.valid().chars().map(char::len_utf8).chain(chunk.invalid().iter().map(|_| 1))
    }))
}

/// Each pair of brackets with what it holds, the outer before the inner.
pub fn groups(text: &[u8]) -> Vec<Span> {
    let (mut open, mut groups) = (Vec::new(), Vec::new());
    for (at, byte) in text.iter().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => open.push(at),
            b')' | b']' | b'}' => groups.extend(open.pop().map(|start| start..at + 1)),
            _ => {}
        }
    }
    groups.sort_by_key(|group| group.start);
    groups
}

pub fn replaced<T: Clone>(whole: &[T], span: Span, with: &[T]) -> Vec<T> {
    [&whole[..span.start], with, &whole[span.end..]].concat()
}

/// Whether bytes look like something that a person wrote.
pub fn is_readable(bytes: &[u8]) -> bool {
    let plain = |byte: &&u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    !bytes.is_empty() && bytes.iter().filter(plain).count() * 4 >= bytes.len() * 3
}
