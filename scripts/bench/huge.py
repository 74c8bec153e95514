"""Times the compiler and the command on huge generated functions, and checks their frequencies."""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.compiling import PAGE, least
from corpus import build, collect, flow, tables
from corpus.recipe import CorpusError

# Each kind's size, and that of a function with a tenth of its edges.
SIZES = {
    "ifchain": (25000, 2500),
    "elsechain": (25000, 2500),
    "switch": (10000, 1000),
    "interp": (2000, 200),
    "dense": (200, 63),
    "sparse": (5000, 500),
}


def check_answer(kind: str, size: int, folder: Path) -> None:
    """One call leaves once. With equal shares, the calls are as the source's first line says."""
    flow.check(folder / "f.sprof")
    export = [str(collect.STATICPROF), "export", "--estimator", "uniform", str(folder)]
    function = json.loads(subprocess.check_output(export))["functions"][0]
    sources = {edge["from"] for edge in function["edges"]}
    exits = sum(block["frequency"] for block in function["blocks"] if block["id"] not in sources)
    calls = sum(call["frequency"] for call in function["calls"])
    expected = {"ifchain": size / 2, "switch": size / (size + 1), "interp": size, "dense": size + 1}
    if function["approximate"] or not (
        math.isclose(exits, 1) and math.isclose(calls, expected.get(kind, calls))
    ):
        raise CorpusError(f"{kind} {size} has {exits} exits and {calls} calls")


def measure(kind: str, size: int, repeats: int) -> list[float]:
    """The seconds of a plain compile, one with the plugin, `report` and `tune predict`."""
    with tempfile.TemporaryDirectory() as name:
        folder, script = Path(name), build.ROOT / "testsuite/cases/gen-huge.py"
        source = subprocess.check_output([sys.executable, script, kind, str(size)])
        (folder / "f.c").write_bytes(source)
        command = ["gcc", "-O0", "-S", "f.c"]
        commands = [
            command,
            [*command, *collect.plugin_flags("--features")],
            [str(collect.STATICPROF), "report", "."],
            [str(collect.STATICPROF), "tune", "predict", "."],
        ]
        uses = least(commands, folder, repeats)
        check_answer(kind, size, folder)
    return [use.seconds for use in uses]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="runs of each command (default: 3)")
    args = parser.parse_args()
    rows = []
    for kind, sizes in SIZES.items():
        try:
            large, small = (measure(kind, size, args.repeats) for size in sizes)
        except CorpusError as error:
            sys.exit(f"huge: {error}")
        cells = [f"{seconds:.2f} (×{seconds / less:.0f})" for seconds, less in zip(large, small)]
        rows.append([f"`{kind} {sizes[0]}`", *cells])
    header = ["", "Plain compile", "With the plugin", "`report`", "`tune predict`"]
    tables.publish(PAGE, "huge", tables.markdown(header, rows))


if __name__ == "__main__":
    main()
