"""Trains a network on made-up work, and checks that the corrected flow comes near its shares."""

import dataclasses
import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from learn import heads, modelfile, network, ranges, regions

TREES = [heads.fit(task, []) for task in heads.TASKS]
INPUTS = [".", "--model", "own.model"]


def export():
    words = ["export", "--format", "regions", "--counts", "counts", "-o", "a.regions"]
    subprocess.run([sys.argv[1], *words, *INPUTS], check=True)
    return regions.read(Path("a.regions"), "a")


modelfile.write(Path("own.model"), TREES)
plain = export()
made_up = plain.estimated * np.where(plain.numbers[:, plain.columns.index("floating")] > 0, 10, 1)
made_up /= made_up.sum()
fitted = network.fit([dataclasses.replace(plain, real=made_up)] * 20)
target = network.softmax(fitted.scores(plain))
assert np.minimum(target, made_up).sum() > 0.8 > np.minimum(plain.estimated, made_up).sum()

# Real shares that are 1/e to e times the estimate in log-odds, evenly, at every size.
estimated = np.repeat(ranges.KNOTS, 101)
real = estimated + np.tile(np.linspace(-1, 1, 101), len(ranges.KNOTS))
estimated, real = (1 / (1 + np.exp(-log_odds)) for log_odds in (estimated, real))
spread = ranges.fit(
    [dataclasses.replace(plain, function=np.arange(len(real)), estimated=estimated, real=real)]
)
assert np.allclose(spread.low, ranges.KNOTS - 0.8, atol=0.03)
assert np.allclose(spread.high, ranges.KNOTS + 0.8, atol=0.03)

modelfile.write(Path("own.model"), TREES, fitted, spread)
corrected = export()
before, after = (np.minimum(target, each.estimated).sum() for each in (plain, corrected))
assert 1 - after < (1 - before) / 2, (before, after)

report = subprocess.check_output([sys.argv[1], "report", "--json", "--top", "1", *INPUTS])
row = json.loads(report)["functions"][0]
low, high = ranges.log_odds(np.array(row["range"])) - ranges.log_odds(np.array(row["self"]))
assert -0.83 < low < -0.4 and 0.4 < high < 0.83 + 1.5, (low, high)
print("agree")
