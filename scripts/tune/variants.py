"""Each kernel of the default suite as other people would write it, and at other sizes.

The suite's own arrays are static, so the compiler knows their sizes and that they are apart. Here
they also become parameters whose sizes come at run time: with `restrict`, or as flat pointers that
may overlap, and then also with sums kept in a variable.
"""

import math
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tune.subject import BUILD_LIMIT, SUITE, Sequence, Subject, read_rows

# What N and the number of calls are multiplied by.
SIZES = {"small": (0.3, 8.0), "large": (1.4, 0.4)}
SUM = re.compile(r"(\w+(?:\[\w\])+) = ([^;]+);\s*(for [^\n]*\n\s*)\1 ([-+]= [^;]+;)")


@dataclass(frozen=True)
class Kernel:
    head: str  # all that precedes the function
    body: str
    sizes: list[str]
    arrays: dict[str, tuple[str, list[str]]]  # the type and the dimensions of each


def parse(text: str) -> Kernel:
    head, body = text.split("void kernel(void)")
    arrays = {
        name: (kind, re.findall(r"\[(.*?)\]", dimensions))
        for kind, declared in re.findall(r"static (\w+) (.*);", head)
        for name, dimensions in re.findall(r"(\w+)((?:\[.*?\])+)", declared)
    }
    return Kernel(head, body, re.findall(r"#define (\w+)", head), arrays)


def flatten(kernel: Kernel, body: str) -> str:
    """a[i][j] becomes a[(i) * (N) + (j)]."""
    subscript = r"\[((?:[^][]|\[[^][]*\])*)\]"
    for name, (_, dimensions) in kernel.arrays.items():
        index = r"(\1)"
        for place, dimension in enumerate(dimensions[1:], 2):
            index = rf"({index} * ({dimension}) + (\{place}))"
        body = re.sub(rf"\b{name}" + subscript * len(dimensions), f"{name}[{index}]", body)
    return body


def respell(kernel: Kernel, spelling: str) -> str:
    parameters = [f"int {size}" for size in kernel.sizes]
    for name, (kind, dimensions) in kernel.arrays.items():
        shape = "[restrict " + "][".join(dimensions) + "]"
        parameters.append(f"{kind} {name}{shape}" if spelling == "restrict" else f"{kind} *{name}")
    body = kernel.body
    if spelling == "sums":
        body = SUM.sub(r"{ double sum = \2;\n\3sum \4\n\1 = sum; }", body)
    return (f'#include "{SUITE}/harness.h"\n#include <math.h>\n'
            f"void compute({', '.join(parameters)})"
            + (body if spelling == "restrict" else flatten(kernel, body)))


def caller(kernel: Kernel, scale: float) -> str:
    head = re.sub(r"(?<=#define N )\d+", lambda n: str(round(int(n[0]) * scale)), kernel.head)
    arguments = ", ".join([*kernel.sizes, *(f"(void *){name}" for name in kernel.arrays)])
    return f"{head}void compute();\nvoid kernel(void) {{ compute({arguments}); }}\n"


def compiled(source: Path, words: list[str], target: Path) -> Path:
    if not target.exists():
        subprocess.run([*BUILD_LIMIT, *words, "-I", SUITE, "-c", source, "-o", target], check=True)
    return target


def agree(expected: str, actual: str) -> bool:
    return all(math.isclose(float(a), float(b), rel_tol=1e-6, abs_tol=1e-6)
               for a, b in zip(expected.split(), actual.split(), strict=True))


def subject(name: str, group: str, source: Path, support: list[Path], calls: int,
            work: Path) -> Subject:
    def build(sequence: Sequence, binary: Path) -> bool:
        code = compiled(source, sequence.words(), work / f"{source.stem}.{sequence.key()}.o")
        rest = [compiled(path, ["gcc", "-O2"], work / f"{path.stem}.o") for path in support]
        subprocess.run(["gcc", "-s", code, *rest, "-lm", "-o", binary], check=True)
        return True

    def run(binary: Path) -> tuple[float, str]:
        done = subprocess.run([binary, str(calls)], check=True, capture_output=True, text=True)
        return float(done.stderr.split()[-1]), done.stdout

    (work / name).mkdir(parents=True, exist_ok=True)
    return Subject(name, group, work / name, {"sources": str(source)}, build, run, agree)


def subjects(work: Path) -> Iterator[Subject]:
    harness = SUITE / "harness.c"
    for row in read_rows(SUITE / "suite.csv"):
        group, calls = row["program"], int(row["arguments"])
        kernel = parse((SUITE / row["sources"]).read_text())
        yield subject(group, group, SUITE / row["sources"], [harness], calls, work)
        variants = [("restrict", "small"), ("restrict", "large"),
                    ("pointers", "small"), ("pointers", "large")]
        if SUM.search(kernel.body):
            variants.append(("sums", "large"))
        for spelling, size in variants:
            source, main = work / f"{group}-{spelling}.c", work / f"{group}-{size}.c"
            scale, repeats = SIZES[size]
            source.write_text(respell(kernel, spelling))
            main.write_text(caller(kernel, scale))
            yield subject(f"{group}-{spelling}-{size}", group, source, [main, harness],
                          math.ceil(calls * repeats), work)
