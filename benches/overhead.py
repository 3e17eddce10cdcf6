"""What the orchestrator costs over the adapters alone, and how that grows."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from measure import Usage, pairs, row, run, spread, walls
from project import (
    Json,
    adapters,
    orchestrator,
    sha256_project,
    write_requests,
    write_vectors,
)


def alone(adapter: Json, requests: Path) -> Usage:
    answers = requests.with_name("answers")
    return run(adapter["command"], Path(adapter["cwd"]), answers, requests)


def one_adapter(folder: Path, count: int) -> None:
    [python] = adapters(["python"])
    sha256_project(folder, 100_000, [python])
    requests = write_requests(folder)
    measured = pairs(
        count,
        lambda: orchestrator(folder, "100000 passed"),
        lambda: alone(python, requests),
    )
    row(
        "100,000 SHA-256 vectors, one Python adapter, loading included",
        "the adapter reading its requests from a file",
        "at most 1.10x",
        spread([ours.wall / theirs.wall for ours, theirs in measured]),
        walls(measured),
    )
    row(
        "the orchestrator's own CPU on that run",
        "the adapter's CPU",
        "about 10 µs a case",
        spread([ours.own_cpu / ours.children_cpu for ours, _ in measured]),
        spread([ours.own_cpu * 10 for ours, _ in measured], " µs a case", 1),
    )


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
    row(
        "seven adapters, 30,000 quick cases and 4 slow ones, with timings",
        "the larger of their summed CPU over the cores, and the slowest",
        "at most 1.15x",
        spread([ours.wall / theirs.wall for ours, theirs in measured]),
        walls(measured),
    )


def million(folder: Path, count: int) -> None:
    three = adapters(["typescript", "go", "python"])
    large, small = folder / "large", folder / "small"
    sha256_project(large, 1_000_000, three)
    sha256_project(small, 100_000, three)
    inspections: list[Usage] = []

    def reported(project: Path, says: str) -> Usage:
        shutil.rmtree(project / "report", ignore_errors=True)
        return orchestrator(project, says, "--report")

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
        "`--inspect` of one case among those million",
        "the whole run",
        "under 0.1x",
        spread([one.wall / ours.wall for one, ours in beside], digits=3),
        walls(beside),
    )
