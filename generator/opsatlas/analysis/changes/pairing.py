"""Which new run succeeds which old one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl

from opsatlas.analysis.cases.columns import Column, find_columns
from opsatlas.analysis.cases.results import Results
from opsatlas.tables.runs import Run


@dataclass(frozen=True, eq=False)
class Side:
    """One device of one column, before or after a change."""

    column: Column
    device: str
    verdicts: pl.DataFrame
    """Its part of the frame that `Results.merge` gives."""
    label: str
    """Its name in an index, where both sides stand together."""

    @property
    def runs(self) -> list[Run]:
        """Its runs: several if its rows are spread over files."""
        return self.column.by_device[self.device]

    @cached_property
    def files(self) -> set[str]:
        """The names of the files that hold its rows."""
        return {run.table.name for run in self.runs}


class Pair(NamedTuple):
    """A device before and after. One that is new has no `old`, and one that is gone no `new`."""

    old: Side | None
    new: Side | None

    @property
    def column(self) -> Column:
        """The column to report it under."""
        side = self.new or self.old
        assert side
        return side.column


def pair_runs(
    results: Results, old_runs: Sequence[Run], new_runs: Sequence[Run]
) -> tuple[list[Pair], list[Side]]:
    """The pairs, and every side in the order of the groups of its `verdicts`."""
    old, new = (
        [(c, device) for c in find_columns(runs, lambda: results) for device in c.by_device]
        for runs in (old_runs, new_runs)
    )
    verdicts = results.merge([column.by_device[device] for column, device in old + new])
    sides = [
        Side(column, device, verdicts.filter(group=group), str(group))
        for group, (column, device) in enumerate(old + new)
    ]
    before, after = sides[: len(old)], sides[len(old) :]
    pairs = []
    for backend in sorted({side.column.backend for side in sides}, key=str.lower):
        pairs += _pair_devices(
            [side for side in before if side.column.backend == backend],
            [side for side in after if side.column.backend == backend],
        )
    return pairs, sides


def _pair_devices(old: list[Side], new: list[Side]) -> list[Pair]:
    """A device is succeeded by the one of its name in its file, or else by the most similar."""
    candidates = [(before, after) for before in old for after in new]
    if len(candidates) > 1:
        candidates.sort(key=lambda pair: _distance(*pair))
    pairs, paired = [], set()
    for before, after in candidates:
        if before not in paired and after not in paired:
            pairs.append(Pair(before, after))
            paired |= {before, after}
    # A device that shares its column with a paired one adds nothing, and takes nothing away.
    seen = {side.column for side in paired}
    for side in (*old, *new):
        if side.column not in seen:
            seen.add(side.column)
            pairs.append(Pair(side, None) if side in old else Pair(None, side))
    return pairs


def _distance(old: Side, new: Side) -> tuple[bool, int, bool]:
    is_same = old.device == new.device and bool(old.files & new.files)
    agreeing = old.verdicts.join(new.verdicts, on=["case", "verdict"], how="semi").height
    return not is_same, -agreeing, old.device != new.device
