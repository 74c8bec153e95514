"""Numerical programs of the corpus, of which each sequence compiles the hot units again.

A run is the start of the recipe's workload, and its time is the program's own CPU time. Outputs
are not compared: they are digests, which one fused multiply-add changes.
"""

import json
import re
import shlex
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from corpus import build, recipe
from corpus.recipe import CorpusError, Recipe
from tune.subject import BUILD_LIMIT, Sequence, Subject

TRAINING = """admesh chipmunk fastdnaml fasttree libimagequant libsoxr mustang opus probcons proda
    prodigal shine soundtouch sparskit voro++""".split()
# These were chosen before the method was. Never train on them, tune on them or study their errors.
TEST = """ann astronomical-almanac box2d kissfft lapack libfec libtommath minpack nec2c profnet
    twolame xfoil""".split()

ENOUGH_SECONDS = 0.2
HOT_SHARE = 0.9  # of the samples that fall in the program's own code
MOST_HOT_UNITS = 8


def build_once(program: Recipe, folder: Path, flags: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(build.fetch(program), folder / "tree", symlinks=True)
    (folder / "bin").mkdir()
    for name, driver in build.DRIVERS.items():
        command = [Path(__file__).with_name("split-compile"), folder, shutil.which(driver)]
        build.write_launcher(folder / "bin" / name, list(map(str, command)))
    env = {"PATH": f"{folder}/bin:/usr/bin:/bin", "HERE": str(program.folder),
           "STATICPROF_FLAGS": flags}
    log = folder / "build.log"
    build.shell(program.build, folder / "tree", env, log, log, build.BUILD_SECONDS)


def run_start(program: Recipe, folder: Path, command: str, runs: int) -> list[float]:
    """The CPU seconds of each of the first `runs` times that the workload runs the program."""
    log, launcher = folder / "times", folder / "launcher"
    log.write_text("")
    quoted = shlex.quote(str(log))
    launcher.write_text(f'#!/bin/bash\nmapfile lines <{quoted}\n'
                        f'((${{#lines[@]}} < {2 * runs})) && {command} "$@" && times >>{quoted}\n')
    launcher.chmod(0o755)
    with suppress(CorpusError):
        build.run_script(program.run, program, folder, "",
                         {"PROGRAM": str(launcher), "TREE": str(folder / "tree")})
    return [sum(60 * int(minutes) + float(seconds)
                for minutes, seconds in re.findall(r"(\d+)m([\d.]+)s", children))
            for children in log.read_text().splitlines()[1::2]][:runs]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def hot_objects(program: Recipe, folder: Path, runs: int, objects: list[str]) -> list[str]:
    record = f"perf record -q -N -e cpu-clock -o {shlex.quote(str(folder))}/perf.$$ "
    run_start(program, folder, record + shlex.quote(str(folder / "tree" / program.binary)), runs)
    owners: dict[str, str] = {}
    for path in objects:
        for symbol in re.findall(r" [TtW] (\S+)", output_of("nm", path)):
            owners.setdefault(symbol, path)
    samples: Counter[str] = Counter()
    for data in folder.glob("perf.*"):
        symbols = output_of("perf", "script", "--no-demangle", "-F", "ip,sym", "-i", data).split()
        samples.update(owners[symbol] for symbol in symbols if symbol in owners)
        data.unlink()
    hot: list[str] = []
    for path, _ in samples.most_common(MOST_HOT_UNITS):
        if sum(samples[taken] for taken in hot) < HOT_SHARE * samples.total():
            hot.append(path)
    return hot


def read_commands(folder: Path, kind: str) -> dict[str, tuple[str, list[str]]]:
    """By the file that each made: where it ran, and its words."""
    lines = (line.split("\t") for line in (folder / "commands").read_text().splitlines())
    return {line[2]: (line[1], line[3:]) for line in lines if line[0] == kind}


def subject(program: Recipe, folder: Path, flags: str) -> Subject:
    plan, whole = folder / "plan.json", folder / "tree" / program.binary
    if not plan.exists():
        build_once(program, folder, flags)
        seconds = list(accumulate(run_start(program, folder, shlex.quote(str(whole)), 100)))
        runs = min(len(seconds), 1 + sum(total < ENOUGH_SECONDS for total in seconds))
        hot = hot_objects(program, folder, runs, list(read_commands(folder, "compile")))
        plan.write_text(json.dumps([runs, hot]))
    runs, hot = json.loads(plan.read_text())

    def rebuild(sequence: Sequence, binary: Path) -> bool:
        if program.language == "fortran" and sequence.compiler != "gcc":
            return False
        fresh = {path: str(folder / f"hot{i}.o") for i, path in enumerate(hot)}
        compiler, *options = sequence.words()
        for path in hot:
            cwd, (driver, *words) = read_commands(folder, "compile")[path]
            if compiler != "gcc":
                driver = compiler + "++" * driver.endswith("++")
            subprocess.run([*BUILD_LIMIT, driver, *words, *options, "-o", fresh[path]], cwd=cwd,
                           check=True)
        cwd, words = read_commands(folder, "link")[str(whole)]
        subprocess.run([*(fresh.get(w, w) for w in words), "-s", "-o", binary], cwd=cwd, check=True)
        return True

    def run(binary: Path) -> tuple[float, str]:
        seconds = run_start(program, folder, shlex.quote(str(binary)), runs)
        if len(seconds) < runs:
            raise subprocess.CalledProcessError(1, binary)
        return sum(seconds), ""

    return Subject(program.name, program.name, folder, {"units": str(whole)}, rebuild, run,
                   lambda expected, actual: True)


def subjects(names: list[str], work: Path, flags: str) -> Iterator[Subject]:
    """`flags` make the compiler embed units."""
    for program in recipe.select(names):
        yield subject(program, work / program.name, flags)
