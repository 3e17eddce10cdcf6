# mypy: disable-error-code="import-untyped"

from contextlib import suppress

from bsv.aes_gcm import aes_gcm_encrypt
from bsv.compat.ecies import electrum_decrypt, electrum_encrypt
from bsv.keys import PrivateKey, PublicKey
from bsv.primitives.aescbc import aes_encrypt_with_iv
from bsv.primitives.symmetric_key import SymmetricKey
from protocol import Json
from shapes import by_key, by_value, lacking


def block(given: Json) -> Json:
    # The SDK has no bare block cipher, but CBC's first block under a zero IV is one.
    key, plain = (bytes.fromhex(given[name]) for name in ("key", "plaintext"))
    return {"ciphertext": aes_encrypt_with_iv(key, bytes(16), plain)[:16].hex()}


def gcm(given: Json) -> Json:
    parts = (bytes.fromhex(given[name]) for name in ("plaintext", "key", "iv"))
    ciphertext, tag = aes_gcm_encrypt(*parts)
    return {"ciphertext": ciphertext.hex(), "authentication_tag": tag.hex()}


def symmetric(given: Json) -> Json:
    key = SymmetricKey.from_hex(given["key"])
    plain = key.decrypt(bytes.fromhex(given["ciphertext_hex"]))
    return {"plaintext_utf8": plain.decode()}


ALGORITHMS = {"aes-block": block, "aes-gcm": gcm, "aes-gcm-symmetrickey": symmetric}
aes = by_key(algorithm=by_value("algorithm", ALGORITHMS))


def decrypt(given: Json, ciphertext: str) -> Json:
    key = PrivateKey.from_hex(given["recipient_private_key"])
    plain = electrum_decrypt(bytes.fromhex(ciphertext), key)
    output = {
        "decrypted_message": plain.hex(),
        "decrypted_message_length_bytes": len(plain),
    }
    with suppress(UnicodeDecodeError):
        output["decrypted_message_utf8"] = plain.decode()
    return output


def encrypt(given: Json) -> Json:
    recipient = PublicKey(given["recipient_public_key"])
    sender = PrivateKey.from_hex(given["sender_private_key"])
    sealed = electrum_encrypt(bytes.fromhex(given["message"]), recipient, sender).hex()
    opened = decrypt(given, sealed)
    same = opened["decrypted_message"] == given["message"]
    return {"ciphertext_hex": sealed, **opened, "_roundtrip_only": same}


ecies = by_key(
    no_key=lacking("ECIES without the sender's key"),
    tampered_ciphertext_hex=lambda it: decrypt(it, it["tampered_ciphertext_hex"]),
    ciphertext_hex=lambda given: decrypt(given, given["ciphertext_hex"]),
    message=encrypt,
)
