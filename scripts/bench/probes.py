"""Times the compiler at -O2 on functions of 2,000 blocks of loops, with `paths` and without."""

import argparse
import sys
import tempfile
from pathlib import Path

from bench.compiling import against, least
from corpus import collect, tables
from corpus.recipe import CorpusError

MOST_RATIO = 2
HEADER = ["Loops", "Each holds", "Plain, s", "`paths` ÷ plain"]
# What each loop holds, how many loops make 2,000 blocks, and the body of loop number @.
KINDS = [
    ("a call", 667, "A(i);"),
    ("a sum", 667, "total += p[i] ^ @;"),
    ("a test", 400, "if (p[i] & @) A(@);"),
    ("14 tests", 64, "".join(f"if (p[i + {test}] & @) A({test});" for test in range(14))),
    ("61 tests", 16, "".join(f"if (p[i + {test}] & @) A({test});" for test in range(61))),
]


def measure(loops: int, body: str, repeats: int) -> tuple[float, float]:
    lines = (f"for (int i = 0; i < ends[@]; i++) {{ {body} }}\n".replace("@", str(number))
             for number in range(1, loops + 1))
    source = f"void A(int); int total;\nvoid f(int *p, int *ends) {{\n{''.join(lines)}}}\n"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "f.c").write_text(source)
        command = ["gcc", "-O2", "-S", "f.c"]
        commands = [command, [*command, *collect.plugin_flags("--instrument", "paths")]]
        plain, ours = least(commands, Path(folder), repeats)
    return plain.seconds, ours.seconds / plain.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="runs of each compile (default: 3)")
    repeats = parser.parse_args().repeats
    try:
        results = [measure(loops, body, repeats) for _, loops, body in KINDS]
    except CorpusError as error:
        sys.exit(f"probes: {error}")
    rows = [[str(loops), name, f"{seconds:.1f}", against(ratio, MOST_RATIO)]
            for (name, loops, _), (seconds, ratio) in zip(KINDS, results)]
    tables.publish(tables.DOCS / "benchmarks.md", "bench-probes", tables.markdown(HEADER, rows))
    if max(ratio for _, ratio in results) > MOST_RATIO:
        sys.exit(f"probes: paths make a compile take over {MOST_RATIO} times as long")


if __name__ == "__main__":
    main()
