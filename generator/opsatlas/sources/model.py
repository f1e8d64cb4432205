"""What every kind of source provides."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from opsatlas.sources.git import Repository

TABLES_FOLDER = "docs/ops"
NOTES_FILE = "backends.toml"
TABLE_SUFFIXES = {".csv", ".tsv", ".txt"}


def is_table(name: str) -> bool:
    # Editors and macOS leave hidden companions such as `._CUDA.csv`.
    return PurePath(name).suffix.lower() in TABLE_SUFFIXES and not name.startswith((".", "~$"))


def is_tables_folder(names: Iterable[str]) -> bool:
    """Such a folder is read itself, so that a PR cannot hide it behind a nested docs/ops."""
    # Checkouts are full of .txt files.
    return any(is_table(name) and not name.lower().endswith(".txt") for name in names)


@dataclass(frozen=True)
class Entry:
    """One file of a source."""

    name: str
    """The bare name, which is all that pages show."""
    location: str
    """What messages call it."""
    size: int
    version: str
    """Equal for two entries only if their contents are."""
    read: Callable[[], bytes] = field(compare=False)


@dataclass(frozen=True)
class Tracking:
    """Where in a repository the tables are."""

    repository: Repository
    commit: str
    folder: str
    only: str | None = None
    """The table's name, when the source is one table."""
    work_tree: bool = False

    def covers(self, name: str) -> bool:
        return name == self.only if self.only else is_table(name)

    def path(self, name: str = "") -> str:
        return f"{self.folder}/{name}" if self.folder else name


@dataclass(frozen=True)
class Source:
    label: str
    tables: list[Entry]
    notes: Entry | None
    tracking: Callable[[], Tracking | None]
    """Called only for dates and history, so that other work on a folder never starts git."""
    folder: Path | None = None
    """The tables' folder on disk, unless the source is a remote."""
