"""What the tests share. The environment names the command and the compiler under test."""

import os
import random
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

import staticprof

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
CASES = ROOT / "testsuite/cases"
STATICPROF = os.environ["STATICPROF"]
GCC = os.environ["GCC"]
GXX = "g++".join(GCC.rsplit("gcc", 1))


def run(*command):
    result = subprocess.run(command, capture_output=True)
    if result.returncode:
        raise AssertionError(f"{command} ended with {result.returncode}: {result.stderr}")
    return result.stdout


def compile_with(flags, *arguments, compiler=GCC):
    run(compiler, *shlex.split(run(STATICPROF, "flags", *flags.split()).decode()), *arguments)


def export(format, output, *arguments, estimator="heuristic"):
    run(STATICPROF, "export", "--format", format, "--estimator", estimator, "-o", output,
        *arguments)
    return output


def build_and_run(source=HERE / "inputs/loop.c"):
    """Leaves the unit, the YAML file and the counts in the current directory."""
    compile_with("--features --instrument=edges", "-c", source, "-o", "program.o")
    compile_with("--instrument=edges", "program.o", "-o", "program")
    run("./program")


def random_program(seed, functions=25):
    """C with loops, switches and gotos, which ends whatever its conditions do."""
    rng = random.Random(seed)

    def value():
        return rng.choice(["a", "b", "c", "table[a % 8]", str(rng.randrange(9))])

    def block(depth):
        return "{" + " ".join(statement(depth) for _ in range(rng.randint(1, 3))) + "}"

    def statement(depth):
        test, inner = f"{value()} < {value()} + c % 3", depth + 1
        return rng.choice([
            lambda: f"{rng.choice('abc')} = {value()} {rng.choice('+*^')} {value()};",
            lambda: f"table[b % 8] = {value()};",
            lambda: f"if ({test}) goto {rng.choice(['middle', 'end'])};",
            lambda: f"if ({test}) {block(inner)} else {block(inner)}",
            lambda: f"for (int i = 0; i < {rng.randint(1, 5)}; i++) {block(inner)}",
            lambda: f"switch (a % 4) {{ case 0: {block(inner)} case 2: {block(inner)} }}",
        ][:6 if depth < 3 else 2])()

    return "\n".join([
        "unsigned table[8];",
        *(
            f"unsigned f{i}(unsigned a, unsigned b) {{ unsigned c = 1, n = 0; {block(0)}"
            f" middle: if (n++ > 3) goto end; {block(0)} end: return a + b + c; }}"
            for i in range(functions)
        ),
        "int main(void) {", *(f"f{i}({i}, {seed});" for i in range(1, functions)), "}",
    ])


class Scratch(unittest.TestCase):
    """Each test runs in an empty directory."""

    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.addCleanup(os.chdir, HERE)
        os.chdir(directory.name)
        os.environ.pop("STATICPROF_OUT", None)

    def refuses(self, pattern, *arguments, **options):
        with self.assertRaisesRegex(staticprof.LoadError, pattern):
            staticprof.load(*arguments, **{"command": STATICPROF, **options})

    def assert_agree(self, lesser, fuller):
        """Every value in one data set is also in the other."""
        self.assertEqual([g.name for g in lesser], [g.name for g in fuller])
        for a, b in zip(lesser, fuller):
            for key in a.attributes.keys() - {"origin", "calls", "stale", "carried", "basis"}:
                np.testing.assert_equal(a.attributes[key], b.attributes[key], key)
            pairs = [(a.nodes, b.nodes), (a.edges, b.edges)]
            for left, right in pairs + [(t, b.relations[name]) for name, t in a.relations.items()]:
                for key in left:
                    np.testing.assert_array_equal(left[key], right[key], key)
