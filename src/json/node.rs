//! A borrowed view of checked JSON text.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use super::scan::{self, SyntaxError, is_blank, skip_blanks, string_end, value_end};
use super::string::{Text, push_escape};
use super::{Pointer, Value};

/// The type of a JSON value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Null => "null",
            Self::Bool => "true or false",
            Self::Number => "a number",
            Self::String => "a string",
            Self::Array => "an array",
            Self::Object => "an object",
        })
    }
}

/// Most strings are short keys, for which a search that starts with a set-up is slower than a loop.
#[inline]
fn has_escape(text: &str) -> bool {
    text.bytes().fold(false, |found, byte| found | (byte == b'\\'))
}

/// One JSON value, as a slice of the text that holds it.
#[derive(Debug, Clone, Copy)]
pub struct Node<'a>(pub(super) &'a str);

impl<'a> Node<'a> {
    pub fn parse(text: &'a str) -> Result<Self, SyntaxError> {
        scan::check(text, None)?;
        Ok(Self(text.trim_ascii()))
    }

    /// The value exactly as it was written.
    pub fn text(self) -> &'a str {
        self.0
    }

    /// Where the value lies in `whole`, the text that it was parsed from.
    pub fn span_in(self, whole: &str) -> Range<usize> {
        let start = self.0.as_ptr().addr() - whole.as_ptr().addr();
        start..start + self.0.len()
    }

    pub fn kind(self) -> Kind {
        match self.0.as_bytes()[0] {
            b'n' => Kind::Null,
            b't' | b'f' => Kind::Bool,
            b'"' => Kind::String,
            b'[' => Kind::Array,
            b'{' => Kind::Object,
            _ => Kind::Number,
        }
    }

    pub fn as_bool(self) -> Option<bool> {
        self.0.parse().ok()
    }

    pub fn as_u64(self) -> Option<u64> {
        self.0.parse().ok()
    }

    /// A string's content, for names and messages: a lone surrogate becomes U+FFFD.
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        let inner = self.0.strip_prefix('"')?.strip_suffix('"')?;
        Some(match has_escape(inner) {
            true => Cow::Owned(Text::unescape(inner).to_string()),
            false => Cow::Borrowed(inner),
        })
    }

    /// A string's content, or any other value's text.
    pub fn to_plain(self) -> Cow<'a, str> {
        self.as_str().unwrap_or(Cow::Borrowed(self.0))
    }

    /// An array's items; nothing for any other value.
    pub fn items(self) -> impl Iterator<Item = Node<'a>> {
        self.children(Kind::Array, value_end)
    }

    /// An object's keys and values, in order and with repeats; nothing for any other value.
    pub fn members(self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        let mut children = self.children(Kind::Object, value_end);
        std::iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    pub(super) fn children(
        self,
        of: Kind,
        value_end: impl Fn(&[u8], usize) -> usize,
    ) -> impl Iterator<Item = Node<'a>> {
        let bytes = self.0.as_bytes();
        let mut at = if self.kind() == of { 1 } else { bytes.len() };
        std::iter::from_fn(move || {
            let start = skip_blanks(bytes, at);
            if start + 1 >= bytes.len() {
                return None;
            }
            let end = value_end(bytes, start);
            at = skip_blanks(bytes, end) + 1;
            Some(Node(&self.0[start..end]))
        })
    }

    /// The first member named `key`.
    pub fn get(self, key: &str) -> Option<Node<'a>> {
        self.members().find(|(name, _)| name.to_plain() == key).map(|(_, value)| value)
    }

    pub fn at(self, pointer: &Pointer) -> Option<Node<'a>> {
        pointer.segments().iter().try_fold(self, |node, segment| match node.kind() {
            Kind::Array => node.items().nth(segment.parse().ok()?),
            _ => node.get(segment),
        })
    }

    pub fn to_value(self) -> Value {
        Value::read(self.0, &mut 0)
    }

    /// Appends the value on one line, in pure ASCII, with every number spelled as it was.
    pub fn write_ascii(self, out: &mut String) {
        let is_ascii = self.0.is_ascii();
        for piece in self.pieces() {
            if is_ascii || piece.is_ascii() {
                out.push_str(piece);
                continue;
            }
            for character in piece.chars() {
                match character.is_ascii() {
                    true => out.push(character),
                    false => push_escape(character.into(), out),
                }
            }
        }
    }

    /// The text without the blanks between its tokens.
    pub fn compact(self) -> String {
        self.pieces().collect()
    }

    /// Whether the two differ at most in the blanks between tokens.
    pub fn same_tokens(self, other: Node<'_>) -> bool {
        let (ours, theirs) = (self.0.as_bytes(), other.0.as_bytes());
        let (mut left, mut right) = (0, 0);
        while left < ours.len() {
            let end = if ours[left] == b'"' { string_end(ours, left) } else { left + 1 };
            let same = match &ours[left..end] {
                [byte] => theirs.get(right) == Some(byte),
                string => theirs[right..].starts_with(string),
            };
            if !same {
                return false;
            }
            right = skip_blanks(theirs, right + end - left);
            left = skip_blanks(ours, end);
        }
        right == theirs.len()
    }

    /// The runs of text between the blanks that lie outside strings.
    fn pieces(self) -> impl Iterator<Item = &'a str> {
        let bytes = self.0.as_bytes();
        let mut at = 0;
        std::iter::from_fn(move || {
            let start = skip_blanks(bytes, at);
            at = start;
            while at < bytes.len() && !is_blank(bytes[at]) {
                at = if bytes[at] == b'"' { string_end(bytes, at) } else { at + 1 };
            }
            (start < at).then(|| &self.0[start..at])
        })
    }
}
