"""Scores every estimator on the corpus, and writes the tables and the plot of docs/accuracy.md."""

import argparse
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from corpus import build, collect, recipe, tables
from corpus.recipe import CorpusError, Recipe

PAGE = tables.DOCS / "accuracy.md"
ESTIMATORS = ("random", "uniform", "wu-larus", "heuristic", "gcc", "learned", "best")
ITEMS = ("local_blocks", "local_edges", "blocks", "edges", "calls", "functions")
HEADLINES = {
    "miss_per_site": "Misses per site, %",
    "miss_per_run": "Misses per run, %",
    "local_blocks": "Local blocks",
    "blocks": "Blocks",
    "functions": "Functions",
}
TOP_20 = 1  # among the cuts


@dataclass
class Result:
    program: Recipe
    comparison: dict[str, Any]

    def score(self, estimator: str, measure: str, cut: int = TOP_20) -> float:
        """In percent. A kind of item stands for Wall's weighted score."""
        row = next(row for row in self.comparison["estimators"] if row["name"] == estimator)
        value = row[measure] if measure in row else row["wall"][measure]["weighted"][cut]
        return 100 * float(value)


def compare(program: Recipe, variant: build.Variant, *options: str) -> Result:
    inputs = collect.profile_arguments(program, variant)
    done = subprocess.run(
        [str(collect.STATICPROF), "compare", "--json", *inputs, *options], stdout=subprocess.PIPE
    )
    if done.returncode:
        raise CorpusError(f"{program.name}: staticprof compare failed")
    return Result(program, json.loads(done.stdout))


def scores(results: list[Result], estimator: str, measure: str) -> list[float]:
    return [result.score(estimator, measure) for result in results]


def headline_table(results: list[Result], estimators: tuple[str, ...] = ESTIMATORS) -> str:
    rows = [
        [f"`{name}`", *(tables.with_interval(scores(results, name, m)) for m in HEADLINES)]
        for name in estimators
    ]
    if "learned" in estimators:
        ratios = [
            tables.with_interval(scores(results, "learned", m), 2, scores(results, "gcc", m))
            for m in HEADLINES
        ]
        rows.append(["`learned` / `gcc`", *ratios])
    return tables.markdown([f"{len(results)} programs", *HEADLINES.values()], rows)


def detail_table(results: list[Result]) -> str:
    def cuts(name: str, item: str) -> str:
        means = (np.mean([r.score(name, item, cut) for r in results]) for cut in range(5))
        return " ".join(f"{mean:.0f}" for mean in means)

    names = ("random", "wu-larus", "heuristic", "gcc", "learned")
    rows = [[item.replace("_", " "), *(cuts(name, item) for name in names)] for item in ITEMS]
    for per in "site", "run":
        briers = (np.mean(scores(results, name, f"brier_per_{per}")) / 100 for name in names)
        rows.append([f"Brier score per {per}", *(f"{brier:.3f}" for brier in briers)])
    return tables.markdown(["", *(f"`{name}`" for name in names)], rows)


def heuristic_table(results: list[Result]) -> str:
    keys = ("coverage_per_site", "coverage_per_run", "hits_per_site", "hits_per_run", "assumed")
    rows = []
    for same in zip(*(result.comparison["heuristics"] for result in results)):
        means = (np.mean([row[key] for row in same if row[key] is not None]) for key in keys)
        rows.append([same[0]["name"], *(f"{100 * mean:.0f}" for mean in means)])
    header = ["%", "Of sites", "Of runs", "Hits per site", "Hits per run", "The paper's rate"]
    return tables.markdown(header, rows)


def plot(results: list[Result]) -> None:
    matplotlib.rcParams.update({"svg.hashsalt": "staticprof", "svg.fonttype": "none"})
    results = sorted(results, key=lambda result: -result.score("gcc", "miss_per_site"))
    figure = Figure(figsize=(10, 1 + 0.22 * len(results)), layout="constrained")
    panels = {
        "miss_per_site": "Misses per site, % (less is better)",
        "miss_per_run": "Misses per run, %",
        "blocks": "Work in the top 20% of blocks, %",
    }
    names = [result.program.name for result in results]
    for axes, (measure, title) in zip(figure.subplots(1, len(panels), sharey=True), panels.items()):
        styles = {"wu-larus": "C7x", "gcc": "C1s", "learned": "C0o", "best": "k|"}
        for name, style in styles.items():
            axes.plot(scores(results, name, measure), names, style, label=name, markersize=5)
        axes.set_title(title, fontsize=10)
        axes.set_xlim(left=0)
        axes.grid(axis="y", color="0.92")
    figure.axes[-1].legend(loc="upper left", fontsize=9)
    figure.savefig(tables.DOCS / "accuracy.svg", metadata={"Date": None, "Creator": None})


def publish(results: list[Result]) -> None:
    tests = [result for result in results if result.program.is_test]
    tables.publish(PAGE, "test programs", headline_table(tests))
    for language in "c", "c++":
        chosen = [result for result in tests if result.program.language == language]
        tables.publish(PAGE, language, headline_table(chosen, ("heuristic", "gcc", "learned")))
    tables.publish(PAGE, "details", detail_table(tests))
    unlearned = tuple(name for name in ESTIMATORS if name != "learned")
    tables.publish(PAGE, "whole corpus", headline_table(results, unlearned))
    tables.publish(PAGE, "heuristics", heuristic_table(results))
    plot(tests)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    collect.add_options(parser)
    args = parser.parse_args()
    variant = collect.counting(args.level, args.gcc)
    is_usual = variant.name == collect.counting().name
    try:
        programs = [p for p in recipe.select(args.names) if is_usual or args.names or p.is_test]
        collect.collect(programs, variant, args.jobs)
        with ThreadPoolExecutor(args.jobs) as pool:
            results = list(pool.map(lambda program: compare(program, variant), programs))
    except CorpusError as error:
        sys.exit(f"accuracy: {error}")
    if is_usual and not args.names:
        publish(results)
    else:
        table = headline_table(results, ("heuristic", "gcc", "learned"))
        tables.publish(PAGE, variant.name, table)


if __name__ == "__main__":
    main()
