"""Makes a call of one small EVM program for `orchestrator fuzz`.

Changing a case at random mostly gives something that is no transaction, so only the code varies.
"""

import re
from random import Random

from protocol import Context, Json, Rejection, serve

FORKS = ["Berlin", "London", "Shanghai", "Cancun", "Prague"]
# The key that the state tests sign with, and its address.
KEY = "0x45a915e4d060149eb4365960e6a7a45f334393093061116b197e3240065ff2d8"
SENDER = "0xa94f5374fce5edbc8e2a8697c15331677e6ebf0b"
CONTRACT = 0x1000
MSTORE, SSTORE, RETURN, CALL = 0x52, 0x55, 0xF3, 0xF1

# Opcodes by how many operands they take: those that leave a result, and those that leave none.
WITH_RESULT = {
    0: [0x30, 0x32, 0x33, 0x34, 0x36, 0x38, 0x3A, 0x3D, *range(0x41, 0x49), 0x4A, 0x5A],
    1: [0x15, 0x19, 0x31, 0x35, 0x3B, 0x3F, 0x40, 0x49, 0x51, 0x54, 0x5C],
    2: [*range(1, 8), 0x0A, 0x0B, *range(0x10, 0x15), 0x16, *range(0x1A, 0x1E), 0x20],
    3: [0x08, 0x09, 0xF0],
    4: [0xF5],
}
WITHOUT_RESULT = {
    1: [0xFF],
    2: [MSTORE, 0x53, SSTORE, 0x5D, 0xA0, 0xFD],
    3: [0x37, 0x39, 0x3E, 0x5E, 0xA1],
    4: [0x3C],
}


def push(number: int) -> bytes:
    length = max(1, (number.bit_length() + 7) // 8)
    return bytes([0x5F + length]) + number.to_bytes(length)


def operate(opcode: int, *operands: int) -> bytes:
    return b"".join(map(push, reversed(operands))) + bytes([opcode])


def operand(rng: Random) -> int:
    edge = (1 << rng.choice([8, 32, 63, 64, 160, 255, 256])) + rng.choice([-1, 0, 1])
    return rng.choice(
        [0, 0, 1, 2, 31, 32, 33, rng.randrange(300), CONTRACT, edge % 2**256]
    )


def step(rng: Random, slot: int) -> bytes:
    """One operation, whose result is stored so that it shows."""
    if rng.random() < 0.2:
        words = (
            operate(MSTORE, 32 * at, operand(rng)) for at in range(rng.randrange(5))
        )
        precompile, length = (
            rng.randint(1, 17),
            rng.choice([0, 1, 64, 96, 128, 192, 213, 256]),
        )
        call = operate(CALL, 100_000, precompile, rng.randrange(2), 0, length, 0, 64)
        return b"".join(words) + call + operate(SSTORE, slot)
    table = rng.choice([WITH_RESULT, WITH_RESULT, WITHOUT_RESULT])
    count, opcode = rng.choice([(n, one) for n, some in table.items() for one in some])
    code = operate(opcode, *(operand(rng) for _ in range(count)))
    return code + operate(SSTORE, slot) if table is WITH_RESULT else code


def account(code: str) -> Json:
    return {"balance": hex(10**18), "nonce": "0x0", "code": code, "storage": {}}


def call_of(fork: str, code: str) -> Json:
    contract = f"0x{CONTRACT:040x}"
    numbers = {
        "number": 1,
        "timestamp": 1000,
        "gasLimit": 10**7,
        "difficulty": 1,
        "baseFee": 7,
    }
    env = {key: hex(number) for key, number in numbers.items()}
    env |= {
        "coinbase": f"0x{0xC0:040x}",
        "random": f"0x{2:064x}",
        "excessBlobGas": "0x0",
    }
    transaction = {"type": 0, "secretKey": KEY, "to": contract, "nonce": "0x0"}
    transaction |= {
        "gasLimit": hex(10**6),
        "gasPrice": "0xa",
        "value": "0x1",
        "data": "0x01ff",
    }
    pre = {contract: account(code), SENDER: account("0x")}
    return {"fork": fork, "env": env, "pre": pre, "transaction": transaction}


def generate(draw: Json, _: Context) -> Json:
    rng = Random(draw["seed"])
    steps = (step(rng, slot) for slot in range(1 + draw["size"] % 5))
    code = b"".join(steps) + operate(RETURN, 0, 64)
    return {"input": call_of(rng.choice(FORKS), f"0x{code.hex()}"), "must_accept": True}


def expect(asked: Json, _: Context) -> Json:
    """Lets a finding's code be shrunk, and nothing else."""
    given = asked["input"]
    codes = [
        one["code"]
        for one in given["pre"].values()
        if isinstance(one, dict) and "code" in one
    ]
    if given["fork"] in FORKS and any(
        re.fullmatch("0x([0-9a-f]{2})*", str(code))
        and given == call_of(given["fork"], code)
        for code in codes
    ):
        return {"must_accept": True}
    raise Rejection("not a call of this kind")


serve("programs", "1", {"fuzz.generate": generate, "fuzz.expect": expect})
