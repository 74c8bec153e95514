"""Reads what `staticprof export --format samples` writes."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

KINDS = ("branch", "exit", "way")
BRANCH, EXIT, WAY = range(len(KINDS))
REMEDY = "write it with 'staticprof export --format samples INPUT --counts PATH'"


class SampleError(Exception):
    """A file of samples cannot be used."""


@dataclass
class Samples:
    """The rows of one program. A row is a branch, or one way of a switch."""

    group: str  # programs that share code share a group
    kind: Ints
    block: Ints  # the ways of a switch share one
    runs: Floats
    taken: Floats
    gcc: Floats  # GCC's probability
    columns: list[str]
    numbers: Floats  # row by column
    word_row: Ints  # these four have an entry for each use of a word
    word_column: Ints
    word_hash: Ints
    word_sign: Floats

    def select(self, keep: Mask) -> "Samples":
        words = keep[self.word_row]
        return Samples(
            self.group,
            self.kind[keep],
            self.block[keep],
            self.runs[keep],
            self.taken[keep],
            self.gcc[keep],
            self.columns,
            self.numbers[keep],
            (np.cumsum(keep) - 1)[self.word_row[words]],
            self.word_column[words],
            self.word_hash[words],
            self.word_sign[words],
        )


def flatten(rows: list[dict[str, Any]], key: str, width: int) -> tuple[Ints, Floats]:
    """The tuples that the rows list under a key, and the row of each."""
    items = np.concatenate([np.zeros(0)] + [row[key] for row in rows]).reshape(-1, width)
    counts = np.array([len(row[key]) // width for row in rows], dtype=np.int64)
    return np.repeat(np.arange(len(rows)), counts), items


def parse(records: list[dict[str, Any]], group: str) -> Samples:
    rows, columns = records[1:-1], records[-1]["columns"]
    number_row, numbers = flatten(rows, "numbers", 2)
    matrix = np.zeros((len(rows), len(columns)), np.float32)
    matrix[number_row, numbers[:, 0].astype(int)] = numbers[:, 1]
    word_row, words = flatten(rows, "words", 3)
    return Samples(
        group,
        np.array([KINDS.index(row["kind"]) for row in rows], np.int8),
        np.array([row["block"] for row in rows], np.int32),
        np.array([row["runs"] for row in rows], float),
        np.array([row["taken"] for row in rows], float),
        np.array([row["gcc"] for row in rows], float),
        columns,
        matrix,
        word_row,
        words[:, 0].astype(np.int32),
        words[:, 1].astype(np.uint32),
        words[:, 2].astype(np.float32),
    )


def read(path: Path, group: str) -> Samples:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        records = [json.loads(line) for line in lines if line.strip()]
        if records[0]["format"] != "staticprof-samples":
            raise ValueError
        if records[0]["version"] != 1:
            raise SampleError(f"{path}: the samples are from a newer staticprof; upgrade this one")
        if "columns" not in records[-1]:
            raise SampleError(f"{path}: the file is cut short; {REMEDY}")
        return parse(records, group)
    except OSError as error:
        raise SampleError(f"{path}: {error.strerror}; {REMEDY}") from error
    except (ValueError, LookupError, TypeError) as error:
        raise SampleError(f"{path}: not a whole file of samples; {REMEDY}") from error
