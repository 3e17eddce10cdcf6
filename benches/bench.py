"""Prints the table of docs/performance.md: `bench.py [--pairs N] [NAME..]`.

`make bench` builds what it needs first. It runs on Linux, since it reads /proc.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import fuzzing
import growth
import overhead
import rivals
from measure import row

BENCHMARKS = {
    "native": overhead.rust_adapter,
    "sha256": overhead.python_adapter,
    "toml-test": rivals.toml_test,
    "json-schema": rivals.json_schema,
    "runar": rivals.runar,
    "seven": overhead.seven_adapters,
    "rebuild": overhead.nothing_to_rebuild,
    "million": overhead.million,
    "growth": growth.growth,
    "fuzz": fuzzing.examples,
    "planted": fuzzing.planted,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=7)
    parser.add_argument("names", nargs="*", metavar="|".join(BENCHMARKS))
    arguments = parser.parse_args()
    for name in set(arguments.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {name}")
    # A version manager's shim would add its own start to every process, on both sides.
    os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    row("Work", "Beside", "Target", "Median (least-greatest)", "Detail")
    row(*["---"] * 5)
    for name in arguments.names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            BENCHMARKS[name](Path(folder), arguments.pairs)


if __name__ == "__main__":
    main()
