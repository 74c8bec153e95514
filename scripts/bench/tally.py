"""Counts the instructions of a workload with tally.c, a Valgrind tool."""

import functools
import hashlib
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

from corpus import build
from corpus.recipe import CorpusError, Recipe

SOURCE = Path(__file__).with_suffix(".c")


def ask(question: str) -> str:
    return subprocess.check_output(["pkg-config", question, "valgrind"], text=True).strip()


@functools.cache
def tool_folder() -> Path:
    """Builds the tool, unless that was done before."""
    arch, platform = ask("--variable=arch"), ask("--variable=platform")
    digest = hashlib.sha256(SOURCE.read_bytes() + ask("--modversion").encode()).hexdigest()
    tool = build.CACHE / f"tally-{digest[:12]}" / f"tally-{platform}"
    if not tool.exists():
        tool.parent.mkdir(parents=True, exist_ok=True)
        preload = Path(ask("--variable=prefix"), f"libexec/valgrind/vgpreload_core-{platform}.so")
        (tool.parent / preload.name).write_bytes(preload.read_bytes())
        address = ask("--variable=valt_load_address")
        subprocess.run(
            ["cc", "-O2", f"-DVGA_{arch}", "-DVGO_linux", f"-DVGP_{arch}_linux", "-static",
             "-fno-stack-protector", "-nostdlib", "-u_start", SOURCE, "-o", tool,
             f"-Wl,-Ttext-segment={address},--wrap=vgPlain_di_notify_mmap",
             *ask("--cflags").split(), *ask("--libs").split(), f"-lgcc-sup-{platform}"], check=True)
    return tool.parent


def run(program: Recipe, variant: build.Variant) -> tuple[str, int]:
    """A digest of the output, and the instructions of all the program's processes."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["valgrind", "-q", "--tool=tally", "--vgdb=no", f"--log-file={folder}/log.%p",
                   str(build.binary(program, variant))]
        first = f"export VALGRIND_LIB={shlex.quote(str(tool_folder()))}"
        launcher = build.write_launcher(Path(folder, "launcher"), command, first)
        done = build.run(program, variant, launcher)
        logs = b"".join(log.read_bytes() for log in Path(folder).glob("log.*"))
    instructions = sum(map(int, re.findall(rb"^instructions: (\d+)$", logs, re.MULTILINE)))
    if not instructions:
        raise CorpusError("the workload did not run the program")
    return done.output, instructions
