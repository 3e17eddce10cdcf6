"""Speaks the orchestrator's protocol: JSON-RPC 2.0, one message a line.

Copy this file unchanged, and call `serve` with a table of handlers.
"""

import json
import os
import sys
import traceback
from collections.abc import Callable, Mapping
from typing import Any

Json = Any


class Refusal(Exception):
    """An answer other than an output. Any other exception counts as a crash."""

    def __init__(self, rpc_code: int, message: object, **data: Json) -> None:
        super().__init__(message)
        given = {key: value for key, value in data.items() if value is not None}
        self.error = {"code": rpc_code, "message": str(message), "data": given}


class Rejection(Refusal):
    """The implementation refused the input."""

    def __init__(
        self, message: object, name: str | None = None, code: int | None = None
    ) -> None:
        super().__init__(1, message, name=name, code=code)


class Unsupported(Refusal):
    """The implementation lacks what this input needs."""

    def __init__(self, message: object) -> None:
        super().__init__(2, message)


class LimitReached(Refusal):
    """The work went past one of `Context.limits`."""

    def __init__(self, message: object) -> None:
        super().__init__(3, message)


class Context:
    """What a handler may know besides its input."""

    __slots__ = ("_params", "attached", "method", "state")

    def __init__(self, method: str, params: Json, state: dict[str, Any]) -> None:
        self._params = params
        self.method = method
        self.state = state
        """Kept from one step of a session to the next."""
        self.attached: dict[str, Json] = {}
        """Sent beside the output, and never compared: `usage`, `trace`, `meta`."""

    @property
    def limits(self) -> dict[str, int]:
        """The most `steps` and `gas` to spend; a missing key is no limit."""
        return dict(self._params.get("limits") or {})

    @property
    def trace_wanted(self) -> bool:
        return bool(self._params.get("trace"))

    @property
    def session(self) -> Json:
        return self._params.get("session")

    @property
    def session_end(self) -> bool:
        return bool(self._params.get("session_end"))


Handler = Callable[[Json, Context], Json]

_decode = json.JSONDecoder().decode
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


def serve(
    name: str,
    version: str,
    methods: Mapping[str, Handler],
    *,
    tier: str | None = None,
    meta: Json = None,
) -> None:
    """Answers requests until stdin closes."""
    handlers: dict[str, Handler] = {"echo": lambda value, _: value, **methods}
    hello = {
        "protocol": 1,
        "name": name,
        "version": version,
        "language": "python",
        "methods": list(handlers),
        **({"tier": tier} if tier else {}),
        **({"meta": meta} if meta else {}),
    }
    session = None
    state: dict[str, Any] = {}

    # Keep the real stdout to ourselves, so that stray prints go to stderr.
    wire = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout = sys.stderr

    for line in sys.stdin.buffer:
        request = _decode(line.decode())
        method, params = request["method"], request.get("params", {})
        if session is None or session != params.get("session"):
            session, state = params.get("session"), {}
        try:
            if method in handlers:
                context = Context(method, params, state)
                output = handlers[method](params["input"], context)
                body = '"result":' + _encode({"output": output, **context.attached})
            elif method == "initialize":
                body = '"result":' + _encode(hello)
            else:
                raise Refusal(-32601, f"no method {method}")
        except Refusal as refusal:
            body = '"error":' + _encode(refusal.error)
        except Exception as error:  # noqa: BLE001
            traceback.print_exc()
            body = '"error":' + _encode({"code": -32603, "message": repr(error)})
        if params.get("session_end"):
            session = None
        wire.write(f'{{"jsonrpc":"2.0","id":{request["id"]},{body}}}\n'.encode())
        wire.flush()
