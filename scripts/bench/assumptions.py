"""Scores the estimates of two libraries and a server, with and without docs/examples/*.assume."""

import argparse
import dataclasses
import json
import subprocess
import sys
from pathlib import Path

from corpus import build, collect, recipe, tables
from corpus.recipe import CorpusError, Recipe

RECIPES = Path(__file__).with_name("assumed")
EXAMPLES = tables.DOCS / "examples"


def scores(program: Recipe, variant: build.Variant, *options: str) -> dict[str, dict[str, float]]:
    """By the name of each way to rank functions."""
    inputs = collect.profile_arguments(program, variant)
    command = [str(collect.STATICPROF), "compare", "--json", *inputs, *options]
    result = subprocess.check_output(command)
    return {row["name"]: row for row in json.loads(result)["hot_spots"]}


def row_of(program: Recipe, variant: build.Variant) -> list[str]:
    # A user has the source where it was compiled.
    tree = variant.folder(program) / "tree"
    if not tree.exists():
        tree.symlink_to(build.fetch(program))
    example = EXAMPLES / f"{program.name}.assume"
    lines = sum(bool(line.partition("#")[0].strip()) for line in example.read_text().splitlines())
    alone = scores(program, variant)
    assumed = scores(program, variant, "--assume", str(example))["learned"]
    figures = [alone["size"]["top_ten"], alone["learned"]["top_ten"], assumed["top_ten"],
               alone["learned"]["overlap"], assumed["overlap"]]
    name = f"[{program.name}](examples/{example.name})"
    return [name, str(lines), *(f"{100 * figure:.0f}" for figure in figures)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gcc", default="gcc", help="the compiler that the plugin was built for")
    args = parser.parse_args()
    variant = dataclasses.replace(collect.counting(gcc=args.gcc), name="assumed")
    try:
        programs = [recipe.read(folder, set()) for folder in sorted(RECIPES.iterdir())]
        collect.collect(programs, variant, 1)
        rows = [row_of(program, variant) for program in programs]
    except (CorpusError, subprocess.CalledProcessError) as error:
        sys.exit(f"assumptions: {error}")
    header = ["Program", "Lines", "Top ten, by size", "Estimated", "With the file",
              "Overlap, estimated", "With the file"]
    tables.publish(tables.DOCS / "assumptions.md", "examples", tables.markdown(header, rows))


if __name__ == "__main__":
    main()
