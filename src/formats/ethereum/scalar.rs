//! Numbers, addresses and bytes, from the many ways that tests spell them to the one on the wire.

use ruint::aliases::U256;

/// At most the start of a text, for a message.
pub fn brief(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None if text.is_empty() => "an empty value".into(),
        None => format!("`{text}`"),
    }
}

pub fn is_hex(digits: &str) -> bool {
    digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn bare(text: &str) -> &str {
    text.strip_prefix("0x").unwrap_or(text)
}

/// A number in decimal or `0x` hex. No digits at all mean zero.
pub fn number(text: &str) -> Result<U256, String> {
    let (digits, radix) = digits(text)?;
    U256::from_str_radix(digits, radix.into())
        .map_err(|_| format!("{} does not fit in 256 bits", brief(text)))
}

/// The low 256 bits of a [`number`] of any width.
pub fn wrapped(text: &str) -> Result<U256, String> {
    let (digits, radix) = digits(text)?;
    Ok(digits.chars().filter_map(|digit| digit.to_digit(radix)).fold(U256::ZERO, |sum, digit| {
        sum.wrapping_mul(U256::from(radix)).wrapping_add(U256::from(digit))
    }))
}

fn digits(text: &str) -> Result<(&str, u32), String> {
    let (digits, radix) = text.strip_prefix("0x").map_or((text, 10), |digits| (digits, 16));
    match digits.chars().all(|digit| digit.is_digit(radix) || digit == '_') {
        true => Ok((digits, radix)),
        false => Err(format!("{} is not a number in decimal or 0x hex", brief(text))),
    }
}

/// A number as `0x` hex with no leading zero.
pub fn quantity(text: &str) -> Result<String, String> {
    // Tests of overflow mark a number that is too wide on purpose.
    match text.strip_prefix("0x:bigint ").map(bare) {
        Some(digits) if is_hex(digits) && digits.trim_start_matches('0').len() > 64 => {
            Ok(format!("0x{}", digits.trim_start_matches('0').to_ascii_lowercase()))
        }
        _ => Ok(format!("{:#x}", number(text.trim_start_matches("0x:bigint "))?)),
    }
}

/// A [`quantity`] in a test's file, where digits with a letter among them are hex without `0x`.
pub fn written(text: &str) -> Result<String, String> {
    let digits = text.replace('_', "");
    match is_hex(&digits) && digits.contains(char::is_alphabetic) {
        true => quantity(&format!("0x{digits}")),
        false => quantity(text),
    }
}

/// A number in a test's file as 32 bytes of hex.
pub fn word(text: &str) -> Result<String, String> {
    Ok(prefixed(&number(&written(text)?)?.to_be_bytes::<32>()))
}

pub fn address(text: &str) -> Result<String, String> {
    padded(text, 20, "an address")
}

pub fn secret_key(text: &str) -> Result<String, String> {
    padded(text, 32, "a secret key")
}

/// Hex, with or without `0x`, padded on the left to `length` bytes.
fn padded(text: &str, length: usize, what: &str) -> Result<String, String> {
    let (digits, width) = (bare(text), 2 * length);
    if digits.is_empty() || digits.len() > width || !is_hex(digits) {
        return Err(format!("{} is not {what}, which is up to {width} hex digits", brief(text)));
    }
    Ok(format!("0x{:0>width$}", digits.to_ascii_lowercase()))
}

/// Hex, with or without `0x`.
pub fn bytes(text: &str) -> Result<Vec<u8>, String> {
    hex::decode(bare(text)).map_err(|_| match is_hex(bare(text)) {
        true => format!("{} has an odd number of hex digits", brief(text)),
        false => format!("{} is not hex", brief(text)),
    })
}

pub fn prefixed(bytes: &[u8]) -> String {
    format!("0x{}", hex::encode(bytes))
}
