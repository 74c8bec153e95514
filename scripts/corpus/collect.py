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


def profile_arguments(program: Recipe, variant: build.Variant, second: bool = False) -> list[str]:
    """What tells a staticprof command to read a program and the counts of one of its workloads."""
    folder = variant.folder(program)
    counts = "second-counts" if second else "counts"
    return [str(folder / "program"), "--counts", str(folder / counts)]


def holds(stamp: Path, digest: str) -> bool:
    return stamp.exists() and stamp.read_text() == digest


def is_collected(program: Recipe, variant: build.Variant) -> bool:
    return holds(variant.folder(program) / "collected", program.digest())


def has_second_counts(program: Recipe, variant: build.Variant) -> bool:
    return holds(variant.folder(program) / "second-collected", program.second_digest())


def is_finished(program: Recipe, variant: build.Variant) -> bool:
    lacks_second = program.second_run and not has_second_counts(program, variant)
    return is_collected(program, variant) and not lacks_second


def collect_first(program: Recipe, variant: build.Variant) -> str:
    """The tree stays until the workload succeeds, so that mending a workload costs no build."""
    folder = variant.folder(program)
    built, outcome = folder / "tree/.built", "built before"
    if not holds(built, program.build_digest()):
        outcome = f"built in {build.build(program, variant):.0f} s"
        built.write_text(program.build_digest())
    run = build.run(program, variant)
    if not any((folder / "counts").iterdir()):
        raise CorpusError("the workload wrote no counts")
    shutil.copy(build.binary(program, variant), folder / "program")
    shutil.rmtree(folder / "tree")
    (folder / "collected").write_text(program.digest())
    return f"{outcome}, ran in {run.seconds:.1f} s"


def collect_second(program: Recipe, variant: build.Variant) -> str:
    folder = variant.folder(program)
    stamp = folder / "second-collected"
    stamp.unlink(missing_ok=True)
    run = build.run_second(program, variant, folder / "program")
    if not any((folder / "second-counts").iterdir()):
        raise CorpusError("the second workload wrote no counts")
    stamp.write_text(program.second_digest())
    return f"ran the second workload in {run.seconds:.1f} s"


def collect_one(program: Recipe, variant: build.Variant) -> str:
    outcomes = [] if is_collected(program, variant) else [collect_first(program, variant)]
    if program.second_run:
        outcomes.append(collect_second(program, variant))
    return ", ".join(outcomes)


def collect(programs: list[Recipe], variant: build.Variant, jobs: int) -> None:
    """Raises CorpusError at the end if any program failed."""
    waiting = [program for program in programs if not is_finished(program, variant)]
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
    if not holds(stamp, digest):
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
