"""Answers the BSV conformance vectors with bsv-sdk. A method is a vector file's id."""

from importlib.metadata import version

from hashes import hash160, hmac, ripemd160, sha256
from keypairs import keys
from merkle import merkle_path
from protocol import Handler, serve
from signatures import ecdsa, signature
from transactions import transaction

METHODS: dict[str, Handler] = {
    "sdk.crypto.sha256": sha256,
    "sdk.crypto.ripemd160": ripemd160,
    "sdk.crypto.hash160": hash160,
    "sdk.crypto.hmac": hmac,
    "sdk.crypto.ecdsa": ecdsa,
    "sdk.crypto.signature": signature,
    "sdk.keys.key-derivation": keys,
    "sdk.keys.privatekey": keys,
    "sdk.keys.publickey": keys,
    "sdk.transactions.merklepath": merkle_path,
    "sdk.transactions.serialization": transaction,
}

if __name__ == "__main__":
    serve("bsv-sdk", version("bsv-sdk"), METHODS)
