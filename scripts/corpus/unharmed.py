"""Builds programs with and without the plugin: the code must be the same, and flow conserved."""

import argparse
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from corpus import build, collect, flow, recipe
from corpus.recipe import CorpusError, Recipe


def machine_code(program: Recipe, variant: build.Variant) -> bytes:
    """Data is left out, since some builds record the time."""
    build.build(program, variant)
    code = variant.folder(program) / "code"
    binary = build.binary(program, variant)
    subprocess.run(["objcopy", "-O", "binary", "-j", ".text", binary, code], check=True)
    return code.read_bytes()


def check(program: Recipe, level: str, gcc: str) -> str:
    # One name gives both builds one directory, which __FILE__ can record. Both are checked, since
    # -fchecking alone can change GCC's code.
    plain = build.Variant(f"unharmed-O{level}", (f"-O{level}", "-g0", "-w", "-fchecking"), gcc)
    folder = plain.folder(program)
    ours = collect.plugin_flags("--features") + (f"-fplugin-arg-staticprof-out-dir={folder}/units",)
    watched = build.Variant(plain.name, (*plain.flags, *ours), gcc)
    if machine_code(program, plain) != machine_code(program, watched):
        raise CorpusError(f"the plugin changed the code in {folder}")
    functions = sum(map(flow.check, folder.glob("units/*.sprof")))
    if not functions:
        raise CorpusError(f"the plugin wrote nothing in {folder}")
    shutil.rmtree(folder / "tree")
    shutil.rmtree(folder / "units")
    return f"the same code, and {functions:,} functions conserve flow"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    collect.add_options(parser)
    args = parser.parse_args()
    try:
        programs = recipe.select(args.names)
        build.install_needs(programs)
    except CorpusError as error:
        sys.exit(f"unharmed: {error}")

    def passes(program: Recipe) -> bool:
        name = f"unharmed-O{args.level}"
        return collect.check_once(program, name, lambda: check(program, args.level, args.gcc))

    with ThreadPoolExecutor(args.jobs) as pool:
        passed = sum(pool.map(passes, programs))
    print(f"{passed} of {len(programs)} programs are unharmed at -O{args.level}")
    sys.exit(passed < len(programs))


if __name__ == "__main__":
    main()
