"""Checks measured function and line counts against gcov's, at -O0."""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

from corpus import build, collect, recipe
from corpus.recipe import CorpusError, Recipe

PROGRAMS = ["acme", "tinyscheme", "tinyxml2"]
MOST_SHOWN = 10

Counts = Counter[tuple[str, int]]  # by path and line


def gcov_counts(folder: Path) -> dict[str, Counts]:
    functions: Counts = Counter()
    lines: Counts = Counter()
    for data in folder.rglob("*.gcda"):
        command = ["gcov", "--json-format", "--stdout", data.name]
        unit = json.loads(subprocess.check_output(command, cwd=data.parent))
        for file in unit["files"]:
            path = os.path.normpath(Path(unit["current_working_directory"], file["file"]))
            path = path.removeprefix(f"{folder}/")
            for function in file["functions"]:
                functions[path, function["start_line"]] += function["execution_count"]
            for line in file["lines"]:
                lines[path, line["line_number"]] += line["count"]
    return {"function": functions, "line": lines}


def our_counts(program: Path, folder: Path, kind: str) -> Counts:
    command = [str(collect.STATICPROF), "report", "--json", "--by", kind, str(program)]
    report = json.loads(subprocess.check_output([*command, "--counts", "counts"], cwd=folder))
    found: Counts = Counter()
    for row in report[f"{kind}s"]:
        count = row["invocations" if kind == "function" else "count"]
        found[unquote(row["file"]), row["line"]] += round(count)
    return found


def has_label(path: Path, line: int) -> bool:
    """gcov misses the gotos that reach a label which is also reached from above."""
    return bool(re.match(rb"\s*\w+\s*:(?!:)", path.read_bytes().split(b"\n")[line - 1]))


def agree(title: str, folder: Path, ours: Counts, theirs: Counts) -> bool:
    """Compares what either saw run. gcov also counts lines that hold only a jump."""
    both = sorted(key for key in ours.keys() & theirs.keys() if ours[key] or theirs[key])
    differing = [key for key in both if ours[key] != theirs[key]]
    wrong = [
        (path, line)
        for path, line in differing
        if ours[path, line] < theirs[path, line] or not has_label(folder / path, line)
    ]
    print(
        f"{title}: {len(both) - len(differing)} of {len(both)} agree,",
        f"{len(differing) - len(wrong)} differ at labels;",
        f"{len((+theirs).keys() - ours.keys())} only in gcov,",
        f"{len((+ours).keys() - theirs.keys())} only here",
        flush=True,
    )
    for path, line in wrong[:MOST_SHOWN]:
        print(f"  {path}:{line}: {ours[path, line]}, but gcov has {theirs[path, line]}")
    return bool(both) and not wrong


def build_and_run(program: Recipe, variant: build.Variant, reuse: bool) -> Path:
    folder = variant.folder(program)
    if not (reuse and (folder / "run.out").exists()):
        build.build(program, variant)
        for data in folder.rglob("*.gcda"):
            data.unlink()
        build.run(program, variant)
    return folder


def check(program: Recipe, reuse: bool) -> bool:
    """Our counters add blocks that gcov would count, so each has a build. Their names are equally
    long, for programs that go through their own path."""
    counted = build.Variant("gcov-own", collect.counting("0").flags)
    ours = build_and_run(program, counted, reuse)
    theirs = build_and_run(program, build.Variant("gcov-gcc", ("-O0", "-w", "--coverage")), reuse)
    binary = build.binary(program, counted)
    results = [
        agree(f"{program.name}, {kind}s", ours, our_counts(binary, ours, kind), counts)
        for kind, counts in gcov_counts(theirs).items()
    ]
    return all(results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PACKAGE", default=PROGRAMS)
    parser.add_argument("--reuse", action="store_true", help="keep the builds and runs that exist")
    args = parser.parse_args()
    try:
        programs = recipe.select(args.names)
        build.install_needs(programs)
        sys.exit(not all([check(program, args.reuse) for program in programs]))
    except CorpusError as error:
        sys.exit(f"gcov: {error}")


if __name__ == "__main__":
    main()
