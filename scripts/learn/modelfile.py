"""Writes the model file that plugin/format/model.c reads."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np

from learn.heads import Head
from learn.network import SHARE_WEIGHT, Network
from learn.ranges import KNOTS, UNCALIBRATED, Ranges

MAGIC = b"staticprof-model"
VERSION = 2
RECURSION_GAIN = 0.6


def pack_tree(tree: dict[str, Any]) -> list[bytes]:
    """Lays the nodes out breadth first, so that two children are neighbours."""
    left, right, cover = tree["left_children"], tree["right_children"], tree["sum_hessian"]
    order, below = [0], {}
    for place, node in enumerate(order):
        if left[node] >= 0:
            below[node] = len(order) - place
            order += [left[node], right[node]]
    # XGBoost keeps a leaf's value where a split keeps its threshold.
    value = list(tree["split_conditions"])
    for node in reversed(list(below)):
        a, b = left[node], right[node]
        value[node] = (value[a] * cover[a] + value[b] * cover[b]) / (cover[a] + cover[b])
    return [
        struct.pack(
            "<HHff", tree["split_indices"][n], below[n], tree["split_conditions"][n], value[n]
        )
        if n in below
        else struct.pack("<HHff", 0, 0, 0, value[n])
        for n in order
    ]


def pack_names(columns: list[str]) -> bytes:
    names = b"".join(name.encode() + b"\0" for name in columns)
    return names + b"\0" * (-len(names) % 4)


def pack_head(head: Head) -> bytes:
    roots: list[int] = []
    nodes: list[bytes] = []
    if head.booster is not None:
        learner = json.loads(head.booster.save_raw("json"))["learner"]
        for tree in learner["gradient_booster"]["model"]["trees"]:
            roots.append(len(nodes))
            nodes += pack_tree(tree)
    names = pack_names(head.columns)
    words = np.rec.fromarrays([head.lexicon.hashes, head.lexicon.scores], formats="<u4,<f4")
    header = struct.pack("<fIIII", head.base, len(names), len(roots), len(nodes), len(words))
    return header + names + np.array(roots, "<u4").tobytes() + b"".join(nodes) + words.tobytes()


def pack_network(network: Network | None, ranges: Ranges) -> bytes:
    if network is None:
        return struct.pack("<IIIf", 0, 0, 0, 0)
    names = pack_names(network.columns)
    header = struct.pack("<IIIf", len(names), len(network.columns), len(network.bias), SHARE_WEIGHT)
    inputs = np.column_stack([network.mean, network.deviation, network.direct, network.first])
    parts = inputs.ravel(), network.bias, network.second, KNOTS, ranges.low, ranges.high
    return header + names + np.concatenate(parts).astype("<f4").tobytes()


def write(
    path: Path, heads: list[Head], network: Network | None = None, ranges: Ranges = UNCALIBRATED
) -> None:
    temporary = path.with_name(path.name + ".new")
    header = MAGIC + struct.pack("<If", VERSION, RECURSION_GAIN)
    trees = b"".join(pack_head(head) for head in heads)
    temporary.write_bytes(header + trees + pack_network(network, ranges))
    temporary.replace(path)
