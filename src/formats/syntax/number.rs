//! Numbers as YAML and TOML spell them, in JSON's spelling. None passes through a float.

use super::tree::Shape;

const MAX_BITS: usize = 4096;

fn all_digits(text: &str, radix: u32) -> bool {
    text.chars().all(|digit| digit.is_digit(radix))
}

/// The sign as JSON writes it, and the rest.
fn split_sign(text: &str) -> (&str, &str) {
    match text.strip_prefix('-') {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    }
}

fn without_leading_zeros(digits: &str) -> &str {
    Some(digits.trim_start_matches('0')).filter(|rest| !rest.is_empty()).unwrap_or("0")
}

/// `[-+]?[0-9]+`. Neither format has a negative zero among its integers.
pub(super) fn integer(text: &str) -> Option<Shape> {
    let (sign, digits) = split_sign(text);
    (!digits.is_empty() && all_digits(digits, 10)).then(|| match without_leading_zeros(digits) {
        "0" => Shape::Token("0".into()),
        digits => Shape::Token([sign, digits].concat()),
    })
}

/// Digits of another base than ten, with no sign or prefix.
pub(super) fn in_base(digits: &str, radix: u32) -> Option<Shape> {
    type Wide = ruint::Uint<MAX_BITS, { MAX_BITS / 64 }>;
    (!digits.is_empty() && all_digits(digits, radix)).then(|| {
        match Wide::from_str_radix(without_leading_zeros(digits), radix.into()) {
            Ok(number) => Shape::Token(number.to_string()),
            Err(_) => Shape::Hole(format!(
                "an integer in base {radix} is larger than the limit of {MAX_BITS} bits"
            )),
        }
    })
}

/// `[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?`, with every digit of its fraction.
pub(super) fn float(text: &str) -> Option<Shape> {
    let (sign, rest) = split_sign(text);
    let (mantissa, exponent) = rest.split_at(rest.find(['e', 'E']).unwrap_or(rest.len()));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let is_float = whole.len() + fraction.len() > 0
        && all_digits(whole, 10)
        && all_digits(fraction, 10)
        && (exponent.is_empty() || integer(&exponent[1..]).is_some());
    let (point, fraction) = match (fraction, exponent) {
        ("", "") => (".", "0"),
        ("", _) => ("", ""),
        _ => (".", fraction),
    };
    let parts = [sign, without_leading_zeros(whole), point, fraction, exponent];
    is_float.then(|| Shape::Token(parts.concat()))
}

/// An infinity, or not a number.
pub(super) fn not_finite(text: &str) -> Shape {
    Shape::Hole(format!("JSON cannot hold the number `{text}`"))
}
