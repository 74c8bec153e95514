"""Checks recipes: each must build, and each workload give the same output on two runs."""

import argparse
import sys
from collections.abc import Callable
from functools import partial

from corpus import build, recipe

PLAIN = build.Variant("plain", ("-O2", "-g0", "-w"))


def run_twice(name: str, workload: Callable[[], build.Run]) -> str:
    first, second = workload(), workload()
    if first.output != second.output:
        raise recipe.CorpusError(f"the output of the {name} varies")
    return f"{name} {first.seconds:.2f} s"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PACKAGE")
    parser.add_argument("--no-build", action="store_true", help="reuse the last build")
    args = parser.parse_args()
    recipes = recipe.select(args.names)
    build.install_needs(recipes)
    failures = 0
    for program in recipes:
        try:
            seconds = 0.0 if args.no_build else build.build(program, PLAIN)
            times = [run_twice("run", partial(build.run, program, PLAIN))]
            if program.second_run:
                second = partial(build.run_second, program, PLAIN, build.binary(program, PLAIN))
                times.append(run_twice("second run", second))
            print(f"{program.name}: build {seconds:.0f} s, {', '.join(times)}", flush=True)
        except recipe.CorpusError as error:
            print(f"{program.name}: {error}", file=sys.stderr)
            failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
