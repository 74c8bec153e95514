"""A function as a graph, a set of them, and their forms in other libraries."""

from __future__ import annotations

import importlib
from dataclasses import dataclass
from typing import Any, Iterable, NamedTuple, Sequence

import numpy as np

EDGE_KINDS = ("true", "false", "case", "computed", "fallthrough", "eh", "abnormal")

Table = dict[str, np.ndarray]


def require(module: str, package: str, purpose: str) -> Any:
    """Imports a library that only some users need."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(f"{purpose} needs {package} ({error}); install it") from error


class Features(NamedTuple):
    """Names the columns of `graph_attr`, `x` and `edge_attr`. No label is among them."""

    graph: tuple[str, ...]
    node: tuple[str, ...]
    edge: tuple[str, ...]


@dataclass(eq=False, repr=False)
class Graph:
    """One function. Its blocks have the ids 1, 2, 3 and so on, and block 1 runs first.

    `attributes` holds what is known of the whole function. `nodes` and `edges` are tables: they map
    a column's name to an array with a value for each block, or for each edge of the CFG.
    `relations` holds the tables of the other edges, "dominator_edges" and "def_use_edges".
    """

    attributes: dict[str, Any]
    nodes: Table
    edges: Table
    relations: dict[str, Table]
    features: Features

    def __post_init__(self) -> None:
        if not np.array_equal(self.nodes["id"], np.arange(1, self.num_nodes + 1)):
            raise ValueError(f"the blocks of {self.name} are not numbered 1, 2, 3...")
        for name, table in self._tables().items():
            if len({len(column) for column in table.values()}) != 1:
                raise ValueError(f"the {name} of {self.name} have columns of different lengths")
            if name != "nodes":
                ends = _index(table)
                if ends.size and not 0 <= ends.min() <= ends.max() < self.num_nodes:
                    raise ValueError(f"one of the {name} of {self.name} leads to no block")

    def _tables(self) -> dict[str, Table]:
        return {"nodes": self.nodes, "edges": self.edges, **self.relations}

    def __repr__(self) -> str:
        return f"<Graph {self.name!r}: {self.num_nodes} blocks, {self.num_edges} edges>"

    @property
    def name(self) -> str:
        return self.attributes["name"]

    @property
    def num_nodes(self) -> int:
        return len(self.nodes["id"])

    @property
    def num_edges(self) -> int:
        return len(self.edges["from"])

    @property
    def x(self) -> np.ndarray:
        """The features of each block: (blocks, features.node)."""
        return _matrix(self.nodes, self.features.node, self.num_nodes)

    @property
    def edge_index(self) -> np.ndarray:
        """The ends of each edge, as rows of `x`, so from 0: (2, edges)."""
        return _index(self.edges)

    @property
    def edge_attr(self) -> np.ndarray:
        """The features of each edge: (edges, features.edge)."""
        return _matrix(self.edges, self.features.edge, self.num_edges)

    @property
    def graph_attr(self) -> np.ndarray:
        """The features of the whole function: (features.graph,)."""
        return np.array([self.attributes[name] for name in self.features.graph], dtype=float)

    def to_networkx(self, edges: str = "edges") -> Any:
        """A DiGraph whose nodes are the ids of the blocks, with every column as an attribute.

        `edges` names the table that gives its edges. The other tables of edges go to `G.graph`,
        as lists that `add_edges_from` takes.
        """
        networkx = require("networkx", "NetworkX", "to_networkx")
        lists = {
            name: [(row.pop("from"), row.pop("to"), row) for row in _rows(table)]
            for name, table in {"edges": self.edges, **self.relations}.items()
        }
        _check_choice(edges, lists)
        graph = networkx.DiGraph()
        graph.add_nodes_from((row.pop("id"), row) for row in _rows(self.nodes))
        graph.add_edges_from(lists.pop(edges))
        graph.graph.update(self.attributes)
        for name, others in lists.items():
            graph.graph["cfg_edges" if name == "edges" else name] = others  # MILEPOST has "edges"
        return graph

    def to_pyg(self, dtype: Any = np.float32) -> Any:
        """A Data of PyTorch Geometric. With counts, `y` is the measured count of each block.

        `x`, `edge_attr`, `graph_attr` and `y` have the NumPy type `dtype`, and saturate at its
        largest value. Every other column keeps its precision, as node_NAME or edge_NAME.
        """
        torch = require("torch", "PyTorch", "to_pyg")
        data = require("torch_geometric.data", "PyTorch Geometric", "to_pyg").Data()

        def narrowed(values: np.ndarray) -> Any:
            return torch.from_numpy(np.minimum(values, np.finfo(dtype).max).astype(dtype))

        data.x = narrowed(self.x)
        data.edge_index = torch.from_numpy(self.edge_index)
        data.edge_attr = narrowed(self.edge_attr)
        data.graph_attr = narrowed(self.graph_attr[np.newaxis])
        if "measured_count" in self.nodes:
            data.y = narrowed(self.nodes["measured_count"])
        for name, table in self.relations.items():
            data[name.removesuffix("s") + "_index"] = torch.from_numpy(_index(table))

        for name, column in self.nodes.items():
            if name not in self.features.node:
                data[f"node_{name}"] = torch.tensor(column)
        for name, column in self.edges.items():
            if name == "kind":
                kinds = [EDGE_KINDS.index(kind) for kind in column]
                data.edge_type = torch.tensor(kinds, dtype=torch.long)
            elif name not in ("from", "to", *self.features.edge):
                data[f"edge_{name}"] = torch.tensor(column)
        for name, value in self.attributes.items():
            if name not in self.features.graph:
                # A batch would turn plain floats into 32-bit ones.
                exact = isinstance(value, float)
                data[name] = torch.tensor([value], dtype=torch.float64) if exact else value
        return data

    def to_dataframe(self, table: str = "nodes") -> Any:
        """See Dataset.to_dataframe."""
        return Dataset([self]).to_dataframe(table)


class Dataset(Sequence[Graph]):
    """Graphs that have the same columns. Index it by position, slice, name or symbol."""

    def __init__(self, graphs: Iterable[Graph]) -> None:
        self._graphs = list(graphs)
        for before, graph in zip(self._graphs, self._graphs[1:]):
            if before.features != graph.features or before.nodes.keys() != graph.nodes.keys():
                raise ValueError(
                    f"{before.attributes['origin']} and {graph.attributes['origin']} have "
                    "different columns; use one format for all, and counts for all or for none"
                )

    def __len__(self) -> int:
        return len(self._graphs)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return Dataset(self._graphs[key])
        if not isinstance(key, str):
            return self._graphs[key]
        found = self._positions(key)
        if not found:
            raise KeyError(f"no function is named {key}")
        if len(found) > 1:
            raise KeyError(f"several functions are named {key}; use a position: {found}")
        return self._graphs[found[0]]

    def __contains__(self, key: object) -> bool:
        return bool(self._positions(key)) if isinstance(key, str) else key in self._graphs

    def _positions(self, name: str) -> list[int]:
        """A C++ function also goes by its name without parameters."""
        return [
            position
            for position, graph in enumerate(self)
            if name in (graph.name, graph.name.rpartition("(")[0], graph.attributes.get("symbol"))
        ]

    def __add__(self, other: Iterable[Graph]) -> Dataset:
        return Dataset([*self, *other])

    def __repr__(self) -> str:
        nodes, edges = sum(g.num_nodes for g in self), sum(g.num_edges for g in self)
        return f"<Dataset: {len(self)} functions, {nodes} blocks, {edges} edges>"

    @property
    def features(self) -> Features:
        return self[0].features if self else Features((), (), ())

    def to_networkx(self, edges: str = "edges") -> list[Any]:
        """See Graph.to_networkx."""
        return [graph.to_networkx(edges) for graph in self]

    def to_pyg(self, dtype: Any = np.float32) -> list[Any]:
        """A list that PyTorch Geometric's DataLoader takes. See Graph.to_pyg."""
        return [graph.to_pyg(dtype) for graph in self]

    def to_dataframe(self, table: str = "nodes") -> Any:
        """A DataFrame of "graphs", "nodes", "edges", "dominator_edges" or "def_use_edges".

        Each begins with `graph`, the function's position, by which they join, and its `name`.
        """
        pandas = require("pandas", "pandas", "to_dataframe")
        if not self:
            return pandas.DataFrame(columns=["graph", "name"])
        _check_choice(table, ["graphs", *self[0]._tables()])
        if table == "graphs":
            sizes = [1] * len(self)
            columns = {
                name: _column([graph.attributes[name] for graph in self])
                for name in self[0].attributes
            }
        else:
            parts = [graph._tables()[table] for graph in self]
            sizes = [len(next(iter(part.values()))) for part in parts]
            columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        columns = {
            "graph": np.repeat(np.arange(len(self)), sizes),
            "name": np.repeat(_column([graph.name for graph in self]), sizes),
            **columns,
        }
        # Left to choose, pandas 3 takes a string type that refuses paths which are not UTF-8.
        return pandas.DataFrame(
            {name: pandas.Series(c, dtype=c.dtype) for name, c in columns.items()}
        )


def _check_choice(table: str, choices: Iterable[str]) -> None:
    if table not in choices:
        raise ValueError(f"there is no table {table!r}; choose from {', '.join(choices)}")


def _index(edges: Table) -> np.ndarray:
    return np.array([edges["from"], edges["to"]]) - 1


def _matrix(table: Table, names: Sequence[str], rows: int) -> np.ndarray:
    columns = np.array([table[name] for name in names], dtype=float)
    return np.ascontiguousarray(columns.reshape(len(names), rows).T)


def _rows(table: Table) -> list[dict[str, Any]]:
    return [dict(zip(table, row)) for row in zip(*(c.tolist() for c in table.values()))]


def _column(values: list[Any]) -> np.ndarray:
    """Texts and lists stay Python's own objects."""
    numeric = all(isinstance(value, (int, float)) for value in values)
    return np.array(values) if numeric else np.fromiter(values, object, len(values))
