"""Bitcoin Signed Messages."""

# mypy: disable-error-code="import-untyped"

from base64 import b64encode

from bsv import utils
from bsv.compat import bsm
from bsv.keys import PrivateKey, PublicKey
from protocol import Json
from shapes import by_key


def message(given: Json) -> bytes:
    return bytes.fromhex(given["message_hex"])


def magic_hash(given: Json) -> Json:
    digest = bsm.magic_hash(message(given))
    return {"magic_hash_hex": digest.hex(), "magic_hash_length_bytes": len(digest)}


def sign(given: Json) -> Json:
    key = PrivateKey.from_hex(given["privkey_hex"])
    der = bsm.sign(message(given), key, "raw")
    return {
        "der_hex": der.hex(),
        "der_length_bytes": len(der),
        "base64_compact_sig": bsm.sign(message(given), key, "base64"),
    }


def verify(given: Json, signature: bytes | str) -> Json:
    key = PublicKey(given["pubkey_hex"])
    return {"valid": bsm.verify(message(given), signature, key)}


def recover(given: Json) -> Json:
    text = b64encode(bytes.fromhex(given["compact_sig_hex"])).decode()
    recoverable, _ = utils.unstringify_ecdsa_recoverable(text)
    key = bsm.recover_public_key(recoverable, bsm.magic_hash(message(given)))
    return {
        **verify(given, text),
        "recovery_factor": utils.deserialize_ecdsa_recoverable(recoverable)[2],
        "recovered_pubkey_hex": key.hex(),
    }


signed_message = by_key(
    compact_sig_hex=recover,
    der_hex=lambda given: verify(given, bytes.fromhex(given["der_hex"])),
    encoding=sign,
    message_hex=magic_hash,
)
