//! Checks that text is JSON (RFC 8259), and finds where tokens end in text that is.

use super::Outline;

/// The deepest nesting that is read. Code that walks a [`super::Value`] recurses, and relies on it.
pub const MAX_DEPTH: usize = 1024;

/// Why text is not JSON.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause} at byte {offset}")]
pub struct SyntaxError {
    pub offset: usize,
    pub cause: String,
}

pub(super) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\r' | b'\t')
}

#[inline(always)]
pub(super) fn skip_blanks(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len() && is_blank(bytes[at]) {
        at += 1;
        // Much of an indented file is spaces, so they are taken eight at a time.
        if let Some(chunk) = bytes[at..].first_chunk() {
            let others = u64::from_le_bytes(*chunk) ^ u64::from_le_bytes([b' '; 8]);
            at += others.trailing_zeros() as usize / 8;
        }
    }
    at
}

/// Where the string that opens at `start` ends, in checked text.
#[inline(always)]
pub(super) fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    loop {
        at = next_special(bytes, at);
        if bytes[at] == b'"' {
            return at + 1;
        }
        at += 2;
    }
}

/// The next quote, backslash or control byte, or the end. Most of any payload is the inside of
/// strings, so this looks at eight bytes at a time.
#[inline(always)]
fn next_special(bytes: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word & (ONES << 7);
    while let Some(chunk) = bytes[at..].first_chunk() {
        let word = u64::from_le_bytes(*chunk);
        let found = below(word, 0x20)
            | below(word ^ (ONES * u64::from(b'"')), 1)
            | below(word ^ (ONES * u64::from(b'\\')), 1);
        if found != 0 {
            return at + found.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    while at < bytes.len() && !matches!(bytes[at], b'"' | b'\\' | 0..0x20) {
        at += 1;
    }
    at
}

/// Where the value that starts at `start` ends, in checked text.
#[inline]
pub(super) fn value_end(bytes: &[u8], start: usize) -> usize {
    match bytes[start] {
        b'"' => string_end(bytes, start),
        b'{' | b'[' => container_end(bytes, start),
        _ => bytes[start..]
            .iter()
            .position(|&byte| matches!(byte, b',' | b'}' | b']') || is_blank(byte))
            .map_or(bytes.len(), |length| start + length),
    }
}

fn container_end(bytes: &[u8], mut at: usize) -> usize {
    let mut depth = 0;
    loop {
        match bytes[at] {
            b'"' => at = string_end(bytes, at) - 1,
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return at + 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}

/// Checks that `text` is one JSON value, and fills in any outline of it.
pub(super) fn check(text: &str, outline: Option<&mut Outline>) -> Result<(), SyntaxError> {
    let mut scanner = Scanner { text, at: 0, outline };
    scanner.value(0)?;
    match scanner.peek_token() {
        None => Ok(()),
        Some(_) => Err(scanner.expected("the end of the text")),
    }
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    outline: Option<&'a mut Outline>,
}

impl Scanner<'_> {
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn peek_token(&mut self) -> Option<u8> {
        self.at = skip_blanks(self.text.as_bytes(), self.at);
        self.peek()
    }

    fn eat(&mut self, any_of: &[u8]) -> bool {
        let found = self.peek().is_some_and(|byte| any_of.contains(&byte));
        self.at += usize::from(found);
        found
    }

    #[cold]
    fn expected(&self, what: &str) -> SyntaxError {
        let found = match self.text[self.at..].chars().next() {
            Some(found) => format!("{found:?}"),
            None => "the end of the text".to_owned(),
        };
        SyntaxError { offset: self.at, cause: format!("expected {what}, found {found}") }
    }

    fn value(&mut self, depth: usize) -> Result<(), SyntaxError> {
        match self.peek_token() {
            Some(b'"') => self.string(),
            Some(b'{' | b'[') if depth == MAX_DEPTH => Err(SyntaxError {
                offset: self.at,
                cause: format!("nested deeper than the limit of {MAX_DEPTH} levels"),
            }),
            Some(b'{') => self.container(b'}', depth),
            Some(b'[') => self.container(b']', depth),
            Some(b'-' | b'0'..=b'9') => self.number(),
            _ => {
                let rest = &self.text[self.at..];
                let word =
                    ["true", "false", "null"].into_iter().find(|word| rest.starts_with(word));
                self.at += word.ok_or_else(|| self.expected("a value"))?.len();
                Ok(())
            }
        }
    }

    fn container(&mut self, close: u8, depth: usize) -> Result<(), SyntaxError> {
        let (start, rest) = (self.at, &self.text.as_bytes()[self.at..]);
        let opened = self.outline.as_mut().and_then(|outline| outline.open(depth, rest));
        self.at += 1;
        if self.peek_token() != Some(close) {
            loop {
                if close == b'}' {
                    self.key()?;
                }
                self.value(depth + 1)?;
                match self.peek_token() {
                    Some(b',') => self.at += 1,
                    Some(byte) if byte == close => break,
                    _ => return Err(self.expected(&format!("',' or '{}'", char::from(close)))),
                }
            }
        }
        self.at += 1;
        if let (Some(outline), Some(opened)) = (&mut self.outline, opened) {
            outline.close(opened, self.at - start);
        }
        Ok(())
    }

    fn key(&mut self) -> Result<(), SyntaxError> {
        if self.peek_token() != Some(b'"') {
            return Err(self.expected("a key in double quotes"));
        }
        self.string()?;
        if self.peek_token() != Some(b':') {
            return Err(self.expected("':'"));
        }
        self.at += 1;
        Ok(())
    }

    #[inline(always)]
    fn string(&mut self) -> Result<(), SyntaxError> {
        self.at += 1;
        loop {
            self.at = next_special(self.text.as_bytes(), self.at);
            match self.peek() {
                Some(b'"') => {
                    self.at += 1;
                    return Ok(());
                }
                Some(b'\\') => self.escape()?,
                _ => return Err(self.expected("a closing quote")),
            }
        }
    }

    fn escape(&mut self) -> Result<(), SyntaxError> {
        self.at += 1;
        if self.eat(b"u") {
            if !(0..4).all(|_| self.eat(b"0123456789abcdefABCDEF")) {
                return Err(self.expected("a hex digit"));
            }
        } else if !self.eat(b"\"\\/bfnrt") {
            return Err(self.expected("an escape such as \\n or \\u00e9"));
        }
        Ok(())
    }

    fn number(&mut self) -> Result<(), SyntaxError> {
        self.eat(b"-");
        if !self.eat(b"0") {
            self.digits()?;
        }
        if self.eat(b".") {
            self.digits()?;
        }
        if self.eat(b"eE") {
            self.eat(b"+-");
            self.digits()?;
        }
        Ok(())
    }

    fn digits(&mut self) -> Result<(), SyntaxError> {
        let count = self.text[self.at..].bytes().take_while(u8::is_ascii_digit).count();
        if count == 0 {
            return Err(self.expected("a digit"));
        }
        self.at += count;
        Ok(())
    }
}
