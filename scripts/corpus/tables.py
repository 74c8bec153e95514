"""Writes measured figures into the manual, between marks that say which command made them."""

import re
from pathlib import Path
from typing import Sequence

import numpy as np

from corpus.build import ROOT

DOCS = ROOT / "docs"
RESAMPLES = 10000


def markdown(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    rule = ["---"] + ["---:"] * (len(header) - 1)
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])


def publish(page: Path, name: str, text: str) -> None:
    """Prints the text, and puts it between <!-- name --> and <!-- end --> if the page has them."""
    print(text)
    marks = re.compile(rf"(<!-- {re.escape(name)} -->\n).*?(<!-- end -->)", re.DOTALL)
    page.write_text(marks.sub(lambda match: match[1] + text + match[2], page.read_text()))


def interval(
    values: Sequence[float], per: Sequence[float] | None = None
) -> tuple[float, float, float]:
    """The mean over programs, or the ratio of two means, with its 95% bootstrap interval."""
    top, bottom = np.array(values), np.array(per or [1.0] * len(values))
    picks = np.random.default_rng(1).integers(len(top), size=(RESAMPLES, len(top)))
    low, high = np.percentile(top[picks].sum(axis=1) / bottom[picks].sum(axis=1), [2.5, 97.5])
    return float(top.sum() / bottom.sum()), float(low), float(high)


def with_interval(
    values: Sequence[float], digits: int = 1, per: Sequence[float] | None = None
) -> str:
    mean, low, high = interval(values, per)
    return f"{mean:.{digits}f} ({low:.{digits}f}–{high:.{digits}f})"
