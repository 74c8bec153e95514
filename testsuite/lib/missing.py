"""missing.py OLD NEW prints what the first YAML file holds and the second does not."""

import sys
from pathlib import Path

import yaml


def compare(old: object, new: object, place: str) -> None:
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            compare(value, new.get(key, "nothing"), f"{place}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, value in enumerate(old):
            compare(value, new[index], f"{place}[{index}]")
    elif old != new:
        print(f"{place} was {old} and is {new}")


old, new = (yaml.safe_load(Path(name).read_bytes()) for name in sys.argv[1:])
compare(old, new, "")
