"""Reads and writes a program's state with the methods of `int`."""

from typing import Final

from protocol import Context, Json, serve

ORDER: Final = "little"


def encode(given: Json, _: Context) -> Json:
    return {"hex": given["value"].to_bytes(4, ORDER, signed=True).hex()}


def decode(given: Json, _: Context) -> Json:
    return {"value": int.from_bytes(bytes.fromhex(given["hex"]), ORDER, signed=True)}


serve("int-sdk", "1", {"encode": encode, "decode": decode})
