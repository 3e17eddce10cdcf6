"""A scriptable, misbehaving adapter: `puppet.py ID [OPTIONS]`, where OPTIONS is a JSON object.

The input says what to do. Under `by`, it can say something else for each ID. With no orders, the
input itself is the output.

  output: V          answer V                    raw: TEXT       answer with this JSON text
  reject: DATA       error 1 with this data      error: CODE     any other error
  result: {...}      more members of the result  line: TEXT      this line, with @ for the id
  exit: CODE         exit                        exit_once: F    exit unless the file F exists
  signal: N          die by this signal          hang: true      never answer
  sleep: SECONDS     first sleep                 stderr: [S, N]  first write S to stderr N times
  noise: TEXT        first print this line       orphan: true    first start a child that holds stdout
  size: N            answer N letters            endless: true   write one line for ever
  show: WHAT         answer with the "pid", the "request" line, the "params", a "random" number,
                     or the "count" of requests so far
  poison: true       from now on, wrap each output as {"poisoned": ...}
  touch: F           first create the file F

  OPTIONS: hello (more members of the handshake), banner, ending (of each line), prefix (of the
  first line), start_cpu (seconds), stubborn (ignores EOF and SIGTERM), deaf_after (requests),
  last_words (on stderr, 1.5 seconds after EOF, before it exits with 23), alone (it fails to start while
  another runs).

It appends its pid to `pids`, and each request to `requests-ID`, in the current folder.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

NAME = sys.argv[1]
OPTIONS = json.loads(sys.argv[2]) if len(sys.argv) > 2 else {}
STATE = {"count": 0, "poisoned": False}


def append(name, text):
    with open(name, "a", encoding="utf-8") as file:
        file.write(text)


def say(text):
    line = text + OPTIONS.get("ending", "\n")
    sys.stdout.buffer.write(line.encode("utf-8", "surrogateescape"))
    sys.stdout.buffer.flush()


def forever():
    while True:
        time.sleep(1)


def misbehave(orders):
    if "touch" in orders:
        Path(orders["touch"]).touch()
    time.sleep(orders.get("sleep", 0))
    if "stderr" in orders:
        text, times = orders["stderr"]
        print(text * times, file=sys.stderr, flush=True)
    if "noise" in orders:
        say(orders["noise"])
    if orders.get("orphan"):
        sleeper = [sys.executable, "-S", "-c", "import time; time.sleep(600)"]
        append("pids", f"{subprocess.Popen(sleeper, stdout=sys.stdout).pid}\n")
    if "exit_once" in orders and not Path(orders["exit_once"]).exists():
        Path(orders["exit_once"]).touch()
        os._exit(9)
    if "exit" in orders:
        os._exit(orders["exit"])
    if "signal" in orders:
        os.kill(os.getpid(), orders["signal"])
    if orders.get("hang"):
        forever()
    while orders.get("endless"):
        sys.stdout.buffer.write(b"x" * 65536)


def output_text(orders, given, request, line):
    shown = {
        "pid": os.getpid(),
        "request": line.strip(),
        "params": request["params"],
        "random": os.urandom(8).hex(),
        "count": STATE["count"],
    }
    if "raw" in orders:
        return orders["raw"]
    if "size" in orders:
        return json.dumps("x" * orders["size"])
    output = shown[orders["show"]] if "show" in orders else orders.get("output", given)
    return json.dumps({"poisoned": output} if STATE["poisoned"] else output)


def reply(request, line):
    given = request["params"]["input"]
    orders = given if isinstance(given, dict) else {}
    orders = orders.get("by", {}).get(NAME, orders)
    misbehave(orders)
    head = f'{{"jsonrpc":"2.0","id":{request["id"]},'
    if "line" in orders:
        return orders["line"].replace("@", str(request["id"]))
    if "reject" in orders or "error" in orders:
        code, data = orders.get("error", 1), orders.get("reject")
        error = {"code": code, "message": f"{NAME} says no", "data": data}
        return head + f'"error":{json.dumps(error)}}}'
    text = output_text(orders, given, request, line)
    STATE["poisoned"] |= orders.get("poison", False)
    more = "".join(
        f',"{k}":{json.dumps(v)}' for k, v in orders.get("result", {}).items()
    )
    return head + f'"result":{{"output":{text}{more}}}}}'


def main():
    sys.setrecursionlimit(10_000)
    append("pids", f"{os.getpid()}\n")
    if OPTIONS.get("stubborn"):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if OPTIONS.get("alone"):
        import fcntl

        fcntl.flock(os.open("lock", os.O_CREAT), fcntl.LOCK_EX | fcntl.LOCK_NB)
    while time.process_time() < OPTIONS.get("start_cpu", 0):
        pass
    if "banner" in OPTIONS:
        say(OPTIONS["banner"])
    for line in sys.stdin:
        request = json.loads(line)
        if request["method"] == "initialize":
            hello = {
                "protocol": 1,
                "name": "puppet",
                "version": "1",
                "language": "python",
            }
            hello.update(OPTIONS.get("hello", {}))
            message = {"jsonrpc": "2.0", "id": request["id"], "result": hello}
            say(OPTIONS.get("prefix", "") + json.dumps(message))
            continue
        append(f"requests-{NAME}", line)
        STATE["count"] += 1
        say(reply(request, line))
        if STATE["count"] == OPTIONS.get("deaf_after"):
            forever()
    if OPTIONS.get("stubborn"):
        forever()
    if "last_words" in OPTIONS:
        time.sleep(1.5)
        print(OPTIONS["last_words"], file=sys.stderr)
        sys.exit(23)


main()
