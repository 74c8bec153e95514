"""What the benchmarks of compile time share: the cost of one command, and their page."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from corpus import tables
from corpus.recipe import CorpusError

PAGE = tables.DOCS / "performance.md"


@dataclass(frozen=True)
class Usage:
    seconds: float  # of CPU time, children included
    kilobytes: int  # the peak of the largest process


def usage(command: Sequence[str | Path], cwd: Path) -> Usage:
    """GNU time starts the command: a child of Python would count Python's memory as its own."""
    child = subprocess.Popen(
        ["time", "-f", "%M", "-o", cwd / "peak", *command], cwd=cwd, stdout=subprocess.DEVNULL
    )
    _, status, used = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise CorpusError(f"{' '.join(map(str, command))} failed")
    return Usage(used.ru_utime + used.ru_stime, int((cwd / "peak").read_text()))


def least(commands: Sequence[Sequence[str | Path]], cwd: Path, repeats: int) -> list[Usage]:
    """Each command's quickest run. They take turns, so all meet the same load."""
    rounds = [[usage(command, cwd) for command in commands] for _ in range(repeats)]
    return [min(runs, key=lambda run: run.seconds) for runs in zip(*rounds)]


def against(value: float, most: float, digits: int = 2) -> str:
    """A figure for a table. Whoever runs the benchmark is told if it is over its limit."""
    if value > most:
        print(f"{value:.{digits}f} is over {most}", file=sys.stderr)
    return f"{value:.{digits}f}"
