"""Reading all the files of a source."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from opsatlas import limits, progress
from opsatlas.errors import InputError, printable
from opsatlas.sources.model import NOTES_FILE, TEXT_SUFFIXES, Entry, Source
from opsatlas.tables.findings import Finding
from opsatlas.tables.model import PROBE_COMMAND, RowGroup, Table
from opsatlas.tables.notes import Notes, read_notes, section_names
from opsatlas.tables.reader import read_table
from opsatlas.tables.runs import Run, runs_of
from opsatlas.tables.strays import NoTableError


class Seen(NamedTuple):
    """A file that was read before, and what came of it."""

    version: str
    data: bytes
    table: Table | Finding


Remembered = dict[str, Seen]
"""The last file read under each name, for a caller that reads similar sources."""


@dataclass(frozen=True)
class Collection:
    """What a source holds. `label` is what messages call the source."""

    label: str
    files: list[Table]
    notes: Notes = field(default_factory=Notes)
    skipped_files: list[Finding] = field(default_factory=list)
    errors: dict[str, str] = field(default_factory=dict)
    """Why each bad file could not be read, by its name. Only `read_what_can_be` leaves any."""

    @cached_property
    def tables(self) -> list[Table]:
        """The files that have rows of the test suite."""
        return [file for file in self.files if file.groups]

    @cached_property
    def graphs(self) -> list[Table]:
        """The files that have nodes of a model's graph."""
        return [file for file in self.files if file.nodes is not None]

    @cached_property
    def runs(self) -> list[Run]:
        """The runs of every table."""
        return [run for table in self.tables for run in runs_of(table, self.notes)]

    @cached_property
    def groups(self) -> list[RowGroup]:
        """The row groups of every table."""
        return [group for table in self.tables for group in table.groups]

    @cached_property
    def ops(self) -> set[str]:
        """The ops that any run probed."""
        return {group.op for group in self.groups}

    def findings(self) -> list[Finding]:
        """What was odd in reading the files."""
        found = [*self.skipped_files, *(item for file in self.files for item in file.findings)]
        used = {
            name
            for run in self.runs
            for name in section_names(run.backend, run.table.name, run.device)
        }
        for name in sorted(self.notes.sections.keys() - used):
            message = f"No table has the backend, device or file '{printable(name)}'."
            found.append(Finding("unused note", NOTES_FILE, None, message))
        return found


def read_source(source: Source, remembered: Remembered | None = None) -> Collection:
    """Read every file, and report all the bad ones together."""
    collection = read_what_can_be(source, remembered)
    if collection.errors:
        raise InputError("\n".join(collection.errors.values()))
    if not collection.files:
        raise no_tables(source)
    return collection


def read_what_can_be(source: Source, remembered: Remembered | None = None) -> Collection:
    """Read every file, and leave it to the caller what to make of the bad ones."""
    entries = source.tables
    limits.enforce(source.label, len(entries), limits.FILES, "files")
    limits.enforce(source.label, sum(e.size for e in entries), limits.SOURCE_BYTES, "bytes")
    results, errors = [], {}
    # Polars releases the interpreter, so two files at a time keep two cores busy.
    with ThreadPoolExecutor(2) as pool:
        futures = [
            (entry.name, pool.submit(read_entry, entry, remembered, alone=len(entries) == 1))
            for entry in entries
        ]
        for name, future in progress.counted("Reading tables", futures):
            try:
                results.append(future.result())
            except InputError as error:
                errors[name] = str(error)
    notes = Notes()
    try:
        notes = read_notes(source.notes)
    except InputError as error:
        errors[NOTES_FILE] = str(error)
    message = "Skipped: a table is read only if it is unpacked, and not in a subfolder."
    skipped = [Finding("skipped", name, None, message) for name in source.passed_over]
    skipped += [result for result in results if isinstance(result, Finding)]
    files = [result for result in results if isinstance(result, Table)]
    collection = Collection(source.label, files, notes, skipped, errors)
    backends = {run.backend for run in collection.runs}
    limits.enforce(source.label, len(backends), limits.BACKENDS, "backends")
    limits.enforce(source.label, len(collection.runs), limits.RUNS, "runs")
    limits.enforce(source.label, len(collection.ops), limits.OPS, "ops")
    return collection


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
        if alone or PurePath(entry.name).suffix.lower() not in TEXT_SUFFIXES:
            raise
        table = Finding("skipped", entry.name, 1, "Skipped a text file with no table in it.")
    if remembered is not None:
        remembered[entry.name] = Seen(entry.version, data, table)
    return table


def no_tables(source: Source) -> InputError:
    """The error for a source with nothing to read."""
    passed_over = "".join(
        f" {printable(name)} is packed or in a subfolder, so it is not read."
        for name in source.passed_over[:1]
    )
    return InputError(
        f"{source.label}: no tables here (.csv, .tsv, .txt or .log).{passed_over} "
        f"Make one with: {PROBE_COMMAND}"
    )
