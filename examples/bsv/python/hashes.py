from bsv import hash as sdk  # type: ignore[import-untyped]
from protocol import Context, Json


def decoded(text: str, encoding: str) -> bytes:
    return bytes.fromhex(text) if encoding == "hex" else text.encode(encoding)


def message(given: Json) -> bytes:
    return decoded(given.get("message", given.get("pubkey")), given["encoding"])


def sha256(given: Json, _: Context) -> Json:
    digest = sdk.double_sha256 if given.get("double") else sdk.sha256
    return {"hash": digest(message(given)).hex()}


def ripemd160(given: Json, _: Context) -> Json:
    return {"hash": sdk.ripemd160(message(given)).hex()}


def hash160(given: Json, _: Context) -> Json:
    return {"hash160": sdk.hash160(message(given)).hex()}


def hmac(given: Json, _: Context) -> Json:
    macs = {"hmac-sha256": sdk.hmac_sha256, "hmac-sha512": sdk.hmac_sha512}
    key = decoded(given["key"], given["key_encoding"])
    text = decoded(given["message"], given["message_encoding"])
    return {"hmac": macs[given["algorithm"]](key, text).hex()}
