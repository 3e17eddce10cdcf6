from bsv.curve import Point  # type: ignore[import-untyped]
from bsv.keys import PrivateKey, PublicKey  # type: ignore[import-untyped]
from protocol import Json
from shapes import by_key


def describe(key: PrivateKey) -> Json:
    """The files have several names for one thing, so each is given."""
    der, text = key.public_key().serialize(), key.public_key().hex()
    return {
        "privkey_hex": key.hex(),
        "privkey_hex_roundtrip": key.hex(),
        "pubkey_hex": text,
        "pubkey_der_hex": der.hex(),
        "pubkey_der_prefix": text[:2],
        "der_length_bytes": len(der),
        "pubkey_der_length_bytes": len(der),
        "der_hex_length_chars": len(text),
        "pubkey_der_hex_length_chars": len(text),
    }


def derive_private(given: Json) -> Json:
    sender = PublicKey(given["sender_public_key_hex"])
    recipient = PrivateKey.from_hex(given["recipient_private_key_hex"])
    child = recipient.derive_child(sender, given["invoice_number"])
    return {"derived_private_key_hex": child.hex()}


def derive_public(given: Json) -> Json:
    sender = PrivateKey.from_hex(given["sender_private_key_hex"])
    recipient = PublicKey(given["recipient_public_key_hex"])
    child = recipient.derive_child(sender, given["invoice_number"])
    return {"derived_public_key_hex": child.hex()}


def shared_secret(given: Json) -> Json:
    other = PublicKey(Point(given["pubkey_x"], given["pubkey_y"]))
    # The vectors name no private key: any will do.
    return {"shared_secret_hex": PrivateKey(1).derive_shared_secret(other).hex()}


def construct(der: str) -> Json:
    return {"pubkey_der_hex": PublicKey(der).hex()}


def reparse(given: Json) -> Json:
    return {"pubkey_der_hex_roundtrip": PublicKey(given["pubkey_der_hex"]).hex()}


keys = by_key(
    recipient_private_key_hex=derive_private,
    sender_private_key_hex=derive_public,
    pubkey_x=shared_secret,
    constructor_arg=lambda given: construct(given["constructor_arg"]),
    operation=lambda given: construct(given["pubkey_der_hex"]),
    pubkey_der_hex=reparse,
    wif=lambda given: describe(PrivateKey(given["wif"])),
    privkey_hex=lambda given: describe(PrivateKey.from_hex(given["privkey_hex"])),
)
