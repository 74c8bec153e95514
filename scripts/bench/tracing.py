"""Times programs that count paths against plain ones, and contexts against empty entry hooks."""

import argparse
import subprocess
import sys
from statistics import geometric_mean

from bench import counting
from corpus import build, collect, recipe, tables
from corpus.recipe import CorpusError

MOST_RATIO = 1.3  # of the geometric means over C programs
HEADER = ["Program", "Plain, s", "`paths` ÷ plain", "Empty hooks ÷ plain", "`contexts` ÷ plain",
          "`contexts` ÷ empty hooks"]
HOOKS = "".join(
    f"void __cyg_profile_func_{hook}(void *function, void *site) {{}}" for hook in ("enter", "exit")
)


def variants() -> list[build.Variant]:
    """The hooks are linked in, since those of the C library would add a jump through its table."""
    hooks = build.CACHE / "empty-hooks.o"
    hooks.parent.mkdir(parents=True, exist_ok=True)
    command = ["gcc", "-O2", "-fPIC", "-xc", "-c", "-", "-o", str(hooks)]
    subprocess.run(command, input=HOOKS, text=True, check=True)
    flags = {
        "paths": collect.plugin_flags("--instrument", "paths"),
        "hooks": ("-finstrument-functions", f"-Wl,{hooks}"),
        "contexts": collect.plugin_flags("--instrument", "contexts"),
    }
    plain = counting.variants()[0]
    return [plain, *(build.Variant(f"tracing-{name}", plain.flags + flags[name]) for name in flags)]


def ratios(plain: float, paths: float, hooks: float, contexts: float) -> list[float]:
    return [paths / plain, hooks / plain, contexts / plain, contexts / hooks]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PACKAGE", default=counting.PROGRAMS)
    parser.add_argument("--repeats", type=int, default=5, help="runs of each build (default: 5)")
    parser.add_argument("--reuse", action="store_true", help="keep the builds that exist")
    args = parser.parse_args()

    times: dict[str, dict[str, tuple[float, ...]]] = {}
    try:
        programs, ways = recipe.select(args.names), variants()
        build.install_needs(programs)
        for program in programs:
            print(f"timing {program.name}", file=sys.stderr, flush=True)
            seconds = counting.measure(program, ways, args.repeats, not args.reuse)
            times.setdefault(program.language, {})[program.name] = seconds
    except CorpusError as error:
        sys.exit(f"tracing: {error}")

    rows, means = [], {}
    for language, named in times.items():
        for name, seconds in named.items():
            rows.append([name, *(f"{figure:.2f}" for figure in [seconds[0], *ratios(*seconds)])])
        means[language] = ratios(*map(geometric_mean, zip(*named.values())))
        title = f"**Geometric mean, {language.upper()}**"
        rows.append([title, "", *(f"**{ratio:.2f}**" for ratio in means[language])])
    tables.publish(tables.DOCS / "benchmarks.md", "bench-tracing", tables.markdown(HEADER, rows))
    if "c" in means and max(means["c"][0], means["c"][3]) > MOST_RATIO:
        sys.exit(f"tracing: over C programs, paths or contexts cost more than {MOST_RATIO} times")


if __name__ == "__main__":
    main()
