"""What the orchestrator costs over the adapters alone, and how that grows."""

import os
import shutil
from dataclasses import replace
from pathlib import Path
from statistics import median

from measure import Usage, pairs, row, run, spread, walls
from project import (
    EARLIER,
    ROOT,
    Json,
    adapters,
    orchestrator,
    sha256_project,
    table,
    write_requests,
    write_vectors,
)

FLOOR = "the adapter alone"


def alone(adapter: Json, requests: Path) -> Usage:
    """The floor: the adapter reads its requests from a file, and its answers cost it least."""
    return run(adapter["command"], Path(adapter["cwd"]), Path(os.devnull), requests)


def compare(
    work: str, beside: str, target: str, measured: list[tuple[Usage, Usage]]
) -> None:
    ratios = [ours.wall / theirs.wall for ours, theirs in measured]
    row(work, beside, target, spread(ratios), walls(measured))


def reported(project: Path, says: str) -> Usage:
    shutil.rmtree(project / "report", ignore_errors=True)
    return orchestrator(project, says, "--report")


def python_adapter(folder: Path, count: int) -> None:
    [python] = adapters(["python"])
    sha256_project(folder, 100_000, [python])
    requests = write_requests(folder)
    measured = pairs(
        count,
        lambda: orchestrator(folder, "100000 passed"),
        lambda: alone(python, requests),
    )
    compare("100,000 SHA-256 vectors on the Python adapter", FLOOR, "none", measured)


def rust_adapter(folder: Path, count: int) -> None:
    [rust] = adapters(["rust"])
    sha256_project(folder, 1_000_000, [rust])
    requests = write_requests(folder)

    def ours() -> Usage:
        return orchestrator(folder, "1000000 passed")

    measured = pairs(count, ours, lambda: alone(rust, requests))
    work = "1,000,000 SHA-256 vectors on the optimised Rust adapter"
    compare(work, FLOOR, "at most 1.25x", measured)
    measured = pairs(count, lambda: reported(folder, "1000000 passed"), ours)
    compare("that run with `--report`", "without it", "at most 1.2x", measured)
    if not EARLIER.exists():
        return
    measured = pairs(
        count, ours, lambda: orchestrator(folder, "1000000 passed", binary=EARLIER)
    )
    now, then = (median(pair[side].own_cpu for pair in measured) for side in (0, 1))
    row(
        "our own CPU on that run",
        "the first release",
        "at most 0.33x",
        spread([ours.own_cpu / theirs.own_cpu for ours, theirs in measured]),
        f"{now:.1f} µs a case beside {then:.1f}",
    )
    compare("the time of that run", "the first release", "none", measured)


def slow_vector(number: int) -> Json:
    """Eight megabytes to hash."""
    given = {"hex": f"{number:02x}" * 64, "repeat": 1 << 17}
    return {"id": f"slow{number}", "input": given, "expected": {"length": 1 << 23}}


def seven_adapters(folder: Path, count: int) -> None:
    seven = adapters()
    sha256_project(folder, 30_000, seven)
    write_vectors(folder, "slow", "stream.update", [slow_vector(n) for n in range(4)])
    with (folder / "Config.toml").open("a") as config:
        config.write('[[suite]]\nid = "default"\ntimeout = "2m"\n')
    requests = write_requests(folder)

    def bound() -> Usage:
        each = [alone(adapter, requests) for adapter in seven]
        shared = sum(usage.cpu for usage in each) / len(os.sched_getaffinity(0))
        return replace(each[0], wall=max(shared, *(usage.wall for usage in each)))

    measured = pairs(count, lambda: orchestrator(folder, "30004 passed"), bound)
    compare(
        "seven adapters, 30,000 quick cases and 4 slow ones, with timings",
        "the larger of their summed CPU over the cores, and the slowest",
        "at most 1.15x",
        measured,
    )


def nothing_to_rebuild(folder: Path, count: int) -> None:
    tables = [table("implementation", keys) for keys in adapters()]
    tables.append(table("corpus", {"path": str(ROOT / "vectors")}))
    tables.append(table("suite", {"id": "nightly"}))
    (folder / "Config.toml").write_text("".join(tables))

    def one_case(project: Path) -> Usage:
        chosen = ["--suite", "nightly", "--filter", "hash.sha256/abc"]
        config = project / "Config.toml"
        return orchestrator(folder, " 1 passed", "--config", config, *chosen)

    measured = pairs(count, lambda: one_case(ROOT), lambda: one_case(folder))
    more = median(ours.cpu - theirs.cpu for ours, theirs in measured)
    row(
        "one case on the seven adapters, with nothing to rebuild",
        "the same entries without `build` and `sources`",
        "none",
        spread([ours.wall / theirs.wall for ours, theirs in measured]),
        f"{walls(measured)}; {more:.2f} s more CPU",
    )


def million(folder: Path, count: int) -> None:
    three = adapters(["typescript", "go", "python"])
    large, small = folder / "large", folder / "small"
    sha256_project(large, 1_000_000, three)
    sha256_project(small, 100_000, three)
    inspections: list[Usage] = []

    def whole() -> Usage:
        inspected = orchestrator(large, "verdict: passed", "--inspect", "v999999")
        inspections.append(inspected)
        return reported(large, "1000000 passed")

    measured = pairs(count, whole, lambda: reported(small, "100000 passed"))
    peak = max(ours.peak_megabytes for ours, _ in measured)
    row(
        "1,000,000 vectors in 1,000 files, three adapters, with `--report`",
        "100,000 of them",
        "at most 11x, under 300 MB",
        spread([ours.wall / theirs.wall for ours, theirs in measured], digits=1),
        f"{walls(measured)}; {peak:.0f} MB at most",
    )
    beside = list(zip(inspections[1:], (ours for ours, _ in measured), strict=True))
    row(
        "`--inspect` of one case among those million, the second time",
        "the whole run",
        "under 0.02x",
        spread([one.wall / ours.wall for one, ours in beside], digits=3),
        walls(beside),
    )
    measured = pairs(
        count,
        lambda: reported(small, "100000 passed"),
        lambda: orchestrator(small, "100000 passed"),
    )
    work = "100,000 vectors on those three adapters, with `--report`"
    compare(work, "without it", "at most 1.2x", measured)
