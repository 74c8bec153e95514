"""Trains on a.samples, and checks the command's probabilities against XGBoost's own."""

import dataclasses
import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from learn import heads, modelfile, samples

rows = samples.read(Path("a.samples"), "a")
fitted = [heads.fit(dataclasses.replace(task, trees=30), [rows], 1) for task in heads.TASKS]
assert len(fitted[0].lexicon.hashes) > 0
modelfile.write(Path("own.model"), fitted)
export = ["export", "--format", "samples", ".", "--counts", "counts", "--model", "own.model"]
subprocess.run([sys.argv[1], *export, "-o", "b.samples"], check=True)
rows = samples.read(Path("b.samples"), "a")
expected = 1 / (1 + np.exp(-fitted[0].predict(rows.select(rows.kind == samples.BRANCH))))

command = [sys.argv[1], "explain", "*", ".", "--json", "--model", "own.model"]
found = np.array(
    [
        reason["probability"]
        for function in json.loads(subprocess.check_output(command))["functions"]
        for branch in function["branches"]
        for reason in branch["reasons"]
        if reason["name"] == "the rest"
    ]
)
for probability in expected:
    assert np.abs(np.concatenate([found, 1 - found]) - probability).min() < 1e-6, probability
print(len(expected), "branches agree")
