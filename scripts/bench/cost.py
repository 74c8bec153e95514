"""Scores each kind of cost against Callgrind on plain builds, by the work of each function."""

import argparse
import json
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean, median

from bench import callgrind
from bench.callgrind import origin
from corpus import build, collect, recipe, tables
from corpus.recipe import CorpusError, Recipe
from corpus.screens import Score, Work, report, score, work_of

PAGE = tables.DOCS / "cost.md"
CLOSE = 0.25  # how far a total may be off
WAYS = [(counted, cost) for counted in (True, False) for cost in ("machine", "instructions")]


def plain(level: str, gcc: str) -> build.Variant:
    flags = (f"-O{level}", "-g0", "-w", *collect.plugin_flags("--embed"))
    return build.Variant(f"{Path(gcc).name}-O{level}-plain", flags, gcc)


def run_under_callgrind(program: Recipe, variant: build.Variant) -> dict[str, list[float]]:
    """Every process of the workload is counted."""
    folder, binary = variant.folder(program), build.binary(program, variant)
    real = folder / "callgrind" / binary.name
    real.parent.mkdir()
    shutil.copy(binary, real)
    command = [*callgrind.COMMAND, f"--callgrind-out-file={real.parent}/out.%p", str(real)]
    build.run(program, variant, build.write_launcher(real.with_name("launcher"), command))
    work: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for out in real.parent.glob("out.*"):
        for symbol, parts in callgrind.charged(callgrind.read(out), str(real)).items():
            work[symbol] = [total + part for total, part in zip(work[symbol], parts)]
    shutil.rmtree(real.parent)
    return work


def truth_path(program: Recipe, variant: build.Variant) -> Path:
    return variant.folder(program).with_name(f"{program.name}-{program.digest()[:12]}.json")


def prepare(program: Recipe, variant: build.Variant, rebuild: bool) -> None:
    """The plugin changes no code, so Callgrind's counts outlast a rebuild."""
    folder = variant.folder(program)
    truth = truth_path(program, variant)
    if rebuild or not truth.exists() or not (folder / "program").exists():
        seconds = build.build(program, variant)
        shutil.copy(build.binary(program, variant), folder / "program")
        if not truth.exists():
            truth.write_text(json.dumps(run_under_callgrind(program, variant)))
        shutil.rmtree(folder / "tree")
        print(f"{program.name}: built in {seconds:.0f} s", file=sys.stderr, flush=True)


def real_work(program: Recipe, variant: build.Variant, known: Work) -> Work:
    """Of the names that share an address, the one that the report knows is taken."""
    folder = variant.folder(program)
    listing = subprocess.check_output(["nm", "--defined-only", folder / "program"], text=True)
    symbols = [(row[0], origin(row[2])) for row in map(str.split, listing.splitlines())]
    if not symbols:
        raise CorpusError(f"{program.name}: its build strips the executable")
    chosen = {at: name for at, name in sorted(symbols, key=lambda pair: known.get(pair[1], -1))}
    renamed = {name: chosen[at] for at, name in symbols if not known.get(name)}
    work: Work = defaultdict(float)
    for symbol, parts in json.loads(truth_path(program, variant).read_text()).items():
        work[renamed.get(origin(symbol), origin(symbol))] += sum(parts)
    return work


def reported_work(folder: Path, counts: Path | None, cost: str) -> Work:
    inputs: list[str | Path] = [folder / "program", "--cost", cost]
    inputs += ["--counts", counts] if counts else []
    return work_of(report(collect.STATICPROF, *inputs))


def score_program(program: Recipe, variant: build.Variant, counts: Path) -> list[Score]:
    folder = variant.folder(program)
    reports = [reported_work(folder, counts if counted else None, cost) for counted, cost in WAYS]
    real = real_work(program, variant, reports[0])
    scores = [score(report, real) for report in reports]
    figures = (f"{s.top_ten:3.0f} {s.overlap:3.0f} {s.total:8.3g}" for s in scores)
    print(f"{program.name:16}", " | ".join(figures), file=sys.stderr, flush=True)
    return scores


def row(title: str, way: tuple[bool, str], scores: list[Score]) -> list[str]:
    close = sum(abs(score.total - 1) <= CLOSE for score in scores)
    return [
        f"{title} ({len(scores)})",
        "counted" if way[0] else "estimated",
        f"`{way[1]}`",
        f"{mean(score.top_ten for score in scores):.1f}",
        f"{min(score.top_ten for score in scores):.0f}",
        str(sum(score.hottest for score in scores)),
        f"{mean(score.overlap for score in scores):.1f}",
        f"{median(score.total for score in scores):.2f}" if way[0] else "",
        str(close) if way[0] else "",
    ]


def table(scores: dict[Recipe, list[Score]]) -> str:
    groups = {"All": ("c", "c++", "fortran"), "C++": ("c++",)}
    rows = [
        row(title, way, [found[w] for p, found in scores.items() if p.language in languages])
        for title, languages in groups.items()
        if any(program.language in languages for program in scores)
        for w, way in enumerate(WAYS)
    ]
    header = ["Programs", "Frequencies", "Cost", "Top ten", "At worst", "Hottest", "Overlap"]
    return tables.markdown([*header, "Total, median", "Within 25%"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    collect.add_options(parser)
    parser.add_argument("--rebuild", action="store_true", help="after a change to the plugin")
    parser.add_argument("--no-scores", action="store_true", help="only build and run")
    args = parser.parse_args()
    try:
        programs = [p for p in recipe.select(args.names) if args.names or p.is_test]
        counting, variant = collect.counting(args.level, args.gcc), plain(args.level, args.gcc)
        build.install_needs(programs)
        for program in programs:
            prepare(program, variant, args.rebuild)
        if args.no_scores:
            return
        collect.collect(programs, counting, args.jobs)
        scores = {p: score_program(p, variant, counting.folder(p) / "counts") for p in programs}
    except (CorpusError, subprocess.CalledProcessError) as error:
        sys.exit(f"cost: {error}")
    if args.names or args.level != "2":
        print(table(scores))
    else:
        tables.publish(PAGE, "scores", table(scores))


if __name__ == "__main__":
    main()
