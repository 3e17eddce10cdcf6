//! The content of JSON strings, which unlike Rust's may hold lone surrogates.

use std::fmt::{self, Write};

/// A string's content, as UTF-8 in which a lone surrogate takes its own three bytes (WTF-8).
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(Vec<u8>);

impl Text {
    /// Decodes what stands between the quotes of a checked string.
    pub(super) fn unescape(mut rest: &str) -> Self {
        let mut bytes = Vec::with_capacity(rest.len());
        while let Some((plain, escape)) = rest.split_once('\\') {
            bytes.extend_from_slice(plain.as_bytes());
            let (point, length) = read_escape(escape);
            match char::from_u32(point) {
                Some(character) => {
                    bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                }
                None => bytes.extend([0xED, continuation(point >> 6), continuation(point)]),
            }
            rest = &escape[length..];
        }
        bytes.extend_from_slice(rest.as_bytes());
        Self(bytes)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The content, unless it holds a lone surrogate.
    pub fn as_str(&self) -> Option<&str> {
        std::str::from_utf8(&self.0).ok()
    }

    /// Each code point, surrogates included, with its byte offset.
    pub fn points(&self) -> impl Iterator<Item = (usize, u32)> {
        let mut at = 0;
        std::iter::from_fn(move || {
            let (start, first) = (at, *self.0.get(at)?);
            let ones = first.leading_ones();
            at += ones.max(1) as usize;
            let lead = u32::from(first) & (0x7F >> ones);
            let tail = &self.0[start + 1..at];
            Some((start, tail.iter().fold(lead, |point, byte| point << 6 | u32::from(byte & 0x3F))))
        })
    }

    /// Appends the JSON string, escaping only what JSON requires.
    pub(super) fn write(&self, out: &mut String) {
        out.push('"');
        let plain = |text: &&str| text.bytes().all(|byte| !matches!(byte, b'"' | b'\\' | 0..0x20));
        match self.as_str().filter(plain) {
            Some(text) => out.push_str(text),
            None => self.points().for_each(|(_, point)| push_point(point, out)),
        }
        out.push('"');
    }
}

fn continuation(bits: u32) -> u8 {
    0x80 | (bits & 0x3F) as u8
}

/// The code point that the text after a backslash stands for, and how many bytes spell it.
fn read_escape(escape: &str) -> (u32, usize) {
    let unit = |text: &str| u32::from_str_radix(text.get(..4)?, 16).ok();
    let Some(high) = escape.strip_prefix('u').and_then(unit) else {
        let byte = match escape.as_bytes()[0] {
            b'b' => 8,
            b'f' => 12,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            other => other,
        };
        return (byte.into(), 1);
    };
    match (high, escape[5..].strip_prefix("\\u").and_then(unit)) {
        (0xD800..0xDC00, Some(low @ 0xDC00..0xE000)) => {
            (0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00), 11)
        }
        _ => (high, 5),
    }
}

fn push_point(point: u32, out: &mut String) {
    match char::from_u32(point) {
        Some('"') => out.push_str("\\\""),
        Some('\\') => out.push_str("\\\\"),
        Some('\n') => out.push_str("\\n"),
        Some('\r') => out.push_str("\\r"),
        Some('\t') => out.push_str("\\t"),
        Some(character @ ' '..) => out.push(character),
        _ => push_escape(point, out),
    }
}

/// Appends a code point as `\uXXXX`, or as a pair of them.
pub(super) fn push_escape(point: u32, out: &mut String) {
    if let Some(above) = point.checked_sub(0x10000) {
        push_escape(0xD800 + (above >> 10), out);
        push_escape(0xDC00 + (above & 0x3FF), out);
    } else {
        let _ = write!(out, "\\u{point:04x}");
    }
}

/// `text` as a JSON string.
pub fn quote(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    Text::from(text).write(&mut out);
    out
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(text.as_bytes().to_vec())
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(text.into_bytes())
    }
}

/// For names and messages only: a lone surrogate is shown as U+FFFD.
impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_str() {
            Some(text) => f.write_str(text),
            None => self.points().try_for_each(|(_, point)| {
                f.write_char(char::from_u32(point).unwrap_or('\u{FFFD}'))
            }),
        }
    }
}
