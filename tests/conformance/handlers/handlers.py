import collections
import math
import os
import subprocess
import sys
import threading
import time

from protocol import Rejection, serve

print("loading", end="")


class Unprintable(Exception):
    def __str__(self):
        raise RuntimeError


def throw(error, delay=0.0):
    time.sleep(delay)
    raise error


def recurse(*_):
    return recurse() + 1


def cycle(*_):
    items: list[object] = []
    items.append(items)
    return items


def background(args, _):
    thread = threading.Thread(target=throw, args=(ValueError("boom"), 0.02))
    thread.start()
    if args["wait"]:
        thread.join()
    return True


def linger(*_):
    threading.Thread(target=time.sleep, args=(600,)).start()
    return True


serve(
    "conformance",
    "1",
    {
        "negative-zero": lambda *_: [-0.0],
        "doubles": lambda *_: [0.1, 5e-324, 2e23, sys.float_info.max],
        "64-bits": lambda *_: 2**64 - 1,
        "100-bits": lambda *_: 2**100,
        "nan": lambda *_: {"mean": math.nan},
        "infinity": lambda *_: [-math.inf],
        "not-text": lambda *_: b"\xff",
        "guarded": lambda *_: collections.Counter(count=1),
        "opaque": lambda *_: {"index": {1}},
        "two-surrogates": lambda *_: chr(0xD83D) + chr(0xDE00),
        "cycle": cycle,
        "integer-key": lambda *_: {1: "one"},
        "null-key": lambda *_: {None: "none"},
        "copy": lambda value, _: value,
        "keys": lambda value, _: list(value),
        "integer": lambda args, _: args["n"],
        "double": lambda args, _: str(args["n"]),
        "print": lambda *_: sys.stdout.write("print") == 5,
        "write": lambda *_: os.write(1, b"write") == 5,
        "read": lambda *_: len(sys.stdin.read()),
        "child": lambda script, _: subprocess.call(["sh", "-c", script]) == 0,
        "throw": lambda message, _: throw(ValueError(message)),
        "throw-not-text": lambda *_: throw(ValueError("boom \ud800")),
        "reject-not-text": lambda *_: throw(Rejection("\ud800", name="bad")),
        "throw-other": lambda *_: throw(BaseException("boom")),
        "throw-unprintable": lambda *_: throw(Unprintable()),
        "recurse": recurse,
        "exit": lambda *_: sys.exit(3),
        "background": background,
        "linger": linger,
    },
)
