"""Measures the table that `staticprof tune` has built in, or that of the held-out programs.

An interrupted run goes on where it stopped. With more rounds, it adds to the times that it has.
"""

import argparse
import csv
import os
import subprocess
import sys
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from corpus import build, recipe
from tune import programs, variants
from tune.subject import Subject, measure, read_space


def machine() -> str:
    model = next(line.split(":")[1].strip() for line in Path("/proc/cpuinfo").open()
                 if line.startswith("model name"))
    versions = [programs.output_of(name, "--version").splitlines()[0] for name in ("gcc", "clang")]
    return ", ".join([model, f"{len(os.sched_getaffinity(0))} cores", *versions])


def write_csv(subjects: Iterable[Subject], rounds: int, suite: Path, times: Path) -> None:
    space = read_space()
    with suite.open("w") as suite_file, times.open("w") as times_file:
        listed = csv.DictWriter(suite_file, ["program", "group", "sources", "units"])
        listed.writeheader()
        timed = csv.writer(times_file)
        timed.writerow(["program", "compiler", "flags", "seconds"])
        for subject in subjects:
            print(subject.name, file=sys.stderr)
            listed.writerow({"program": subject.name, "group": subject.group} | subject.described)
            for sequence, runs in measure(subject, space, rounds).items():
                timed.writerows([subject.name, sequence.compiler, sequence.flags, seconds]
                                for seconds in list(map(str, runs)) or ["failed"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("staticprof")
    parser.add_argument("output")
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--work", type=Path, default=build.CACHE / "tune")
    options = parser.parse_args()
    work = options.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    names = programs.TEST if options.held_out else programs.TRAINING
    build.install_needs(recipe.select(names))
    flags = programs.output_of(options.staticprof, "flags", "--embed").strip()
    subjects = chain([] if options.held_out else variants.subjects(work / "kernels"),
                     programs.subjects(names, work / "programs", flags))
    write_csv(subjects, options.rounds, work / "suite.csv", work / "times.csv")
    subprocess.run([options.staticprof, "tune", "measure", "--suite", work / "suite.csv",
                    "--import", work / "times.csv", "--baseline", " ".join(read_space()[0].words()),
                    "--machine", machine(), "--work", work, "-o", options.output], check=True)


if __name__ == "__main__":
    main()
