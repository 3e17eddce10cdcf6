"""The orchestrator beside other runners, on the same libraries. These need the public corpora."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from measure import Usage, pairs, row, run, spread, walls
from project import BINARY, ROOT, orchestrator, table

CORPORA = ROOT / os.environ.get("CORPORA", "../shared/corpora")
TOOLS = ROOT / ".tools"
PEERS = ROOT / "benches/peers"
SMALL_SCRIPT_BYTES = 2000
# Python's `re` raises on patterns in these, which ends Bowtie's whole run.
FATAL_TO_BOWTIE = ["pattern.json", "patternProperties.json"]


def prepare(name: str) -> Path | None:
    """Builds an example's Python adapter and gives its folder, if its corpus is there."""
    if not (CORPORA / name).is_dir():
        row(name, "", "", "not measured", "its corpus is not in `$CORPORA`")
        return None
    example = ROOT / "examples" / name
    os.environ["CORPUS"] = str(CORPORA / name)
    os.environ["PYTHONPATH"] = f"{ROOT / 'adapters/python'}:{example / 'python'}"
    doctor = [str(BINARY), "doctor", "--impl", "python"]
    home = example / "sample" if (example / "sample").is_dir() else example
    subprocess.run(doctor, cwd=home, check=True, stdout=subprocess.DEVNULL)
    return example


def faster(measured: list[tuple[Usage, Usage]]) -> str:
    ratios = [theirs.wall / ours.wall for ours, theirs in measured]
    return spread(ratios, "x faster", 1)


def toml_test(folder: Path, count: int) -> None:
    if not (example := prepare("toml-test")):
        return
    ours = ["--config", str(example / "Config.toml"), "--impl", "python"]
    decoder = f"{sys.executable} {PEERS / 'toml_decoder.py'}"
    theirs = [str(TOOLS / "bin/toml-test"), "test", "-json", "-decoder", decoder]
    measured = pairs(
        count,
        lambda: orchestrator(folder, "707 passed", *ours, "--filter", "*valid*"),
        lambda: run(theirs, folder, folder / "theirs.out", codes=(0, 1)),
    )
    counts = json.loads(measured[0][1].output.read_text())
    passed, failed = (
        counts[f"{result}_valid"] + counts[f"{result}_invalid"]
        for result in ("passed", "failed")
    )
    row(
        "toml-test's 709 cases on `tomllib`",
        "its own runner, on every core",
        "50x faster",
        faster(measured),
        f"{walls(measured)}; it passes {passed} of its own {passed + failed} cases",
    )


def json_schema(folder: Path, count: int) -> None:
    if not (example := prepare("json-schema")):
        return
    suite = folder / "tests/draft2020-12"
    left_out = shutil.ignore_patterns(*FATAL_TO_BOWTIE)
    shutil.copytree(CORPORA / "json-schema/tests/draft2020-12", suite, ignore=left_out)
    suite.chmod(0o755)
    os.environ["CORPUS"] = str(folder)
    groups = (json.loads(file.read_text()) for file in suite.iterdir())
    tests = sum(len(group["tests"]) for file in groups for group in file)
    bowtie = TOOLS / "bowtie/bin/bowtie"
    theirs = [str(bowtie), "suite", "-i", "direct:python-jsonschema", str(suite)]
    corpus = (example / "Config.toml").read_text().split("[[implementation]]")[0]
    python = str(example / "python/.venv/bin/python")

    def beside_bowtie(work: str, adapter: Path) -> None:
        implementation = {"id": "python", "command": [python, str(adapter)]}
        config = corpus + table("implementation", implementation)
        (folder / "Config.toml").write_text(config)
        measured = pairs(
            count,
            lambda: orchestrator(folder, f"{tests} passed"),
            lambda: run(theirs, folder, folder / "theirs.out"),
        )
        beside = "Bowtie, connected directly"
        row(work, beside, "10x faster", faster(measured), walls(measured))

    beside_bowtie(
        f"{tests:,} tests of the JSON Schema suite on Python's `jsonschema`",
        PEERS / "json_schema_unchecked.py",
    )
    beside_bowtie(
        "the same with the example's adapter, which also checks each schema",
        example / "python/main.py",
    )


def runar(folder: Path, count: int) -> None:
    if not (example := prepare("runar")):
        return
    fixtures = CORPORA / "runar/conformance/tests"
    scripts = fixtures.glob("*/expected-script.hex")
    small = [s.parent.name for s in scripts if s.stat().st_size < SMALL_SCRIPT_BYTES]
    python = str(example / "python/.venv/bin/python")
    adapter = [python, str(example / "python/main.py")]
    once = json.dumps([python, str(PEERS / "runar_once.py")])
    (folder / "Config.toml").write_text(
        "recheck = 0\n"
        + table("corpus", {"path": str(fixtures), "format": "runar"})
        + table("suite", {"id": "default", "allow_tests": small})
        + table("implementation", {"id": "adapter", "command": adapter})
        + table("implementation", {"id": "exec"})
        + f'exec."runar.compile" = {{ command = {once}, stdin = "", '
        + 'stdin_as = "json", stdout_as = "json", reject_codes = [65] }\n'
    )

    def on(implementation: str, says: str) -> Usage:
        arguments = ["--impl", implementation, "--jobs", "1"]
        return orchestrator(folder, says, *arguments, codes=(0, 1))

    summary = on("adapter", "passed").output.read_text().split("FAILED  ")[-1]
    tally = summary.split(" (")[0]
    measured = pairs(count, lambda: on("adapter", tally), lambda: on("exec", tally))
    row(
        f"Rúnar's small fixtures, {tally.split(':')[0]}, on its Python compiler",
        "a process for each case, through `exec`",
        "none",
        faster(measured),
        walls(measured),
    )
