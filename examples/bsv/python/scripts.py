"""Reading and writing scripts."""

# mypy: disable-error-code="import-untyped"

from bsv import P2PKH, Script
from bsv.script.script import ScriptChunk
from bsv.utils import encode_int
from protocol import Json
from shapes import by_key, by_operation, by_value
from spends import digests, pair, spend_all


def describe(script: Script) -> Json:
    """The files have several names for one thing, so each is given."""
    return {
        "hex": script.hex(),
        "hex_roundtrip": script.hex(),
        "chunks_count": len(script.chunks),
        "chunk_0_op": script.chunks[0].op[0],
        "chunk_0_data": list(script.chunks[0].data or b""),
    }


def filled(given: Json, key: str) -> Script:
    return Script.write_bin(bytes([int(given[key], 16)] * given["data_length_bytes"]))


def pushed(given: Json) -> Script:
    return Script.write_bin(bytes.fromhex(given["data_hex"]))


def pay_to_key_hash(given: Json) -> Json:
    script = P2PKH().lock(bytes.fromhex(given["pubkey_hash_hex"]))
    words = script.to_asm().split()
    return {
        "hex": script.hex(),
        "byte_length": script.byte_length(),
        "asm_prefix": " ".join(words[:2]),
        "asm_suffix": " ".join(words[-2:]),
    }


def find_and_delete(given: Json) -> Json:
    push = filled(given, "fill_byte")
    source = Script(push.hex() * 2 + "51" * given["source_has_trailing_op1"])
    chunks = Script.find_and_delete(source, push).chunks
    return {
        "remaining_chunks_count": len(chunks),
        "remaining_chunk_0_op": chunks[0].op[0],
    }


def append(given: Json) -> Json:
    first, second = (Script.from_asm(given[it]) for it in ("script_asm", "append_asm"))
    return {"result_asm": Script.from_chunks(first.chunks + second.chunks).to_asm()}


def replace(given: Json) -> Json:
    index, chunks = given["index"], Script.from_asm(given["script_asm"]).chunks
    chunks[index] = ScriptChunk(bytes([given["new_op"]]))
    return {f"chunk_{index}_op": Script.from_chunks(chunks).chunks[index].op[0]}


operation = by_operation(
    writeBn=lambda given: describe(Script(encode_int(given["value"]))),
    writeBn_range=lambda it: {"opcodes": [encode_int(n)[0] for n in it["values"]]},
    findAndDelete=find_and_delete,
    fromASM_toHex=lambda given: {"hex": Script.from_asm(given["asm"]).hex()},
    script_writeBin_toASM=lambda given: {"asm": pushed(given).to_asm()},
    script_writeBin_toHex=lambda given: {"hex": pushed(given).hex()},
)

script = by_key(
    fixture_type=by_value(
        "fixture_type",
        {"node-script": pair, "node-transaction": spend_all, "node-sighash": digests},
    ),
    script_pubkey_hex=pair,
    operation=operation,
    hex=lambda given: describe(Script(given["hex"])),
    binary=lambda given: describe(Script(bytes(given["binary"]))),
    pubkey_hash_hex=pay_to_key_hash,
    data_fill_byte=lambda given: describe(filled(given, "data_fill_byte")),
    append_asm=append,
    new_op=replace,
)
