"""Holds what the analysis proves against real runs, of the corpus and of Csmith's programs.

No edge of proved probability 0 may run, no proved trip count may differ from the real one, and no
function that ran may be estimated at no calls without a reason. What is only supposed is tallied.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from corpus import collect, csmith, recipe, tables
from corpus.recipe import CorpusError

Function = dict[str, Any]
NEVER = 1e-6  # a supposed probability below this means "never"
RUN_SECONDS = 0.5


@dataclass
class Findings:
    faults: list[str] = field(default_factory=list)
    tally: Counter[str] = field(default_factory=Counter)


def check_edges(where: str, guess: Function, real: Function, found: Findings) -> None:
    for edge, counted in zip(guess["edges"], real["edges"]):
        if not real["blocks"][edge["from"] - 1]["frequency"] or edge["kind"] in ("eh", "abnormal"):
            continue
        if edge["evidence"] == "proved" and edge["probability"] == 0:
            found.tally["proved never"] += 1
            if counted["frequency"]:
                found.faults.append(f"{where}: the edge {edge['from']} -> {edge['to']} ran")
        elif edge["evidence"] == "supposed" and edge["probability"] < NEVER:
            found.tally["supposed never"] += 1
            found.tally["supposed never, right"] += not counted["frequency"]


def check_loop(
    where: str, loop: dict[str, Any], guess: Function, real: Function, found: Findings
) -> None:
    def runs(frequency: float) -> int:
        return round(frequency * float(real["invocations"]))

    passes = runs(real["blocks"][loop["head"] - 1]["frequency"])
    if not passes:
        return
    pairs = list(zip(guess["edges"], real["edges"]))
    back = [e for _, e in pairs if e["to"] == loop["head"] and e["from"] in loop["latches"]]
    entries = passes - sum(runs(edge["frequency"]) for edge in back)
    found.tally["loops"] += 1
    found.tally["loops with a formula"] += loop["trips"] is not None
    has_count = False
    for test in loop["tests"]:
        ways = [pair for pair in pairs if pair[0]["from"] == test["block"]]
        (_, stayed), (leaving, left) = sorted(ways, key=lambda w: w[0]["to"] != test["stays_to"])
        if leaving["evidence"] not in ("proved", "supposed") or not leaving["probability"]:
            continue
        has_count = True
        trips = 1 / leaving["probability"] - 1
        stays, exits = runs(stayed["frequency"]), runs(left["frequency"])
        # An entry that leaves by the test has stayed that often, and any other no more.
        if leaving["evidence"] == "proved":
            found.tally["proved counts"] += 1
            if not round(trips) * exits <= stays <= round(trips) * entries:
                found.faults.append(
                    f"{where}: block {test['block']} stayed {stays} times in {entries} entries, "
                    f"not {trips:.0f} in each"
                )
        elif leaving["probability"] >= NEVER:
            found.tally["supposed counts"] += 1
            found.tally["supposed counts, right"] += (
                trips * exits / 2 - exits <= stays <= (2 * trips + 1) * entries
            )
    found.tally["loops with a count"] += has_count


def check(name: str, inputs: list[str], counts: str) -> Findings:
    def export(*options: str) -> list[Function]:
        command = [str(collect.STATICPROF), "export", "--format", "json", *inputs, *options]
        return list(json.loads(subprocess.check_output(command))["functions"])

    found = Findings(tally=Counter(programs=1))
    for guess, real in zip(export(), export("--counts", counts)):
        if not real["invocations"]:
            continue
        where = f"{name}: {guess['name']}"
        found.tally["functions"] += 1
        found.tally["functions excused"] += guess["unreached"] is not None
        if not guess["invocations"] and not guess["unreached"]:
            found.faults.append(f"{where}: it ran, but has no calls and no reason")
        check_edges(where, guess, real, found)
        for loop in guess["loops"]:
            check_loop(where, loop, guess, real, found)
    return found


def check_seed(seed: int, gcc: str) -> Findings | None:
    """None if the program runs too long."""
    level = ("-O0", "-O2")[seed % 2]
    flags = collect.plugin_flags("--instrument", "edges")
    with tempfile.TemporaryDirectory() as folder:
        csmith.generate(seed, folder)
        compiler = [gcc, level, "-ftoplevel-reorder", *csmith.FLAGS, *flags]
        subprocess.run([*compiler, "p.c", "-o", "p"], cwd=folder, check=True)
        try:
            environment = {"STATICPROF_OUT": "counts"}
            subprocess.check_output("./p", cwd=folder, env=environment, timeout=RUN_SECONDS)
        except subprocess.TimeoutExpired:
            return None
        return check(f"seed {seed} at {level}", [folder], f"{folder}/counts")


def add_up(results: list[Findings]) -> Findings:
    total = Findings()
    for found in results:
        total.faults += found.faults
        total.tally.update(found.tally)
    return total


def check_csmith(pool: ProcessPoolExecutor, count: int, gcc: str) -> Findings:
    """The first `count` programs that end."""
    results: list[Findings] = []
    seed = 1
    while len(results) < count:
        seeds = range(seed, seed + count - len(results))
        results += filter(None, pool.map(check_seed, seeds, [gcc] * len(seeds)))
        seed = seeds.stop
    return add_up(results)


def check_corpus(pool: ProcessPoolExecutor, args: argparse.Namespace) -> Findings:
    programs, variant = recipe.select(args.names), collect.counting(args.level, args.gcc)
    collect.collect(programs, variant, args.jobs)
    jobs = []
    for program in programs:
        binary, _, counts = collect.profile_arguments(program, variant)
        jobs.append(pool.submit(check, program.name, [binary], counts))
    return add_up([job.result() for job in jobs])


def summary(found: Findings) -> dict[str, str]:
    tally = found.tally

    def share(part: str, whole: str) -> str:
        return f"{100 * tally[part] / max(tally[whole], 1):.1f}% of {tally[whole]:,}"

    return {
        "Programs": f"{tally['programs']:,}",
        "Edges proved never to run, out of blocks that ran": f"{tally['proved never']:,}",
        "Proved trip counts, of loops that ran": f"{tally['proved counts']:,}",
        "Faults": f"{len(found.faults):,}",
        "Functions that ran with no estimated calls, and a reason": share(
            "functions excused", "functions"
        ),
        "Edges supposed never to run that did not": share(
            "supposed never, right", "supposed never"
        ),
        "Supposed trip counts within a factor of 2": share(
            "supposed counts, right", "supposed counts"
        ),
        "Loops that ran and have a formula": share("loops with a formula", "loops"),
        "Loops that ran and have a number": share("loops with a count", "loops"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    collect.add_options(parser)
    parser.add_argument("--only", choices=("corpus", "csmith"), help="leave out the other")
    parser.add_argument("--count", type=int, default=1000, help="of Csmith's (default: 1000)")
    args = parser.parse_args()
    faults = []
    try:
        with ProcessPoolExecutor(args.jobs) as pool:
            for part in [args.only] if args.only else ["corpus", "csmith"]:
                is_corpus = part == "corpus"
                found = check_corpus(pool, args) if is_corpus else check_csmith(
                    pool, args.count, args.gcc
                )
                faults += found.faults
                table = tables.markdown(["", part], [list(row) for row in summary(found).items()])
                if not args.names if is_corpus else args.count == parser.get_default("count"):
                    tables.publish(tables.DOCS / "benchmarks.md", part, table)
                else:
                    print(table)
    except (CorpusError, subprocess.SubprocessError) as error:
        sys.exit(f"sound: {error}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
