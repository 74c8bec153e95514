"""Times `export --per unit` on 5,000 and 50,000 copies of the demo's three units."""

import subprocess
import sys
import tempfile
from pathlib import Path

from bench.compiling import usage
from corpus import collect, tables

FEW, MANY = 5_000, 50_000
OPTIONS = "--per=unit", "--level=instruction", "--estimator=heuristic"


def write_copies(units: list[bytes], folder: Path, count: int) -> None:
    folder.mkdir()
    for copy in range(count):
        renamed = units[copy % len(units)].replace(b',"source":"', b',"source":"/%d' % copy)
        (folder / f"{copy}.sprof").write_bytes(renamed)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sources = sorted((tables.DOCS / "examples/spell").glob("*.c"))
        subprocess.run([sys.argv[1], "-O2", *collect.plugin_flags(), "-c", *sources], cwd=folder,
                       check=True)
        units = [path.read_bytes() for path in sorted(folder.glob("*.sprof"))]
        for count in FEW, MANY:
            write_copies(units, folder / str(count), count)
        export = [str(collect.STATICPROF), "export", *OPTIONS, "-o", "a.npz"]
        rows = []
        for count in FEW, MANY:
            used = usage([*export, str(count)], folder)
            rows.append([f"{count:,}", f"{used.seconds:.1f}", f"{used.kilobytes / 1e3:.0f}"])
    header = ["Units", "CPU seconds", "Peak memory, MB"]
    tables.publish(tables.DOCS / "benchmarks.md", "corpora", tables.markdown(header, rows))


if __name__ == "__main__":
    main()
