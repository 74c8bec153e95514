"""Times `report` on a program of over a million lines, and on ten copies of its units."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.compiling import PAGE, against, least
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


def time_reports(estimator: str, program: Path, folder: Path, seconds: float) -> list[list[str]]:
    report: list[str | Path] = [collect.STATICPROF, "report", "--estimator", estimator]
    roots = [f"--root=/{copy}{program}:main" for copy in range(COPIES)]
    once = least([[*report, program]], folder, 3)[0]
    tenfold = least([[*report, *roots, folder]], folder, 1)[0]
    return [
        [f"`{estimator}`, s", f"{once.seconds:.1f}", f"{tenfold.seconds:.1f}"],
        [f"`{estimator}`, % of the build", against(100 * once.seconds / seconds, 1), ""],
        [f"`{estimator}`, GB", against(once.kilobytes / 1e6, 1), f"{tenfold.kilobytes / 1e6:.2f}"],
    ]


def main() -> None:
    try:
        program, seconds = build_once()
        with tempfile.TemporaryDirectory() as name:
            units = write_copies(program, Path(name))
            rows = [
                ["Lines of source", f"{source_lines(program):,}", ""],
                ["Units", f"{units:,}", f"{COPIES * units:,}"],
                ["The build's CPU time, s", f"{seconds:.0f}", ""],
            ]
            for estimator in ("learned", "heuristic"):
                rows += time_reports(estimator, program, Path(name), seconds)
    except (CorpusError, subprocess.CalledProcessError) as error:
        sys.exit(f"scale: {error}")
    tables.publish(PAGE, "scale", tables.markdown(["", "objdump", "Ten copies"], rows))


if __name__ == "__main__":
    main()
