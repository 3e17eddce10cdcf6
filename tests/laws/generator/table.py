"""An adapter that looks its replies up: `table.py FILE`.

FILE has the `methods` of the handshake, and under `replies` two for each method. The input
picks one of the two, so a reply depends on what an earlier step or a suite put there. The
expected value and the case's digest do not, so a test can change an answer and nothing else.
"""

import json
import os
import sys
import time
import zlib

with open(sys.argv[1], encoding="utf-8") as file:
    TABLE = json.load(file)


def merged(own, extra):
    if not (isinstance(own, dict) and isinstance(extra, dict)):
        return extra
    return own | {key: merged(own.get(key), value) for key, value in extra.items()}


def misbehave(fault, request):
    if fault == "exit-once":
        mark = f"exited-{os.path.basename(sys.argv[1])}-{request['method']}"
        if not os.path.exists(mark):
            open(mark, "w", encoding="utf-8").close()
            os._exit(9)
    elif fault == "exit":
        os._exit(3)
    elif fault == "exit-0":
        os._exit(0)
    elif fault == "kill":
        os.kill(os.getpid(), 9)
    elif fault == "hang":
        time.sleep(600)
    elif fault == "noise":
        print("a line of logging")
    elif fault == "cut":
        return '{"jsonrpc":"2.0","id":'
    elif fault == "no-id":
        return '{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"what?"}}'
    return None


def answer(request):
    if request["method"] == "initialize":
        return {"result": {"protocol": 1, "methods": TABLE["methods"]}}
    given = merged(request["params"]["input"], TABLE["merge"])
    pick = given.get("w", 0) + given.get("options", {}).get("fold", 0)
    reply = TABLE["replies"][request["method"]][int(pick) % 2]
    if "result" in reply:
        reply["result"]["meta"] = zlib.crc32(json.dumps(given, sort_keys=True).encode())
    return reply


with open("pids", "a", encoding="utf-8") as file:
    file.write(f"{os.getpid()}\n")
for line in sys.stdin:
    request = json.loads(line)
    broken = misbehave(TABLE["faults"].get(request["method"]), request)
    message = {"jsonrpc": "2.0", "id": request["id"], **answer(request)}
    print(broken or json.dumps(message, separators=(",", ":")), flush=True)
    if broken:
        # This process is about to be killed, so the one exit is kept for another.
        TABLE["faults"] = {m: f for m, f in TABLE["faults"].items() if f != "exit-once"}
