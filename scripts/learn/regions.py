"""Reads what `staticprof export --format regions` writes."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from learn.samples import Floats, Ints


@dataclass
class Regions:
    """The loops and functions of one program. Shares are of the work of all these."""

    group: str  # programs that share code share a group
    columns: list[str]
    numbers: Floats  # region by column
    function: Ints
    estimated: Floats
    real: Floats
    doubt: Floats

    def by_function(self, shares: Floats) -> Floats:
        return np.bincount(self.function, shares).astype(float)


def read(path: Path, group: str) -> Regions:
    header, *rows = (json.loads(line) for line in path.read_text().splitlines())
    estimated, real, doubt = (
        np.array([row[key] for row in rows], float) for key in ("estimated", "real", "doubt")
    )
    return Regions(
        group,
        header["columns"],
        np.array([row["numbers"] for row in rows], np.float32),
        np.unique([row["function"] for row in rows], return_inverse=True)[1],
        estimated / estimated.sum(),
        real / real.sum(),
        doubt,
    )
