"""Scores how little a harmless edit moves the estimate: the overlap of functions' shares before and
after, with an extracted helper counted in its caller and a renamed function under its old name.

    stability.py [STATICPROF...]    other builds of the command, to score beside this one
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from bench import diffs, edits
from corpus import tables
from corpus.collect import STATICPROF


def shares(command: Path, home: Path, units: list[Path]) -> dict[tuple[str, str], float]:
    words = ["report", "--json", "--top", "0", "--cost", "instructions"]
    report = json.loads(diffs.output(command, *words, *units, cwd=home / "tree"))
    found: dict[tuple[str, str], float] = defaultdict(float)
    for row in report["functions"]:
        found[row["file"], re.sub("_(anew|work)$", "", row["name"])] += row["self"]
    return found


def overlaps(command: Path) -> list[float]:
    found = []
    for number, program in enumerate(diffs.PROGRAMS):
        made, home = diffs.prepare(program, number), diffs.WORK / program.name
        before = shares(command, home, sorted((home / "old").glob("*.sprof")))
        for index, edit in enumerate(made):
            if edit.kind in edits.HARMLESS:
                after = shares(command, home, diffs.with_others(home, home / str(index), "*.sprof"))
                found.append(100 * sum(min(share, after[key]) for key, share in before.items()))
                if found[-1] < 90:
                    print(f"{program.name} {index}: {found[-1]:.1f} {edit}", file=sys.stderr)
    return found


def main() -> None:
    for command in STATICPROF, *map(Path, sys.argv[1:]):
        found = overlaps(command)
        row = [str(len(found)), *(f"{at:.1f}" for at in np.percentile(found, [50, 5, 0]))]
        table = tables.markdown(["Edits", "Median", "5th percentile", "Worst"], [row])
        if command == STATICPROF:
            tables.publish(tables.DOCS / "accuracy.md", "stability", table)
        else:
            print(f"{command}\n{table}")


if __name__ == "__main__":
    main()
