"""A case's accounts into py-evm's state, and out of it again."""

import json
from collections import defaultdict
from functools import lru_cache
from typing import Any

from eth.abc import ExecutionContextAPI, StateAPI
from eth.db.account import AccountDB
from eth.db.atomic import AtomicDB
from eth.db.backends.memory import MemoryDB
from eth_typing import Address, Hash32
from eth_utils.hexadecimal import decode_hex, encode_hex
from protocol import Json

Slots = defaultdict[Address, set[int]]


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


@lru_cache(maxsize=1)
def tries(accounts_json: str) -> tuple[dict[bytes, bytes], Hash32]:
    """The nodes and the root. They are slow to build, and a test's cases share them."""
    nodes = MemoryDB()
    db = AccountDB(AtomicDB(nodes))
    for text, account in json.loads(accounts_json).items():
        address = Address(decode_hex(text))
        db.set_balance(address, int(account["balance"], 16))
        db.set_nonce(address, int(account["nonce"], 16))
        db.set_code(address, decode_hex(account["code"]))
        for slot, value in account["storage"].items():
            db.set_storage(address, int(slot, 16), int(value, 16))
    db.persist()
    return nodes.kv_store, db.state_root


def load(
    state_class: Any, block: ExecutionContextAPI, accounts: Json
) -> tuple[StateAPI, Slots]:
    written: Slots = defaultdict(set)
    for text, account in accounts.items():
        slots = {int(slot, 16) for slot in account["storage"]}
        written[Address(decode_hex(text))] = slots
    nodes, root = tries(json.dumps(accounts))
    db = AtomicDB(MemoryDB(nodes.copy()))
    state = recording(state_class, written)(db, block, root)
    # Otherwise what the constructor reads would count as warm.
    state.lock_changes()
    return state, written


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
