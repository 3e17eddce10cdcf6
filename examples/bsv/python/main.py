"""Answers the BSV conformance vectors with bsv-sdk. A method is a vector file's id."""

from importlib.metadata import version

from arc import arc_reply
from ciphers import aes, ecies
from hashes import hash160, hmac, ripemd160, sha256
from keypairs import keys
from merkle import merkle_path
from messages import signed_message
from protocol import Handler, serve
from protowallet import WALLET_METHODS
from regressions import regression
from scripts import script
from signatures import ecdsa, signature
from spends import shift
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
    "sdk.compat.bsm": signed_message,
    "sdk.crypto.aes": aes,
    "sdk.crypto.ecies": ecies,
    "sdk.scripts.evaluation": script,
    "regressions.beef-isvalid-hydration": regression,
    "regressions.beef-v2-txid-panic": regression,
    "regressions.fee-model-mismatch": regression,
    "regressions.merkle-path-odd-node": regression,
    "regressions.privatekey-modular-reduction": regression,
    "regressions.tx-sequence-zero-sighash": regression,
    "regressions.uhrp-url-parity": regression,
    "regressions.script-fromasm-numeric-token": script,
    "regressions.script-writebin-empty": script,
    "regressions.script-lshift-truncation": shift,
    "regressions.script-shift-endianness": shift,
    "broadcast.reply": arc_reply,
    **WALLET_METHODS,
}

if __name__ == "__main__":
    serve("bsv-sdk", version("bsv-sdk"), METHODS)
