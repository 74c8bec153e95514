"""Calibrates the range that a report gives each function's share."""

from dataclasses import dataclass

import numpy as np

from learn.regions import Regions
from learn.samples import Floats

KNOTS = np.array([-11.0, -7.0, -5.0, -3.5, -2.0, -0.5])  # log-odds of the estimated share
PERCENTILES = 10, 90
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
    knots around its share, by how near it is."""
    estimated = log_odds(np.concatenate([each.by_function(each.estimated) for each in programs]))
    real = log_odds(np.concatenate([each.by_function(each.real) for each in programs]))
    order = np.argsort(real - estimated)
    errors = (real - estimated)[order]
    found = []
    for knot, one_hot in zip(KNOTS, np.eye(len(KNOTS))):
        below = np.cumsum(np.interp(estimated[order], KNOTS, one_hot))
        found.append(knot + np.interp(np.array(PERCENTILES) / 100 * below[-1], below, errors))
    low, high = np.transpose(found)
    return Ranges(low, high)
