"""Trains the built-in model on the corpus's training programs.

Each stage learns from the errors of those before it, so it must see the errors that they make on a
program that they have not met: those of a model trained on the other folds.
"""

import argparse
import dataclasses
import hashlib
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable, TypeVar

from corpus import build, collect, recipe
from corpus.recipe import CorpusError, Recipe
from learn import heads, modelfile, network, ranges, regions, samples

BUILT_IN = build.ROOT / "plugin/estimate/learned/default.model"
Rows = TypeVar("Rows")
MOST_BYTES = 2_000_000
FOLDS = 3
QUICK = dataclasses.replace(heads.BRANCHES, trees=120, rate=0.15)


def digest(text: str) -> int:
    return int(hashlib.sha256(text.encode()).hexdigest(), 16)


def fold_of(family: str) -> int:
    return digest("f" + family) % FOLDS


class Trainer:
    """Exports from the training programs. `folder` holds a model for each fold."""

    def __init__(self, args: argparse.Namespace, folder: Path):
        self.variant = collect.counting(args.level, args.gcc)
        self.programs = [program for program in recipe.select(args.names) if not program.is_test]
        self.jobs: int = args.jobs
        self.folder = folder
        collect.collect(self.programs, self.variant, self.jobs)

    def model(self, fold: int) -> Path:
        return self.folder / f"{fold}.model"

    def export(self, kind: str, read: Callable[[Path, str], Rows], summed: bool) -> list[Rows]:
        """With the counts of each program's first workload, or the sum of both."""

        def export_one(program: Recipe) -> Rows:
            path = self.folder / f"{program.name}.{kind}"
            words = ["--format", kind, "--model", str(self.model(fold_of(program.family)))]
            words += collect.profile_arguments(program, self.variant)
            if summed and collect.has_second_counts(program, self.variant):
                words += collect.profile_arguments(program, self.variant, second=True)[1:]
            if subprocess.run([collect.STATICPROF, "export", *words, "-o", path]).returncode:
                raise CorpusError(f"{program.name}: staticprof export failed")
            rows = read(path, program.family)
            path.unlink()
            return rows

        print(f"exporting {kind} of {len(self.programs)} programs", file=sys.stderr)
        with ThreadPoolExecutor(self.jobs) as pool:
            return list(pool.map(export_one, self.programs))

    def branches(self) -> list[samples.Samples]:
        for fold in range(FOLDS):
            modelfile.write(self.model(fold), [heads.fit(task, []) for task in heads.TASKS])
        return self.export("samples", samples.read, summed=True)

    def fold_heads(self, branches: list[samples.Samples]) -> list[list[heads.Head]]:
        tasks = QUICK, *heads.TASKS[1:]
        others = ([b for b in branches if fold_of(b.group) != fold] for fold in range(FOLDS))
        return [[heads.fit(task, known, self.jobs) for task in tasks] for known in others]

    def uncorrected(self, fold_heads: list[list[heads.Head]]) -> list[regions.Regions]:
        for fold, fitted in enumerate(fold_heads):
            modelfile.write(self.model(fold), fitted)
        return self.export("regions", regions.read, summed=True)

    def corrected(
        self, fold_heads: list[list[heads.Head]], uncorrected: list[regions.Regions], summed: bool
    ) -> list[regions.Regions]:
        for fold, fitted in enumerate(fold_heads):
            others = [program for program in uncorrected if fold_of(program.group) != fold]
            modelfile.write(self.model(fold), fitted, network.fit(others))
        return self.export("regions", regions.read, summed)


def train(trainer: Trainer) -> None:
    branches = trainer.branches()
    fold_heads = trainer.fold_heads(branches)
    uncorrected = trainer.uncorrected(fold_heads)
    modelfile.write(
        BUILT_IN,
        [heads.fit(task, branches, trainer.jobs) for task in heads.TASKS],
        network.fit(uncorrected),
        ranges.fit(trainer.corrected(fold_heads, uncorrected, summed=False)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    collect.add_options(parser)
    args = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as folder:
            train(Trainer(args, Path(folder)))
    except CorpusError as error:
        sys.exit(f"model: {error}")
    if BUILT_IN.stat().st_size > MOST_BYTES:
        sys.exit(f"model: {BUILT_IN} is over {MOST_BYTES:,} bytes; train fewer or smaller trees")


if __name__ == "__main__":
    main()
