"""The adapter for py-evm."""

import re
from collections import defaultdict
from importlib.metadata import version
from typing import Any

import rlp  # type: ignore[import-untyped]
from eth.abc import SignedTransactionAPI, StateAPI
from eth.constants import BLANK_ROOT_HASH
from eth.db.atomic import AtomicDB
from eth.rlp.headers import BlockHeader
from eth.rlp.logs import Log
from eth.vm.execution_context import ExecutionContext
from eth.vm.forks.cancun import CancunVM
from eth.vm.forks.frontier.validation import (
    validate_frontier_transaction_against_header,
)
from eth.vm.forks.london import LondonVM
from eth.vm.forks.paris import ParisVM
from eth.vm.forks.prague import PragueVM
from eth.vm.forks.shanghai import ShanghaiVM
from eth_hash.auto import keccak
from eth_keys.datatypes import PrivateKey
from eth_typing import Address, BlockNumber, Hash32
from eth_utils.exceptions import ValidationError
from eth_utils.hexadecimal import decode_hex, encode_hex
from protocol import Context, Json, Unsupported, serve
from tracer import Tracer

CHAIN_ID = 1
FORKS: dict[str, Any] = {
    "London": LondonVM,
    "Paris": ParisVM,
    "Shanghai": ShanghaiVM,
    "Cancun": CancunVM,
    "Prague": PragueVM,
}
# py-evm refuses every transaction with one class, so only the message tells why.
EXCEPTIONS = {
    "Insufficient gas": "INTRINSIC_GAS_TOO_LOW",
    "Message.gas cannot be negative": "INTRINSIC_GAS_TOO_LOW",
    "exceeds gas limit": "GAS_ALLOWANCE_EXCEEDED",
    "lower than block's base fee": "INSUFFICIENT_MAX_FEE_PER_GAS",
    "cannot afford": "INSUFFICIENT_ACCOUNT_FUNDS",
    "not have enough balance": "INSUFFICIENT_ACCOUNT_FUNDS",
    "insufficient funds": "INSUFFICIENT_ACCOUNT_FUNDS",
    "at least one blob": "TYPE_3_TX_ZERO_BLOBS",
    "current blob base fee": "INSUFFICIENT_MAX_FEE_PER_BLOB_GAS",
}

Slots = defaultdict[Address, set[int]]


def block_context(env: Json) -> ExecutionContext:
    number = int(env["number"], 16)
    return ExecutionContext(
        coinbase=Address(decode_hex(env["coinbase"])),
        timestamp=int(env["timestamp"], 16),
        block_number=BlockNumber(number),
        difficulty=int(env["difficulty"], 16),
        mix_hash=Hash32(decode_hex(env["random"])),
        gas_limit=int(env["gasLimit"], 16),
        prev_hashes=(Hash32(keccak(b"%d" % n)) for n in reversed(range(number))),
        chain_id=CHAIN_ID,
        base_fee_per_gas=int(env["baseFee"], 16),
        excess_blob_gas=int(env["excessBlobGas"], 16),
    )


def recording(base: Any, written: Slots) -> Any:
    """Notes the keys that are written, since py-evm's tries keep only their hashes."""

    class Recording(base):  # type: ignore[misc]
        def set_balance(self, address: Address, balance: int) -> None:
            written.setdefault(address, set())
            super().set_balance(address, balance)

        def increment_nonce(self, address: Address) -> None:
            written.setdefault(address, set())
            super().increment_nonce(address)

        def set_storage(self, address: Address, slot: int, value: int) -> None:
            written[address].add(slot)
            super().set_storage(address, slot, value)

    return Recording


def load(state: StateAPI, accounts: Json) -> None:
    for text, account in accounts.items():
        address = Address(decode_hex(text))
        state.set_balance(address, int(account["balance"], 16))
        state.set_nonce(address, int(account["nonce"], 16))
        state.set_code(address, decode_hex(account["code"]))
        for slot, value in account["storage"].items():
            state.set_storage(address, int(slot, 16), int(value, 16))
    state.persist()
    # Otherwise loading an account would count as warming it.
    state.lock_changes()


def dump(state: StateAPI, written: Slots) -> Json:
    return {
        encode_hex(address): {
            "balance": hex(state.get_balance(address)),
            "nonce": hex(state.get_nonce(address)),
            "code": encode_hex(state.get_code(address)),
            "storage": {
                hex(slot): hex(value)
                for slot in sorted(slots)
                if (value := state.get_storage(address, slot))
            },
        }
        for address, slots in sorted(written.items())
        if state.account_exists(address)
    }


def sign(builder: Any, tx: Json) -> SignedTransactionAPI:
    names = ["", "access_list_", "dynamic_fee_", "blob_"]
    fields: dict[str, Any] = {
        "nonce": int(tx["nonce"], 16),
        "gas": int(tx["gasLimit"], 16),
        "to": decode_hex(tx["to"] or ""),
        "value": int(tx["value"], 16),
        "data": decode_hex(tx["data"]),
    }
    for key, name in [
        ("gasPrice", "gas_price"),
        ("maxFeePerGas", "max_fee_per_gas"),
        ("maxPriorityFeePerGas", "max_priority_fee_per_gas"),
        ("maxFeePerBlobGas", "max_fee_per_blob_gas"),
    ]:
        if key in tx:
            fields[name] = int(tx[key], 16)
    if "blobVersionedHashes" in tx:
        fields["blob_versioned_hashes"] = [*map(decode_hex, tx["blobVersionedHashes"])]

    if tx["type"] == 0:
        unsigned = builder.create_unsigned_transaction(**fields)
    elif tx["type"] < len(names):
        access_list = [
            (decode_hex(entry["address"]), [int(k, 16) for k in entry["storageKeys"]])
            for entry in tx["accessList"]
        ]
        create = getattr(builder, f"new_unsigned_{names[tx['type']]}transaction")
        unsigned = create(chain_id=CHAIN_ID, access_list=access_list, **fields)
    else:
        raise Unsupported(f"transaction type {tx['type']}")
    signed: SignedTransactionAPI = unsigned.as_signed_transaction(
        PrivateKey(decode_hex(tx["secretKey"]))
    )
    return signed


def execute(vm: Any, state: StateAPI, tx: Json) -> Json:
    """Makes the calls of `VM.apply_transaction`, which itself needs a whole chain."""
    header = BlockHeader(difficulty=0, block_number=0, gas_limit=state.gas_limit)
    signed = sign(vm.get_transaction_builder(), tx)
    validate_frontier_transaction_against_header(vm, header, signed)
    computation = state.apply_transaction(signed)
    logs = [Log(*entry) for entry in computation.get_log_entries()]
    return {
        "exception": None,
        "success": computation.is_success,
        "gasUsed": hex(vm.finalize_gas_used(signed, computation)),
        "returnData": encode_hex(computation.output if tx["to"] else b""),
        "logsHash": encode_hex(keccak(rlp.encode(logs))),
    }


def exception_name(message: str) -> str:
    if nonces := re.search(r"nonce: Expected (\d+), but got (\d+)", message):
        due, given = map(int, nonces.groups())
        return "NONCE_MISMATCH_TOO_HIGH" if given > due else "NONCE_MISMATCH_TOO_LOW"
    return next((name for part, name in EXCEPTIONS.items() if part in message), message)


def refused(message: str) -> Json:
    return {
        "exception": exception_name(message),
        "success": False,
        "gasUsed": "0x0",
        "returnData": "0x",
        "logsHash": encode_hex(keccak(rlp.encode([]))),
    }


def transact(case: Json, context: Context) -> Json:
    if case["fork"] not in FORKS:
        raise Unsupported(f"fork {case['fork']}")
    vm = FORKS[case["fork"]]
    written: Slots = defaultdict(set)
    tracer = Tracer(context)
    state_class = recording(vm.get_state_class(), written)
    state_class.computation_class = tracer.watching(state_class.computation_class)
    state = state_class(AtomicDB(), block_context(case["env"]), BLANK_ROOT_HASH)
    load(state, case["pre"])
    before = state.snapshot()
    try:
        output = execute(vm, state, case["transaction"])
    except ValidationError as error:
        state.revert(before)
        output = refused(str(error))
    tracer.attach(int(output["gasUsed"], 16))
    state.persist()
    return output | {
        "stateRoot": encode_hex(state.state_root),
        "accounts": dump(state, written),
    }


if __name__ == "__main__":
    serve("py-evm", version("py-evm"), {"ethereum.transact": transact})
