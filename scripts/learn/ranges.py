"""Calibrates the range that a report gives each function's share."""

from dataclasses import dataclass

import numpy as np

from learn.regions import Regions
from learn.samples import Floats

KNOTS = np.array([-11.0, -7.0, -5.0, -3.5, -2.0, -0.5])  # log-odds of the estimated share
COVERED = 0.8
AS_NOTHING = -8  # an error in log-odds that a report shows as a share of 0
NOTHING = 1e-12  # the share that stands for a function that never ran


@dataclass
class Ranges:
    low: Floats  # both by knot, as log-odds
    high: Floats


UNCALIBRATED = Ranges(KNOTS, KNOTS)


def log_odds(shares: Floats) -> Floats:
    shares = np.clip(shares, NOTHING, 0.999)
    return np.asarray(np.log(shares / (1 - shares)))


def fit(programs: list[Regions]) -> Ranges:
    """Takes estimates by models that had not seen their programs. Each function counts at the two
    knots around its share, by how near it is. The range is the central one, unless that would
    start at nothing, where no share lies below it."""
    estimated = log_odds(np.concatenate([each.by_function(each.estimated) for each in programs]))
    real = log_odds(np.concatenate([each.by_function(each.real) for each in programs]))
    order = np.argsort(real - estimated)
    errors = (real - estimated)[order]
    found = []
    for knot, one_hot in zip(KNOTS, np.eye(len(KNOTS))):
        below = np.cumsum(np.interp(estimated[order], KNOTS, one_hot))
        low, high, one_sided = np.interp(
            np.array([1 - COVERED, 1 + COVERED, 2 * COVERED]) / 2 * below[-1], below, errors
        )
        found.append(knot + np.array([low, high] if low > AS_NOTHING else [AS_NOTHING, one_sided]))
    return Ranges(*np.transpose(found))
