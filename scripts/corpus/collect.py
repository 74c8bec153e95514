"""Builds programs with counters and runs their workloads. Finished programs are not done again."""

import argparse
import functools
import hashlib
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Callable

from corpus import build, inputs, recipe
from corpus.recipe import CorpusError, Recipe

STATICPROF = Path(os.environ.get("STATICPROF", build.ROOT / "build/staticprof")).resolve()


@functools.cache
def plugin_flags(*options: str) -> tuple[str, ...]:
    return tuple(subprocess.check_output([STATICPROF, "flags", *options], text=True).split())


def counting(level: str = "2", gcc: str = "gcc") -> build.Variant:
    """The executable carries its units, so a profile covers exactly what was linked."""
    # Moving counters out of huge loops costs GCC 11 many minutes, and changes no count.
    plain = (f"-O{level}", "-g0", "-w", "-fno-tree-loop-im")
    flags = (*plain, *plugin_flags("--embed", "--instrument", "edges"))
    return build.Variant(f"{Path(gcc).name}-O{level}", flags, gcc)


def profile_arguments(program: Recipe, variant: build.Variant) -> list[str]:
    """What tells a staticprof command to read a program and its counts."""
    folder = variant.folder(program)
    return [str(folder / "program"), "--counts", str(folder / "counts")]


def is_collected(program: Recipe, variant: build.Variant) -> bool:
    stamp = variant.folder(program) / "collected"
    return stamp.exists() and stamp.read_text() == program.digest()


def collect_one(program: Recipe, variant: build.Variant) -> str:
    seconds = build.build(program, variant)
    run = build.run(program, variant)
    folder = variant.folder(program)
    if not any((folder / "counts").iterdir()):
        raise CorpusError("the workload wrote no counts")
    shutil.copy(build.binary(program, variant), folder / "program")
    shutil.rmtree(folder / "tree")
    (folder / "collected").write_text(program.digest())
    return f"built in {seconds:.0f} s, ran in {run.seconds:.1f} s"


def collect(programs: list[Recipe], variant: build.Variant, jobs: int) -> None:
    """Raises CorpusError at the end if any program failed."""
    waiting = [program for program in programs if not is_collected(program, variant)]
    if not waiting:
        return
    build.install_needs(waiting)
    for number, program in enumerate(waiting, 1):
        print(f"[{number}/{len(waiting)}] fetching {program.name}", file=sys.stderr, flush=True)
        build.fetch(program)
    inputs.prepare(build.CACHE / "inputs")

    failed = []
    with ThreadPoolExecutor(jobs) as pool:
        futures = {pool.submit(collect_one, program, variant): program for program in waiting}
        for number, future in enumerate(as_completed(futures), 1):
            name = futures[future].name
            try:
                outcome = future.result()
            except CorpusError as error:
                outcome = f"failed: {error}"
                failed.append(name)
            print(f"[{number}/{len(waiting)}] {name}: {outcome}", file=sys.stderr, flush=True)
    if failed:
        raise CorpusError(f"{', '.join(sorted(failed))} failed; running again retries only these")


def check_once(program: Recipe, name: str, check: Callable[[], str]) -> bool:
    """Prints how the check went. One that passed with this recipe and plugin is not made again."""
    stamp = build.CACHE / "corpus" / name / program.name / "passed"
    plugin = hashlib.sha256(STATICPROF.with_suffix(".so").read_bytes())
    digest = program.digest() + plugin.hexdigest()
    passed, outcome = True, "passed before"
    if not stamp.exists() or stamp.read_text() != digest:
        try:
            outcome = check()
            stamp.write_text(digest)
        except CorpusError as error:
            passed, outcome = False, f"failed: {error}"
    print(f"{program.name}: {outcome}", file=sys.stderr, flush=True)
    return passed


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="PACKAGE", help="default: the whole corpus")
    parser.add_argument("--level", default="2", help="the -O level (default: 2)")
    parser.add_argument("--gcc", default="gcc", help="the compiler that the plugin was built for")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="programs at a time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    args = parser.parse_args()
    try:
        collect(recipe.select(args.names), counting(args.level, args.gcc), args.jobs)
    except CorpusError as error:
        sys.exit(f"collect: {error}")


if __name__ == "__main__":
    main()
