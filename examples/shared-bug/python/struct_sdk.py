"""Reads and writes a program's state with `struct`."""

import struct

from protocol import Context, Json, serve

STATE = struct.Struct("<i")


def encode(given: Json, _: Context) -> Json:
    return {"hex": STATE.pack(given["value"]).hex()}


def decode(given: Json, _: Context) -> Json:
    return {"value": STATE.unpack(bytes.fromhex(given["hex"]))[0]}


serve("struct-sdk", "1", {"encode": encode, "decode": decode})
