"""Fits the network of plugin/estimate/correction, which says how hot each region of a program is.

A program is one example. Its regions' scores go through a softmax, and the loss is the
cross-entropy with their real shares, the same with the roots of both, which lets the warm regions
teach too, and a smooth form of the overlap of its functions.
"""

from dataclasses import dataclass

import numpy as np

from learn.regions import Regions
from learn.samples import Floats

CLIP = 4  # NETWORK_CLIP
SHARE_WEIGHT = 0.4
COLDEST = -20  # the logarithm of an estimated share below which a region teaches nothing
MEMBERS = 4  # networks, whose scores are averaged
HIDDEN = 16  # units of each
EPOCHS = 8
RATE = 3e-3
DECAY = 0.1
DROPOUT = 0.2
OVERLAP_WEIGHT = 3


@dataclass
class Network:
    columns: list[str]
    mean: Floats
    deviation: Floats
    direct: Floats  # by column: its weight in the sum
    first: Floats  # column by hidden unit
    bias: Floats  # these two by hidden unit
    second: Floats

    def inputs(self, numbers: Floats) -> Floats:
        return np.clip((numbers - self.mean) / self.deviation, -CLIP, CLIP)

    def scores(self, program: Regions) -> Floats:
        """What plugin/estimate/correction/network.c computes."""
        inputs = self.inputs(program.numbers)
        units = np.maximum(inputs @ self.first + self.bias, 0)
        return np.asarray(prior(program) + inputs @ self.direct + units @ self.second)


def prior(program: Regions) -> Floats:
    return SHARE_WEIGHT * program.numbers[:, program.columns.index("share")]


def softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max())
    return np.asarray(weights / weights.sum())


def slopes(program: Regions, scores: Floats) -> Floats:
    """Those of the loss, by score."""
    shares, roots = softmax(scores), np.sqrt(program.real)
    estimated, real = program.by_function(shares), program.by_function(program.real)
    short = (real**2 / (real**2 + estimated**2 + 1e-30))[program.function]
    overlap = shares * (short - short @ shares)
    entropy = shares - program.real + softmax(scores / 2) - roots / roots.sum()
    return np.asarray(entropy - OVERLAP_WEIGHT * overlap, np.float32)


def fit_member(programs: list[Regions], inputs: list[Floats], seed: int) -> list[Floats]:
    """Adam, a program at a time, with dropout of whole columns and units."""
    random = np.random.default_rng(seed)
    width = inputs[0].shape[1]
    weights: list[Floats] = [
        np.zeros(width, np.float32),
        random.normal(0, 0.5 / np.sqrt(width), (width, HIDDEN)).astype(np.float32),
        np.zeros(HIDDEN, np.float32),
        random.normal(0, 0.05, HIDDEN).astype(np.float32),
    ]
    direct, first, bias, second = weights
    means, squares = ([np.zeros_like(weight) for weight in weights] for _ in range(2))
    order = np.concatenate([random.permutation(len(programs)) for _ in range(EPOCHS)])
    for step, chosen in enumerate(order, 1):
        program, rows = programs[chosen], inputs[chosen]
        columns_kept, units_kept = (
            ((random.random(size) > DROPOUT) / (1 - DROPOUT)).astype(np.float32)
            for size in (width, HIDDEN)
        )
        units = np.maximum(rows @ (first * columns_kept[:, None]) + bias, 0) * units_kept
        slope = slopes(program, prior(program) + rows @ (direct * columns_kept) + units @ second)
        unit_slopes = (units > 0) * slope[:, None] * (second * units_kept)
        gradients = [
            slope @ rows * columns_kept,
            rows.T @ unit_slopes * columns_kept[:, None],
            unit_slopes.sum(axis=0),
            slope @ units,
        ]
        for weight, gradient, mean, square in zip(weights, gradients, means, squares):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            move = mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + DECAY * weight
            weight -= RATE * (1 - step / len(order)) * move
    return weights


def warm_part(program: Regions) -> Regions:
    keep = program.numbers[:, program.columns.index("share")] > COLDEST
    return Regions(
        program.group,
        program.columns,
        program.numbers[keep],
        program.function[keep],
        program.estimated[keep],
        program.real[keep] / program.real[keep].sum(),
        program.doubt[keep],
    )


def fit(programs: list[Regions]) -> Network:
    programs = [warm_part(program) for program in programs]
    # Each program has the same say in what is usual.
    mean = np.mean([program.numbers.mean(axis=0) for program in programs], axis=0)
    spread = np.mean([((program.numbers - mean) ** 2).mean(axis=0) for program in programs], axis=0)
    unfitted = np.zeros(0, np.float32)
    network = Network(programs[0].columns, mean, np.sqrt(spread) + 1e-3, *[unfitted] * 4)
    inputs = [network.inputs(program.numbers) for program in programs]
    direct, first, bias, second = zip(*(fit_member(programs, inputs, n) for n in range(MEMBERS)))
    network.direct = np.mean(direct, axis=0)
    network.first = np.concatenate(first, axis=1)
    network.bias = np.concatenate(bias)
    network.second = np.concatenate(second) / MEMBERS
    return network
