"""Measures code size and instructions run with hotness files, beside GCC's own choices, and checks
that each build gives the output of plain -O2. What was measured before is not measured again."""

import argparse
import hashlib
import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Callable

import numpy as np
from matplotlib import pyplot

from bench import tally
from corpus import build, collect, recipe, tables
from corpus.recipe import CorpusError, Recipe

BUILDS = "Os,profile-use,apply,cold-0,default,cold-60,cold-80,cold-100,counted"
KINDS = r"O2|Os|profile-use|apply|default|counted|(cold|counted)-(100|\d?\d)"
TITLES = {"O2": "`-O2`", "Os": "`-Os`", "profile-use": "`-O2 -fprofile-use`", "apply": "`--apply`",
          "default": "`--hotness`, by default", "cold-": "`--cold {}`",
          "counted": "`--counts`", "counted-": "`--counts --cold {}`"}
SIDES = {"Os": (-6, 0), "profile": (-6, 0), "apply": (6, -11), "counted": (6, -11)}  # of labels
PLAIN = "-O2", "-g0", "-w"
# What decides the code that a given hotness file leads to.
MECHANISM = "plugin/gcc/hotness.cc", "plugin/cost/hotness.c"


@dataclass(frozen=True)
class Result:
    text: int  # bytes
    instructions: int
    output: str  # a digest


@dataclass(frozen=True)
class Point:
    """A kind of build over plain -O2, by program."""

    kind: str
    sizes: list[float]
    instructions: list[float]

    def title(self) -> str:
        name, dash, percent = self.kind.partition("-")
        return TITLES.get(self.kind) or TITLES[name + dash].format(percent)


class Subject:
    """One program. Its builds all happen in one place, since it may print or record its path."""

    def __init__(self, program: Recipe, gcc: str, checking: bool) -> None:
        self.program, self.gcc = program, gcc
        self.checks = ("-fchecking",) if checking else ()
        self.home = build.CACHE / "corpus" / f"{Path(gcc).name}-sizes" / program.name
        self.home.mkdir(parents=True, exist_ok=True)

    def make(self, *flags: str) -> build.Variant:
        variant = build.Variant(f"{Path(self.gcc).name}-sizing", (*PLAIN, *flags), self.gcc)
        build.build(self.program, variant)
        return variant

    def measure(self, kind: str, basis: bytes, make: Callable[[], build.Variant]) -> Result:
        """`basis` is whatever the build depends on, besides the recipe."""
        digest = hashlib.sha256(self.program.digest().encode() + basis).hexdigest()
        record = self.home / f"{digest[:16]}.json"
        if not record.exists():
            variant = make()
            sections = subprocess.check_output(["size", "-A", build.binary(self.program, variant)])
            text = int(re.findall(rb"^\.text +(\d+)", sections, re.MULTILINE)[0])
            output, instructions = tally.run(self.program, variant)
            shutil.copy(variant.folder(self.program) / "run.out", self.home / f"{kind}.out")
            shutil.rmtree(variant.folder(self.program))
            record.write_text(json.dumps(asdict(Result(text, instructions, output))))
        return Result(**json.loads(record.read_text()))

    def build_first(self) -> build.Variant:
        """The plugin changes no code, so this is plain -O2 too."""
        variant = self.make(*collect.plugin_flags("--embed"))
        shutil.copy(build.binary(self.program, variant), self.home / "program")
        return variant

    def build_trained(self) -> build.Variant:
        data = self.home / "gcda"
        variant = self.make(f"-fprofile-generate={data}")
        shutil.rmtree(data, ignore_errors=True)  # of programs that the build ran
        build.run(self.program, variant)
        return self.make(f"-fprofile-use={data}", "-fprofile-correction")

    def export(self, kind: str) -> Path:
        path, inputs = self.home / f"{kind}.hotness", [str(self.home / "program")]
        if kind.startswith("counted"):
            counting = collect.counting(gcc=self.gcc)
            collect.collect([self.program], counting, 1)
            inputs = collect.profile_arguments(self.program, counting)
        point = ["--cold", kind.partition("-")[2]] if "-" in kind else []
        subprocess.run([collect.STATICPROF, "export", *inputs, *point, "-o", path], check=True)
        return path

    def result(self, kind: str) -> Result:
        if kind == "O2":
            return self.measure(kind, b"O2", self.build_first)
        if kind == "Os":
            return self.measure(kind, b"Os", lambda: self.make("-Os"))
        if kind == "profile-use":
            return self.measure(kind, b"profile-use", self.build_trained)
        if kind == "apply":
            options, basis = ["--apply"], [collect.STATICPROF.with_suffix(".so")]
        else:
            path = self.export(kind)
            options, basis = ["--hotness", str(path)], [path, *(build.ROOT / p for p in MECHANISM)]
        flags = (*self.checks, *collect.plugin_flags(*options))
        contents = b"".join(path.read_bytes() for path in basis) + bytes(len(self.checks))
        return self.measure(kind, contents, lambda: self.make(*flags))

    def ratios(self, kinds: list[str]) -> list[tuple[float, float]] | None:
        """Size and instructions over those of plain -O2, or None after a failure."""
        ratios, kind = [], "O2"
        try:
            plain = self.result(kind)
            for kind in kinds:
                result = self.result(kind)
                if result.output != plain.output:
                    raise CorpusError(f"{self.home}/{kind}.out differs from O2.out")
                ratios.append((result.text / plain.text, result.instructions / plain.instructions))
        except (CorpusError, subprocess.CalledProcessError) as error:
            print(f"{self.program.name}, {kind}: failed: {error}", file=sys.stderr, flush=True)
            return None
        figures = (f"{k} {size:.3f} {work:.3f}" for k, (size, work) in zip(kinds, ratios))
        print(f"{self.program.name:16}", " | ".join(figures), file=sys.stderr, flush=True)
        return ratios


def with_interval(ratios: list[float]) -> str:
    mean, low, high = np.exp(tables.interval(list(np.log(ratios))))
    return f"{mean:.3f} ({low:.3f}–{high:.3f})"


def table(points: list[Point], subjects: str) -> str:
    rows = [[point.title(), with_interval(point.sizes), with_interval(point.instructions),
             f"{max(point.instructions):.3f}"] for point in points]
    return tables.markdown([f"Over `-O2`, on {subjects}", "`.text`", "Instructions run",
                            "In the worst program"], rows)


def plot(points: list[Point], path: Path) -> None:
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "staticprof"})
    figure, axes = pyplot.subplots(figsize=(6.4, 3.8), layout="constrained")
    curves: dict[str, list[tuple[float, float]]] = {"estimate": [], "counts": []}
    for point in [Point("O2", [1], [1]), *points]:
        place = geometric_mean(point.sizes), geometric_mean(point.instructions)
        name, _, percent = point.kind.partition("-")
        if name in ("cold", "default", "counted"):
            curves["counts" if name == "counted" else "estimate"].append(place)
            label = f"{percent}%" if percent else "default"
        else:
            axes.plot(*place, "s", color="dimgray")
            label = point.title().strip("`")
        offset = SIDES.get(name, (6, 6))
        axes.annotate(label, place, offset, textcoords="offset points", size=8,
                      ha="left" if offset[0] > 0 else "right")
    for (source, places), color in zip(curves.items(), ("tab:blue", "tab:orange")):
        if places:
            axes.plot(*zip(*sorted(places)), "o-", color=color, label=f"--cold, from the {source}")
    axes.set(xlabel="Size of .text, over -O2", ylabel="Instructions run, over -O2")
    axes.margins(0.15)
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PACKAGE", help="default: the test programs")
    parser.add_argument("--all", action="store_true", help="take the whole corpus")
    parser.add_argument("--builds", default=BUILDS, help=f"besides O2 (default: {BUILDS})")
    parser.add_argument("--checking", action="store_true", help="build ours with -fchecking")
    parser.add_argument("--publish", action="store_true", help="even a partial run")
    parser.add_argument("--gcc", default="gcc", help="the compiler that the plugin was built for")
    parser.add_argument("--jobs", type=int, default=1, help="programs at a time")
    args = parser.parse_args()
    kinds = args.builds.split(",")
    if not all(re.fullmatch(KINDS, kind) for kind in kinds):
        parser.error(f"--builds takes a list such as {BUILDS}")
    try:
        programs = [p for p in recipe.select(args.names) if args.names or args.all or p.is_test]
        build.install_needs(programs)
    except CorpusError as error:
        sys.exit(f"apply: {error}")
    tally.tool_folder()
    with ThreadPoolExecutor(args.jobs) as pool:
        outcomes = pool.map(lambda p: Subject(p, args.gcc, args.checking).ratios(kinds), programs)
        passed = [ratios for ratios in outcomes if ratios]
    print(f"{len(passed)} of {len(programs)} programs give the same output in every build")
    if not passed:
        sys.exit(1)

    points = [Point(kind, [row[k][0] for row in passed], [row[k][1] for row in passed])
              for k, kind in enumerate(kinds)]
    side = "test" if all(program.is_test for program in programs) else "corpus"
    text = table(points, f"{len(passed)} {side} programs")
    is_standard = not args.names and not args.all and args.builds == BUILDS
    if args.publish or (is_standard and len(passed) == len(programs)):
        tables.publish(tables.DOCS / "apply.md", "curve", text)
        plot(points, tables.DOCS / "apply.svg")
    else:
        print(text)
    sys.exit(len(passed) < len(programs))


if __name__ == "__main__":
    main()
