//! The parts of a text in no particular language: lines, statements, tokens and bracketed groups.
//! It is bytes, since the text inside a hex field need not be UTF-8.

use std::borrow::Cow;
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

/// What a span holds at its own level: tokens, and groups as wholes.
pub fn atoms(text: &[u8], within: Span) -> Vec<Span> {
    let (mut atoms, mut depth) = (Vec::<Span>::new(), 0_usize);
    for token in tokens(&text[within.clone()]) {
        let token = token.start + within.start..token.end + within.start;
        match atoms.last_mut() {
            Some(open) if depth > 0 => open.end = token.end,
            _ => atoms.push(token.clone()),
        }
        match text[token.start] {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    atoms
}

/// What a span holds at its own level, cut after each `;`, `,`, line end and block in braces.
pub fn statements(text: &[u8], within: Span) -> Vec<Span> {
    let atoms = atoms(text, within);
    let ends = |atom: &Span| matches!(text[atom.start], b';' | b',' | b'\n' | b'{');
    atoms.split_inclusive(ends).map(|own| own[0].start..own[own.len() - 1].end).collect()
}

/// Each line that is followed by more deeply indented ones: with them, and then also with the line
/// that may close them.
pub fn indented_blocks(text: &[u8]) -> Vec<Span> {
    let lines = lines(text);
    let indent = |line: &Span| text[line.clone()].iter().position(|it| !it.is_ascii_whitespace());
    let (mut blocks, mut open) = (Vec::new(), Vec::<(usize, &Span)>::new());
    let end = text.len()..text.len();
    let filled = lines.iter().filter_map(|line| Some((indent(line)?, line)));
    for (depth, line) in filled.chain([(0, &end)]) {
        while let Some((_, head)) = open.pop_if(|(outer, _)| *outer >= depth) {
            if head.end < line.start {
                blocks.extend([head.start..line.start, head.start..line.end]);
            }
        }
        open.push((depth, line));
    }
    blocks.sort_by_key(|block| block.start);
    blocks
}

/// The text that a string stands for: itself, unless it is the hex of something readable.
pub fn plain_text(string: &[u8]) -> Cow<'_, [u8]> {
    let is_hex = string.len() > 2 && string[..2].iter().all(u8::is_ascii_hexdigit);
    match is_hex.then(|| hex::decode(string)) {
        Some(Ok(bytes)) if is_readable(&bytes) => bytes.into(),
        // Bytes that are no text have no words.
        Some(Ok(_)) if string.len() >= 8 => Cow::default(),
        _ => string.into(),
    }
}

pub fn replaced<T: Clone>(whole: &[T], span: Span, with: &[T]) -> Vec<T> {
    [&whole[..span.start], with, &whole[span.end..]].concat()
}

/// Whether bytes look like something that a person wrote.
pub fn is_readable(bytes: &[u8]) -> bool {
    let plain = |byte: &&u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    !bytes.is_empty() && bytes.iter().filter(plain).count() * 4 >= bytes.len() * 3
}
