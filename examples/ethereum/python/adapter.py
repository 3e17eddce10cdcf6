"""The adapter for py-evm."""

import re
from functools import cache
from importlib.metadata import version
from typing import Any

import rlp  # type: ignore[import-untyped]
from ckzg import load_trusted_setup  # type: ignore[import-not-found]
from eth.abc import StateAPI
from eth.exceptions import InsufficientFunds, OutOfGas
from eth.precompiles import point_evaluation
from eth.rlp.headers import BlockHeader
from eth.rlp.logs import Log
from eth.vm import forks
from eth.vm.execution_context import ExecutionContext
from eth.vm.forks.frontier.validation import (
    validate_frontier_transaction_against_header,
)
from eth_hash.auto import keccak
from eth_keys.datatypes import PrivateKey
from eth_typing import Address, BlockNumber, Hash32
from eth_utils.exceptions import ValidationError
from eth_utils.hexadecimal import decode_hex, encode_hex
from protocol import Context, Json, Unsupported, serve
from state import dump, load
from tracer import Tracer

FORKS: dict[str, Any] = {
    "Frontier": forks.frontier.FrontierVM,
    "Homestead": forks.homestead.HomesteadVM,
    "EIP150": forks.tangerine_whistle.TangerineWhistleVM,
    "EIP158": forks.spurious_dragon.SpuriousDragonVM,
    "Byzantium": forks.byzantium.ByzantiumVM,
    "Constantinople": forks.constantinople.ConstantinopleVM,
    "ConstantinopleFix": forks.petersburg.PetersburgVM,
    "Istanbul": forks.istanbul.IstanbulVM,
    "Berlin": forks.berlin.BerlinVM,
    "London": forks.london.LondonVM,
    "Paris": forks.paris.ParisVM,
    "Shanghai": forks.shanghai.ShanghaiVM,
    "Cancun": forks.cancun.CancunVM,
    "Prague": forks.prague.PragueVM,
}
# Only the message tells why py-evm refuses a transaction.
EXCEPTIONS = {
    "Insufficient gas": "INTRINSIC_GAS_TOO_LOW",
    "Message.gas cannot be negative": "INTRINSIC_GAS_TOO_LOW",
    "exceeds gas limit": "GAS_ALLOWANCE_EXCEEDED",
    "lower than block's base fee": "INSUFFICIENT_MAX_FEE_PER_GAS",
    "cannot afford": "INSUFFICIENT_ACCOUNT_FUNDS",
    "not have enough balance": "INSUFFICIENT_ACCOUNT_FUNDS",
    "insufficient funds": "INSUFFICIENT_ACCOUNT_FUNDS",
    "Insufficient funds": "INSUFFICIENT_ACCOUNT_FUNDS",
    "exceeds EIP-3860 limit": "INITCODE_SIZE_EXCEEDED",
    "Nonce must be less than": "NONCE_IS_MAX",
    "value exceeds maximum uint256": "RLP_INVALID_VALUE",
    "at least one blob": "TYPE_3_TX_ZERO_BLOBS",
    "expected KZG version": "TYPE_3_TX_INVALID_BLOB_VERSIONED_HASH",
    "current blob base fee": "INSUFFICIENT_MAX_FEE_PER_BLOB_GAS",
}

# py-evm would read KZG's trusted setup at every call, which takes seconds.
point_evaluation.load_trusted_setup = cache(load_trusted_setup)  # type: ignore[attr-defined]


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
        chain_id=int(env.get("chainId", "0x1"), 16),
        base_fee_per_gas=int(env["baseFee"], 16),
        excess_blob_gas=int(env["excessBlobGas"], 16),
    )


def authorization(entry: Json) -> Json:
    names = {"chainId": "chain_id", "yParity": "y_parity"}
    numbers = {names.get(key, key): int(value, 16) for key, value in entry.items()}
    return numbers | {"address": decode_hex(entry["address"])}


def sign(builder: Any, tx: Json, chain_id: int) -> Any:
    if "txbytes" in tx:
        signed = builder.decode(decode_hex(tx["txbytes"]))
        signed.validate()
        return signed
    if "secretKey" not in tx:
        raise Unsupported("a transaction with no signature")
    key = PrivateKey(decode_hex(tx["secretKey"]))
    chain_id = int(tx["chainId"], 16) if "chainId" in tx else chain_id
    kind = ["", "access_list", "dynamic_fee", "blob", "set_code"][tx["type"]]
    fields: dict[str, Any] = {
        "nonce": int(tx["nonce"], 16),
        "gas": int(tx["gasLimit"], 16),
        "to": decode_hex(tx["to"] or ""),
        "value": int(tx["value"], 16),
        "data": decode_hex(tx["data"]),
    }
    for price, name in [
        ("gasPrice", "gas_price"),
        ("maxFeePerGas", "max_fee_per_gas"),
        ("maxPriorityFeePerGas", "max_priority_fee_per_gas"),
        ("maxFeePerBlobGas", "max_fee_per_blob_gas"),
    ]:
        if price in tx:
            fields[name] = int(tx[price], 16)
    if "blobVersionedHashes" in tx:
        fields["blob_versioned_hashes"] = [*map(decode_hex, tx["blobVersionedHashes"])]
    if "authorizationList" in tx:
        fields["authorization_list"] = [*map(authorization, tx["authorizationList"])]

    if not kind:
        unsigned = builder.create_unsigned_transaction(**fields)
        # No fork before EIP-155 takes a chain id, and every fork takes none.
        chain = {"chain_id": chain_id} if "chainId" in tx else {}
        return unsigned.as_signed_transaction(key, **chain)
    access_list = [
        (decode_hex(entry["address"]), [int(k, 16) for k in entry["storageKeys"]])
        for entry in tx["accessList"]
    ]
    create = getattr(builder, f"new_unsigned_{kind}_transaction", None)
    if create is None:
        # The fork's builder has no such type.
        raise ValidationError(f"TYPE_{tx['type']}_TX_PRE_FORK")
    unsigned = create(chain_id=chain_id, access_list=access_list, **fields)
    return unsigned.as_signed_transaction(key)


def execute(vm: Any, state: StateAPI, tx: Json) -> Json:
    """Makes the calls of `VM.apply_transaction`, which itself needs a whole chain."""
    header = BlockHeader(difficulty=0, block_number=0, gas_limit=state.gas_limit)
    signed = sign(vm.get_transaction_builder(), tx, state.execution_context.chain_id)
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
    if "blobSchedule" in case["env"]:
        raise Unsupported("another blob schedule")
    vm = FORKS[case["fork"]]
    state, written = load(vm.get_state_class(), block_context(case["env"]), case["pre"])
    tracer = Tracer(context)
    type(state).computation_class = tracer.watching(state.computation_class)
    before = state.snapshot()
    try:
        output = execute(vm, state, case["transaction"])
    # py-evm finds two faults of a transaction only as it starts the first frame.
    except (ValidationError, InsufficientFunds, OutOfGas) as error:
        state.revert(before)
        output = refused(str(error))
    tracer.attach(int(output["gasUsed"], 16))
    accounts = dump(state, written)
    state.persist()
    return output | {"stateRoot": encode_hex(state.state_root), "accounts": accounts}


if __name__ == "__main__":
    serve("py-evm", version("py-evm"), {"ethereum.transact": transact})
