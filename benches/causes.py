"""How well a run's causes agree with the reasons of a known list: `causes.py KNOWN REPORT`.

REPORT is the JSON report of a run without that list.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterable
from math import comb
from pathlib import Path

from project import Json


def labelled(known: Json, report: Json) -> list[tuple[str, str, str]]:
    """The implementation, reason and cause of each answer that has one reason and one cause."""
    reasons: dict[tuple[str, str], set[str]] = {}
    for group in known["divergences"]:
        for entry in group["entries"]:
            answer = entry["case"], entry["implementation"]
            reasons.setdefault(answer, set()).add(group["reason"])
    answers = []
    for result in report["results"]:
        for who in result["implementations"]:
            causes = [
                cause
                for cause in result.get("causes", [])
                if cause.partition("-")[2] == who
            ]
            given = reasons.get((result["id"], who), set())
            if len(causes) == len(given) == 1:
                answers.append((who, given.pop(), causes[0]))
    return answers


def spread(links: Iterable[tuple[object, object]]) -> str:
    """How many of the first items go with more than one second item."""
    counts = Counter(first for first, _ in set(links))
    return f"{sum(count > 1 for count in counts.values())} of {len(counts)}"


def pairs(labels: Iterable[object]) -> int:
    return sum(comb(count, 2) for count in Counter(labels).values())


def main(known: str, report: str) -> None:
    answers = labelled(
        *(json.loads(Path(file).read_bytes()) for file in (known, report))
    )
    # Causes never join the differing answers of two implementations, so each is counted apart.
    links = [((who, reason), (who, cause)) for who, reason, cause in answers]
    alike = pairs(links)
    by_reason, by_cause = (pairs(link[side] for link in links) for side in (0, 1))
    print(f"answers: {len(answers)}")
    print(f"reasons split: {spread(links)}")
    print(f"causes joined: {spread((cause, reason) for reason, cause in links)}")
    print(f"pairs with one reason that are split: {by_reason - alike} of {by_reason}")
    print(
        f"pairs with one cause that are joined wrongly: {by_cause - alike} of {by_cause}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
