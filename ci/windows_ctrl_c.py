"""Presses Ctrl-C in a terminal in which the Windows build waits for a case that hangs.

It is no Rust test, since under Wine only a real terminal can send that.
"""

import json
import os
import pty
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

PUPPET = Path(__file__).resolve().parent.parent / "tests/support/puppet.py"
BINARY = Path(sys.argv[1]).resolve()

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    command = json.dumps(["python", "-S", str(PUPPET), "hangs"])
    entry = f"[[implementation]]\nid = 'a'\ntimeout = '5m'\ncommand = {command}"
    Path("Config.toml").write_text(entry)
    Path("vectors").mkdir()
    case = {"id": "x", "input": {"touch": "reached", "hang": True}, "expected": 1}
    Path("vectors/t.json").write_text(json.dumps({"vectors": [case]}))

    child, terminal = pty.fork()
    if child == 0:
        os.execvp("wine", ["wine", str(BINARY), "--report"])
    while not Path("reached").exists():
        os.read(terminal, 4096)
    os.write(terminal, b"\x03")
    with suppress(OSError):
        while os.read(terminal, 4096):
            pass
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    time.sleep(1)

    if code != 130:
        sys.exit(f"Ctrl-C gave exit {code}, not 130")
    if json.loads(Path("report/report.json").read_text())["complete"]:
        sys.exit("the report is not marked incomplete")
    if subprocess.run(["pgrep", "-f", "puppet.py hangs"], check=False).returncode != 1:
        sys.exit("the adapter is still running")
    print("Ctrl-C ended the run, with its report written and no process left.")
