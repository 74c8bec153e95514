"""Input files that several workloads share, made once from Debian packages or a fixed seed."""

from pathlib import Path

NEEDS: tuple[str, ...] = ()


def prepare(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder
