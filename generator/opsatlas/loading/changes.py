"""The diff between two sources."""

from collections.abc import Callable, Hashable, Sequence, Set
from dataclasses import dataclass

from opsatlas.analysis import findings
from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.changes.diff import Comparer
from opsatlas.analysis.changes.model import Diff
from opsatlas.analysis.models.changes import ModelChange, model_changes
from opsatlas.catalog import nodes
from opsatlas.errors import InputError
from opsatlas.loading import names
from opsatlas.loading.warnings import locations
from opsatlas.sources import open_source
from opsatlas.sources.model import STANDARD_INPUT, TABLES_FOLDER, Source
from opsatlas.tables.collection import Collection, Remembered, no_tables, read_what_can_be
from opsatlas.tables.findings import Finding
from opsatlas.tables.runs import Run


@dataclass(frozen=True)
class Comparison:
    """Two sources, and what changed between them."""

    diff: Diff
    models: list[ModelChange]
    old: Atlas
    warnings: list[Finding]
    locations: dict[str, str]
    """What messages call each file that a warning names."""


def compare_sources(
    old_spec: str, new_spec: str, op_names: Sequence[str] = (), backend_names: Sequence[str] = ()
) -> Comparison:
    """Compare two SOURCEs, or only the ops and backends of these names."""
    sources, (old, new) = _read_both(old_spec, new_spec)
    atlases = Atlas(old), Atlas(new)
    only_ops = names.find_ops(op_names, old.ops | new.ops) if op_names else None
    changed = differing(old.tables, new.tables, lambda table: table.backends)
    backends = {backend for side in changed for table in side for backend in table.backends}
    # Beside a whole folder, a single table stands for its own backend and for no other.
    singles = [
        side for side, source in zip((old, new), sources, strict=True) if source.is_one_table
    ]
    if len(singles) == 1:
        backends &= {run.backend for run in singles[0].runs}
    columns = [column for atlas in atlases for column in atlas.columns]
    wanted = names.find_columns(backend_names, columns)
    backends &= {column.backend for column in wanted}

    def runs(side: Collection) -> list[Run]:
        return [run for run in side.runs if run.backend in backends]

    comparer = Comparer(
        runs(old),
        runs(new),
        only_ops=only_ops,
        also_index=nodes.described_ops(),
        still_probed=new.ops,
    )
    if len(singles) == 1:
        comparer.pairs = [
            pair for pair in comparer.pairs if (pair.old if singles[0] is old else pair.new)
        ]
    wanted_runs = {run for column in wanted for run in column.runs}
    comparer.pairs = [pair for pair in comparer.pairs if wanted_runs.intersection(pair.column.runs)]
    return Comparison(
        comparer.diff(),
        [] if only_ops else model_changes(comparer),
        atlases[0],
        [*_unreadable(old, new), *findings.warnings(atlases[1])],
        locations(*sources),
    )


def _read_both(old_spec: str, new_spec: str) -> tuple[list[Source], list[Collection]]:
    """Read both sides. A bad file is an error only if the change brought it."""
    if old_spec == new_spec == STANDARD_INPUT:
        raise InputError("Only one of OLD and NEW can be standard input.")
    remembered: Remembered = {}
    sources, sides, errors = [], [], []
    for spec in (old_spec, new_spec):
        try:
            sources.append(open_source(spec))
            sides.append(read_what_can_be(sources[-1], remembered))
        except InputError as error:
            errors.append(str(error))
    if errors or not _can_do_without_bad_files(sources, sides):
        errors += [message for side in sides for message in side.errors.values()]
        raise InputError("\n".join(dict.fromkeys(errors)))
    holds_files = [bool(side.files or side.errors) for side in sides]
    for this, other in ((0, 1), (1, 0)):
        if not (
            holds_files[this] or (holds_files[other] and _same_place(sources[this], sources[other]))
        ):
            raise no_tables(sources[this])
    return sources, sides


def _can_do_without_bad_files(sources: list[Source], sides: list[Collection]) -> bool:
    """Whether each bad file was repaired, deleted or left alone."""
    old_files, new_files = (
        {entry.name: entry for entry in (*source.tables, source.notes) if entry}
        for source in sources
    )
    if sources[0].is_one_table and sides[0].errors:
        return old_files.keys() == new_files.keys() and not sides[1].errors
    return not (sources[1].is_one_table and sides[1].errors) and all(
        name in sides[0].errors and old_files[name].is_same(new_files[name])
        for name in sides[1].errors
    )


def _unreadable(old: Collection, new: Collection) -> list[Finding]:
    return [
        Finding(
            "unreadable",
            name,
            None,
            "It is damaged on both sides and unchanged, so it was left out."
            if name in new.errors
            else "The old version is damaged, so there is nothing to compare it with.",
            error,
        )
        for name, error in old.errors.items()
    ]


def _same_place(empty: Source, other: Source) -> bool:
    """A repository's first table is a change; a mistyped path must not pass as one."""
    here, there = empty.tracking(), other.tracking()
    if not (here and there):
        return False
    return here.only == there.only and there.folder in {here.folder, here.path(TABLES_FOLDER)}


def differing[File: Hashable](
    old: list[File], new: list[File], backends_of: Callable[[File], Set[str]]
) -> tuple[list[File], list[File]]:
    """The files to compare: those that changed, and any that share a backend with one of them."""
    backends = {name for file in set(old) ^ set(new) for name in backends_of(file)}
    while True:
        sides = [[file for file in side if backends_of(file) & backends] for side in (old, new)]
        reached = {name for side in sides for file in side for name in backends_of(file)}
        if reached == backends:
            return sides[0], sides[1]
        backends = reached
