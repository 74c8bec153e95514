"""Tells what an input is, and reads it or has the staticprof command export it."""

from __future__ import annotations

import os
import subprocess
import tempfile
import warnings
import zlib
from pathlib import Path
from typing import Callable, Iterable, Iterator, Optional, Union
from zipfile import BadZipFile

from .graph import Dataset, Graph
from .reading import METADATA_SUFFIX, LoadError, read_json, read_npz, read_tu, read_yaml

OnePath = Union[str, bytes, os.PathLike]
Paths = Union[OnePath, Iterable[OnePath]]
Reader = Callable[[Path], Iterator[Graph]]

DAMAGE = (ValueError, LookupError, TypeError, AttributeError, EOFError, BadZipFile, zlib.error)


def load(
    path: Paths,
    *,
    counts: Paths = (),
    estimator: Optional[str] = None,
    function: Optional[str] = None,
    model: Optional[OnePath] = None,
    root: Optional[str] = None,
    assume: Paths = (),
    level: Optional[str] = None,
    per: Optional[str] = None,
    at: Optional[str] = None,
    labels: Optional[OnePath] = None,
    keep_going: bool = False,
    command: OnePath = "staticprof",
) -> Dataset:
    """Loads a path, or each of several, as a graph for each function, or for each of `per`.

    A path is an npz, tu or JSON export, a .cfg.yaml file, or an input of the staticprof command:
    a build directory, a unit file, or a binary built with --embed. Such an input is linked as one
    program by running `command`, and only to it do the other arguments apply: they are the options
    of 'staticprof export'. Each graph's attribute `origin` is the export or the input that it
    came from.

    Raises LoadError for an input that cannot be loaded.
    """
    choices = {"estimator": estimator, "function": function, "root": root}
    choices |= {"level": level, "per": per, "at": at}
    for name, file in ("model", model), ("labels", labels):
        choices[name] = None if file is None else str(_paths(file)[0])
    options = [f"--{name}={value}" for name, value in choices.items() if value is not None]
    options += [f"--counts={file}" for file in _paths(counts)]
    options += [f"--assume={file}" for file in _paths(assume)]
    options += ["--keep-going"] * keep_going
    origins = _paths(path)
    if not origins:
        raise LoadError("the list of paths is empty; name an export or a build directory")

    graphs = []
    # The inputs of a corpus share their labels, and are skipped one by one, so they go together.
    together = per in ("unit", "input")
    if together:
        graphs = _export(origins, os.fsdecode(command), options)
    for origin in [] if together else origins:
        try:
            graphs += _load_one(origin, os.fsdecode(command), options)
        except OSError as error:
            raise LoadError(
                f"{error.filename or origin}: cannot read: {error.strerror or error}; "
                "check the path"
            ) from error
    try:
        return Dataset(graphs)
    except ValueError as error:
        raise LoadError(str(error)) from None


def _paths(paths: Paths) -> list[Path]:
    several = [paths] if isinstance(paths, (str, bytes, os.PathLike)) else paths
    return [Path(os.fsdecode(path)).expanduser() for path in several]


def _load_one(path: Path, command: str, options: list[str]) -> list[Graph]:
    files = _files_in(path) if path.is_dir() else _file(path)
    if not files:
        return _export([path], command, options)
    if options:
        raise LoadError(
            f"{path}: is already exported, so {options[0]} cannot apply; "
            "give it to 'staticprof export', or load the build directory"
        )
    return [graph for file, reader in files for graph in _read(file, reader, origin=file)]


def _file(path: Path) -> list[tuple[Path, Reader]]:
    """`export -o` takes any name, so the contents count as well as the suffix."""
    with path.open("rb") as file:
        start = file.read(256)
    if path.name.endswith(METADATA_SUFFIX):
        return [(path, read_tu)]
    if path.suffix == ".npz" or start.startswith(b"PK\3\4"):
        return [(path, read_npz)]
    if path.suffix == ".json" or b'"staticprof-profile"' in start:
        return [(path, read_json)]
    if path.suffix in (".yaml", ".yml") or b"format: staticprof-cfg" in start:
        return [(path, read_yaml)]
    return []


def _files_in(directory: Path) -> list[tuple[Path, Reader]]:
    """Unit files win over YAML ones: they can be linked, and the command leaves out what a build
    system compiled only to try the compiler."""
    if any(directory.rglob("*.sprof")):
        return []
    edge_lists = [*directory.glob("*_A.txt"), *directory.glob("raw/*_A.txt")]
    for edges in edge_lists:
        if not _metadata_of(edges).exists():
            raise LoadError(
                f"{directory}: {_metadata_of(edges).name} is missing, so it is not a whole export; "
                "run 'staticprof export --format tu' again"
            )
    found: list[tuple[Path, Reader]] = [(_metadata_of(e), read_tu) for e in sorted(edge_lists)]
    found = found or [(file, read_npz) for file in sorted(directory.glob("*.npz"))]
    found = found or [(file, read_yaml) for file in sorted(directory.rglob("*.cfg.yaml"))]
    if not found:
        raise LoadError(
            f"{directory}: holds no .sprof, .npz or .cfg.yaml files, and is not a tu export; "
            'build with CC="gcc $(staticprof flags)", from clean'
        )
    return found


def _metadata_of(edges: Path) -> Path:
    return edges.with_name(edges.name.removesuffix("_A.txt") + METADATA_SUFFIX)


def _read(path: Path, reader: Reader, origin: Optional[Path]) -> list[Graph]:
    try:
        graphs = list(reader(path))
    except LoadError:
        raise
    except DAMAGE as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise LoadError(f"{path}: the file is damaged ({cause}); make it again") from error
    for graph in graphs:
        graph.attributes["origin"] = str(origin or graph.attributes["input"])
    return graphs


def run_command(command: str, arguments: list[str], purpose: str) -> None:
    """Its messages become an error or a warning. `purpose` says why it is needed."""
    try:
        result = subprocess.run(
            [command, *arguments], stderr=subprocess.PIPE, stdin=subprocess.DEVNULL
        )
    except OSError as error:
        raise LoadError(
            f"{purpose}, and '{command}' cannot be run ({error.strerror}); put it on PATH, or pass "
            "command=ITS_PATH"
        ) from error
    messages = os.fsdecode(result.stderr).strip()
    if result.returncode:
        raise LoadError(messages or f"{purpose}, and {command} ended with {result.returncode}")
    if messages:
        warnings.warn(messages, stacklevel=4)


def _export(paths: list[Path], command: str, options: list[str]) -> list[Graph]:
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "graphs.npz")
        line = ["export", "--format=npz", *options, f"--output={output}", "--", *map(str, paths)]
        run_command(command, line, f"{paths[0]}: only the staticprof command can read this")
        return _read(output, read_npz, origin=paths[0] if len(paths) == 1 else None)
