"""Times the HTML page of a large program against that of a small one, and against Graphviz."""

import argparse
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

STATICPROF = str(Path(os.environ.get("STATICPROF", "build/staticprof")).resolve())
SMALL, LARGE = 1_000, 10_000  # functions
MOST_RATIO = 5.0  # of the time to open the large page to that for the small one
REPEATS = 3
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
           --disable-background-networking --disable-component-update --window-size=1400,1000"""
SETTLE = "await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));"
ACTIONS = {
    "sort by name": "document.querySelector('[data-key=name]').click();",
    "search": "byId('search').value = 'e'; byId('search').dispatchEvent(new Event('input'));",
    "show a CFG": "location.hash = address({ tab: 'cfg' });",
    "show a call graph": "location.hash = address({ tab: 'calls' });",
}


def cpu_seconds(output: Path, *command: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with output.open("wb") as stream:
        subprocess.run(command, check=True, stdout=stream)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def generate(folder: Path, count: int) -> list[str]:
    """Builds a program whose functions have about ten blocks and three calls each."""
    choose = random.Random(1).randrange
    lines = ["volatile int sink;", "int step0(int n) { return n; }"]
    for i in range(1, count):
        a, b, c = (f"step{choose(i)}" for _ in range(3))
        lines.append(
            f"int step{i}(int n)\n{{\n    for (int i = 0; i < n; i++)\n        if (sink > i)\n"
            f"            sink = {a}(i);\n    if (n < 0)\n        return {b}(n);\n"
            f"    return {c}(n);\n}}"
        )
    source = folder / f"steps{count}.c"
    source.write_text("\n".join(lines) + "\n")
    flags = subprocess.check_output([STATICPROF, "flags"], text=True).split()
    subprocess.run(["gcc", *flags, "-flto", "-c", source.name], cwd=folder, check=True)
    return [str(source.with_suffix(".sprof"))]


def start_browser() -> Any:
    options = webdriver.ChromeOptions()
    for flag in FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    driver = shutil.which("chromedriver") or sys.exit("install the package chromium-driver")
    return webdriver.Chrome(service=Service(driver), options=options)


def browse(page: Path) -> dict[str, float]:
    """The CPU seconds that the page's main thread spends on each step, in a new browser."""
    with start_browser() as browser:

        def clock() -> float:
            browser.execute_script(SETTLE)
            metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
            return float(next(m["value"] for m in metrics if m["name"] == "ThreadTime"))

        # The clock starts when it is enabled, and again with each new document.
        browser.execute_cdp_cmd("Performance.enable", {})
        browser.get(page.as_uri())
        readings = [0.0, clock()]
        for script in ACTIONS.values():
            browser.execute_script(script)
            readings.append(clock())
    return {step: b - a for step, a, b in zip(["open", *ACTIONS], readings, readings[1:])}


def measure(folder: Path, inputs: list[str], graphviz: bool) -> dict[str, float]:
    page, graphs, pictures = folder / "page.html", folder / "cfgs.dot", folder / "cfgs.svg"
    figures = {
        "text report, s": cpu_seconds(folder / "report.txt", STATICPROF, "report", *inputs),
        "write the page, s": cpu_seconds(page, STATICPROF, "report", "--html=-", *inputs),
        "page, MB": page.stat().st_size / 1e6,
    }
    visits = [browse(page) for _ in range(REPEATS)]
    figures |= {f"{step}, s": min(visit[step] for visit in visits) for step in visits[0]}
    if graphviz:
        cpu_seconds(graphs, STATICPROF, "export", "--format=dot", "--graph=cfg", "--top=0", *inputs)
        # One graph for each function lays out far sooner than one graph of clusters.
        clusters = graphs.read_text().rstrip("}\n").split("subgraph cluster_")[1:]
        graphs.write_text("digraph f".join(["", *clusters]) + "}\n")
        figures["Graphviz on every CFG, s"] = cpu_seconds(pictures, "dot", "-Tsvg", graphs)
        figures["its pictures, MB"] = pictures.stat().st_size / 1e6
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="a large program of your own")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small = measure(folder, generate(folder, SMALL), graphviz=False)
        large = measure(folder, args.inputs or generate(folder, LARGE), graphviz=True)
    print(f"{'':26} {SMALL:8,} {'yours' if args.inputs else f'{LARGE:,}':>8}")
    for key, value in large.items():
        print(f"{key:26} {f'{small[key]:.2f}' if key in small else '':>8} {value:8.2f}")
    ratio = large["open, s"] / small["open, s"]
    print(f"The large page takes {ratio:.1f} times as long to open; the limit is {MOST_RATIO}.")
    sys.exit(ratio > MOST_RATIO)


if __name__ == "__main__":
    main()
