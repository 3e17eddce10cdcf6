"""What ten times the work costs, in the places where a careless loop would cost a hundred."""

import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from measure import Usage, pairs, row, spread
from project import Json, orchestrator, table, write_vectors

ECHO = table(
    "implementation",
    {
        "id": "echo",
        "command": [sys.executable, "-S", str(Path(__file__).parent / "peers/echo.py")],
        "timeout": "10m",
    },
)

# Writes a project of this size, and gives what to time. That must be fit to run repeatedly.
Work = Callable[[Path, int], Callable[[], Usage]]


def configure(folder: Path, *tables: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "Config.toml").write_text("".join(tables))


def echoes(names: Iterable[str], answer: int = 1) -> list[Json]:
    """Vectors that expect 1, and are answered with `answer`."""
    return [{"id": name, "input": answer, "expected": 1} for name in names]


def numbered(count: int) -> list[str]:
    return [f"v{number}" for number in range(count)]


def record_failures(folder: Path, size: int) -> None:
    write_vectors(folder, "t", "t", echoes(numbered(size), answer=2))
    orchestrator(folder, f"recorded {size}", "--record-known", "--reason", "wrong")


def stale_entries(folder: Path, size: int) -> Callable[[], Usage]:
    configure(folder, ECHO)
    record_failures(folder, size)
    write_vectors(folder, "t", "t", echoes(numbered(size)))
    known = folder / "known-divergences.json"
    recorded = known.read_bytes()

    def drop() -> Usage:
        known.write_bytes(recorded)
        return orchestrator(folder, f"dropped {size}", "--record-known")

    return drop


def skip_tables(folder: Path, size: int) -> Callable[[], Usage]:
    skips = ({"desc": "later", "tests": [f"t/{name}"]} for name in numbered(size))
    configure(folder, ECHO, *(table("skip_test", skip) for skip in skips))
    write_vectors(folder, "t", "t", echoes(numbered(2 * size)))
    return lambda: orchestrator(folder, f"{size} skipped")


def star_patterns(folder: Path, size: int) -> Callable[[], Usage]:
    patterns = [f"t/{name}.*" for name in numbered(size)]
    configure(folder, ECHO, table("suite", {"id": "default", "ignore_tests": patterns}))
    write_vectors(folder, "t", "t", echoes(f"{name}.a" for name in numbered(5 * size)))
    return lambda: orchestrator(folder, f"{size} skipped")


def shared_golden(folder: Path, size: int) -> Callable[[], Usage]:
    corpus = table("corpus", {"path": "tree", "format": "golden", "method": "t"})
    layout = 'golden = { inputs = ["*.in"], expected = [{ file = "all.json", as = "json" }] }'
    configure(folder, ECHO, corpus, layout)
    (folder / "tree").mkdir()
    for name in numbered(size):
        (folder / f"tree/{name}.in").write_text("the same")

    def accept() -> Usage:
        (folder / "tree/all.json").write_text("0")
        return orchestrator(folder, f"{size} cases accepted", "--accept")

    return accept


def allowed_known(folder: Path, size: int) -> Callable[[], Usage]:
    allowed = [f"t/{name}" for name in numbered(size)]
    configure(folder, ECHO, table("suite", {"id": "default", "allow_tests": allowed}))
    record_failures(folder, size)
    return lambda: orchestrator(folder, f"{size} known")


def subset_keys(folder: Path, size: int) -> Callable[[], Usage]:
    second = ECHO.replace('"echo"', '"second"')
    configure(folder, ECHO, second, table("corpus", {"match": "subset"}))
    wide = dict.fromkeys(numbered(size), 1)
    stale = {"expected": {**wide, "v0": 0}, "recorded_by": "echo"}

    def accept() -> Usage:
        write_vectors(folder, "t", "t", [{"id": "wide", "input": wide, **stale}])
        return orchestrator(folder, "1 case accepted", "--accept")

    return accept


def long_session(folder: Path, size: int) -> Callable[[], Usage]:
    names = numbered(size)
    inputs = [1, *({"$from": name} for name in names)]
    steps = [
        {"name": name, "input": given, "expected": 1}
        for name, given in zip(names, inputs, strict=False)
    ]
    configure(folder, ECHO)
    write_vectors(folder, "t", "t", [{"id": "long", "steps": steps}])
    return lambda: orchestrator(folder, "1 passed")


def yaml_aliases(folder: Path, size: int) -> Callable[[], Usage]:
    corpus = table("corpus", {"path": "t.yaml", "format": "json", "method": "t"})
    layout = (
        'json = { syntax = "yaml", cases = "/*", input = "/in", expected = "/out" }'
    )
    configure(folder, ECHO, corpus, layout)
    cases = (f"- in: &{name} [{name}]\n  out: *{name}\n" for name in numbered(size))
    (folder / "t.yaml").write_text("".join(cases))
    return lambda: orchestrator(folder, f"{size} passed")


WORKS: list[tuple[str, Work, int]] = [
    ("stale entries dropped", stale_entries, 4000),
    ("`[[skip_test]]` tables", skip_tables, 3000),
    ("patterns with a star, and five times as many cases", star_patterns, 2000),
    ("inputs of one golden, accepted", shared_golden, 1000),
    ("known entries, each in `allow_tests`", allowed_known, 3000),
    ("keys of an output, accepted under `subset`", subset_keys, 10_000),
    ("steps of one case", long_session, 2000),
    ("YAML aliases", yaml_aliases, 5000),
]


def large_answers(folder: Path) -> Usage:
    """Arrays of 15 million digits, which differ in the first."""
    script = "import sys; print('[' + sys.argv[1] + ',0' * 15_000_000 + ']')"
    tables = (
        table("implementation", {"id": f"says{digit}", "timeout": "10m"})
        + f"exec.t.command = {json.dumps([sys.executable, '-c', script, digit])}\n"
        + 'exec.t.stdout_as = "json"\n'
        for digit in "12"
    )
    configure(folder, *tables)
    write_vectors(folder, "t", "t", [{"id": "large", "input": {}}])
    return orchestrator(folder, "1 failed", codes=[1])


def filtered_files(folder: Path) -> Usage:
    configure(folder, ECHO)
    ballast = {"id": "ballast", "input": "x" * 10_000_000}
    for name in numbered(60):
        write_vectors(folder, name, "t", [*echoes(["small"]), ballast])
    return orchestrator(folder, "60 passed", "--filter", "small")


MEMORY: list[tuple[str, Callable[[Path], Usage], int]] = [
    ("two answers of 30 MB that differ", large_answers, 400),
    ("`--filter` takes one case from each of 60 files of 10 MB", filtered_files, 150),
]


def growth(folder: Path, count: int) -> None:
    for title, work, size in WORKS:
        large, small = (
            work(folder / f"{work.__name__}{n}", n) for n in (10 * size, size)
        )
        measured = pairs(count, large, small)
        row(
            f"{10 * size:,} {title}",
            f"{size:,}, in CPU time",
            "at most 15x",
            spread([ours.cpu / theirs.cpu for ours, theirs in measured], digits=1),
            " beside ".join(f"{usage.cpu:.2f} s" for usage in measured[-1]),
        )
    for title, job, most in MEMORY:
        peaks = [job(folder / job.__name__).peak_megabytes for _ in range(count)]
        row(title, "", f"under {most} MB", spread(peaks, " MB", 0), "")
