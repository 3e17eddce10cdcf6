from base64 import b64decode, b64encode

from bsv import utils  # type: ignore[import-untyped]
from bsv.curve import curve, curve_add, curve_multiply, curve_negative  # type: ignore[import-untyped]
from bsv.keys import PrivateKey, PublicKey  # type: ignore[import-untyped]
from protocol import Json
from shapes import by_key, by_operation, lacking


def number(text: str) -> int:
    return int(text, 16)


def digest(message: int) -> bytes:
    """The vectors sign a number; the SDK signs its big-endian bytes, at least 32."""
    return message.to_bytes(max(32, (message.bit_length() + 7) // 8))


def oversized(given: Json) -> int:
    return 1 << (int(given["message_bits"]) - 1)


def secret(given: Json) -> PrivateKey:
    return PrivateKey.from_hex(given["privkey_hex"])


def sign(given: Json, message: int) -> bytes:
    k = given.get("k", "drbg")
    nonce = None if k == "drbg" else number(k)
    return bytes(secret(given).sign(digest(message), hasher=None, k=nonce))


def check(message: int, der: bytes, key: PublicKey) -> Json:
    return {"verify": key.verify(der, digest(message), hasher=None)}


def is_low(der: bytes) -> bool:
    return bool(utils.deserialize_ecdsa_der(der)[1] <= curve.n // 2)


def sign_and_verify(given: Json, message: int) -> Json:
    der = sign(given, message)
    reread = utils.serialize_ecdsa_der(utils.deserialize_ecdsa_der(der))
    return {
        **check(message, der, secret(given).public_key()),
        "s_lte_half_n": is_low(der),
        "der_length_bytes": len(der),
        "der_hex_length_chars": len(der.hex()),
        "roundtrip_r_s_equal": reread == der,
    }


def verify_other_key(given: Json) -> Json:
    message = number(given["message_hex"])
    other = PrivateKey(number(given["wrong_pubkey_scalar"])).public_key()
    return check(message, sign(given, message), other)


def verify_other_message(given: Json) -> Json:
    der = sign(given, number(given["signed_message_hex"]))
    return check(number(given["verify_message_hex"]), der, secret(given).public_key())


def verify_oversized(given: Json) -> Json:
    return check(oversized(given), sign(given, 1), secret(given).public_key())


def der_item(tag: int, body: bytes) -> bytes:
    return bytes([tag, len(body)]) + body


def verify_given(given: Json) -> Json:
    # The SDK verifies only DER, and its own encoder would change or refuse these.
    r, s = number(given["signature_r"]), number(given["signature_s"])
    integers = (der_item(0x02, n.to_bytes(n.bit_length() // 8 + 1)) for n in (r, s))
    der = der_item(0x30, b"".join(integers))
    return check(number(given["message_hex"]), der, secret(given).public_key())


def sign_all(given: Json) -> Json:
    signed = (sign(given, number(text)) for text in given["messages"])
    return {"all_s_lte_half_n": all(map(is_low, signed))}


def add_negation(given: Json) -> Json:
    point = curve_multiply(number(given["k_hex"]), curve.g)
    return {"is_infinity": curve_add(point, curve_negative(point)) is None}


def multiply(given: Json) -> Json:
    return {"is_infinity": curve_multiply(number(given["k_hex"]), curve.g) is None}


ecdsa = by_key(
    operation=by_operation(point_add_negation=add_negation, scalar_mul_zero=multiply),
    signature_r=verify_given,
    signed_message_hex=verify_other_message,
    wrong_pubkey_scalar=verify_other_key,
    pubkey=lacking("public key for the point at infinity"),
    use_valid_signature=verify_oversized,
    message_bits=lambda given: sign_and_verify(given, oversized(given)),
    messages=sign_all,
    k_function=lacking("callback for the nonce"),
    message_hex=lambda given: sign_and_verify(given, number(given["message_hex"])),
)


def parts(r: int, s: int) -> Json:
    return {"r_hex": f"{r:064x}", "s_hex": f"{s:064x}"}


def from_der(text: str) -> Json:
    return parts(*utils.deserialize_ecdsa_der(bytes.fromhex(text)))


def to_der(given: Json) -> Json:
    der = sign(given, number(given["message_hex"]))
    return {"der_hex": der.hex(), "der_length_bytes": len(der), **from_der(der.hex())}


def to_compact(given: Json) -> Json:
    r, s = utils.deserialize_ecdsa_der(sign(given, number(given["message_hex"])))
    recoverable = utils.serialize_ecdsa_recoverable((r, s, given["recovery"]))
    # The SDK has the compact form only in base64, as signed messages use it.
    text = utils.stringify_ecdsa_recoverable(recoverable, given["compressed"])
    compact = b64decode(text)
    return {
        "compact_hex": compact.hex(),
        "compact_length_bytes": len(compact),
        "compact_length_hex_chars": len(compact.hex()),
        "first_byte": compact[0],
    }


def from_compact(compact: bytes) -> Json:
    recoverable, _ = utils.unstringify_ecdsa_recoverable(b64encode(compact).decode())
    r, s, _ = utils.deserialize_ecdsa_recoverable(recoverable)
    return parts(r, s)


signature = by_key(
    recovery=to_compact,
    privkey_hex=to_der,
    der_hex=lambda given: from_der(given["der_hex"]),
    der_bytes_hex=lambda given: from_der(given["der_bytes_hex"]),
    compact_hex=lambda given: from_compact(bytes.fromhex(given["compact_hex"])),
    byte_count=lambda given: from_compact(bytes(given["byte_count"])),
    first_byte=lambda given: from_compact(bytes([given["first_byte"]]) + bytes(64)),
)
