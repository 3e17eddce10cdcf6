"""Times commands in interleaved pairs, and prints the table."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

Word = str | Path


@dataclass(frozen=True)
class Usage:
    """What one run of a command cost. Times are in seconds."""

    wall: float
    own_cpu: float
    children_cpu: float
    peak_megabytes: float
    output: Path

    @property
    def cpu(self) -> float:
        return self.own_cpu + self.children_cpu


def run(
    command: Sequence[Word],
    cwd: Path,
    output: Path,
    stdin: Path = Path(os.devnull),
    codes: Sequence[int] = (0,),
) -> Usage:
    """Runs a command with its stdout in a file, and stops everything if it fails."""
    with stdin.open("rb") as given, output.open("wb") as out, TemporaryFile() as err:
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=cwd, stdin=given, stdout=out, stderr=err)
        # Until it is reaped, /proc tells its own time apart from its children's.
        os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
        wall = time.perf_counter() - start
        err.seek(0)
        errors = err.read().decode(errors="replace")
    fields = Path(f"/proc/{child.pid}/stat").read_text().rpartition(")")[2].split()
    ticks = [int(field) / os.sysconf("SC_CLK_TCK") for field in fields[11:15]]
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in codes:
        tail = output.read_text()[-2000:] + errors[-2000:]
        sys.exit(f"{command} exited with {child.returncode}:\n{tail}")
    return Usage(wall, sum(ticks[:2]), sum(ticks[2:]), usage.ru_maxrss / 1024, output)


def pairs(
    count: int, ours: Callable[[], Usage], theirs: Callable[[], Usage]
) -> list[tuple[Usage, Usage]]:
    """Runs ours once to warm up, and then both in turn, swapping which goes first."""
    ours()
    return [
        (ours(), theirs()) if index % 2 else (theirs(), ours())[::-1]
        for index in range(count)
    ]


def spread(values: Sequence[float], unit: str = "x", digits: int = 2) -> str:
    """The median, then the least and the greatest."""
    low, middle, high = min(values), statistics.median(values), max(values)
    return f"{middle:.{digits}f}{unit} ({low:.{digits}f}-{high:.{digits}f})"


def walls(measured: Sequence[tuple[Usage, Usage]]) -> str:
    ours, theirs = (
        statistics.median(pair[side].wall for pair in measured) for side in (0, 1)
    )
    return f"{ours:.2f} s beside {theirs:.2f} s"


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
