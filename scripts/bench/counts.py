"""Checks the counts of gcov, Callgrind and perf against our own counters, on real programs.

Each profile is laid on the same units as our own counts, so only the frequencies differ. The plain
estimate is the baseline."""

import argparse
import dataclasses
import json
import math
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any, Callable

from corpus import build, collect, recipe, tables
from corpus.recipe import CorpusError, Recipe

PAGE = tables.DOCS / "benchmarks.md"
PROGRAMS = "acme avra byacc cliquer dasm fastdnaml par pasmo qqwing tinyxml2".split()
SAMPLES = 2000
LEAST_PERIOD = 50_000  # in nanoseconds; a shorter workload is repeated
TOP = 10

Values = dict[tuple[str, int, str], float]  # by file, line and symbol


def run_plainly(program: Recipe, variant: build.Variant, out: Path) -> None:
    build.run(program, variant)
    for counts in (variant.folder(program) / "counts").iterdir():
        shutil.copy(counts, out)


def run_for_gcov(program: Recipe, variant: build.Variant, out: Path) -> None:
    tree = variant.folder(program) / "tree"
    for data in tree.rglob("*.gcda"):
        data.unlink()
    build.run(program, variant)
    for number, data in enumerate(sorted(tree.rglob("*.gcda"))):
        for path in data, data.with_suffix(".gcno"):
            shutil.copy(path, out / f"{number}-{path.name}")


def run_for_callgrind(program: Recipe, variant: build.Variant, out: Path) -> None:
    command = ["valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={out}/callgrind.out.%p"]
    launcher = variant.folder(program) / "launcher"
    build.write_launcher(launcher, [*command, str(build.binary(program, variant))])
    build.run(program, variant, launcher)


def record(program: Recipe, variant: build.Variant, data: Path, period: int, runs: int) -> int:
    """Samples the whole workload, and returns how many samples fell in the program's processes."""
    again = f"for run in $(seq {runs}); do mkdir $run; (cd $run\n{program.run}\n); done"
    command = ["perf", "record", "-q", "-N", "-e", "cpu-clock:u", "-c", str(period)]
    command += ["-o", str(data), "--", "bash", "-euo", "pipefail", "-c", again]
    data.unlink(missing_ok=True)
    build.run(dataclasses.replace(program, run=shlex.join(command)), variant)
    names = subprocess.check_output(["perf", "script", "-i", data, "-F", "comm"], text=True)
    return names.split().count(build.binary(program, variant).name[:15])


def run_for_perf(program: Recipe, variant: build.Variant, out: Path) -> None:
    data, trial = out / "perf.data", 4 * LEAST_PERIOD
    nanoseconds = trial * max(record(program, variant, data, trial, 1), 1)
    runs = math.ceil(LEAST_PERIOD * SAMPLES / nanoseconds)
    samples = record(program, variant, data, runs * nanoseconds // SAMPLES, runs)
    print(f"{program.name}: {samples} samples", file=sys.stderr, flush=True)


TOOLS: dict[str, tuple[tuple[str, ...], Callable[[Recipe, build.Variant, Path], None]]] = {
    "own": (("--instrument", "edges"), run_plainly),
    "gcov": ((), run_for_gcov),
    "callgrind": ((), run_for_callgrind),
    "perf": ((), run_for_perf),
}


def prepare(program: Recipe, tool: str, level: str, gcc: str) -> tuple[Path, Path]:
    """The executable, which holds its units, and the tool's output. Both are kept. The folders'
    names are equally long, for programs that go through their own path."""
    options, run = TOOLS[tool]
    kind = {"own": "edge", "gcov": "gcov"}.get(tool, "bare")
    flags: tuple[str, ...] = (f"-O{level}", "-w", "-g" if kind == "bare" else "-g0")
    flags += ("--coverage",) * (tool == "gcov") + collect.plugin_flags("--embed", *options)
    variant = build.Variant(f"counts-{Path(gcc).name}-O{level}-{kind}", flags, gcc)
    folder = variant.folder(program)
    stamp, out = folder / "built", folder / f"from-{tool}"
    if not stamp.exists() or stamp.read_text() != program.digest():
        build.build(program, variant)
        stamp.write_text(program.digest())
    if not out.exists():
        unfinished = out.with_suffix(".new")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir()
        run(program, variant, unfinished)
        unfinished.rename(out)
    return build.binary(program, variant), out


def report(binary: Path, counts: Path | None, by: str, key: str) -> Values:
    command: list[str | Path] = [collect.STATICPROF, "report", "--json", "--by", by, binary]
    command += ["--counts", counts] if counts else []
    result: Any = json.loads(subprocess.check_output(command))
    values: Values = defaultdict(float)
    for row in result[f"{by}s"]:
        values[row["file"], row["line"], row["symbol"] if by == "function" else ""] += row[key]
    return values


def equal_calls(found: Values, real: Values) -> float:
    ran = [key for key in real if real[key] or round(found[key])]
    return 100 * mean(abs(found[key] - real[key]) < 0.5 for key in ran)


def overlap(found: Values, real: Values) -> float:
    total, real_total = sum(found.values()), sum(real.values())
    return 100 * sum(min(found[key] / total, real[key] / real_total) for key in real)


def top_ten(found: Values, real: Values) -> float:
    ranked = sorted(found, key=lambda key: -found[key])[:TOP]
    return 100 * sum(real[key] for key in ranked) / sum(sorted(real.values())[-TOP:])


@dataclass(frozen=True)
class Check:
    tool: str
    level: str
    title: str
    by: str
    key: str
    score: Callable[[Values, Values], float]


CHECKS = [
    Check("gcov", "0", "Functions with equal calls", "function", "invocations", equal_calls),
    Check("gcov", "0", "Overlap of lines' runs", "line", "count", overlap),
    Check("gcov", "2", "Overlap of lines' runs", "line", "count", overlap),
    Check("callgrind", "0", "Functions with equal calls", "function", "invocations", equal_calls),
    Check("callgrind", "2", "Overlap of functions' work", "function", "self", overlap),
    Check("perf", "2", "Top ten", "function", "self", top_ten),
]


def score(program: Recipe, check: Check, gcc: str) -> tuple[float, float]:
    """That of the tool's counts, and that of the estimate."""
    binary, counts = prepare(program, check.tool, check.level, gcc)
    _, own = prepare(program, "own", check.level, gcc)
    real, found, guessed = (report(binary, c, check.by, check.key) for c in (own, counts, None))
    scores = check.score(found, real), check.score(guessed, real)
    print(f"{program.name:12} {check.tool:10} -O{check.level} {check.title:28}",
          *(f"{value:6.2f}" for value in scores), file=sys.stderr, flush=True)
    return scores


def row(check: Check, scores: list[tuple[float, float]]) -> list[str]:
    found, guessed = zip(*scores)
    figures = (f"{value:.1f}" for value in (mean(found), min(found), mean(guessed)))
    return [f"{check.tool}, `-O{check.level}`", check.title, *figures]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PACKAGE", help="default: ten small programs")
    parser.add_argument("--gcc", default="gcc", help="the compiler that the plugin was built for")
    parser.add_argument("--tool", choices=list(TOOLS)[1:], help="check only this one")
    parser.add_argument("--no-scores", action="store_true", help="only build and run")
    args = parser.parse_args()
    checks = [check for check in CHECKS if args.tool in (None, check.tool)]
    try:
        programs = recipe.select(args.names or PROGRAMS)
        build.install_needs(programs)
        for program in programs:
            for check in checks:
                prepare(program, "own", check.level, args.gcc)
                prepare(program, check.tool, check.level, args.gcc)
        if args.no_scores:
            return
        rows = [row(check, [score(p, check, args.gcc) for p in programs]) for check in checks]
    except (CorpusError, subprocess.CalledProcessError) as error:
        sys.exit(f"counts: {error}")
    table = tables.markdown(["Counts", "Score, in %", "Mean", "Worst", "Estimate alone"], rows)
    if args.names or args.tool:
        print(table)
    else:
        tables.publish(PAGE, "tools", table)


if __name__ == "__main__":
    main()
