"""Builds a recipe's program with given compiler flags, and runs its workload.

The flags reach the compiler through wrappers at the front of PATH, so that every build
system takes them, and they come last, so that they override the package's own -O level.
"""

import hashlib
import os
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from corpus import inputs
from corpus.recipe import CorpusError, Recipe

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("STATICPROF_CACHE", ROOT / ".cache")).resolve()
NEEDS = {"dpkg-dev", "cmake", "pkg-config"}
BUILD_SECONDS = 3600
RUN_SECONDS = 600
# The names by which a build may call a compiler, and GCC's own name for each.
DRIVERS = {"gcc": "gcc", "cc": "gcc", "g++": "g++", "c++": "g++",
           "gfortran": "gfortran", "f77": "gfortran", "f95": "gfortran"}


@dataclass(frozen=True)
class Variant:
    """One way to compile the corpus."""

    name: str
    flags: tuple[str, ...]
    gcc: str = "gcc"

    def folder(self, recipe: Recipe) -> Path:
        return CACHE / "corpus" / self.name / recipe.name


@dataclass(frozen=True)
class Run:
    output: str  # a digest of the workload's standard output
    seconds: float  # of CPU time


def install_needs(recipes: list[Recipe]) -> None:
    packages = NEEDS.union(inputs.NEEDS, *(recipe.needs for recipe in recipes))
    if any(recipe.language == "fortran" for recipe in recipes):
        packages.add("gfortran")
    subprocess.run([ROOT / "scripts/install-packages", *sorted(packages)], check=True)


def fetch(recipe: Recipe) -> Path:
    source = CACHE / "sources" / recipe.name
    if subprocess.run([ROOT / "scripts/fetch-source", recipe.name, source]).returncode:
        raise CorpusError(f"{recipe.name}: cannot fetch the source package")
    return source


def shell(script: str, cwd: Path, env: dict[str, str], out: Path, log: Path, limit: int) -> float:
    """Runs a step of a recipe in a fixed environment, and returns its CPU time."""
    base = {"PATH": "/usr/bin:/bin", "LC_ALL": "C", "TZ": "UTC", "HOME": str(cwd)}
    command = ["timeout", str(limit), "bash", "-euo", "pipefail", "-c", script]
    with out.open("ab") as stdout, log.open("ab") as stderr:
        child = subprocess.Popen(
            command, cwd=cwd, env=base | env, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise CorpusError(f"exit status {child.returncode}: see {log}")
    return usage.ru_utime + usage.ru_stime


def write_wrappers(folder: Path, variant: Variant) -> None:
    gcc = shutil.which(variant.gcc)
    if gcc is None:
        raise CorpusError(f"{variant.gcc} is not on PATH")
    folder.mkdir()
    for name, driver in DRIVERS.items():
        compiler = driver.join(gcc.rsplit("gcc", 1))
        wrapper = folder / name
        wrapper.write_text(
            f'#!/bin/sh\nexec {shlex.quote(compiler)} "$@" {shlex.join(variant.flags)}\n'
        )
        wrapper.chmod(0o755)


def build(recipe: Recipe, variant: Variant) -> float:
    """Builds from a fresh copy of the source, and returns the CPU time that it took."""
    source, folder = fetch(recipe), variant.folder(recipe)
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(source, folder / "tree", symlinks=True)
    write_wrappers(folder / "bin", variant)
    log = folder / "build.log"
    # Configure checks and generators are instrumented too, but are no part of the workload.
    with tempfile.TemporaryDirectory() as discarded:
        env = {
            "PATH": f"{folder / 'bin'}:/usr/bin:/bin",
            "CC": "gcc",
            "CXX": "g++",
            "FC": "gfortran",
            "F77": "gfortran",
            "HERE": str(recipe.folder),
            "STATICPROF_OUT": discarded,
        }
        seconds = shell(recipe.build, folder / "tree", env, log, log, BUILD_SECONDS)
    if not binary(recipe, variant).is_file():
        raise CorpusError(f"the build made no {recipe.binary}: see {log}")
    return seconds


def binary(recipe: Recipe, variant: Variant) -> Path:
    return variant.folder(recipe) / "tree" / recipe.binary


def run(recipe: Recipe, variant: Variant, launcher: Path | None = None) -> Run:
    """Runs the workload. An instrumented program leaves its counts in the folder `counts`."""
    folder = variant.folder(recipe)
    env = {"PROGRAM": str(launcher or binary(recipe, variant)), "TREE": str(folder / "tree")}
    return run_script(recipe.run, recipe, folder, "", env)


def run_second(recipe: Recipe, variant: Variant, program: Path) -> Run:
    """Runs the second workload, which needs no built tree. Its counts go to `second-counts`."""
    env = {"PROGRAM": str(program)}
    return run_script(recipe.second_run, recipe, variant.folder(recipe), "second-", env)


def run_script(script: str, recipe: Recipe, folder: Path, prefix: str, env: dict[str, str]) -> Run:
    work, counts = folder / "work", folder / f"{prefix}counts"
    for emptied in work, counts:
        shutil.rmtree(emptied, ignore_errors=True)
        emptied.mkdir()
    out, log = folder / f"{prefix}run.out", folder / f"{prefix}run.log"
    out.unlink(missing_ok=True)
    log.unlink(missing_ok=True)
    env = env | {
        "SOURCE": str(fetch(recipe)),
        "HERE": str(recipe.folder),
        "DATA": str(inputs.prepare(CACHE / "inputs")),
        "STATICPROF_OUT": str(counts),
    }
    seconds = shell(script, work, env, out, log, RUN_SECONDS)
    shutil.rmtree(work)
    return Run(hashlib.sha256(out.read_bytes()).hexdigest(), seconds)


def write_launcher(path: Path, command: list[str], first: str = "") -> Path:
    """A script that stands for the program in a workload. `first` is a line of shell."""
    path.write_text(f'#!/bin/sh\n{first}\nexec {shlex.join(command)} "$@"\n')
    path.chmod(0o755)
    return path


def count_instructions(recipe: Recipe, variant: Variant) -> int:
    """Those that the program runs in its workload, which no other load on the machine changes."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--log-file={folder}/log",
                   f"--cachegrind-out-file={folder}/out.%p", str(binary(recipe, variant))]
        run(recipe, variant, write_launcher(Path(folder, "launcher"), command))
        return sum(int(out.read_bytes().split()[-1]) for out in Path(folder).glob("out.*"))
