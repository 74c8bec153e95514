"""Scores every estimator on the test programs, and writes the tables and the plot of
docs/accuracy.md. A program's score is the mean over its workloads."""

import argparse
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from corpus import build, collect, recipe, screens, tables
from corpus.recipe import CorpusError, Recipe

PAGE = tables.DOCS / "accuracy.md"
SCREEN = {
    "top_ten": "Top ten",
    "overlap": "Overlap",
    "hottest": "Hottest in ten",
    "hottest_first": "Hottest first",
}
BRANCHES = {
    "miss_per_site": "Misses per site, %",
    "miss_per_run": "Misses per run, %",
    "local_blocks": "Local blocks",
    "blocks": "Blocks",
    "functions": "Functions",
}
OTHER = "other workload"
BESIDE = "earlier `learned`"
TOP_20 = 1  # among the cuts


@dataclass
class Result:
    program: Recipe
    # By estimator and measure, in percent: a figure for each workload
    figures: dict[tuple[str, str], list[float]] = field(default_factory=dict)

    def add(self, name: str, measure: str, figure: float) -> None:
        self.figures.setdefault((name, measure), []).append(figure)

    def add_comparison(self, comparison: dict[str, Any], names: dict[str, str]) -> None:
        """A kind of item stands for Wall's weighted score."""
        for row in comparison["estimators"]:
            for key in BRANCHES if row["name"] in names else ():
                value = row[key] if key in row else row["wall"][key]["weighted"][TOP_20]
                self.add(names[row["name"]], key, 100 * value)

    def add_screen(self, name: str, estimated: screens.Work, real: screens.Work) -> None:
        score = screens.score(estimated, real)
        for key in SCREEN:
            self.add(name, key, getattr(score, key) * (100 if key.startswith("hottest") else 1))


def compare(staticprof: Path, inputs: list[str]) -> dict[str, Any]:
    return dict(json.loads(subprocess.check_output([staticprof, "compare", "--json", *inputs])))


def score_program(program: Recipe, variant: build.Variant, beside: Path | None) -> Result:
    result, ours, cost = Result(program), collect.STATICPROF, ("--cost", "instructions")
    seconds = [False] + [True] * collect.has_second_counts(program, variant)
    workloads = [collect.profile_arguments(program, variant, second) for second in seconds]
    reals = [screens.work_of(screens.report(ours, *cost, *inputs)) for inputs in workloads]
    rows = screens.report(ours, *cost, workloads[0][0])
    earlier = screens.report(beside, *cost, workloads[0][0]) if beside else []
    for inputs, real, other in zip(workloads, reals, reversed(reals)):
        comparison = compare(ours, inputs)
        result.add_comparison(comparison, {r["name"]: r["name"] for r in comparison["estimators"]})
        for row in comparison["hot_spots"]:
            for key in SCREEN:
                result.add(row["name"], key, 100 * row[key])
        running = [row for row in rows if row["self"] > 0]
        for name, shown in ("ten", running[: screens.TOP]), ("all", running):
            result.add(name, "range", 100 * float(np.mean(screens.within_range(shown, real))))
        if other is not real:
            result.add_screen(OTHER, other, real)
        if beside:
            result.add_comparison(compare(beside, inputs), {"learned": BESIDE})
            result.add_screen(BESIDE, screens.work_of(earlier), real)
    return result


def scores(results: list[Result], name: str, measure: str) -> list[float]:
    key = name, measure
    return [float(np.mean(result.figures[key])) for result in results if key in result.figures]


def table(results: list[Result], names: list[str], measures: dict[str, str]) -> list[list[str]]:
    return [
        [name if " " in name else f"`{name}`"]
        + [tables.with_interval(scores(results, name, measure)) for measure in measures]
        for name in names
        if scores(results, name, next(iter(measures)))
    ]


def screen_table(results: list[Result]) -> str:
    rows = table(results, ["size", "heuristic", "gcc", BESIDE, "learned", OTHER], SCREEN)
    if scores(results, BESIDE, "top_ten"):
        gains = (
            np.subtract(scores(results, "learned", m), scores(results, BESIDE, m)) for m in SCREEN
        )
        rows.append(["Gain on the earlier", *(tables.with_interval(list(gain)) for gain in gains)])
    return tables.markdown([f"{len(results)} programs", *SCREEN.values()], rows)


def branch_table(results: list[Result]) -> str:
    names = ["random", "wu-larus", "heuristic", "gcc", BESIDE, "learned", "best"]
    ratios = (
        tables.with_interval(scores(results, "learned", m), 2, scores(results, "gcc", m))
        for m in BRANCHES
    )
    rows = [*table(results, names, BRANCHES), ["`learned` / `gcc`", *ratios]]
    return tables.markdown([f"{len(results)} programs", *BRANCHES.values()], rows)


def language_table(results: list[Result]) -> str:
    rows = []
    for language, title in {"c": "C", "c++": "C++", "fortran": "Fortran"}.items():
        chosen = [result for result in results if result.program.language == language]
        cells = (
            " / ".join(f"{np.mean(scores(chosen, name, m)):.0f}" for name in ("learned", "gcc"))
            for m in ("top_ten", "overlap", "miss_per_site", "miss_per_run")
        )
        rows += [[f"{title} ({len(chosen)})", *cells]] if chosen else []
    header = ["`learned` / `gcc`", "Top ten", "Overlap", "Misses per site, %", "Per run"]
    return tables.markdown(header, rows)


def range_table(results: list[Result]) -> str:
    titles = {"ten": "The first ten", "all": "All that are estimated to run"}
    rows = [[text, tables.with_interval(scores(results, n, "range"))] for n, text in titles.items()]
    return tables.markdown(["Rows", "Real shares within their range, %"], rows)


def plot(results: list[Result]) -> None:
    matplotlib.rcParams.update({"svg.hashsalt": "staticprof", "svg.fonttype": "none"})
    results = sorted(results, key=lambda result: scores([result], "learned", "top_ten"))
    figure = Figure(figsize=(10, 1 + 0.22 * len(results)), layout="constrained")
    panels = {"top_ten": "Top ten", "overlap": "Overlap"}
    for axes, (measure, title) in zip(figure.subplots(1, len(panels), sharey=True), panels.items()):
        for name, style in {"learned": "C0o", "gcc": "C1s", "size": "C7x", OTHER: "k|"}.items():
            names = [result.program.name for result in results if (name, measure) in result.figures]
            axes.plot(scores(results, name, measure), names, style, label=name, markersize=5)
        axes.set_title(title, fontsize=10)
        axes.set_xlim(0, 101)
        axes.grid(axis="y", color="0.92")
    figure.axes[-1].legend(loc="lower right", fontsize=9)
    figure.savefig(tables.DOCS / "accuracy.svg", metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    collect.add_options(parser)
    parser.add_argument("--beside", type=Path, metavar="STATICPROF", help="an earlier release")
    args = parser.parse_args()
    variant = collect.counting(args.level, args.gcc)
    try:
        programs = [each for each in recipe.select(args.names) if args.names or each.is_test]
        collect.collect(programs, variant, args.jobs)
        with ThreadPoolExecutor(args.jobs) as pool:
            results = list(pool.map(lambda p: score_program(p, variant, args.beside), programs))
    except (CorpusError, subprocess.CalledProcessError) as error:
        sys.exit(f"accuracy: {error}")
    parts = {"first screen": screen_table, "branches": branch_table}
    parts |= {"languages": language_table, "ranges": range_table}
    is_usual = variant.name == collect.counting().name and not args.names
    for name, make in parts.items():
        tables.publish(PAGE, name if is_usual else f"{variant.name} {name}", make(results))
    if is_usual:
        plot(results)


if __name__ == "__main__":
    main()
