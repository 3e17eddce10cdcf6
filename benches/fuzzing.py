"""What `fuzz` finds with feedback, beside `--blind` in the same time.

The two run at once, so that they meet the same load. $FUZZ_SECONDS is the length of a run.
"""

import json
import os
import re
import statistics
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from measure import row, spread
from project import ROOT
from rivals import CORPORA

SECONDS = int(os.environ.get("FUZZ_SECONDS", "60"))
SEEDS = range(1, 6)
TARGETS = {
    "toml-test": "toml.decode",
    "jsonpath": "jsonpath.query",
    "purl": "purl.parse",
    "gherkin": "gherkin.parse",
}

Report = dict[str, Any]


def fuzz(config: Path, target: str, flags: Sequence[str]) -> Report:
    command = ["orchestrator", "--config", str(config), "fuzz", target, "--json"]
    command += ["--no-save", f"--time={SECONDS}s", "--timeout=2s", *flags]
    environment = {**os.environ, "CORPUS": str(CORPORA / config.parent.name)}
    done = subprocess.run(
        command, env=environment, capture_output=True, text=True, check=False
    )
    if done.returncode not in (0, 1):
        sys.exit(f"{command} exited with {done.returncode}:\n{done.stderr[-2000:]}")
    report: Report = json.loads(done.stdout)["targets"][0]
    return report


def both_ways(config: Path, target: str, folder: Path) -> list[list[Report]]:
    """For each seed, the run with feedback from an empty pool, and the blind one."""

    def run(flags: Sequence[str]) -> Report:
        return fuzz(config, target, flags)

    modes = (f"--pool={folder}", "--blind")
    with ThreadPoolExecutor(len(modes)) as threads:
        return [
            list(threads.map(run, [(f"--seed={seed}", mode) for mode in modes]))
            for seed in SEEDS
        ]


def compare(
    work: str, runs: list[list[Report]], goal: str, score: Callable[[Report], int]
) -> None:
    def medians(of: Callable[[Report], int]) -> str:
        sides = (statistics.median(map(of, side)) for side in zip(*runs, strict=True))
        return " beside ".join(f"{side:,.0f}" for side in sides)

    ratios = [score(ours) / max(1, score(blind)) for ours, blind in runs]
    detail = (
        f"{medians(score)}, from {medians(lambda run: run['inputs'])} inputs "
        f"with {medians(lambda run: run['behaviours'])} behaviours"
    )
    row(f"{work}, {SECONDS} s", "`--blind`", goal, spread(ratios), detail)


def causes(report: Report) -> int:
    """New findings, and the saved and known ones that the run met again."""
    return sum(finding["status"] != "unstable" for finding in report["findings"])


def examples(folder: Path, _pairs: int) -> None:
    for name, target in TARGETS.items():
        if not (CORPORA / name).is_dir():
            row(name, "", "", "not measured", "its corpus is not in `$CORPORA`")
            continue
        runs = both_ways(ROOT / "examples" / name / "Config.toml", target, folder)
        compare(f"causes in {name}", runs, "3x", causes)


def planted(folder: Path, _pairs: int) -> None:
    parser = [sys.executable, "-B", str(ROOT / "benches/peers/planted_parser.py")]
    entries = (
        f'[[implementation]]\nid = "{name}"\ncommand = {json.dumps([*parser, name])}\n'
        f"env.PYTHONPATH = {json.dumps(str(ROOT / 'adapters/python'))}\n"
        for name in ("sound", "buggy")
    )
    (folder / "Config.toml").write_text("".join(entries))
    # The cases have the words that no rejection names, but in no order that the parser wants.
    texts = ["named 1", "staged 1", "silent 1", "white black blue green red"]
    texts += ["down west east south north"]
    vectors = [{"id": str(at), "input": text} for at, text in enumerate(texts)]
    (folder / "vectors").mkdir()
    (folder / "vectors/parse.json").write_text(json.dumps({"vectors": vectors}))
    runs = both_ways(folder / "Config.toml", "parse", folder)

    def bugs(verb: str) -> Callable[[Report], int]:
        pattern = re.compile(f"behind the [a-z]+ word of {verb.upper()}")
        return lambda report: len(set(pattern.findall(json.dumps(report))))

    for verb in ("named", "staged", "silent"):
        compare(f"planted bugs of 5, {verb}", runs, "", bugs(verb))
