#!/usr/bin/env python3
"""Prints what `cellc` does, for a program that says in words how it ends."""

import json
import sys
from pathlib import Path

if sys.argv[1] == "--version":
    print("cellc 9.9")
    sys.exit()

source = Path("src/main.cell").read_text(encoding="utf-8")
fails = "action main() fails" in source
simulated = "--simulate" in sys.argv or "with parameters" in source
printed: dict[str, object]
if sys.argv[1] == "metadata":
    errors = [{"code": 3, "name": "assertion-failed"}]
    printed = {
        "actions": [{"name": "main", "params": []}] * ("action main" in source),
        "artifact_hash": "ab",
        "constraints": {"runtime_errors": errors},
    }
elif simulated:
    trace = ['  assert!(false, "require failed")'] * fails
    printed = {"mode": "simulate", "steps": 2, "result": "()", "trace": trace}
elif fails:
    print(json.dumps({"diagnostics": [{"message": "cellc run exited with code 3"}]}))
    sys.exit(1)
else:
    printed = {"mode": "ckb-vm", "cycles": 2}
print(json.dumps({"status": "ok", **printed}))
