"""Checks that path counts sum to the edge counts, and context counts to the call counts.

The edges come from a build that counts nothing else, so the two share no counter. The estimated
paths and contexts are then scored against the measured ones.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from statistics import mean
from typing import Any

from corpus import build, collect, recipe, tables
from corpus.recipe import CorpusError

PROGRAMS = ["acme", "picosat", "tinyscheme"]
INSTRUMENTS = ["paths", "contexts", "paths,contexts"]

Totals = Counter[tuple[Any, ...]]


def ask(command: str, arguments: list[str]) -> Any:
    options = [] if command == "export" else ["--json"]
    return json.loads(subprocess.check_output([collect.STATICPROF, command, *options, *arguments]))


def profile_totals(functions: list[Any]) -> tuple[Totals, Totals, Totals]:
    """The counts of entries, edges and calls. Abnormal edges are on no path."""
    entries: Totals = Counter()
    edges: Totals = Counter()
    calls: Totals = Counter()
    for function in functions:
        name, times = (function["id"], function["symbol"]), function["invocations"]
        entries[name] = round(times)
        for edge in function["edges"]:
            if edge["kind"] != "abnormal":
                edges[name + (edge["from"], edge["to"])] += round(edge["frequency"] * times)
        for number, call in enumerate(function["calls"]):
            calls[name + (number,)] = round(call["frequency"] * times)
    return entries, edges, calls


def path_totals(paths: list[Any]) -> tuple[Totals, Totals]:
    entries: Totals = Counter()
    edges: Totals = Counter()
    for path in paths:
        name, count = (path["function_id"], path["symbol"]), round(path["count"])
        entries[name] += count * path["entered"]
        blocks = path["blocks"] + [path["next"]] * (path["next"] is not None)
        for ends in zip(blocks, blocks[1:]):
            edges[name + ends] += count
    return entries, edges


def context_totals(contexts: list[Any]) -> Totals:
    entries: Totals = Counter()
    for context in contexts:
        if not context["other"]:
            entries[context["function_id"], context["symbol"]] += round(context["count"])
    return entries


def differences(what: str, found: Totals, expected: Totals) -> list[str]:
    keys = sorted(key for key in found.keys() | expected.keys() if found[key] != expected[key])
    return [f"{what} {key}: {found[key]}, not {expected[key]}" for key in keys]


def compare(edge_run: list[str], traced_run: list[str], instruments: str) -> tuple[int, list[str]]:
    """Each run is the arguments that name it. Returns how many edges ran, and the faults."""
    expected = profile_totals(ask("export", edge_run)["functions"])
    found = profile_totals(ask("export", traced_run)["functions"])
    faults = [
        fault
        for what, *totals in zip(["entries of", "edge", "call"], found, expected)
        for fault in differences(f"measured {what}", *totals)
    ]
    if "paths" in instruments:
        entries, edges = path_totals(ask("paths", traced_run)["paths"])
        faults += differences("paths into", entries, expected[0])
        faults += differences("paths through", edges, expected[1])
    if "contexts" in instruments:
        entries = context_totals(ask("contexts", traced_run)["contexts"])
        faults += differences("contexts of", entries, expected[0])
    return len(+expected[1]), faults


def run(program: recipe.Recipe, instruments: str) -> list[str]:
    flags = ("-O2", "-g0", "-w", *collect.plugin_flags("--embed", "--instrument", instruments))
    variant = build.Variant(f"sums-{instruments.replace(',', '-')}", flags)
    build.build(program, variant)
    build.run(program, variant)
    counts = variant.folder(program) / "counts"
    return [str(build.binary(program, variant)), "--counts", str(counts)]


def publish_scores(comparisons: list[Any]) -> None:
    scores = {"overlap": "Overlap", "local_overlap": "Within functions", "top_100": "Top 100"}
    rows = []
    for kind in "paths", "contexts":
        for results in zip(*(comparison[kind] for comparison in comparisons)):
            means = (mean(result[key] for result in results) for key in scores)
            rows.append([f"{kind}, `{results[0]['name']}`", *(f"{value:.1%}" for value in means)])
    text = tables.markdown(["Estimate", *scores.values()], rows)
    tables.publish(tables.DOCS / "benchmarks.md", "check-sums", text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PACKAGE", default=PROGRAMS)
    failed, comparisons = False, []
    try:
        programs = recipe.select(parser.parse_args().names)
        build.install_needs(programs)
        for program in programs:
            edge_run = run(program, "edges")
            for instruments in INSTRUMENTS:
                traced_run = run(program, instruments)
                edges, faults = compare(edge_run, traced_run, instruments)
                verdict = f"{program.name}, {instruments}: {edges} edges ran, {len(faults)} faults"
                print(verdict, *faults[:10], sep="\n  ", flush=True)
                failed |= bool(faults)
            comparisons.append(ask("compare", traced_run))
    except CorpusError as error:
        sys.exit(f"sums: {error}")
    publish_scores(comparisons)
    sys.exit(failed)


if __name__ == "__main__":
    main()
