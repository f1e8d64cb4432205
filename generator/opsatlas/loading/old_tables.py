"""Old versions of the tables, read from git when needed. What they hold is cached in outline."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from opsatlas import cache
from opsatlas.errors import InputError
from opsatlas.sources.git import Blob, GitError
from opsatlas.sources.model import Tracking
from opsatlas.sources.revision import entries_of
from opsatlas.tables.collection import read_entry
from opsatlas.tables.model import Table


class Outline(NamedTuple):
    """Enough of a table to tell what a commit changed in it."""

    backends: list[str]
    ops: dict[str, int]
    """A hash of each op's rows, which ignores their order, their repeats and the file's dialect."""
    error: str = ""


def outline_of(table: Table) -> Outline:
    """The outline of a table that is read already."""
    row = pl.struct("device", "params", "accepted", "failed").hash()
    hashes = table.rows.group_by("op").agg(row.unique().sum()).collect(engine="in-memory")
    return Outline(sorted(table.backends), dict(hashes.rows()))


class OldTables:
    """Reads blobs as tables. It holds on to the last two versions of each name, for a diff."""

    def __init__(self, tracking: Tracking, current: dict[str, Table]) -> None:
        """`current` has the tables that are read already, by the id of their blob."""
        self._tracking, self._current = tracking, current
        self._recent: dict[str, dict[str, Table | None]] = {}
        self._outlines: dict[str, Outline] = {}

    def fetch(self, blobs: Sequence[Blob]) -> None:
        """Have a mirror download these at once, and not one by one as they are read."""
        if missing := [blob for blob in blobs if not cache.load(_key(blob))]:
            self._tracking.repository.sizes([blob.id for blob in missing])

    def table(self, blob: Blob) -> Table | None:
        """The table in a blob, or None for a text file that holds none."""
        if blob.id in self._current and self._current[blob.id].name == blob.name:
            return self._current[blob.id]
        recent = self._recent.get(blob.name, {})
        if blob.id not in recent:
            table = read_entry(entries_of(self._tracking, [blob], label="")[0])
            recent = dict(list(recent.items())[-1:])
            recent[blob.id] = table if isinstance(table, Table) else None
            self._recent[blob.name] = recent
        return recent[blob.id]

    def outline(self, blob: Blob) -> Outline:
        """The blob's outline. That of a damaged table has only the error."""
        if blob.id not in self._outlines:
            stored = cache.load(_key(blob))
            outline = Outline(*json.loads(stored)) if stored else self._read_outline(blob)
            if not stored:
                cache.store(_key(blob), json.dumps(outline).encode())
            self._outlines[blob.id] = outline
        return self._outlines[blob.id]

    def _read_outline(self, blob: Blob) -> Outline:
        try:
            table = self.table(blob)
        except GitError:
            raise
        except InputError as error:
            return Outline([], {}, str(error))
        return outline_of(table) if table else Outline([], {})


def _key(blob: Blob) -> str:
    # Polars does not promise the same hashes in another release.
    return f"outline {pl.__version__} {blob}"
