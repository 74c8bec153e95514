"""Reads the recipes, each of which says how to build and run one program."""

import configparser
import hashlib
from dataclasses import dataclass
from pathlib import Path

RECIPES = Path(__file__).resolve().parent / "recipes"
TEST_SET = Path(__file__).resolve().parent / "test-set.txt"


class CorpusError(Exception):
    """A recipe is wrong, or one of its steps failed."""


@dataclass(frozen=True)
class Recipe:
    name: str  # of the Debian source package
    folder: Path  # holds the workload's own files
    language: str  # "c" or "c++"
    domain: str
    family: str  # programs that share authors or code share a family
    needs: tuple[str, ...]  # Debian packages that the build or the workload uses
    build: str  # shell, run at the top of the source tree
    binary: str  # the executable, relative to the source tree
    run: str  # shell, run in an empty directory; its output must not vary
    is_test: bool

    def digest(self) -> str:
        """Changes when the recipe or a file of its workload does."""
        files = sorted(path for path in self.folder.rglob("*") if path.is_file())
        return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def read(folder: Path, test_families: set[str]) -> Recipe:
    path = folder / "recipe.ini"
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(path.read_text(encoding="utf-8-sig"), str(path))
        fields = parser["program"]
        family = fields.get("family", folder.name)
        return Recipe(
            name=folder.name,
            folder=folder,
            language=fields["language"],
            domain=fields["domain"],
            family=family,
            needs=tuple(fields.get("needs", "").split()),
            build=fields["build"],
            binary=fields["binary"],
            run=fields["run"],
            is_test=family in test_families,
        )
    except KeyError as key:
        raise CorpusError(f"{path}: {key} is missing; docs/corpus.md lists the keys") from key
    except (OSError, configparser.Error) as error:
        raise CorpusError(f"{path}: {error}") from error


def select(names: list[str]) -> list[Recipe]:
    """The named recipes, or all of them."""
    lines = TEST_SET.read_text().splitlines()
    test_families = {line for line in lines if line and not line.startswith("#")}
    folders = [RECIPES / name for name in names] or sorted(RECIPES.iterdir())
    return [read(folder, test_families) for folder in folders]
