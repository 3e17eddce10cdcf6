#!/usr/bin/env python3
"""Holds the seven protocol files to the guarantees of docs/adapters.md.

Makes a project with `orchestrator new-adapter`, puts handlers/ in the place of the starters,
and runs vectors/. A crash can never be an expected value, so the vectors have two keys more:

  x-crash   the answer is a crash whose message has one of these texts, and the adapter lives on
  x-except  the languages `in` it do otherwise, because of a `limit` of theirs: a `crash` as
            above, an `exit` that is blamed on this case, or the situation is `absent`
"""

import argparse
import json
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ADAPTERS = HERE.parents[1] / "adapters"

# The handlers, and the files that are under test, from an adapter's folder.
LANGUAGES = {
    "typescript": ["handlers.ts", "protocol.ts"],
    "go": ["handlers.go", "protocol/protocol.go"],
    "python": ["handlers.py", "protocol.py"],
    "zig": ["handlers.zig", "protocol.zig"],
    "ruby": ["handlers.rb", "protocol.rb"],
    "java": ["src/Handlers.java", "src/Protocol.java"],
    "rust": ["handlers.rs", "protocol.rs", "exact.rs"],
}
ENDED = re.compile(r"exited with code|killed by")


def orchestrator(project: Path, *arguments: str) -> str:
    command = ["orchestrator", *arguments]
    done = subprocess.run(command, cwd=project, capture_output=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{done.stderr.decode()}\n{command} exited with {done.returncode}")
    return done.stdout.decode()


def prepare(project: Path, languages: list[str]) -> None:
    if not (project / "Config.toml").exists():
        project.mkdir(parents=True, exist_ok=True)
        orchestrator(project, "init")
    shutil.rmtree(project / "vectors")
    shutil.copytree(HERE / "vectors", project / "vectors")
    for language in languages:
        folder = project / "adapters" / language
        if not folder.exists():
            orchestrator(project, "new-adapter", language)
        handlers, *tested = LANGUAGES[language]
        shutil.copy2(HERE / "handlers" / Path(handlers).name, folder / handlers)
        for name in tested:
            shutil.copy2(ADAPTERS / language / name, folder / name)


def vectors() -> Iterator[tuple[str, Any]]:
    for path in sorted((HERE / "vectors").glob("*.json")):
        for vector in json.loads(path.read_bytes())["vectors"]:
            yield f"{path.stem}/{vector['id']}", vector


def holds(rule: Any, answer: Any) -> bool:
    if rule.get("absent"):
        return bool(answer["kind"] == "unsupported")
    texts = rule.get("exit") or rule.get("crash")
    if not texts:
        return bool(answer["status"] == "passed")
    message = answer.get("message", "")
    ended = bool(ENDED.search(message))
    said = message + (answer.get("stderr", "") if ended else "")
    named = any(text.lower() in said.lower() for text in texts)
    return answer["kind"] == "crash" and ended == ("exit" in rule) and named


def check_answers(report: Any, language: str) -> Iterator[str]:
    results = {result["id"]: result for result in report["results"]}
    for name, vector in vectors():
        rules = [rule for rule in vector.get("x-except", []) if language in rule["in"]]
        if not all(rule.get("limit") for rule in rules):
            yield f"{name}: an exception names no limit of the language"
        rule = rules[0] if rules else {"crash": vector.get("x-crash")}
        answer = results[name]["implementations"][language]
        if not holds(rule, answer):
            yield f"{name}: wanted {rule}, and got {answer.get('preview')}"
    for fault in report.get("faults", []):
        if fault["implementation"] == language:
            yield f"a fault of the run: {fault}"


def check_exit(project: Path, language: str) -> Iterator[str]:
    """Work that is left running holds no exit back. The wire is a socket, as under Node or ssh."""
    config = tomllib.loads((project / "Config.toml").read_text())
    entry = next(one for one in config["implementation"] if one["id"] == language)
    request = {"jsonrpc": "2.0", "id": 1, "method": "linger", "params": {"input": None}}
    ours, theirs = socket.socketpair()
    with ours:
        ours.sendall(json.dumps(request).encode() + b"\n")
        ours.shutdown(socket.SHUT_WR)
        with theirs:
            done = subprocess.run(
                entry["command"],
                cwd=project / entry["cwd"],
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                stderr=subprocess.PIPE,
                timeout=60,
                check=False,
            )
        replies = ours.makefile("rb").read()
    if done.returncode != 0 or b'"output":true' not in replies:
        yield f"at the end of stdin: exit {done.returncode} after {replies!r} {done.stderr!r}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("languages", nargs="*", default=list(LANGUAGES))
    parser.add_argument("--keep", type=Path, help="a folder that keeps the builds")
    arguments = parser.parse_args()
    languages, failed = arguments.languages, False
    with tempfile.TemporaryDirectory() as scratch:
        project = arguments.keep or Path(scratch)
        prepare(project, languages)
        chosen = ",".join(languages)
        report = json.loads(orchestrator(project, "--impl", chosen, "--json"))
        for language in languages:
            problems = [
                *check_answers(report, language),
                *check_exit(project, language),
            ]
            print(f"{language}: {report['total']} cases, {len(problems)} problems")
            print("".join(f"  {problem}\n" for problem in problems), end="")
            failed |= bool(problems)
    return failed


if __name__ == "__main__":
    sys.exit(main())
