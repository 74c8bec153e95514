"""Checks the flow equations of the estimates that the plugin wrote in a unit file."""

import json
import math
from pathlib import Path
from typing import Any

from corpus.recipe import CorpusError

TOLERANCE = 1e-9
SMALLEST = 1e-300  # below this, doubles lose digits


def is_conserved(facts: dict[str, Any], estimate: dict[str, Any]) -> bool:
    """A capped loop's head takes less than reaches it."""
    runs = estimate["frequencies"]
    inflow = [1.0] + [0.0] * (len(runs) - 1)
    shares: dict[int, float] = {}
    for (source, target, _), probability in zip(facts["edges"], estimate["probabilities"]):
        inflow[target - 1] += runs[source - 1] * probability
        shares[source] = shares.get(source, 0) + probability
    return all(math.isclose(share, 1, rel_tol=TOLERANCE) for share in shares.values()) and all(
        math.isclose(run, reaching, rel_tol=TOLERANCE, abs_tol=SMALLEST)
        or (estimate["capped"] and 0 <= run < reaching)
        for run, reaching in zip(runs, inflow)
    )


def check(unit: Path) -> int:
    """Returns the number of functions. Raises CorpusError if one does not conserve flow."""
    count = 0
    records = map(json.loads, unit.read_bytes().splitlines())
    for record in records:
        if "function" in record:
            count += 1
            if not is_conserved(next(records), next(records)):
                raise CorpusError(f"{unit}: flow is not conserved in {record['function']}")
    return count
