"""Counts py-evm's steps and, if asked, records them."""

from collections.abc import Callable
from typing import Any

from eth.exceptions import Revert
from eth.vm.logic.invalid import InvalidOpcode
from eth.vm.stack import to_int
from protocol import Context, Json, LimitReached

STACK_SHOWN = 7
CALLS = {"CALL", "CALLCODE", "DELEGATECALL", "STATICCALL", "CREATE", "CREATE2"}
RENAMED = {"SHA3": "KECCAK256", "DIFFICULTY": "PREVRANDAO"}


class Tracer:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.limit = context.limits.get("steps")
        self.wanted = context.trace_wanted
        self.count = 0
        self.steps: list[Json] = []
        self.last_of_frame: dict[Any, Json] = {}

    def watching(self, base: Any) -> Any:
        """py-evm has no hook, so this wraps each opcode of a computation class."""
        if not self.wanted and not self.limit:
            return base
        opcodes = {
            code: self.wrap(base.opcodes.get(code) or InvalidOpcode(code))
            for code in range(256)
        }
        return base.configure(opcodes=opcodes)

    def wrap(self, opcode: Any) -> Callable[[Any], None]:
        name = getattr(opcode, "__wrapped__", opcode).mnemonic
        name = RENAMED.get(name, name)

        def run(computation: Any) -> None:
            if name == "STOP" and is_past_the_end(computation):
                opcode(computation=computation)
                return
            self.count += 1
            if self.limit and self.count > self.limit:
                raise LimitReached("too many steps")
            step = self.record(name, computation) if self.wanted else None
            gas = computation.get_gas_remaining()
            try:
                opcode(computation=computation)
            finally:
                if step and name not in CALLS:
                    step["gasCost"] = hex(gas - computation.get_gas_remaining())
            computation.next_pc = computation.code.program_counter

        return run

    def record(self, name: str, computation: Any) -> Json:
        stack = computation._stack.values[-STACK_SHOWN:]
        step = {
            "depth": computation.msg.depth + 1,
            "pc": next_pc(computation),
            "opName": name,
            "gas": hex(computation.get_gas_remaining()),
            "gasCost": None,
            "memSize": len(computation._memory),
            "stack": [hex(to_int(word)) for word in stack],
        }
        self.steps.append(step)
        self.last_of_frame[computation] = step
        return step

    def attach(self, gas_used: int) -> None:
        usage = {"gas": gas_used} | ({"steps": self.count} if self.count else {})
        self.context.attached["usage"] = usage
        if not self.wanted:
            return
        for computation, step in self.last_of_frame.items():
            if computation.is_error and not isinstance(computation.error, Revert):
                step.update(gasCost=None, error="halt")
        self.context.attached["trace"] = [
            {key: value for key, value in step.items() if value is not None}
            for step in self.steps
        ]


def next_pc(computation: Any) -> int:
    """Where the last step left off: py-evm's own counter has already moved on."""
    return getattr(computation, "next_pc", 0)


def is_past_the_end(computation: Any) -> bool:
    return next_pc(computation) >= len(computation.code)
