"""Trains the built-in model on the corpus's training programs."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from corpus import build, collect, recipe
from corpus.recipe import CorpusError, Recipe
from learn import heads, modelfile, samples

BUILT_IN = build.ROOT / "plugin/estimate/learned/default.model"
MOST_BYTES = 2_000_000


def export(program: Recipe, variant: build.Variant) -> samples.Samples:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "samples"
        options = ["--format", "samples", "--estimator", "uniform", "-o", str(path)]
        inputs = collect.profile_arguments(program, variant)
        if subprocess.run([str(collect.STATICPROF), "export", *options, *inputs]).returncode:
            raise CorpusError(f"{program.name}: staticprof export failed")
        return samples.read(path, program.family)


def training_samples(args: argparse.Namespace) -> dict[Recipe, samples.Samples]:
    variant = collect.counting(args.level, args.gcc)
    programs = [program for program in recipe.select(args.names) if not program.is_test]
    collect.collect(programs, variant, args.jobs)
    return {program: export(program, variant) for program in programs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    collect.add_options(parser)
    args = parser.parse_args()
    try:
        programs = list(training_samples(args).values())
    except CorpusError as error:
        sys.exit(f"model: {error}")
    print(f"training on {len(programs)} programs", file=sys.stderr)
    modelfile.write(BUILT_IN, [heads.fit(task, programs, args.jobs) for task in heads.TASKS])
    if BUILT_IN.stat().st_size > MOST_BYTES:
        sys.exit(f"model: {BUILT_IN} is over {MOST_BYTES:,} bytes; train fewer or smaller trees")


if __name__ == "__main__":
    main()
