"""The files under regressions/ that are about neither scripts nor spends."""

# mypy: disable-error-code="import-untyped"

from bsv import PrivateKey, Script, Transaction, TransactionInput, TransactionOutput
from bsv.fee_models import SatoshisPerKilobyte
from bsv.merkle_tree_parent import merkle_tree_parent_bytes
from bsv.storage.utils import StorageUtils
from bsv.transaction import new_beef_from_bytes
from protocol import Json
from shapes import by_key, by_operation, lacking

# Where the one input's sequence number lies, when its script is empty.
IN_TRANSACTION, IN_PREIMAGE = slice(42, 46), slice(113, 117)


def parse_beef(given: Json) -> Json:
    beef = new_beef_from_bytes(bytes.fromhex(given["beef_hex"]))
    return {"parse_succeeds": True, "txid_non_null": bool(beef.txs)}


def beef_is_valid(given: Json) -> Json:
    beef = new_beef_from_bytes(bytes.fromhex(given["beef_hex"]))
    return {"parse_error": None, "is_valid": beef.is_valid(allow_txid_only=True)}


def beef_txid(given: Json) -> Json:
    txid = Transaction.from_beef(given["beef_hex"]).txid()
    return {"parse_error": None, "txid_non_null": bool(txid)}


def fee(given: Json) -> Json:
    size = given["size_bytes"]
    padding = Script("61" * (size - 18 - (1 if size < 272 else 3)))
    tx = Transaction([], [TransactionOutput(padding, 0)])
    model = SatoshisPerKilobyte(given["satoshis_per_kb"])
    return {"fee_satoshis": model.compute_fee(tx)}


def parent(given: Json) -> Json:
    # The vectors' hashes are in the order of the wire; the SDK's are reversed, as shown.
    children = (bytes.fromhex(given[it])[::-1] for it in ("left_hex", "right_hex"))
    return {"parent_hex": merkle_tree_parent_bytes(*children)[::-1].hex()}


def with_sequence(given: Json) -> Transaction:
    only = TransactionInput(
        source_txid="00" * 32,
        unlocking_script=Script(),
        sequence=given["input_sequence"],
    )
    only.locking_script, only.satoshis = Script(), 0
    return Transaction([only], version=given.get("version", 1))


def read_url(given: Json) -> Json:
    if not StorageUtils.is_valid_url(given["url"]):
        return {"valid": False}
    digest = StorageUtils.get_hash_from_url(given["url"])
    return {"valid": True, "hash_hex": digest.hex()}


operation = by_operation(
    NewBeefFromBytes_IsValid=beef_is_valid,
    NewTransactionFromBEEFHex_TxID=beef_txid,
    compute_fee=fee,
    merkle_tree_parent=parent,
    sighash_preimage=lambda it: {
        "preimage_sequence_field_hex": with_sequence(it).preimage(0)[IN_PREIMAGE].hex()
    },
    serialise_input_sequence=lambda it: {
        "serialised_sequence_hex": with_sequence(it).serialize()[IN_TRANSACTION].hex()
    },
)

regression = by_key(
    operation=operation,
    format=parse_beef,
    scalar_hex=lambda given: {"wif": PrivateKey.from_hex(given["scalar_hex"]).wif()},
    hash_hex=lacking("URL for a hash, only for a file"),
    url=read_url,
)
