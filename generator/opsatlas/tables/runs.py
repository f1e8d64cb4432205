"""Runs: the rows that one device wrote into one file."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from opsatlas.tables.model import RowGroup, Table
from opsatlas.tables.notes import Note, Notes


@dataclass(frozen=True, eq=False)
class Run:
    """One device's answers to the test suite, as one file records them."""

    table: Table
    backend: str
    device: str
    groups: list[RowGroup]
    note: Note

    @cached_property
    def ops(self) -> set[str]:
        """The ops that it probed."""
        return {group.op for group in self.groups}

    @property
    def rows(self) -> pl.LazyFrame:
        """Its part of the table's rows."""
        if len(self.groups) == len(self.table.groups):
            return self.table.rows
        return self.table.rows.filter(backend=self.backend, device=self.device)

    @property
    def hardware(self) -> str:
        """The device in words, from `backends.toml` or else from the log."""
        return self.note.device or self.table.device_notes.get(self.device, "")

    @property
    def is_known_excerpt(self) -> bool:
        """Whether the notes or the file itself say that rows are missing."""
        return bool(self.note.excerpt) or self.device in self.table.excerpts


def runs_of(table: Table, notes: Notes) -> list[Run]:
    """The table's runs, in the order of the file."""
    by_device = defaultdict(list)
    for group in table.groups:
        by_device[group.backend, group.device].append(group)
    return [
        Run(table, backend, device, groups, notes.of(backend, table.name, device))
        for (backend, device), groups in by_device.items()
    ]
