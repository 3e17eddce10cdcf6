"""The built-in corpus's methods, on Python's standard library."""

import base64
import hashlib
import hmac
import json
import platform
import zlib
from collections.abc import Callable
from decimal import Decimal

from protocol import Context, Handler, Json, Rejection, serve

# A varint's first byte, the width that it announces, and the least value of that width.
VARINT_FORMS = {0xFD: (2, 0xFD), 0xFE: (4, 1 << 16), 0xFF: (8, 1 << 32)}


def data(args: Json) -> bytes:
    return bytes.fromhex(args["hex"])


def rejecting(handler: Handler) -> Handler:
    """Reports the exceptions with which the library refuses an input."""

    def guarded(args: Json, context: Context) -> Json:
        try:
            return handler(args, context)
        except (ValueError, ZeroDivisionError) as error:
            raise Rejection(error) from error

    return guarded


def digest(algorithm: Callable[[bytes], "hashlib._Hash"]) -> Handler:
    return lambda args, _: {"hex": algorithm(bytes.fromhex(args["hex"])).hexdigest()}


def mac(algorithm: str) -> Handler:
    return lambda args, _: {
        "hex": hmac.digest(bytes.fromhex(args["key"]), data(args), algorithm).hex()
    }


def stream_update(args: Json, context: Context) -> Json:
    chunk = data(args) * args["repeat"]
    context.state.setdefault("hash", hashlib.sha256()).update(chunk)
    context.state["length"] = context.state.get("length", 0) + len(chunk)
    return {"length": context.state["length"]}


def stream_finish(_: Json, context: Context) -> Json:
    return {"hex": context.state.get("hash", hashlib.sha256()).hexdigest()}


def varint_encode(args: Json, _: Context) -> Json:
    value = int(args["value"])
    if not 0 <= value < 1 << 64:
        raise Rejection("not an unsigned 64-bit integer", "out-of-range")
    for marker, (width, least) in reversed(VARINT_FORMS.items()):
        if value >= least:
            return {"hex": f"{marker:02x}{value.to_bytes(width, 'little').hex()}"}
    return {"hex": f"{value:02x}"}


def varint_decode(args: Json, _: Context) -> Json:
    raw = data(args)
    if not raw:
        raise Rejection("no bytes", "truncated")
    if raw[0] not in VARINT_FORMS:
        return {"value": str(raw[0]), "size": 1}
    width, least = VARINT_FORMS[raw[0]]
    if len(raw) <= width:
        raise Rejection("too few bytes", "truncated")
    value = int.from_bytes(raw[1 : 1 + width], "little")
    if value < least:
        raise Rejection("a shorter form exists", "non-minimal")
    return {"value": str(value), "size": 1 + width}


def scriptnum_encode(args: Json, _: Context) -> Json:
    value = int(args["value"])
    size = value.bit_length() // 8 + 1 if value else 0
    sign = 1 << (8 * size - 1) if value < 0 else 0
    return {"hex": (abs(value) | sign).to_bytes(size, "little").hex()}


def scriptnum_decode(args: Json, _: Context) -> Json:
    raw = data(args)
    if not raw:
        return {"value": "0"}
    if raw[-1] & 0x7F == 0 and (len(raw) == 1 or raw[-2] < 0x80):
        raise Rejection("a shorter form exists", "non-minimal")
    value, sign = int.from_bytes(raw, "little"), 1 << (8 * len(raw) - 1)
    return {"value": str(sign - value if value & sign else value)}


def bigint_divmod(args: Json, _: Context) -> Json:
    quotient, remainder = divmod(int(args["a"]), int(args["b"]))
    return {"quotient": str(quotient), "remainder": str(remainder)}


def bigint_modpow(args: Json, _: Context) -> Json:
    base, exponent, modulus = (int(args[k]) for k in ("base", "exponent", "modulus"))
    return {"value": str(pow(base, exponent, modulus))}


def utf8_validate(args: Json, _: Context) -> Json:
    try:
        data(args).decode()
    except UnicodeDecodeError:
        return {"valid": False}
    return {"valid": True}


def canonical_number(value: float) -> str:
    """The shortest digits, laid out as ECMAScript does."""
    number = Decimal(repr(value + 0.0)).normalize()
    if not number.is_finite():
        raise ValueError("not a finite number")
    return format(number, "f" if -7 < number.adjusted() < 21 else "e")


def canonical(value: Json) -> str:
    """RFC 8785."""
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: key.encode("utf-16-be"))
        members = (f"{canonical(key)}:{canonical(value[key])}" for key in keys)
        return "{" + ",".join(members) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(canonical, value)) + "]"
    if isinstance(value, float):
        return canonical_number(value)
    return json.dumps(value, ensure_ascii=False)


METHODS: dict[str, Handler] = {
    "hash.sha256": digest(hashlib.sha256),
    "hash.sha512": digest(hashlib.sha512),
    "hmac.sha256": mac("sha256"),
    "hmac.sha512": mac("sha512"),
    "stream.update": stream_update,
    "stream.finish": stream_finish,
    "checksum.crc32": lambda args, _: {"crc": zlib.crc32(data(args))},
    "hex.encode": lambda args, _: {"text": bytes(args["bytes"]).hex()},
    "hex.decode": rejecting(
        lambda args, _: {"bytes": list(bytes.fromhex(args["text"]))}
    ),
    "base64.encode": lambda args, _: {"text": base64.b64encode(data(args)).decode()},
    "base64.decode": rejecting(
        lambda args, _: {"hex": base64.b64decode(args["text"]).hex()}
    ),
    "varint.encode": varint_encode,
    "varint.decode": varint_decode,
    "scriptnum.encode": scriptnum_encode,
    "scriptnum.decode": scriptnum_decode,
    "bigint.parse": rejecting(lambda args, _: {"value": str(int(args["text"]))}),
    "bigint.add": lambda args, _: {"value": str(int(args["a"]) + int(args["b"]))},
    "bigint.mul": lambda args, _: {"value": str(int(args["a"]) * int(args["b"]))},
    "bigint.divmod": rejecting(bigint_divmod),
    "bigint.modpow": rejecting(bigint_modpow),
    "utf8.validate": utf8_validate,
    "utf8.decode": lambda args, _: {"text": data(args).decode(errors="replace")},
    "json.canonical": rejecting(
        lambda args, _: {"text": canonical(json.loads(args["text"], parse_int=float))}
    ),
    "number.format": lambda args, _: {"text": str(float(args["number"]))},
    "number.round": lambda args, _: {"integer": round(float(args["number"]))},
    "text.lower": lambda args, _: {"text": args["text"].lower()},
    "text.upper": lambda args, _: {"text": args["text"].upper()},
    "text.sort": lambda args, _: {"items": sorted(args["items"])},
    "text.split": lambda args, _: {"items": args["text"].split(args["separator"])},
}

if __name__ == "__main__":
    serve("Python standard library", platform.python_version(), METHODS)
