"""All the tables of a source, and the findings that only show across them."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import polars as pl

from opsatlas import limits, progress
from opsatlas.catalog import ops
from opsatlas.errors import InputError, printable
from opsatlas.sources.model import NOTES_FILE, Entry, Source
from opsatlas.tables.findings import Finding
from opsatlas.tables.model import PROBE_COMMAND, RowGroup, Table
from opsatlas.tables.notes import Notes, read_notes
from opsatlas.tables.reader import read_table
from opsatlas.tables.strays import NoTableError


class Seen(NamedTuple):
    version: str
    data: bytes
    table: Table | Finding


Remembered = dict[str, Seen]
"""The last file read under each name, for a caller that reads similar sources."""


@dataclass(frozen=True)
class Collection:
    label: str
    tables: list[Table]
    notes: Notes
    skipped_files: list[Finding]

    @cached_property
    def by_backend(self) -> dict[str, list[Table]]:
        """In the order that pages show backends."""
        found = defaultdict(list)
        for table in self.tables:
            for backend in table.backends:
                found[backend].append(table)
        return dict(sorted(found.items(), key=lambda item: (item[0].lower(), item[0])))

    @cached_property
    def ops(self) -> set[str]:
        return {probe.op for probe in self.groups}

    @cached_property
    def groups(self) -> list[RowGroup]:
        return [probe for table in self.tables for probe in table.groups]

    def is_excerpt(self, backend: str) -> bool:
        tables = self.by_backend[backend]
        return self.notes.of(backend).excerpt or all(table.excerpt for table in tables)

    def findings(self) -> list[Finding]:
        found = [*self.skipped_files, *(item for table in self.tables for item in table.findings)]
        for backend, tables in self.by_backend.items():
            if len(tables) > 1:
                names = ", ".join(printable(table.name) for table in tables)
                line = min(p.first_line for p in tables[1].groups if p.backend == backend)
                message = f"{backend} is spread over several files, which are merged: {names}."
                found.append(Finding("spread", tables[1].name, line, message))
            probes = [p for table in tables for p in table.groups if p.backend == backend]
            if not self.is_excerpt(backend) and ops.stops_early({probe.op for probe in probes}):
                message = (
                    f"{backend}'s table starts like a whole run but lacks its end. Run the probe "
                    f"again, or set excerpt = true under [{backend}] in {NOTES_FILE}."
                )
                found.append(Finding("cut off", tables[-1].name, tables[-1].last_line, message))
        for name in sorted(self.notes.by_name.keys() - map(str.lower, self.by_backend)):
            message = f"No table has the backend '{printable(name)}'."
            found.append(Finding("unused note", NOTES_FILE, None, message))
        return found


def read_entry(
    entry: Entry, remembered: Remembered | None = None, *, alone: bool = False
) -> Table | Finding:
    """A table, or a finding for a text file that lies beside the tables and is not one."""
    limits.enforce(entry.location, entry.size, limits.FILE_BYTES, "bytes")
    seen = remembered.get(entry.name) if remembered else None
    data = seen.data if seen and seen.version == entry.version else entry.read()
    if seen and seen.data == data:
        return seen.table
    table: Table | Finding
    try:
        table = read_table(entry.name, entry.location, data)
    except NoTableError:
        if alone or not entry.name.lower().endswith(".txt"):
            raise
        table = Finding("skipped", entry.name, 1, "Skipped a text file with no table in it.")
    if remembered is not None:
        remembered[entry.name] = Seen(entry.version, data, table)
    return table


def no_tables(source: Source) -> InputError:
    return InputError(
        f"{source.label}: no tables here (.csv, .tsv or .txt). Make one with: {PROBE_COMMAND}"
    )


def read_source(
    source: Source,
    remembered: Remembered | None = None,
    *,
    may_be_empty: bool = False,
    with_rows: bool = True,
) -> Collection:
    """Read every file, and report every bad one together. Without rows, memory stays flat."""
    entries = source.tables
    limits.enforce(source.label, len(entries), limits.FILES, "files")
    limits.enforce(source.label, sum(e.size for e in entries), limits.SOURCE_BYTES, "bytes")

    def read(entry: Entry) -> Table | Finding:
        table = read_entry(entry, remembered, alone=len(entries) == 1)
        if with_rows or isinstance(table, Finding):
            return table
        return replace(table, rows=pl.LazyFrame())

    results, errors = [], []
    notes = Notes()
    # Two at a time: one file's Python work overlaps the other's Polars work.
    with ThreadPoolExecutor(2) as pool:
        futures = [pool.submit(read, entry) for entry in entries]
        for future in progress.counted("Reading tables", futures):
            try:
                results.append(future.result())
            except InputError as error:
                errors.append(str(error))
    try:
        notes = read_notes(source.notes)
    except InputError as error:
        errors.append(str(error))
    if errors:
        raise InputError("\n".join(errors))
    tables = [result for result in results if isinstance(result, Table)]
    if not (tables or may_be_empty):
        raise no_tables(source)
    skipped = [result for result in results if isinstance(result, Finding)]
    collection = Collection(source.label, tables, notes, skipped)
    limits.enforce(source.label, len(collection.by_backend), limits.BACKENDS, "backends")
    limits.enforce(source.label, len(collection.ops), limits.OPS, "ops")
    return collection
