"""A program to be timed, and the timing of it under each sequence of flags."""

import csv
import hashlib
import json
import random
import shlex
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SUITE = Path(__file__).resolve().parent / "suite"
BUILD_LIMIT = ["prlimit", "--cpu=30"]  # a compiler that takes longer has failed


@dataclass(frozen=True)
class Sequence:
    compiler: str
    flags: str

    def words(self) -> list[str]:
        return [self.compiler, *shlex.split(self.flags)]

    def key(self) -> str:
        return hashlib.sha256(str(self).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Subject:
    name: str
    group: str
    folder: Path  # keeps its binaries and its times
    described: dict[str, str]  # its `sources` or its `units`, as a suite has them
    build: Callable[[Sequence, Path], bool]  # False if that compiler does not take its language
    run: Callable[[Path], tuple[float, str]]  # the CPU seconds of a binary, and its output
    agree: Callable[[str, str], bool]  # whether an output will do for the baseline's


def read_rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(line for line in path.read_text().splitlines() if line[:1] != "#"))


def read_space() -> list[Sequence]:
    """The baseline is the first."""
    return [Sequence(row["compiler"], row["flags"]) for row in read_rows(SUITE / "short-space.csv")]


def measure(subject: Subject, space: list[Sequence], rounds: int) -> dict[Sequence, list[float]]:
    """Each round runs every distinct binary once, in a new order. A failure has no times, and a
    sequence that does not apply is left out. What an earlier call measured is kept."""
    journal = subject.folder / "times.json"
    times: dict[str, list[float]] = json.loads(journal.read_text()) if journal.exists() else {}
    binaries: dict[Sequence, Path] = {}
    first: dict[bytes, Path] = {}
    for sequence in space:
        binary = subject.folder / sequence.key()
        try:
            if times.get(binary.name) == []:
                binaries[sequence] = binary
            elif binary.exists() or subject.build(sequence, binary):
                binaries[sequence] = first.setdefault(binary.read_bytes(), binary)
        except subprocess.CalledProcessError:
            binaries[sequence], times[binary.name] = binary, []
    outputs: dict[Path, str] = {}
    for turn in range(rounds):
        order = random.Random(turn).sample(list(first.values()), len(first))
        for binary in order:
            if len(times.get(binary.name, [])) != turn or times.get(binary.name) == []:
                continue
            try:
                seconds, outputs[binary] = subject.run(binary)
                times.setdefault(binary.name, []).append(seconds)
            except subprocess.CalledProcessError:
                times[binary.name] = []
        for binary, output in outputs.items():
            if not subject.agree(outputs.get(binaries[space[0]], output), output):
                times[binary.name] = []
        journal.write_text(json.dumps(times))
    return {sequence: times[binary.name] for sequence, binary in binaries.items()}
