//! One change to a text or to bytes.

use fastrand::Rng;

use super::dictionary::Dictionary;
use super::generate::{self, below, pick};
use super::schema::ANYTHING;
use super::text::{Class, Span, characters, class, groups, lines, replaced, tokens};

/// What many syntaxes give a meaning to.
#[rustfmt::skip]
const SNIPPETS: [&str; 32] = [
    " ", "\t", "\n", "\r\n", "-", "+", ".", ",", "_", "=", "#", ":", "0", "00", "0x", "e", "E9", ".0",
    "\"", "'", "\"\"", "\\", "\\n", "\\u0000", "\\ud800", "\\uFFFF", "\\x80", "[]", "{}", "()", "*", "/",
];
/// Where fields of dates, times and sizes end.
const SMALL: [u32; 16] = [0, 1, 2, 8, 12, 13, 23, 24, 29, 31, 59, 60, 61, 99, 255, 256];

fn any(rng: &mut Rng, spans: &[Span]) -> Span {
    pick(rng, spans).cloned().unwrap_or_default()
}

/// One of the spans that begin with a byte that `wanted` picks.
fn starting(
    rng: &mut Rng,
    text: &[u8],
    mut spans: Vec<Span>,
    wanted: impl Fn(u8) -> bool,
) -> Option<Span> {
    spans.retain(|span| wanted(text[span.start]));
    pick(rng, &spans).cloned()
}

/// Most changes swap like for like, so that the text has a chance to stay well formed.
pub fn mutate_text(rng: &mut Rng, text: &[u8], donor: &[u8], dictionary: &Dictionary) -> Vec<u8> {
    let (span, with) = match rng.u32(..16) {
        0 | 1 => swap_number(rng, text),
        2 | 3 => swap_token(rng, text, donor),
        4 => swap_group(rng, text, donor),
        5..8 => dictionary.word(rng).map(|word| (place_for(rng, text, word), word.to_vec())),
        8 => Some(splice(rng, text, donor)),
        _ => None,
    }
    .unwrap_or_else(|| edit(rng, text, donor));
    replaced(text, span, &with)
}

/// A token of the word's own class for it to replace, or the gap before or after any token.
fn place_for(rng: &mut Rng, text: &[u8], word: &[u8]) -> Span {
    let all = tokens(text);
    let next_to = any(rng, &all);
    let at = if rng.bool() { next_to.start } else { next_to.end };
    let like = starting(rng, text, all, |byte| class(byte) == class(word[0]));
    like.filter(|_| rng.bool()).unwrap_or(at..at)
}

/// A few neighbouring parts of the donor, in place of as many as a few of the text's.
fn splice(rng: &mut Rng, text: &[u8], donor: &[u8]) -> (Span, Vec<u8>) {
    let parts = [tokens, tokens, lines][below(rng, 3)];
    let mut run = |text: &[u8], least: usize| {
        let parts = parts(text);
        let first = below(rng, parts.len() + 1);
        let start = |at: usize| parts.get(at).map_or(text.len(), |part| part.start);
        start(first)..start(first + least + below(rng, 5))
    };
    (run(text, 0), donor[run(donor, 1)].to_vec())
}

fn swap_number(rng: &mut Rng, text: &[u8]) -> Option<(Span, Vec<u8>)> {
    let span = starting(rng, text, tokens(text), |byte| byte.is_ascii_digit())?;
    let number = match rng.u32(..5) {
        0 | 1 => format!("{:01$}", pick(rng, &SMALL)?, span.len().min(32)),
        2 => generate::boundary(rng),
        3 => generate::integer(rng, &ANYTHING),
        _ => generate::float(rng, &ANYTHING),
    };
    Some((span, number.into()))
}

fn swap_token(rng: &mut Rng, text: &[u8], donor: &[u8]) -> Option<(Span, Vec<u8>)> {
    let span = starting(rng, text, tokens(text), |byte| class(byte) != Class::Blank)?;
    let like = starting(rng, donor, tokens(donor), |byte| class(byte) == class(text[span.start]))?;
    Some((span, donor[like].to_vec()))
}

fn swap_group(rng: &mut Rng, text: &[u8], donor: &[u8]) -> Option<(Span, Vec<u8>)> {
    let span = pick(rng, &groups(text))?.clone();
    let like = starting(rng, donor, groups(donor), |byte| byte == text[span.start])?;
    Some((span, donor[like].to_vec()))
}

fn edit(rng: &mut Rng, text: &[u8], donor: &[u8]) -> (Span, Vec<u8>) {
    let parts = [characters, characters, tokens, tokens, lines][below(rng, 5)];
    let span = any(rng, &parts(text));
    let at = if rng.bool() { span.start } else { span.end };
    match rng.u32(..10) {
        0 | 1 => (span, Vec::new()),
        2 => (at..at, text[span].repeat([1, 1, 2, 16][below(rng, 4)])),
        3 | 4 => (at..at, donor[any(rng, &parts(donor))].to_vec()),
        5 | 6 => (at..at, SNIPPETS[below(rng, SNIPPETS.len())].into()),
        7 => (span.clone(), text[span].to_ascii_uppercase()),
        8 => (any(rng, &characters(text)), generate::character(rng).to_string().into()),
        _ => (at..at, generate::character(rng).to_string().into()),
    }
}

pub fn mutate_bytes(rng: &mut Rng, bytes: &[u8], donor: &[u8]) -> Vec<u8> {
    let at = below(rng, bytes.len() + 1);
    let one = at..bytes.len().min(at + 1);
    let (span, with) = match rng.u32(..8) {
        0 => (one, Vec::new()),
        1 => (at..bytes.len(), Vec::new()),
        2 => (at..bytes.len(), donor[below(rng, donor.len() + 1)..].to_vec()),
        3 => (at..at, vec![generate::byte(rng); [1, 1, 2, 4, 8, 32][below(rng, 6)]]),
        4 | 5 => (one.clone(), bytes[one].iter().map(|byte| byte ^ 1 << rng.u32(..8)).collect()),
        _ => (one, vec![generate::byte(rng)]),
    };
    replaced(bytes, span, &with)
}
