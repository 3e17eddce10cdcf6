"""Throwaway projects on the repository's own adapters."""

import hashlib
import json
import os
import sys
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from measure import Usage, Word, run

ROOT = Path(__file__).resolve().parent.parent
BINARY = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release/orchestrator"
EARLIER = ROOT / ".tools/first-release/target/release/orchestrator"
VECTORS_A_FILE = 1000

Json = Any


def orchestrator(
    folder: Path,
    says: str,
    *arguments: Word,
    codes: Sequence[int] = (0,),
    binary: Path = BINARY,
) -> Usage:
    """Runs it in `folder`. It must print `says`, so that a run that did less is not timed."""
    usage = run([binary, *arguments], folder, folder / "ours.out", codes=codes)
    if says not in usage.output.read_text():
        sys.exit(f"no {says!r} in:\n{usage.output.read_text()[-2000:]}")
    return usage


def adapters(ids: Sequence[str] | None = None) -> list[Json]:
    """The built-in implementations, which are already built."""
    config = tomllib.loads((ROOT / "Config.toml").read_text())
    return [
        {"id": it["id"], "cwd": str(ROOT / it["cwd"]), "command": it["command"]}
        for it in config["implementation"]
        if ids is None or it["id"] in ids
    ]


def table(name: str, keys: Json) -> str:
    """A TOML table of strings and lists, which TOML spells as JSON does."""
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    return f"[[{name}]]\n{''.join(lines)}"


def sha256_vector(number: int) -> Json:
    message = hashlib.sha256(str(number).encode()).digest()
    expected = {"hex": hashlib.sha256(message).hexdigest()}
    return {"id": f"v{number}", "input": {"hex": message.hex()}, "expected": expected}


def write_vectors(folder: Path, name: str, method: str, vectors: list[Json]) -> None:
    (folder / "vectors").mkdir(parents=True, exist_ok=True)
    text = json.dumps({"method": method, "vectors": vectors}, indent=2)
    (folder / f"vectors/{name}.json").write_text(text)


def sha256_project(folder: Path, count: int, implementations: list[Json]) -> None:
    for start in range(0, count, VECTORS_A_FILE):
        vectors = [sha256_vector(start + at) for at in range(VECTORS_A_FILE)]
        write_vectors(folder, f"f{start // VECTORS_A_FILE:04}", "hash.sha256", vectors)
    tables = (table("implementation", keys) for keys in implementations)
    (folder / "Config.toml").write_text("".join(tables))


def write_requests(folder: Path) -> Path:
    """The lines that a run of the project sends to each adapter, as a file."""

    def calls() -> Iterable[tuple[str, Json]]:
        yield "initialize", {"protocol": 1}
        for path in sorted((folder / "vectors").iterdir()):
            file = json.loads(path.read_text())
            for vector in file["vectors"]:
                yield file["method"], {"input": vector["input"]}

    with (folder / "requests").open("w") as out:
        for number, (method, params) in enumerate(calls()):
            line = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            print(json.dumps(line, separators=(",", ":")), file=out)
    return folder / "requests"
