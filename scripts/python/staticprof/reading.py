"""Each format's reader. They raise whatever a damaged file provokes, and `load` words it."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any, Iterator, Mapping, Sequence
from urllib.parse import unquote_to_bytes

import numpy as np

from .graph import Features, Graph, Table, require

VERSION = 1  # of all three formats
METADATA_SUFFIX = "_metadata.json"

# The JSON export does not name the columns of its `features`.
PAPER_COLUMNS = tuple(
    "instructions add sub mult div load store compare cond_branch uncond_branch".split()
)


class LoadError(ValueError):
    """An input cannot be loaded. The message names it, the cause and the remedy."""


def _check_format(path: Path, document: Any, expected: str, remedy: str) -> None:
    if not isinstance(document, dict) or document.get("format") != expected:
        raise LoadError(f"{path}: its format is not {expected}; {remedy}")
    if not isinstance(document["version"], int):
        raise ValueError("its version is not a number")
    if document["version"] > VERSION:
        raise LoadError(
            f"{path}: format version {document['version']} is newer than this package reads "
            f"({VERSION}); upgrade the staticprof package"
        )


def _attributes(function: Mapping[str, Any], document: Mapping[str, Any]) -> dict[str, Any]:
    """Paths are decoded as the os module would, so that `open` takes them whatever their bytes."""
    attributes = dict(function)
    if not isinstance(attributes["name"], str):
        raise ValueError("the name of a function is not text")
    for key in "file", "unit", "directory":
        if key in attributes:
            attributes[key] = os.fsdecode(unquote_to_bytes(attributes[key]))
    return attributes | {key: document[key] for key in ("estimator", "runs") if key in document}


def _table(names: Sequence[str], rows: Any, dtype: type = float) -> Table:
    return dict(zip(names, np.asarray(rows, dtype).reshape(len(rows), len(names)).T))


def _edge_table(pairs: Any) -> Table:
    return _table(("from", "to"), pairs, np.int64)


def _from_arrays(metadata: dict[str, Any], arrays: Mapping[str, np.ndarray]) -> Iterator[Graph]:
    functions, columns = metadata["functions"], metadata["columns"]
    first_node = np.searchsorted(arrays["node_graph"], np.arange(len(functions) + 1))
    first_edge = {
        name: np.searchsorted(arrays[name][:, 0], first_node)
        for name in ("edges", "dominator_edges", "def_use_edges")
    }
    kinds = np.array(metadata["edge_kinds"], dtype=object)[arrays["edge_kind"]]
    features = Features(*(tuple(columns[f"{level}_features"]) for level in Features._fields))

    def named(level: str, rows: slice) -> Table:
        table: Table = {}
        for array in f"{level}_features", f"{level}_labels":
            if array in columns:
                table |= _table(columns[array], arrays[array][rows])
        return table

    # The order of a TU directory can differ from the program's.
    for g in sorted(range(len(functions)), key=lambda g: functions[g]["id"]):
        blocks = slice(first_node[g], first_node[g + 1])
        rows = {name: slice(first[g], first[g + 1]) for name, first in first_edge.items()}
        relations = {
            name: _edge_table(arrays[name][rows[name]] - blocks.start + 1) for name in rows
        }
        ids = np.arange(1, blocks.stop - blocks.start + 1)
        whole = {name: value.item() for name, value in named("graph", slice(g, g + 1)).items()}
        yield Graph(
            _attributes(functions[g], metadata) | whole,
            {"id": ids, "line": arrays["node_line"][blocks]} | named("node", blocks),
            relations.pop("edges") | {"kind": kinds[rows["edges"]]} | named("edge", rows["edges"]),
            relations,
            features,
        )


def read_npz(path: Path) -> Iterator[Graph]:
    with path.open("rb") as file, np.load(file) as archive:
        metadata = json.loads(archive["metadata"].item()) if "metadata" in archive else None
        _check_format(path, metadata, "staticprof-dataset", "use 'staticprof export --format npz'")
        assert metadata is not None
        arrays = {name: archive[name] for name in metadata["arrays"]}
    return _from_arrays(metadata, arrays)


def read_tu(path: Path) -> Iterator[Graph]:
    """`path` is the directory's metadata."""
    metadata = json.loads(path.read_bytes())
    _check_format(path, metadata, "staticprof-dataset", "use 'staticprof export --format tu'")
    arrays = {}
    for name, array in metadata["arrays"].items():
        file = path.with_name(f"{path.name.removesuffix(METADATA_SUFFIX)}_{array['tu']}.txt")
        dtype, shape = float if array["type"] == "real" else np.int64, array["shape"]
        cells = (
            np.loadtxt(file, dtype, delimiter=",", encoding="utf-8-sig")
            if shape[0]
            else np.empty(0, dtype)
        )
        if cells.size != np.prod(shape):
            raise ValueError(f"{file.name} has {cells.size} numbers, not {np.prod(shape)}")
        arrays[name] = cells.reshape(shape) - (array["type"] == "index")
    return _from_arrays(metadata, arrays)


def _gather(records: list[dict[str, Any]], types: Mapping[str, type]) -> Table:
    return {key: np.array([record[key] for record in records], types[key]) for key in types}


def read_json(path: Path) -> Iterator[Graph]:
    document = json.loads(path.read_bytes())
    _check_format(path, document, "staticprof-profile", "use 'staticprof export --format json'")
    features = Features(
        ("invocations",), (*PAPER_COLUMNS, "frequency"), ("probability", "frequency")
    )
    ends = {"from": np.int64, "to": np.int64}
    for function in document["functions"]:
        blocks, edges = function.pop("blocks"), function.pop("edges")
        yield Graph(
            _attributes(function, document),
            _gather(blocks, {"id": np.int64, "line": np.int64})
            | _table(PAPER_COLUMNS, [block["features"] for block in blocks])
            | _gather(blocks, {"frequency": float}),
            _gather(edges, {**ends, "kind": object, "probability": float, "frequency": float}),
            {},
            features,
        )


def read_yaml(path: Path) -> Iterator[Graph]:
    yaml = require("yaml", "PyYAML", f"{path}: reading YAML")
    try:
        document = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from error
    _check_format(path, document, "staticprof-cfg", "compile with 'staticprof flags --features'")
    columns, extras, milepost = (
        tuple(document[key]) for key in ("columns", "extra_columns", "milepost_columns")
    )
    features = Features(milepost, columns + extras, ("probability",))
    for function in document["functions"]:
        blocks = function.pop("blocks")
        nodes = {"id": np.array(list(blocks), np.int64)} | _table(columns, list(blocks.values()))
        nodes |= _table(extras, list(function.pop("extras").values()))
        edges = _edge_table(function.pop("edges"))
        edges["kind"] = np.array(function.pop("edge_kinds"), object)
        edges["probability"] = np.array(function.pop("edge_probabilities"), float)
        relations = {
            name: _edge_table(function.pop(name)) for name in ("dominator_edges", "def_use_edges")
        }
        whole = {k: v.item() for k, v in _table(milepost, [function.pop("milepost")]).items()}
        yield Graph(_attributes(function, document) | whole, nodes, edges, relations, features)
