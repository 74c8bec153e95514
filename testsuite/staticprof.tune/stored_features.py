"""Describes the suite's kernels again, and prints how far each stored value has moved.

    stored_features.py SUITE STATICPROF GCC
"""

import csv
import json
import subprocess
import sys
from pathlib import Path


def records(path):
    lines = map(json.loads, path.read_text().splitlines())
    return {record["program"]: record["portrait"] for record in lines if "portrait" in record}


suite, staticprof, gcc = Path(sys.argv[1]), *sys.argv[2:]
stored = records(suite / "../paper-timings.jsonl")
flags = subprocess.check_output([staticprof, "flags"], text=True).split()
for name in stored:
    Path(name).mkdir()
    subprocess.run([gcc, "-O2", "-S", *flags, suite / f"{name}.c"], cwd=name, check=True)
with open("suite.csv", "w") as file:
    csv.writer(file).writerows([("program", "units"), *zip(stored, stored)])
with open("times.csv", "w") as file:
    rows = [(name, flags, 1) for name in stored for flags in ("-O2", "-O3")]
    csv.writer(file).writerows([("program", "flags", "seconds"), *rows])
subprocess.run(
    [staticprof, "tune", "measure", "--suite", "suite.csv", "--import", "times.csv", "-o", "new"],
    check=True,
)
for name, record in records(Path("new")).items():
    moves = [new - old for new, old in zip(record["loops"], stored[name]["loops"])]
    print(name, *(f"{move:.3f}" for move in moves))
