"""Scores the first screen of a report, from any two tables of work by function.

`staticprof compare` gives the same scores, but only for its own estimates against its own counts.
"""

import json
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TOP = 10

Work = dict[str, float]  # by symbol
Row = dict[str, Any]


@dataclass(frozen=True)
class Score:
    top_ten: float  # the real work of the ten ranked first, over that of the true ten, in percent
    overlap: float  # in percent
    hottest: bool  # the truly hottest is among those ten
    hottest_first: bool
    total: float  # estimated over real


def report(staticprof: Path, *words: str | Path) -> list[Row]:
    command: list[str | Path] = [staticprof, "report", "--json", "--top", "0", *words]
    return list(json.loads(subprocess.check_output(command))["functions"])


def work_of(rows: list[Row]) -> Work:
    work: Work = defaultdict(float)
    for row in rows:
        work[row["symbol"]] += row["instructions"]
    return work


def score(estimated: Work, real: Work) -> Score:
    ranked = sorted(estimated, key=lambda symbol: -estimated[symbol])[:TOP]
    hottest = sorted(real, key=lambda symbol: -real[symbol])[:TOP]
    total, real_total = sum(estimated.values()), sum(real.values())
    return Score(
        100 * sum(real.get(symbol, 0) for symbol in ranked) / sum(map(real.__getitem__, hottest)),
        100 * sum(min(estimated.get(s, 0) / total, work / real_total) for s, work in real.items()),
        hottest[0] in ranked,
        hottest[0] == ranked[0],
        total / real_total,
    )


def within_range(rows: list[Row], real: Work) -> list[bool]:
    """For each row, whether the real share lies in its range."""
    total = sum(real.values())
    return [
        row["range"][0] <= real.get(row["symbol"], 0) / total <= row["range"][1] for row in rows
    ]
