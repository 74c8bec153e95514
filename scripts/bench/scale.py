"""Times `report` on a program of over a million lines, and on ten copies of its units."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.compiling import PAGE, Usage, against, least, usage
from corpus import build, collect, recipe, tables
from corpus.recipe import CorpusError

OBJDUMP = recipe.read(Path(__file__).with_name("binutils"), set())
COPIES = 10


def build_once() -> tuple[Path, float]:
    """The executable, which carries its units, and the CPU seconds of its build."""
    variant = build.Variant("scale", ("-O2", "-g0", "-w", *collect.plugin_flags("--embed")))
    stamp = variant.folder(OBJDUMP) / "seconds"
    if not stamp.exists():
        build.install_needs([OBJDUMP])
        print("building objdump", file=sys.stderr, flush=True)
        seconds = build.build(OBJDUMP, variant)
        stamp.write_text(str(seconds))
    return build.binary(OBJDUMP, variant), float(stamp.read_text())


def write_copies(program: Path, folder: Path) -> int:
    """Each copy claims a directory of its own, so that none is merged. Returns the units in one."""
    dump = ["objcopy", "--dump-section", ".staticprof=units.zst", str(program), "copy"]
    subprocess.run(dump, cwd=folder, check=True)
    text = subprocess.check_output(["zstd", "-dc", "units.zst"], cwd=folder)
    for copy in range(COPIES):
        moved = text.replace(b',"directory":"', b',"directory":"/%d' % copy)
        (folder / f"{copy}.sprof").write_bytes(moved)
    return text.count(b',"directory":"')


def source_lines(program: Path) -> int:
    """The lines of the files that hold its functions."""
    export = [str(collect.STATICPROF), "export", "--estimator=uniform", str(program)]
    profile = subprocess.check_output(export)
    paths = {Path(f["directory"], f["file"]).resolve() for f in json.loads(profile)["functions"]}
    return sum(path.read_bytes().count(b"\n") for path in paths if path.is_file())


def time_reports(program: Path, folder: Path, seconds: float) -> list[list[str]]:
    report: list[str | Path] = [collect.STATICPROF, "report"]
    cached = ["env", "STATICPROF_CACHE_MIB=64", f"XDG_CACHE_HOME={folder}", *report, program]
    first, again, heuristic = least(
        [[*report, program], cached, [*report, "--estimator=heuristic", program]], folder, 2
    )
    roots = [f"--root=/{copy}{program}:main" for copy in range(COPIES)]
    tenfold = usage([*report, *roots, folder], folder)
    uses = {
        "`report`": first,
        "The same again, from the cache": again,
        "`--estimator heuristic`": heuristic,
    }
    return [
        *(row(name, use, seconds) for name, use in uses.items()),
        row("`report` on ten copies of the units", tenfold, COPIES * seconds),
    ]


def row(name: str, use: Usage, build_seconds: float) -> list[str]:
    share = 100 * use.seconds / build_seconds
    return [name, f"{use.seconds:.2f}", against(share, 1), f"{use.kilobytes / 1e6:.2f}"]


def main() -> None:
    try:
        program, seconds = build_once()
        with tempfile.TemporaryDirectory() as name:
            units = write_copies(program, Path(name))
            rows = time_reports(program, Path(name), seconds)
        whole = f"The build: {source_lines(program):,} lines in {units} units"
    except (CorpusError, subprocess.CalledProcessError) as error:
        sys.exit(f"scale: {error}")
    header = ["", "CPU time, s", "% of the build", "GB"]
    rows.insert(0, [whole, f"{seconds:.0f}", "", ""])
    tables.publish(PAGE, "scale", tables.markdown(header, rows))


if __name__ == "__main__":
    main()
