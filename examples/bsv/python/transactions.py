import merkle
from bsv import Script, Transaction, TransactionInput, TransactionOutput  # type: ignore[import-untyped]
from bsv.transaction import new_beef_from_atomic_bytes  # type: ignore[import-untyped]
from protocol import Json, Rejection
from shapes import by_key, by_operation


def counts(inputs: list[object], outputs: list[object]) -> Json:
    return {"inputs_count": len(inputs), "outputs_count": len(outputs)}


def describe(tx: Transaction) -> Json:
    return {
        **counts(tx.inputs, tx.outputs),
        "version": tx.version,
        "locktime": tx.locktime,
        "txid": tx.txid(),
        "raw_hex_roundtrip": tx.hex(),
    }


def parse(text: str) -> Json:
    tx = Transaction.from_hex(text)
    if tx is None:
        raise Rejection("from_hex returned None")
    return describe(tx)


def with_input(given: Json) -> Transaction:
    names = ("source_txid", "source_output_index", "sequence")
    spend = TransactionInput(**{name: given[name] for name in names if name in given})
    return Transaction().add_input(spend)


def add_output(given: Json) -> Json:
    tx = Transaction().add_output(TransactionOutput(Script(), given.get("satoshis")))
    return counts(tx.inputs, tx.outputs)


def hash_as_hex(_: Json) -> Json:
    txid = Transaction().txid()
    kind = "string" if isinstance(txid, str) else type(txid).__name__
    return {"hash_length_chars": len(txid), "hash_type": kind}


def id_as_bytes(_: Json) -> Json:
    digest = Transaction().hash()
    kind = "array" if isinstance(digest, bytes) else type(digest).__name__
    return {"id_length_bytes": len(digest), "id_type": kind}


def from_atomic_beef(given: Json) -> Json:
    _, txid = new_beef_from_atomic_bytes(bytes.fromhex(given["beef_hex"]))
    return {"txid": txid}


def parent_root(given: Json) -> Json:
    parent = Transaction.from_beef(given["beef_hex"]).inputs[0].source_transaction
    return {"merkle_root": parent.merkle_path.compute_root(parent.txid())}


operation = by_operation(
    new_transaction=lambda _: describe(Transaction()),
    new_transaction_hash_hex=hash_as_hex,
    new_transaction_id_binary=id_as_bytes,
    fromAtomicBEEF=from_atomic_beef,
    addInput=lambda given: {"sequence": with_input(given).inputs[0].sequence},
    addOutput=add_output,
    getFee_no_source=lambda given: {"fee": with_input(given).get_fee()},
    parseScriptOffsets=lambda given: counts(
        **Transaction.parse_script_offsets(given["raw_hex"])
    ),
)

transaction = by_key(
    operation=operation,
    raw_hex=lambda given: parse(given["raw_hex"]),
    # The SDK writes the extended format, and `from_hex` is all that it has to read one.
    ef_hex=lambda given: parse(given["ef_hex"]),
    beef_hex=parent_root,
    bump_hex=lambda given: merkle.parse(given["bump_hex"]),
)
