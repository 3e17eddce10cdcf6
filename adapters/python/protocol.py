"""Speaks the orchestrator's protocol: JSON-RPC 2.0, one message a line.

Copy this file unchanged, and call `serve` with a table of handlers.
"""

import contextlib
import json
import math
import os
import re
import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from typing import Any, BinaryIO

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


def _integer(text: str) -> float:
    return -0.0 if text == "-0" else int(text)


def _float(text: str) -> float:
    if math.isinf(number := float(text)):
        raise ValueError(f"a float cannot hold {text}")
    return number


def _object(members: list[tuple[str, Json]]) -> Json:
    if len(value := dict(members)) < len(members):
        raise ValueError("the input repeats a key")
    return value


_decode = json.JSONDecoder(
    parse_int=_integer, parse_float=_float, object_pairs_hook=_object
).decode
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode
_ID = re.compile(r'"id":\s*(\d+)')
_SURROGATE_PAIR = re.compile(r"[\ud800-\udbff][\udc00-\udfff]")


def _check(value: Json) -> None:
    """Refuses an output that `json` would change, or refuse without naming it."""
    if isinstance(value, str):
        if not value.isascii() and (pair := _SURROGATE_PAIR.search(value)):
            raise ValueError(f"JSON would join the two surrogates {pair[0]!a}")
    elif isinstance(value, dict):
        for key, member in value.items():
            if isinstance(key, bool) or not isinstance(key, (str, int)):
                raise TypeError(f"JSON cannot hold the key {key!r}")
            _check(member)
    elif isinstance(value, (list, tuple)):
        for item in value:
            _check(item)
    elif isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"JSON cannot hold {value}")


def _describe(error: BaseException) -> str:
    if isinstance(error, Refusal):
        with contextlib.suppress(TypeError, ValueError):
            return _encode(error.error)
    traceback.print_exception(error)
    message = "".join(traceback.format_exception_only(error)).strip()
    return _encode({"code": -32603, "message": message})


class _Threads:
    """Fails a case when a thread that it started does."""

    def __init__(self) -> None:
        self.patience = 1.0
        """How many more seconds this process may wait for what handlers leave running."""
        self.older = threading.enumerate()
        self.errors: list[BaseException] = []
        threading.excepthook = self.catch

    def catch(self, failure: threading.ExceptHookArgs) -> None:
        if failure.exc_value is None or failure.exc_type is SystemExit:
            return
        if failure.thread in self.older:
            # It may be anyone's. The orchestrator looks for the case that ends a process.
            traceback.print_exception(failure.exc_value)
            os._exit(1)
        self.errors.append(failure.exc_value)

    def __enter__(self) -> None:
        self.errors = []

    def __exit__(self, *_: object) -> None:
        if threading.enumerate() != self.older:
            start, older = time.monotonic(), set(self.older)
            end = start + min(self.patience, 0.25)
            while time.monotonic() < end and set(threading.enumerate()) - older:
                time.sleep(0.001)
            self.patience -= time.monotonic() - start
            self.older = threading.enumerate()
        if self.errors:
            raise self.errors[0]


def _take_wire() -> tuple[BinaryIO, BinaryIO]:
    """Moves stdin and stdout to descriptors of our own. The library's are empty, and stderr."""
    wire = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as empty:
        os.dup2(empty.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return wire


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
    threads, pid = _Threads(), os.getpid()

    def answer(request: Json) -> Json:
        nonlocal session, state
        method, params = request["method"], request.get("params", {})
        if session is None or session != params.get("session"):
            state = {}
        session = None if params.get("session_end") else params.get("session")
        if method == "initialize":
            return hello
        if method not in handlers:
            raise Refusal(-32601, f"no method {method}")
        context = Context(method, params, state)
        with threads:
            output = handlers[method](params["input"], context)
        _check(output)
        return {"output": output, **context.attached}

    requests, replies = _take_wire()
    replies.write(b"\n")  # Ends a line that the library began as it loaded.
    for line in map(bytes.decode, requests):
        try:
            body = '"result":' + _encode(answer(_decode(line)))
        except BaseException as error:
            if os.getpid() != pid:
                raise  # A fork of the library's is on its way out.
            body = '"error":' + _describe(error)
        number = _ID.split(line, 1)[1]
        replies.write(f'{{"jsonrpc":"2.0","id":{number},{body}}}\n'.encode())
        replies.flush()

    if sum(not thread.daemon for thread in threading.enumerate()) > 1:
        # Python would wait for the library's threads, which may never end.
        deadline = threading.Timer(0.5, os._exit, [0])
        deadline.daemon = True
        deadline.start()
