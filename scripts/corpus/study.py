"""Cross-validates the model over the training programs, for the last tables of docs/accuracy.md.

Families are dealt into folds, so no model is scored on code that it has seen. The trees are fewer
than the built-in model's, to keep the study short.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Callable

import numpy as np

from corpus import accuracy, collect, model, tables
from corpus.model import FOLDS, QUICK, digest, fold_of
from corpus.recipe import CorpusError, Recipe
from learn import heads, modelfile
from learn.samples import Samples

GROUPS = {
    "The test: operator, type, constant": ("test.",),
    "What defines its operands": ("left.", "right."),
    "What each side leads to": ("this.", "other."),
    "Words, and forms of expressions": ("words.",),
    "Values from the whole program": ("left_values.", "right_values.", "peers.", "callers."),
    "Loop, chain and earlier tests": ("loop.", "chain.", "earlier."),
    "The function, and the paper's votes": ("function.", "votes."),
}
CURVE = (3, 6, 12, 24)
GAINS = (0.3, 0.6, 0.9)


def misses(rows: Samples, leaning: Callable[[Samples], np.ndarray]) -> tuple[float, float]:
    """Per site and per run, in percent. The leaning is above 0 for the side that is predicted."""
    rows = rows.select(QUICK.chooses(rows))
    missed = 0.5 - np.sign(leaning(rows)) * (rows.taken / rows.runs - 0.5)
    return 100 * float(missed.mean()), 100 * float(np.average(missed, weights=rows.runs))


def validate(
    programs: list[Samples],
    jobs: int,
    most: int | None = None,
    allowed: Callable[[str], bool] = lambda column: True,
) -> list[str]:
    scores = []
    for fold in range(FOLDS):
        others = [rows for rows in programs if fold_of(rows.group) != fold]
        others.sort(key=lambda rows: digest(f"{fold}{rows.group}"))
        head = heads.fit(QUICK, others[:most], jobs, allowed)
        scores += [misses(rows, head.predict) for rows in programs if fold_of(rows.group) == fold]
    return [f"{mean:.1f}" for mean in np.mean(scores, axis=0)]


def study_branches(programs: list[Samples], jobs: int) -> None:
    whole = validate(programs, jobs)
    gcc = np.mean([misses(rows, lambda chosen: chosen.gcc - 0.5) for rows in programs], axis=0)
    curve = [[str(size), *validate(programs, jobs, size)] for size in CURVE]
    curve.append([f"about {len(programs) * (FOLDS - 1) // FOLDS}", *whole])
    curve.append(["GCC's guess", *(f"{mean:.1f}" for mean in gcc)])
    header = ["Programs trained on", "Misses per site, %", "Per run"]
    tables.publish(accuracy.PAGE, "curve", tables.markdown(header, curve))

    rows = [["Nothing", *whole]]
    for name, prefixes in GROUPS.items():
        rows.append([name, *validate(programs, jobs, None, lambda c: not c.startswith(prefixes))])
    header = ["Left out", "Misses per site, %", "Per run"]
    tables.publish(accuracy.PAGE, "groups", tables.markdown(header, rows))


def study_recursion(programs: dict[Recipe, Samples], args: argparse.Namespace) -> None:
    variant = collect.counting(args.level, args.gcc)
    results: dict[float, list[accuracy.Result]] = {gain: [] for gain in GAINS}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model"
        for fold in range(FOLDS):
            fitted = model.fit_without(fold, list(programs.values()), args.jobs)
            for gain in GAINS:
                modelfile.write(path, fitted, gain)
                results[gain] += [
                    accuracy.compare(program, variant, "--model", str(path))
                    for program in programs
                    if fold_of(program.family) == fold
                ]
    items = ("blocks", "calls", "functions")
    rows = [
        [str(gain), *(f"{np.mean(accuracy.scores(found, 'learned', item)):.1f}" for item in items)]
        for gain, found in results.items()
    ]
    header = ["Bound on the gain", *(item.capitalize() for item in items)]
    tables.publish(accuracy.PAGE, "recursion", tables.markdown(header, rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    collect.add_options(parser)
    args = parser.parse_args()
    try:
        programs = model.training_samples(args)
        study_recursion(programs, args)
        study_branches(list(programs.values()), args.jobs)
    except CorpusError as error:
        sys.exit(f"study: {error}")


if __name__ == "__main__":
    main()
