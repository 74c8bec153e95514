"""Checks that programs behave the same with `apply`, and measures their speed and size."""

import argparse
import hashlib
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from corpus import build, collect, recipe, tables
from corpus.recipe import CorpusError, Recipe

# Test programs, which the model has not seen, and which build quickly.
TIMED = """bc bzip2 cmark discount fasttree file flex libjpeg-turbo lzip ncompress potrace probcons
           uchardet""".split()
PLAIN = build.Variant("plain", ("-O2", "-g0", "-w"))


def check(program: Recipe, applied: build.Variant, counted: build.Variant) -> bool:
    """Whether the output is that of the counted build."""

    def compare() -> str:
        build.build(program, applied)
        expected = hashlib.sha256((counted.folder(program) / "run.out").read_bytes())
        if build.run(program, applied).output != expected.hexdigest():
            raise CorpusError(
                f"the output differs from that in {counted.folder(program)}; "
                "delete that folder if a package that the workload reads was upgraded since"
            )
        return "the same"

    return collect.check_once(program, applied.name, compare)


def text_bytes(program: Recipe, variant: build.Variant) -> int:
    return int(subprocess.check_output(["size", build.binary(program, variant)]).split()[6])


def measure(program: Recipe, applied: build.Variant, repeats: int) -> tuple[float, float, float]:
    """Time and size over the plain build's, and the plain build's time over its own."""
    build.build(program, PLAIN)
    turns = (PLAIN, applied, PLAIN)
    rounds = [[build.run(program, variant).seconds for variant in turns] for _ in range(repeats)]
    plain, ours, again = np.min(rounds, axis=0)
    return ours / plain, text_bytes(program, applied) / text_bytes(program, PLAIN), again / plain


def geometric_mean(ratios: tuple[float, ...]) -> str:
    mean, low, high = np.exp(tables.interval(list(np.log(ratios))))
    return f"**{mean:.3f}** ({low:.3f}–{high:.3f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    collect.add_options(parser)
    parser.add_argument("--repeats", type=int, default=7, help="timed runs; 0 only checks")
    args = parser.parse_args()
    counted = collect.counting(args.level, args.gcc)
    applied = build.Variant("apply", (*PLAIN.flags, "-fchecking", *collect.plugin_flags("--apply")))
    try:
        programs = recipe.select(args.names)
        collect.collect(programs, counted, args.jobs)
        with ThreadPoolExecutor(args.jobs) as pool:
            passed = sum(pool.map(lambda program: check(program, applied, counted), programs))
        print(f"{passed} of {len(programs)} programs give the same output")
        if passed < len(programs):
            sys.exit(1)
        timed = [program for program in programs if program.name in TIMED and args.repeats]
        ratios = {program.name: measure(program, applied, args.repeats) for program in timed}
    except CorpusError as error:
        sys.exit(f"apply: {error}")
    if ratios:
        rows = [[name, *(f"{ratio:.3f}" for ratio in row)] for name, row in ratios.items()]
        rows.append(["Geometric mean", *map(geometric_mean, zip(*ratios.values()))])
        table = tables.markdown(["`apply` ÷ plain", "CPU time", "Code size", "Noise"], rows)
        tables.publish(tables.DOCS / "apply.md", "apply" if len(timed) == len(TIMED) else "", table)


if __name__ == "__main__":
    main()
