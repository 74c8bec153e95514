"""Cross-validates the learned estimator over the training programs, for docs/accuracy.md.

Families are dealt into folds, so no model is scored on code that it has seen. The trees are fewer
than the built-in model's, to keep the study short.
"""

import argparse
import dataclasses
import re
import sys
import tempfile
from pathlib import Path

import numpy as np

from corpus import accuracy, collect, model, screens, tables
from corpus.model import FOLDS, fold_of
from corpus.recipe import CorpusError
from learn import network
from learn.regions import Regions
from learn.samples import Floats

NAMES = "(sets_up|ends|reports|checks|searches|runs|codes|scans|computes|writes)(_above)?"
ABLATIONS = {"words of names": NAMES, "what leads to a region": ".*_above|chance_of_running"}


def row(title: str, programs: list[Regions], shares: list[Floats]) -> list[str]:
    def work(program: Regions, values: Floats) -> screens.Work:
        return {str(number): share for number, share in enumerate(program.by_function(values))}

    scores = [screens.score(work(p, own), work(p, p.real)) for p, own in zip(programs, shares)]
    means = np.mean([(s.top_ten, s.overlap, 100 * s.hottest) for s in scores], axis=0)
    return [title, *(f"{mean:.1f}" for mean in means)]


def network_shares(programs: list[Regions], left_out: str = "") -> list[Floats]:
    kept = np.array([not re.fullmatch(left_out, name) for name in programs[0].columns])
    programs = [dataclasses.replace(each, numbers=each.numbers * kept) for each in programs]
    fitted = [network.fit([p for p in programs if fold_of(p.group) != k]) for k in range(FOLDS)]
    return [network.softmax(fitted[fold_of(each.group)].scores(each)) for each in programs]


def study(uncorrected: list[Regions], corrected: list[Regions]) -> str:
    rows = [
        row("Trees alone", uncorrected, [program.estimated for program in uncorrected]),
        row("The network's own shares", uncorrected, network_shares(uncorrected)),
        *(
            row(f"The same, without {title}", uncorrected, network_shares(uncorrected, pattern))
            for title, pattern in ABLATIONS.items()
        ),
        row("The corrected flow", corrected, [program.estimated for program in corrected]),
    ]
    return tables.markdown([f"{len(corrected)} programs", "Top ten", "Overlap", "Hottest"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    collect.add_options(parser)
    args = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as folder:
            trainer = model.Trainer(args, Path(folder))
            fold_heads = trainer.fold_heads(trainer.branches())
            uncorrected = trainer.uncorrected(fold_heads)
            corrected = trainer.corrected(fold_heads, uncorrected, summed=True)
    except CorpusError as error:
        sys.exit(f"study: {error}")
    tables.publish(accuracy.PAGE, "study", study(uncorrected, corrected))


if __name__ == "__main__":
    main()
