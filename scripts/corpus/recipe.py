"""Reads the recipes, each of which says how to build and run one program."""

import configparser
import hashlib
from dataclasses import dataclass
from pathlib import Path

RECIPES = Path(__file__).resolve().parent / "recipes"
TEST_SET = Path(__file__).resolve().parent / "test-set.txt"
SECOND_RUN = "second-run.sh"
LANGUAGES = "c", "c++", "fortran"


class CorpusError(Exception):
    """A recipe is wrong, or one of its steps failed."""


@dataclass(frozen=True)
class Recipe:
    name: str  # of the Debian source package
    folder: Path  # holds the workload's own files
    language: str  # one of LANGUAGES
    domain: str
    family: str  # programs that share authors or code share a family
    needs: tuple[str, ...]  # Debian packages that the build or the workload uses
    build: str  # shell, run at the top of the source tree
    binary: str  # the executable, relative to the source tree
    run: str  # shell, run in an empty directory; its output must not vary
    is_test: bool
    second_run: str = ""  # shell: another user's workload, if there is one

    def files(self) -> list[Path]:
        """The second workload is left out, so that changing it costs no build."""
        paths = self.folder.rglob("*")
        return sorted(path for path in paths if path.is_file() and path.name != SECOND_RUN)

    def digest(self) -> str:
        """Changes when the recipe or a file of its workload does."""
        return hashlib.sha256(b"".join(path.read_bytes() for path in self.files())).hexdigest()

    def build_digest(self) -> str:
        """Changes when the build, or a file that it may read, does."""
        files = self.files() if "HERE" in self.build else []
        data = b"".join(path.read_bytes() for path in files if path.name != "recipe.ini")
        return hashlib.sha256((self.build + self.binary).encode() + data).hexdigest()

    def second_digest(self) -> str:
        return hashlib.sha256((self.digest() + self.second_run).encode()).hexdigest()


def read(folder: Path, test_families: set[str]) -> Recipe:
    path, second = folder / "recipe.ini", folder / SECOND_RUN
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(path.read_text(encoding="utf-8-sig"), str(path))
        fields = parser["program"]
        family = fields.get("family", folder.name)
        if fields["language"] not in LANGUAGES:
            raise CorpusError(f"{path}: language must be one of {', '.join(LANGUAGES)}")
        if "second_run" in fields:
            raise CorpusError(f"{path}: move second_run to a file of its own, {second}")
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
            second_run=second.read_text(encoding="utf-8-sig") if second.exists() else "",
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
