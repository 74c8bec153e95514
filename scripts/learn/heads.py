"""Fits the three heads of a model. plugin/estimate/learned/model.h says what each predicts."""

from dataclasses import dataclass, field
from typing import Any, Callable

import numpy as np
import xgboost

from learn import words
from learn.samples import BRANCH, EXIT, WAY, Floats, Ints, Mask, Samples

BAG_COLUMNS = 3  # the sum of the words' scores, the least and the greatest
HOT_SHARE = 0.3  # of a program's weight, which goes to its branches by the roots of their runs
LEAST_GROUPS = 5  # with fewer, stretches of this many blocks stand in for programs:
STRETCH = 20


def branch_target(rows: Samples) -> Floats:
    return rows.taken / rows.runs


def stay_target(rows: Samples) -> Floats:
    """An exit that was never taken counts as taken half a time."""
    return np.minimum(np.log(rows.taken / np.maximum(rows.runs - rows.taken, 0.5)), 9)


def way_counts(rows: Samples) -> Floats:
    return np.bincount(rows.block)[rows.block].astype(float)


def way_target(rows: Samples) -> Floats:
    return rows.taken / rows.runs * way_counts(rows)


@dataclass(frozen=True)
class Task:
    name: str
    chooses: Callable[[Samples], Mask]
    target: Callable[[Samples], Floats]
    objective: str
    trees: int
    leaves: int
    rate: float
    settings: dict[str, Any] = field(default_factory=dict)


BRANCHES = Task(
    "branch", lambda s: np.isin(s.kind, (BRANCH, EXIT)), branch_target, "reg:logistic",
    300, 64, 0.08
)
STAYS = Task(
    "stay",
    lambda s: (s.kind == EXIT) & (2 * s.taken > s.runs),
    stay_target,
    "reg:squarederror",
    200,
    24,
    0.04,
)
WAYS = Task("way", lambda s: s.kind == WAY, way_target, "count:poisson", 200, 24, 0.06)
TASKS = (BRANCHES, STAYS, WAYS)


@dataclass
class Head:
    columns: list[str]  # a bag's second and third are ""
    lexicon: words.Lexicon
    base: float
    booster: xgboost.Booster | None  # None if there was nothing to learn from

    def predict(self, rows: Samples) -> Floats:
        """What plugin/estimate/learned/trees.c computes."""
        if self.booster is None:
            return np.full(len(rows.runs), self.base)
        matrix = fill(self.columns, rows, self.lexicon.look_up(rows.word_hash))
        data = xgboost.DMatrix(matrix, base_margin=np.full(len(matrix), self.base))
        return np.asarray(self.booster.predict(data, output_margin=True))


def is_bag(column: str) -> bool:
    return column.startswith("words.")


def fill(columns: list[str], rows: Samples, scores: Floats) -> Floats:
    """The rows as the trees see them, given a score for each use of a word."""
    numbers = {name: number for number, name in enumerate(columns)}
    places = np.array([numbers.get(name, -1) for name in rows.columns], dtype=int)
    matrix = np.zeros((len(rows.runs), len(columns)), np.float32)
    matrix[:, places[places >= 0]] = rows.numbers[:, places >= 0]
    used = (places[rows.word_column] >= 0) & (scores != 0)
    row, column = rows.word_row[used], places[rows.word_column[used]]
    combiners: list[np.ufunc] = [np.add, np.minimum, np.maximum]
    for offset, combine in enumerate(combiners):
        combine.at(matrix, (row, column + offset), (scores * rows.word_sign)[used])
    return matrix


def choose_columns(programs: list[Samples], allowed: Callable[[str], bool]) -> list[str]:
    used: set[str] = set()
    for rows in programs:
        numbers = np.union1d(np.flatnonzero(rows.numbers.any(axis=0)), rows.word_column)
        used.update(rows.columns[number] for number in numbers)
    columns: list[str] = []
    for name in sorted(filter(allowed, used)):
        columns += [name] + [""] * (BAG_COLUMNS - 1) * is_bag(name)
    return columns


def weigh(rows: Samples) -> Floats:
    """A program counts by the root of its size, and a switch by the root of its ways."""
    each = 1 / np.sqrt(way_counts(rows))
    hot = each * np.sqrt(rows.runs)
    return np.asarray((1 - HOT_SHARE) * each / each.sum() + HOT_SHARE * hot / hot.sum()) * float(
        np.sqrt(each.sum())
    )


def group_numbers(programs: list[Samples]) -> list[Ints]:
    """By program, the group of each use of a word."""
    names = sorted({rows.group for rows in programs})
    if len(names) >= LEAST_GROUPS:
        return [np.full(len(rows.word_row), names.index(rows.group)) for rows in programs]
    return [rows.block[rows.word_row] // STRETCH for rows in programs]


def fit(
    task: Task,
    programs: list[Samples],
    threads: int = 0,
    allowed: Callable[[str], bool] = lambda column: True,
) -> Head:
    programs = [rows.select(task.chooses(rows)) for rows in programs if task.chooses(rows).any()]
    if not programs:
        return Head([], words.Lexicon(np.zeros(0, np.uint32), np.zeros(0, np.float32)), 0.0, None)
    targets = [task.target(rows) for rows in programs]
    target, weight = np.concatenate(targets), np.concatenate([weigh(rows) for rows in programs])
    mean = float(np.average(target, weights=weight))
    lexicon, scores = words.fit(
        np.concatenate([rows.word_hash for rows in programs]),
        np.concatenate(group_numbers(programs)),
        np.concatenate(
            [(own - mean)[rows.word_row] * rows.word_sign for rows, own in zip(programs, targets)]
        ),
    )
    columns = choose_columns(programs, allowed)
    ends = np.cumsum([len(rows.word_row) for rows in programs])
    matrix = np.concatenate(
        [fill(columns, rows, own) for rows, own in zip(programs, np.split(scores, ends))]
    )

    base = mean if task.objective == "reg:squarederror" else 0.0
    data = xgboost.DMatrix(
        matrix, target, weight=weight / weight.mean(), base_margin=np.full(len(target), base)
    )
    settings = {
        "objective": task.objective,
        "eta": task.rate,
        "tree_method": "hist",
        "grow_policy": "lossguide",
        "max_leaves": task.leaves,
        "max_depth": 12,
        "max_bin": 32,
        "min_child_weight": min(10, len(target) / 500),
        "lambda": min(30, len(target) / 100),
        "colsample_bytree": 0.3,
        "nthread": threads,
        "seed": 1,
    }
    return Head(columns, lexicon, base, xgboost.train(settings | task.settings, data, task.trees))
