"""Columns: a backend's runs share one where they agree, and have their own where they do not."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

import polars as pl

from opsatlas.analysis.cases.results import Results
from opsatlas.catalog import backends, ops
from opsatlas.tables.runs import Run

_LONGEST_LABEL = 32


@dataclass(frozen=True, eq=False)
class Column:
    """One backend, or one of its devices if they disagree."""

    name: str
    """What pages and reports call it: "Vulkan", or "Vulkan (RTX 4090)" beside another."""
    key: str
    """What links and the JSON files call it. One column of each backend has the backend's name."""
    backend: str
    runs: list[Run]

    @cached_property
    def by_device(self) -> dict[str, list[Run]]:
        """Its runs by device. One device's rows may be spread over several files."""
        found = defaultdict(list)
        for run in self.runs:
            found[run.device].append(run)
        return dict(found)

    @cached_property
    def accelerator(self) -> bool:
        """Whether it only takes a few ops off the CPU, as BLAS does."""
        return backends.is_accelerator(self.backend)

    def is_called(self, name: str) -> bool:
        """Whether a user means this column by the name, in any letter case."""
        wanted = {name.lower(), backends.name_of(name).lower()}
        return any(own.lower() in wanted for own in (self.name, self.backend, *self.by_device))

    @cached_property
    def excerpt(self) -> bool:
        """Whether it holds only a part of a run, so that its totals say little."""
        return all(is_excerpt(runs) for runs in self.by_device.values())


def is_cut_off(runs: Sequence[Run]) -> bool:
    """Whether one device's rows start like a whole run of the suite, and lack its end."""
    return ops.stops_early({op for run in runs for op in run.ops})


def is_excerpt(runs: Sequence[Run]) -> bool:
    """Whether one device's rows are said or seen to be incomplete."""
    return all(run.is_known_excerpt for run in runs) or is_cut_off(runs)


def find_columns(runs: Sequence[Run], results: Callable[[], Results]) -> list[Column]:
    """The columns in the order of their names. Results are needed only for several runs."""
    by_backend = defaultdict(list)
    for run in runs:
        by_backend[run.backend].append(run)
    taken = {backend.lower() for backend in by_backend}
    columns = []
    for backend, own in sorted(by_backend.items()):
        groups = _agreeing(own, results()) if len(own) > 1 else [own]
        if len(groups) == 1:
            columns.append(Column(backend, backend, backend, own))
        else:
            columns += _named(backend, groups, taken)
    return sorted(columns, key=lambda column: (column.name.lower(), column.name))


def _agreeing(runs: list[Run], results: Results) -> list[list[Run]]:
    """All the runs together if none contradicts another. Otherwise only equal runs stay so."""
    verdicts = results.merge([[run] for run in runs])
    failed, tested = pl.col("failed"), pl.col("tested")
    by_case = verdicts.group_by("case").agg(
        differs=(pl.col("verdict").n_unique() > 1) | (failed.any() & (tested & ~failed).any())
    )
    if not by_case["differs"].any():
        return [runs]
    answers = verdicts.group_by("group").agg(pl.struct("case", "verdict", "failed").hash().sum())
    groups = defaultdict(list)
    for number, fingerprint in answers.sort("group").rows():
        groups[fingerprint].append(runs[number])
    return list(groups.values())


def _named(backend: str, groups: list[list[Run]], taken: set[str]) -> list[Column]:
    """Name each group by the first thing that tells it from the others."""
    labels = [_labels(group[0]) for group in groups]
    names: list[str] = []
    for own in labels:
        others = [other for other in labels if other is not own]
        distinct = (
            label
            for kind, label in enumerate(own)
            if label and all(other[kind] != label for other in others)
        )
        label = next(distinct, own[-1])
        name = base = label if label.startswith(backend) else f"{backend} ({label})"
        number = 1
        while name in names or (name != backend and name.lower() in taken):
            number += 1
            name = f"{base} {number}"
        taken.add(name.lower())
        names.append(name)

    def claim(position: int) -> tuple[bool, bool, int]:
        """Links that name only the backend lead to its most capable column."""
        runs = groups[position]
        accepted = sum(group.rows for group in runs[0].groups if group.accepted)
        return names[position] == backend, not is_excerpt(runs), accepted

    leading = max(range(len(groups)), key=claim)
    return [
        Column(name, backend if position == leading else name, backend, group)
        for position, (name, group) in enumerate(zip(names, groups, strict=True))
    ]


def _labels(run: Run) -> list[str]:
    """Ways to name a run, best first. They hold only what is safe in a table or a comment."""
    stem = PurePath(run.table.name).stem
    labels = (run.note.name or "", run.hardware, run.device, stem, f"{stem} {run.device}")
    return [
        " ".join(re.findall(r"[A-Za-z0-9][A-Za-z0-9_.+-]*", label))[:_LONGEST_LABEL].strip()
        for label in labels
    ]
