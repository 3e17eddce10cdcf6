"""Runs a scenario's entry with the `cellc` that CELLC names: backend.py simulator|ckb-vm"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from protocol import Context, Json, Refusal, Unsupported, serve

MANIFEST = '[package]\nname = "scenario"\nversion = "0.0.0"\n'
# Strings and comments match too, so that no name is found inside one.
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|//[^\n]*|/\*.*?\*/|\w+', re.DOTALL)


class CellcFailed(Exception):
    """With the message of its first diagnostic."""


class RuntimeErrorCode(Exception):
    """With the code or the name of the registered error that ended the entry."""


def cellc(package: str, *arguments: str) -> Json:
    command = [os.environ["CELLC"], *arguments, "--json"]
    done = subprocess.run(command, cwd=package, stdout=subprocess.PIPE, check=False)
    printed = json.loads(done.stdout)
    if done.returncode != 0:
        raise CellcFailed(printed["diagnostics"][0]["message"])
    return printed


def as_main(source: str, entry: str) -> str:
    """`cellc run` takes no entry and starts at `main`, so the two swap names."""
    swapped = {"main": entry, entry: "main"}
    return TOKEN.sub(lambda token: swapped.get(token[0], token[0]), source)


def within(spent: int, most: int, unit: str) -> None:
    if spent > most:
        raise OverflowError(f"took {spent} {unit}, and the scenario allows {most}")


def simulate(package: str, limits: Json) -> Json:
    ran = cellc(package, "run", "--simulate")
    within(ran["steps"], limits["max_steps"], "steps")
    # The status is `ok` whatever happened: only the trace shows a failed `require`.
    for event in ran["trace"]:
        if event.startswith("  assert!(false,"):
            raise RuntimeErrorCode("assertion-failed")
        if event.startswith("  assert!(") and not event.startswith("  assert!(true,"):
            raise Unsupported(f"the simulator cannot decide {event.strip()}")
    return {"status": "pass", "result": ran["result"]}


def execute(package: str, limits: Json) -> Json:
    try:
        ran = cellc(package, "run")
    except CellcFailed as failure:
        if exited := re.fullmatch(r"cellc run exited with code (\d+)", str(failure)):
            raise RuntimeErrorCode(int(exited[1])) from failure
        raise
    # It does so by itself where any entry has parameters, or the program needs a chain.
    if ran["mode"] != "ckb-vm":
        raise Unsupported("cellc fell back to its simulator, so no VM ran")
    within(ran["cycles"], limits["max_cycles"], "cycles")
    return {"status": "pass"}


def run(step: Json, context: Context) -> Json:
    entry = step["entry"]
    if entry["kind"] != "action" or entry["args"]:
        raise Unsupported("`cellc run` starts only an action, with no arguments")
    with TemporaryDirectory() as package:
        Path(package, "Cell.toml").write_text(MANIFEST)
        Path(package, "src").mkdir()
        source = as_main(step["source"]["text"], entry["name"])
        Path(package, "src/main.cell").write_bytes(source.encode())
        built = cellc(package, "metadata", "--target", "riscv64-elf")
        # Without a `main`, cellc would run some other action.
        mains = [action for action in built["actions"] if action["name"] == "main"]
        if not mains or mains[0]["params"]:
            raise LookupError(f"no action {entry['name']} without parameters")
        meta = context.attached["meta"] = {"artifact_hash": built["artifact_hash"]}
        try:
            return backend(package, step["limits"])
        except RuntimeErrorCode as ended:
            for error in built["constraints"]["runtime_errors"]:
                name, code = error["name"], error["code"]
                if ended.args[0] in (name, code):
                    raise Refusal(1, name, name=name, code=code, meta=meta) from ended
            raise


backend, tier = {
    "simulator": (simulate, "development-non-consensus"),
    "ckb-vm": (execute, "authoritative-runtime"),
}[sys.argv[1]]
about = subprocess.check_output([os.environ["CELLC"], "--version"], text=True)
version = about.split()[-1]
serve("cellc", version, {"cellscript.run": run}, tier=tier, meta={"cellc": version})
