"""Scores the ranking of functions by instructions and by cycles against sampled CPU time.

Samples go to the innermost inlined function, since that is what a profile's functions are.
"""

import argparse
import dataclasses
import json
import shlex
import subprocess
import sys
from collections import Counter

import numpy as np
from scipy.stats import spearmanr

from corpus import build, collect, recipe, tables
from corpus.recipe import CorpusError, Recipe

PROGRAMS = """fairymax fastdnaml jbigkit libgsm lua5.4 mawk picosat tinyscheme
              lzip minisat2 tinyxml2""".split()
SAMPLED = build.Variant("sampled", ("-O2", "-g", "-w", "-no-pie"))
HERTZ = 10000
TOP = 5
LEAST_SHARE = 0.001  # of the samples; the order of functions below it is noise
COSTS = ["instructions", "cycles"]
SCORES = ["Rank correlation", f"Top {TOP}", "Overlap"]


def sample(program: Recipe) -> Counter[str]:
    """By symbol, the samples in the executable's own code."""
    data = SAMPLED.folder(program) / "perf.data"
    record = ["perf", "record", "-q", "-N", "-e", "cpu-clock:u", "-F", str(HERTZ), "-o", str(data)]
    script = shlex.join([*record, "bash", "-euo", "pipefail", "-c", program.run])
    build.run(dataclasses.replace(program, run=script), SAMPLED)

    binary = build.binary(program, SAMPLED).resolve()
    lines = subprocess.check_output(["perf", "script", "-i", data, "-F", "ip,dso"], text=True)
    addresses = Counter(line.split()[0] for line in lines.splitlines() if f"({binary})" in line)
    names = subprocess.check_output(
        ["addr2line", "-f", "-e", binary], input="\n".join(addresses), text=True
    )
    samples: Counter[str] = Counter()
    for name, count in zip(names.splitlines()[::2], addresses.values()):
        samples[name.split(".")[0]] += count
    return samples


def costs(arguments: list[str], cost: str) -> dict[str, float]:
    """Without the work of library calls, whose samples are left out too."""
    command = [str(collect.STATICPROF), "report", "--json", "--cost", cost, *arguments]
    functions = json.loads(subprocess.check_output(command))["functions"]
    calls = json.loads(subprocess.check_output([*command, "--by", "call"]))["calls"]
    names = {row["name"] for row in functions}
    totals = dict.fromkeys((row["symbol"] for row in functions), 0.0)
    for row in functions:
        totals[row["symbol"]] += row[cost]
    for row in calls:
        totals[row["symbol"]] -= 0 if row["callee"] in names else row[cost]
    return totals


def score(samples: Counter[str], model: dict[str, float]) -> list[float]:
    real = np.array([samples[name] for name in model], dtype=float)
    guess = np.array(list(model.values()))
    real, guess = real / real.sum(), guess / guess.sum()
    busy = real >= LEAST_SHARE
    return [
        100 * spearmanr(real[busy], guess[busy])[0],
        100 * real[np.argsort(-guess)[:TOP]].sum() / np.sort(real)[-TOP:].sum(),
        100 * np.minimum(real, guess).sum(),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PACKAGE", default=PROGRAMS)
    parser.add_argument("--reuse", action="store_true", help="keep the builds that exist")
    args = parser.parse_args()

    scores: dict[tuple[str, str], list[list[float]]] = {}
    try:
        programs = recipe.select(args.names)
        collect.collect(programs, collect.counting(), 1)
        for program in programs:
            print(f"sampling {program.name}", file=sys.stderr, flush=True)
            if not (args.reuse and build.binary(program, SAMPLED).exists()):
                build.build(program, SAMPLED)
            samples = sample(program)
            measured = collect.profile_arguments(program, collect.counting())
            for profile, arguments in {"measured": measured, "learned": measured[:1]}.items():
                for cost in COSTS:
                    figures = score(samples, costs(arguments, cost))
                    scores.setdefault((profile, cost), []).append(figures)
    except CorpusError as error:
        sys.exit(f"cycles: {error}")

    rows = []
    for profile in "measured", "learned":
        plain, cycles = (np.array(scores[profile, cost]) for cost in COSTS)
        for cost, table in zip(COSTS, (plain, cycles)):
            rows.append([f"`{profile}`, {cost}", *(f"{mean:.1f}" for mean in table.mean(axis=0))])
        gains = [tables.with_interval(list(column)) for column in (cycles - plain).T]
        rows.append(["Gain of cycles", *gains])
    text = tables.markdown(["Profile and cost", *SCORES], rows)
    tables.publish(tables.DOCS / "benchmarks.md", "bench-cycles", text)


if __name__ == "__main__":
    main()
