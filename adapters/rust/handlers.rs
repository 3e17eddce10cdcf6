//! The built-in corpus's methods, on Rust's standard library and the usual crates.

mod exact;
mod protocol;

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, Mac, digest::KeyInit};
use num_bigint::{BigInt, Sign};
use serde_json::{Number, Value, from_value};
use sha2::{Digest, Sha256, Sha512};

use exact::json;
use protocol::{Adapter, Answer, Context, Failure, Handler};

/// A varint's first byte, the width that it announces, and the least value of that width.
const VARINT_FORMS: [(u8, usize, u64); 3] =
    [(0xff, 8, 1 << 32), (0xfe, 4, 1 << 16), (0xfd, 2, 0xfd)];

fn text(value: &Value) -> Result<&str, Failure> {
    Ok(value.as_str().ok_or("expected a string")?)
}

fn number(value: &Value) -> Result<f64, Failure> {
    Ok(value.as_f64().ok_or("expected a number")?)
}

fn bytes(value: &Value) -> Result<Vec<u8>, Failure> {
    Ok(hex::decode(text(value)?)?)
}

fn integer(value: &Value) -> Result<BigInt, Failure> {
    Ok(text(value)?.parse()?)
}

fn hex_output(raw: impl AsRef<[u8]>) -> Answer {
    Ok(json!({"hex": hex::encode(raw)}))
}

fn integer_output(value: BigInt) -> Answer {
    Ok(json!({"value": value.to_string()}))
}

fn digest<D: Digest>(input: &Value, _: &mut Context) -> Answer {
    hex_output(D::digest(bytes(&input["hex"])?))
}

fn mac<M: Mac + KeyInit>(input: &Value, _: &mut Context) -> Answer {
    let mac = <M as Mac>::new_from_slice(&bytes(&input["key"])?).map_err(Failure::reject)?;
    hex_output(mac.chain_update(bytes(&input["hex"])?).finalize().into_bytes())
}

#[derive(Default)]
struct Stream {
    hash: Sha256,
    length: usize,
}

fn stream_update(input: &Value, context: &mut Context) -> Answer {
    let chunk = bytes(&input["hex"])?.repeat(from_value(input["repeat"].clone())?);
    let stream = context.state::<Stream>();
    stream.hash.update(&chunk);
    stream.length += chunk.len();
    Ok(json!({"length": stream.length}))
}

fn varint_encode(input: &Value, _: &mut Context) -> Answer {
    let value = u64::try_from(integer(&input["value"])?)
        .map_err(|error| Failure::reject(error).with_name("out-of-range"))?;
    let raw = value.to_le_bytes();
    match VARINT_FORMS.into_iter().find(|&(_, _, least)| value >= least) {
        Some((marker, width, _)) => hex_output([&[marker], &raw[..width]].concat()),
        None => hex_output(&raw[..1]),
    }
}

fn varint_decode(input: &Value, _: &mut Context) -> Answer {
    let truncated = || Failure::reject("too few bytes").with_name("truncated");
    let raw = bytes(&input["hex"])?;
    let (&first, rest) = raw.split_first().ok_or_else(truncated)?;
    let Some((_, width, least)) = VARINT_FORMS.into_iter().find(|form| form.0 == first) else {
        return Ok(json!({"value": first.to_string(), "size": 1}));
    };
    let mut body = [0; 8];
    body[..width].copy_from_slice(rest.get(..width).ok_or_else(truncated)?);
    let value = u64::from_le_bytes(body);
    if value < least {
        return Err(Failure::reject("a shorter form exists").with_name("non-minimal"));
    }
    Ok(json!({"value": value.to_string(), "size": 1 + width}))
}

fn scriptnum_encode(input: &Value, _: &mut Context) -> Answer {
    let (sign, mut raw) = integer(&input["value"])?.to_bytes_le();
    let sign_bit = match sign {
        Sign::NoSign => return hex_output([]),
        Sign::Plus => 0,
        Sign::Minus => 0x80,
    };
    match raw.last_mut() {
        Some(top) if *top < 0x80 => *top |= sign_bit,
        _ => raw.push(sign_bit),
    }
    hex_output(raw)
}

fn scriptnum_decode(input: &Value, _: &mut Context) -> Answer {
    let mut raw = bytes(&input["hex"])?;
    let Some(top) = raw.pop() else {
        return integer_output(BigInt::ZERO);
    };
    if top & 0x7f == 0 && raw.last().is_none_or(|&next| next < 0x80) {
        return Err(Failure::reject("a shorter form exists").with_name("non-minimal"));
    }
    raw.push(top & 0x7f);
    let sign = if top < 0x80 { Sign::Plus } else { Sign::Minus };
    integer_output(BigInt::from_bytes_le(sign, &raw))
}

fn bigint_divmod(input: &Value, _: &mut Context) -> Answer {
    let (a, b) = (integer(&input["a"])?, integer(&input["b"])?);
    let quotient = a.checked_div(&b).ok_or_else(|| Failure::reject("division by zero"))?;
    Ok(json!({"quotient": quotient.to_string(), "remainder": (a % b).to_string()}))
}

fn bigint_modpow(input: &Value, _: &mut Context) -> Answer {
    let (exponent, modulus) = (integer(&input["exponent"])?, integer(&input["modulus"])?);
    integer_output(integer(&input["base"])?.modpow(&exponent, &modulus))
}

fn json_canonical(input: &Value, _: &mut Context) -> Answer {
    let canonical = serde_json_canonicalizer::pipe(text(&input["text"])?);
    Ok(json!({"text": canonical.map_err(Failure::reject)?}))
}

fn number_round(input: &Value, _: &mut Context) -> Answer {
    // `as i64` would stop at the ends of its range. Adding zero turns -0 into 0.
    let digits = format!("{:.0}", number(&input["number"])?.round() + 0.0);
    Ok(json!({"integer": digits.parse::<Number>()?}))
}

fn text_sort(input: &Value, _: &mut Context) -> Answer {
    let mut items: Vec<String> = from_value(input["items"].clone())?;
    items.sort();
    Ok(json!({"items": items}))
}

fn text_split(input: &Value, _: &mut Context) -> Answer {
    let pieces = text(&input["text"])?.split(text(&input["separator"])?);
    Ok(json!({"items": pieces.collect::<Vec<_>>()}))
}

const METHODS: &[(&str, Handler)] = &[
    ("hash.sha256", digest::<Sha256>),
    ("hash.sha512", digest::<Sha512>),
    ("hmac.sha256", mac::<Hmac<Sha256>>),
    ("hmac.sha512", mac::<Hmac<Sha512>>),
    ("stream.update", stream_update),
    ("stream.finish", |_, context| hex_output(context.state::<Stream>().hash.finalize_reset())),
    ("checksum.crc32", |input, _| Ok(json!({"crc": crc32fast::hash(&bytes(&input["hex"])?)}))),
    ("hex.encode", |input, _| {
        Ok(json!({"text": hex::encode(from_value::<Vec<u8>>(input["bytes"].clone())?)}))
    }),
    ("hex.decode", |input, _| {
        Ok(json!({"bytes": hex::decode(text(&input["text"])?).map_err(Failure::reject)?}))
    }),
    ("base64.encode", |input, _| {
        Ok(json!({"text": BASE64_STANDARD.encode(bytes(&input["hex"])?)}))
    }),
    ("base64.decode", |input, _| {
        hex_output(BASE64_STANDARD.decode(text(&input["text"])?).map_err(Failure::reject)?)
    }),
    ("varint.encode", varint_encode),
    ("varint.decode", varint_decode),
    ("scriptnum.encode", scriptnum_encode),
    ("scriptnum.decode", scriptnum_decode),
    ("bigint.parse", |input, _| {
        integer_output(text(&input["text"])?.parse().map_err(Failure::reject)?)
    }),
    ("bigint.add", |input, _| integer_output(integer(&input["a"])? + integer(&input["b"])?)),
    ("bigint.mul", |input, _| integer_output(integer(&input["a"])? * integer(&input["b"])?)),
    ("bigint.divmod", bigint_divmod),
    ("bigint.modpow", bigint_modpow),
    ("utf8.validate", |input, _| {
        Ok(json!({"valid": String::from_utf8(bytes(&input["hex"])?).is_ok()}))
    }),
    ("utf8.decode", |input, _| {
        Ok(json!({"text": String::from_utf8_lossy(&bytes(&input["hex"])?)}))
    }),
    ("json.canonical", json_canonical),
    ("number.format", |input, _| Ok(json!({"text": number(&input["number"])?.to_string()}))),
    ("number.round", number_round),
    ("text.lower", |input, _| Ok(json!({"text": text(&input["text"])?.to_lowercase()}))),
    ("text.upper", |input, _| Ok(json!({"text": text(&input["text"])?.to_uppercase()}))),
    ("text.sort", text_sort),
    ("text.split", text_split),
];

fn main() -> std::io::Result<()> {
    let adapter = Adapter {
        name: "Rust standard library and crates",
        version: env!("CARGO_PKG_VERSION"),
        methods: METHODS,
        ..Adapter::default()
    };
    adapter.serve()
}
