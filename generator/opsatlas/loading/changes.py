"""The diff between two sources."""

from collections.abc import Set
from typing import NamedTuple, Protocol, TypeVar

from opsatlas.analysis.cases.results import aligned_verdicts
from opsatlas.analysis.changes.diff import Diff, compare
from opsatlas.errors import InputError
from opsatlas.sources import open_source
from opsatlas.sources.model import TABLES_FOLDER, Source
from opsatlas.tables.collection import Collection, Remembered, no_tables, read_source


class HasBackends(Protocol):
    @property
    def backends(self) -> Set[str]: ...


File = TypeVar("File", bound=HasBackends)


class Comparison(NamedTuple):
    diff: Diff
    old: Collection
    new: Collection


def compare_sources(old_spec: str, new_spec: str) -> Comparison:
    remembered: Remembered = {}
    sources, sides, errors = [], [], []
    for spec in (old_spec, new_spec):
        try:
            sources.append(open_source(spec))
            sides.append(read_source(sources[-1], remembered, may_be_empty=True))
        except InputError as error:
            errors.append(str(error))
    if errors:
        raise InputError("\n".join(dict.fromkeys(errors)))
    old, new = sides
    for this, other in ((0, 1), (1, 0)):
        if not (
            sides[this].tables
            or (sides[other].tables and _same_place(sources[this], sources[other]))
        ):
            raise no_tables(sources[this])
    changed = differing(old.tables, new.tables)
    return Comparison(compare(*([*map(aligned_verdicts, side)] for side in changed)), old, new)


def _same_place(empty: Source, other: Source) -> bool:
    """A repository's first table is a change; a mistyped path must not pass as one."""
    here, there = empty.tracking(), other.tracking()
    if not (here and there):
        return False
    return here.only == there.only and there.folder in {here.folder, here.path(TABLES_FOLDER)}


def differing(old: list[File], new: list[File]) -> tuple[list[File], list[File]]:
    """The files to compare: those that changed, and any that share a backend with one of them."""
    backends = {name for file in set(old) ^ set(new) for name in file.backends}
    while True:
        sides = [[file for file in side if file.backends & backends] for side in (old, new)]
        reached = {name for side in sides for file in side for name in file.backends}
        if reached == backends:
            return sides[0], sides[1]
        backends = reached
