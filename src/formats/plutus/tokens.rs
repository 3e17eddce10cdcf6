//! Splits the text of an Untyped Plutus Core program into tokens.

/// One token. Whitespace and `--` comments only separate tokens.
#[derive(Debug, PartialEq)]
pub enum Token<'a> {
    /// One of `( ) [ ] { } , | :`.
    Mark(char),
    /// A keyword, a name, a number or a byte string.
    Word(&'a str),
    /// A string, with its escapes resolved.
    Text(String),
}

const MARKS: &str = "()[]{},|:";

/// Haskell's names for the control characters, by code. `SOH` comes before `SO`,
/// so the first match is also the longest.
const CONTROLS: [&str; 33] = [
    "NUL", "SOH", "STX", "ETX", "EOT", "ENQ", "ACK", "BEL", "BS", "HT", "LF", "VT", "FF", "CR",
    "SO", "SI", "DLE", "DC1", "DC2", "DC3", "DC4", "NAK", "SYN", "ETB", "CAN", "EM", "SUB", "ESC",
    "FS", "GS", "RS", "US", "SP",
];

const LETTERS: [(&str, char); 11] = [
    ("a", '\x07'),
    ("b", '\x08'),
    ("f", '\x0c'),
    ("n", '\n'),
    ("r", '\r'),
    ("t", '\t'),
    ("v", '\x0b'),
    ("\\", '\\'),
    ("\"", '"'),
    ("'", '\''),
    ("DEL", '\x7f'),
];

/// `None` if a string is not closed, or holds an escape that means nothing.
pub fn tokens(source: &str) -> Option<Vec<Token<'_>>> {
    let mut found = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        if rest.starts_with("--") {
            rest = rest.split_once('\n').map_or("", |(_, after)| after);
        } else if MARKS.contains(first) {
            found.push(Token::Mark(first));
            rest = &rest[1..];
        } else if first == '"' {
            let (text, after) = string(&rest[1..])?;
            found.push(Token::Text(text));
            rest = after;
        } else {
            let (word, after) = rest.split_at(word_length(rest));
            found.push(Token::Word(word));
            rest = after;
        }
        rest = rest.trim_start();
    }
    Some(found)
}

fn word_length(text: &str) -> usize {
    text.char_indices()
        .find(|&(at, c)| {
            c.is_whitespace() || c == '"' || MARKS.contains(c) || text[at..].starts_with("--")
        })
        .map_or(text.len(), |(at, _)| at)
}

/// Reads from after an opening quote, and returns what follows the closing one.
fn string(mut rest: &str) -> Option<(String, &str)> {
    let mut text = String::new();
    loop {
        let (plain, special) = rest.split_at(rest.find(['"', '\\'])?);
        text.push_str(plain);
        rest = &special[1..];
        if special.starts_with('"') {
            return Some((text, rest));
        }
        // `\&` stands for nothing: it ends a numeric escape before a digit.
        if let Some(after) = rest.strip_prefix('&') {
            rest = after;
        } else {
            let (character, after) = named_escape(rest).or_else(|| numeric_escape(rest))?;
            text.push(character);
            rest = after;
        }
    }
}

fn named_escape(text: &str) -> Option<(char, &str)> {
    if let [b'^', letter @ b'@'..=b'_', ..] = text.as_bytes() {
        return Some((char::from(letter - b'@'), &text[2..]));
    }
    let controls = CONTROLS.into_iter().zip('\0'..);
    LETTERS
        .into_iter()
        .chain(controls)
        .find_map(|(name, character)| Some((character, text.strip_prefix(name)?)))
}

fn numeric_escape(text: &str) -> Option<(char, &str)> {
    let (radix, text) = match text.as_bytes().first()? {
        b'x' | b'X' => (16, &text[1..]),
        b'o' | b'O' => (8, &text[1..]),
        _ => (10, text),
    };
    let after = text.trim_start_matches(|c: char| c.is_digit(radix));
    let code = u32::from_str_radix(&text[..text.len() - after.len()], radix).ok()?;
    Some((char::from_u32(code)?, after))
}
