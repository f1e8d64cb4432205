"""What every kind of source provides."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from opsatlas import limits
from opsatlas.sources.git import Repository

TABLES_FOLDER = "docs/ops"
MODELS_FOLDER = "models"
NOTES_FILE = "backends.toml"
STANDARD_INPUT = "-"
TABLE_SUFFIXES = {".csv", ".tsv"}
# Files with these suffixes may hold a table or a log, but often hold something else.
TEXT_SUFFIXES = {".txt", ".log"}


def is_table(name: str) -> bool:
    """Whether a file of this name is read, when it lies in the folder of tables."""
    return _is_visible(name) and PurePath(name).suffix.lower() in TABLE_SUFFIXES | TEXT_SUFFIXES


def is_tables_folder(names: Iterable[str]) -> bool:
    """Such a folder is read itself, so that a PR cannot hide it behind a nested docs/ops."""
    return any(is_table(name) and PurePath(name).suffix.lower() in TABLE_SUFFIXES for name in names)


def is_read(path: str) -> bool:
    """Whether the file at this path below the folder of tables is read."""
    folder, _, name = path.rpartition("/")
    return folder in {"", MODELS_FOLDER} and is_table(name)


def is_passed_over(path: str) -> bool:
    """Whether the file is named like a table and yet not read, as `old/CUDA.csv` is not."""
    suffixes = {suffix.lower() for suffix in PurePath(path).suffixes}
    is_visible = all(map(_is_visible, path.split("/")))
    return is_visible and not is_read(path) and bool(suffixes & TABLE_SUFFIXES)


def _is_visible(name: str) -> bool:
    # Editors and macOS leave hidden companions such as `._CUDA.csv`.
    return not name.startswith((".", "~$"))


class Known[Value]:
    """A function that returns what is at hand. Unlike a lambda, it can go to another process."""

    def __init__(self, value: Value) -> None:
        self._value = value

    def __call__(self) -> Value:
        return self._value


@dataclass(frozen=True)
class Entry:
    """One file of a source."""

    name: str
    """The path below the folder of tables, which is all that pages show."""
    location: str
    """What messages call it."""
    size: int
    version: str
    """Equal for two entries only if their contents are."""
    read: Callable[[], bytes] = field(compare=False)

    def is_same(self, other: Entry) -> bool:
        """Whether two files have the same contents."""
        if self.version == other.version:
            return True
        return self.size == other.size <= limits.FILE_BYTES and self.read() == other.read()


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
        """Whether the folder's file of this name belongs to the source."""
        return name == self.only if self.only else is_table(name)

    def path(self, name: str = "") -> str:
        """The path in the repository of a file in the folder, or of the folder itself."""
        return f"{self.folder}/{name}" if self.folder else name


@dataclass(frozen=True)
class Source:
    """The files to read, and where their history can be found."""

    label: str
    tables: list[Entry]
    notes: Entry | None
    tracking: Callable[[], Tracking | None]
    """Called only for dates and history, so that other work on a folder never starts git."""
    folder: Path | None = None
    """The tables' folder on disk, unless the source is a remote."""
    passed_over: list[str] = field(default_factory=list)
    """Files that are named like tables but are not read."""
    is_one_table: bool = False
    """The source names a file, and not a folder."""
