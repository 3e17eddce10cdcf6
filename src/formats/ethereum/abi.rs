//! Calldata from a signature and its arguments, such as `f(uint,bool) 7 true`.

use ruint::aliases::U256;
use tiny_keccak::{Hasher, Keccak};

use super::scalar::{self, brief};

enum Argument {
    /// Stands in its own place.
    Word(U256),
    /// Comes after all the places, and its own holds the offset.
    Bytes(Vec<u8>),
}

pub fn encode(call: &str) -> Result<Vec<u8>, String> {
    let malformed = || format!("{} is not a call such as `f(uint) 1`", brief(call));
    let (signature, values) = call.split_at(call.find(')').ok_or_else(malformed)? + 1);
    let signature: String = signature.split_whitespace().collect();
    let (_, types) = signature.trim_end_matches(')').split_once('(').ok_or_else(malformed)?;
    let types: Vec<&str> = types.split_terminator(',').collect();
    let values = shlex::split(values).ok_or("a quote is not closed")?;
    if types.len() != values.len() {
        return Err(format!(
            "`{signature}` takes {} values, and has {}",
            types.len(),
            values.len()
        ));
    }

    let (mut head, mut tail) = (selector(&signature).to_vec(), Vec::new());
    for (kind, value) in types.iter().zip(&values) {
        match argument(kind, value)? {
            Argument::Word(word) => head.extend(word.to_be_bytes::<32>()),
            Argument::Bytes(bytes) => {
                head.extend(U256::from(32 * types.len() + tail.len()).to_be_bytes::<32>());
                tail.extend(U256::from(bytes.len()).to_be_bytes::<32>());
                tail.extend(bytes);
                tail.resize(tail.len().next_multiple_of(32), 0);
            }
        }
    }
    head.extend(tail);
    Ok(head)
}

/// The signature is hashed as written, as in filled tests: `uint` does not become `uint256`.
fn selector(signature: &str) -> [u8; 4] {
    let (mut keccak, mut start) = (Keccak::v256(), [0; 4]);
    keccak.update(signature.as_bytes());
    keccak.finalize(&mut start);
    start
}

fn argument(kind: &str, value: &str) -> Result<Argument, String> {
    let family = kind.trim_end_matches(|c: char| c.is_ascii_digit());
    let size = kind[family.len()..].parse::<usize>().ok();
    let word = match (family, size) {
        ("string", None) => return Ok(Argument::Bytes(value.into())),
        ("bytes", None) => return Ok(Argument::Bytes(scalar::bytes(value)?)),
        ("bytes", Some(length @ 1..=32)) => {
            let bytes = Some(scalar::bytes(value)?).filter(|bytes| bytes.len() <= length);
            bytes.map(|bytes| U256::from_be_slice(&bytes) << (256 - 8 * bytes.len()))
        }
        ("address", None) => Some(scalar::number(&scalar::address(value)?)?),
        ("bool", None) => match value {
            "false" | "true" => Some(U256::from(value == "true")),
            _ => scalar::number(value).ok().filter(|n| *n <= U256::ONE),
        },
        // Upstream's filler drops the high bits, and its tests were filled so.
        ("uint", None | Some(256)) => Some(scalar::wrapped(value)?),
        ("uint", Some(bits @ 8..256)) => {
            Some(scalar::number(value)?).filter(|n| n.bit_len() <= bits)
        }
        ("int", None | Some(8..=256)) => signed(value, size.unwrap_or(256))?,
        _ => return Err(format!("`:abi` does not know the type {}", brief(kind))),
    };
    word.map(Argument::Word)
        .ok_or_else(|| format!("{} does not fit the type `{kind}`", brief(value)))
}

fn signed(value: &str, bits: usize) -> Result<Option<U256>, String> {
    let bound = U256::ONE << (bits - 1);
    Ok(match value.strip_prefix('-') {
        Some(size) => {
            Some(scalar::number(size)?).filter(|size| *size <= bound).map(U256::wrapping_neg)
        }
        None => Some(scalar::number(value)?).filter(|size| *size < bound),
    })
}
