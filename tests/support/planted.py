"""An adapter with a planted bug: `planted.py ID [BUG]`, where BUG is a Python expression.

It answers `x`, its input, unless BUG gives something other than None, which is then the output.
BUG may call `reject()`, `hang()` or `exit()`, and read `seen`, the earlier inputs of this process.
With the ID `generator`, `x` is a generator's request and `method` its method.
Each input is appended to `inputs-ID`.
"""

import json
import os
import sys
import time

NAME = sys.argv[1]
BUG = compile(sys.argv[2] if len(sys.argv) > 2 else "None", "bug", "eval")


class Refusal(Exception):
    pass


def reject(code=1, message=""):
    raise Refusal(code, message)


def answer(request, seen):
    if request["method"] == "initialize":
        return {
            "result": {
                "protocol": 1,
                "name": "planted",
                "version": "1",
                "language": "python",
            }
        }
    given = request["params"]["input"]
    with open(f"inputs-{NAME}", "a", encoding="utf-8") as file:
        file.write(json.dumps(given) + "\n")
    names = {
        "x": given,
        "method": request["method"],
        "seen": seen,
        "reject": reject,
        "os": os,
    }
    names |= {"hang": lambda: time.sleep(3600), "exit": lambda: os._exit(3)}
    try:
        output = eval(BUG, names)
    except Exception as error:  # noqa: BLE001
        code, message = error.args if isinstance(error, Refusal) else (-32603, "")
        return {"error": {"code": code, "message": message or repr(error)}}
    finally:
        seen.append(given)
    return {"result": {"output": given if output is None else output}}


def main():
    seen = []
    for line in sys.stdin:
        request = json.loads(line)
        reply = {"jsonrpc": "2.0", "id": request["id"], **answer(request, seen)}
        print(json.dumps(reply), flush=True)


main()
