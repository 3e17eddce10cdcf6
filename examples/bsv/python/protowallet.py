"""The part of a BRC-100 wallet that needs only its root key."""

# mypy: disable-error-code="import-untyped"

from bsv.keys import PrivateKey
from bsv.wallet import ProtoWallet
from protocol import Handler, Json, Rejection
from shapes import by_key, by_value


def ask(given: Json, call: str, **replaced: Json) -> Json:
    """The vectors' bytes are lists of numbers, or text; the SDK's are `bytes`."""
    args = {**given["args"], **replaced}
    if isinstance(args.get("data"), str):
        args["data"] = args["data"].encode()
    for key in args.keys() & {"data", "signature", "hashToDirectlyVerify"}:
        args[key] = bytes(args[key])
    wallet = ProtoWallet(PrivateKey.from_hex(given["root_key"]), lambda _: True)
    result = getattr(wallet, call)(args)
    if "error" in result:
        raise Rejection(result["error"])
    return {
        key: list(it) if isinstance(it, bytes) else it for key, it in result.items()
    }


def calling(call: str) -> Handler:
    return by_key(args=lambda given: ask(given, call))


def encrypt(given: Json) -> Json:
    """The ciphertext starts with random bytes, so it is shown by what it decrypts to."""
    sealed = ask(given, "encrypt", plaintext=given["args"]["data"])
    opened = ask(given, "decrypt", **sealed)
    return {**sealed, "length": len(sealed["ciphertext"]), **opened}


def from_hex(given: Json) -> Json:
    """In BRC-31's file, bytes are hex."""
    args = given["args"]
    return {
        key: bytes.fromhex(args[key]) for key in args.keys() & {"data", "signature"}
    }


def sign_hex(given: Json) -> Json:
    signed = ask(given, "create_signature", **from_hex(given))
    return {"signature": bytes(signed["signature"]).hex()}


def verify_hex(given: Json) -> Json:
    return ask(given, "verify_signature", **from_hex(given))


CALLS = (
    "get_public_key",
    "decrypt",
    "create_hmac",
    "verify_hmac",
    "create_signature",
    "verify_signature",
    "reveal_counterparty_key_linkage",
    "reveal_specific_key_linkage",
)
AUTHRITE = {"createSignature": sign_hex, "verifySignature": verify_hex}

WALLET_METHODS = {
    **{f"wallet.brc100.{call.replace('_', '')}": calling(call) for call in CALLS},
    "wallet.brc100.encrypt": by_key(args=encrypt),
    "wallet.brc29.payment-derivation": calling("get_public_key"),
    "messaging.brc31.authrite-signature": by_key(method=by_value("method", AUTHRITE)),
}
