"""Running scripts, and the digests that their signatures sign."""

# mypy: disable-error-code="import-untyped"

from bsv import Script, Transaction, TransactionInput, TransactionOutput
from bsv.hash import hash256
from bsv.script.spend import Spend

# The original digest has no public name.
from bsv.transaction_preimage import _preimage_otda, tx_preimage
from bsv.utils import encode_int
from protocol import Json
from shapes import by_key

FINAL = 0xFFFFFFFF


def spending(unlocking: str, txid: str = "00" * 32, index: int = FINAL) -> Transaction:
    """A transaction with one input, which by default spends nothing."""
    only = TransactionInput(None, txid, index, Script(unlocking), sequence=FINAL)
    return Transaction([only])


def spend(tx: Transaction, index: int, coin: Json) -> Spend:
    """The SDK takes no flags. It only relaxes its rules where the version is above 1."""
    spender = tx.inputs[index]
    return Spend(
        {
            "sourceTXID": spender.source_txid,
            "sourceOutputIndex": spender.source_output_index,
            "sourceSatoshis": coin.get("amount_satoshis", 0),
            "lockingScript": Script(coin["script_pubkey_hex"]),
            "transactionVersion": tx.version,
            "otherInputs": tx.inputs[:index] + tx.inputs[index + 1 :],
            "outputs": tx.outputs,
            "inputIndex": index,
            "unlockingScript": spender.unlocking_script,
            "inputSequence": spender.sequence,
            "lockTime": tx.locktime,
        }
    )


def verdict(spends: list[Spend]) -> Json:
    """The SDK's reason is `result`, which is shown and not compared."""
    try:
        return {"valid": all(one.validate() for one in spends)}
    except RuntimeError as error:
        return {"valid": False, "result": str(error).splitlines()[0]}


def pair(given: Json) -> Json:
    """The signatures in a node's script tests are over these two transactions."""
    satoshis = given.get("amount_satoshis", 0)
    credit = spending("0000")
    credit.add_output(TransactionOutput(Script(given["script_pubkey_hex"]), satoshis))
    tx = spending(given["script_sig_hex"], credit.txid(), 0)
    tx.add_output(TransactionOutput(Script(), satoshis))
    tx.version = given.get("tx_version", 2 if given.get("isRelaxed") else 1)
    return verdict([spend(tx, 0, given)])


def spend_all(given: Json) -> Json:
    tx = Transaction.from_hex(given["tx_hex"])
    coins = {(it["txid"], it["vout"] % 2**32): it for it in given["prevouts"]}
    spent = [coins.get((it.source_txid, it.source_output_index)) for it in tx.inputs]
    if None in spent:
        return {"valid": False, "result": "an input spends none of the coins"}
    return verdict([spend(tx, index, coin) for index, coin in enumerate(spent)])


def digests(given: Json) -> Json:
    tx, index = Transaction.from_hex(given["tx_hex"]), given["input_index"]
    tx.inputs[index].locking_script = Script(given["script_hex"])
    tx.inputs[index].satoshis = 0
    tx.inputs[index].sighash = given["hash_type"] % 2**32
    signed = (index, tx.inputs, tx.outputs, tx.version, tx.locktime)
    return {
        "regular_hash": hash256(tx_preimage(*signed))[::-1].hex(),
        "original_hash": hash256(_preimage_otda(*signed))[::-1].hex(),
    }


def run_shift(given: Json) -> Json:
    value = Script.write_bin(bytes.fromhex(given["value_hex"]))
    opcode = Script.from_asm(given["operation"].upper())
    script = Script(value.hex() + encode_int(given["shift_bits"]).hex() + opcode.hex())
    tx = spending("")
    tx.version = 2
    machine = spend(tx, 0, {"script_pubkey_hex": script.hex()})
    for _ in script.chunks:
        machine.step()
    result = machine.stack[0]
    return {"result_hex": result.hex(), "result_length_bytes": len(result)}


shift = by_key(shift_bits=run_shift)
