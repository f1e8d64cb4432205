"""Comparing two sets of runs."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Literal

import polars as pl

from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.cases.columns import Column, is_cut_off, is_excerpt
from opsatlas.analysis.cases.index import OpIndex, Verdicts
from opsatlas.analysis.cases.indexing import index_results
from opsatlas.analysis.cases.results import collect_results
from opsatlas.analysis.cases.tally import Tally
from opsatlas.analysis.changes import reasons
from opsatlas.analysis.changes.fates import find_fates
from opsatlas.analysis.changes.model import Change, ColumnDiff, Diff
from opsatlas.analysis.changes.pairing import Pair, Side, pair_runs
from opsatlas.catalog import ops
from opsatlas.tables.runs import Run

_ANSWER = ["case", "verdict", "accepted_rows", "failed"]


class Comparer:
    """Aligns two sets of runs with each other, pairs them, and says what changed."""

    def __init__(
        self,
        old: Sequence[Run],
        new: Sequence[Run],
        *,
        only_ops: Collection[str] | None = None,
        also_index: Collection[str] = (),
        still_probed: Collection[str] = (),
    ) -> None:
        """`still_probed` are the ops of any new tables that were left out as unchanged."""
        self.results = collect_results([*old, *new], only_ops, guess=False)
        self.pairs, self._sides = pair_runs(self.results, old, new)
        self._is_whole = only_ops is None
        self._also_index = also_index
        self._remaining = {*still_probed, *(op for run in new for op in run.ops)}

    @cached_property
    def changed_ops(self) -> dict[Pair, list[str]]:
        """For each pair of an old and a new device, the ops whose cases or verdicts differ."""
        return {
            pair: sorted(set(pl.concat([old, new]).unique(_ANSWER, keep="none")["op"]))
            for pair in self.pairs
            if pair.old and pair.new
            for old, new in [(pair.old.verdicts, pair.new.verdicts)]
        }

    @cached_property
    def indexes(self) -> dict[str, OpIndex]:
        """By op, for those that changed. Each side's verdicts are under its label."""
        wanted = {op for changed in self.changed_ops.values() for op in changed}
        if not wanted:
            return {}
        verdicts = pl.concat(side.verdicts for side in self._sides)
        verdicts = verdicts.filter(pl.col("op").is_in([*wanted, *self._also_index]))
        return index_results(self.results, verdicts, [side.label for side in self._sides])

    def diff(self) -> Diff:
        """What changed in each column."""
        by_column: dict[Column, list[ColumnDiff]] = defaultdict(list)
        for pair in self.pairs:
            by_column[pair.column].append(self._column_diff(pair))
        # Devices that agree now may have differed before. The one that lost most speaks for all.
        return Diff([max(found, key=_severity) for found in by_column.values()])

    def _column_diff(self, pair: Pair) -> ColumnDiff:
        old, new = pair
        after = _tallies(new) if new else {}
        table: Literal["kept", "new", "removed", "cut"]
        if old and new:
            changes = [c for op in self.changed_ops[pair] if (c := self._change(op, old, new))]
            table = "cut" if self._is_whole and _was_cut(old, new) else "kept"
        elif old:
            table = "removed"
            changes = [
                Change(op, t.status, "unprobed", removed=t.probed)
                for op, t in _tallies(old).items()
            ]
        else:
            table = "new"
            changes = [
                Change(op, "unprobed", t.status, added=t.probed, failing=t.failed)
                for op, t in after.items()
            ]
        statuses = Counter(tally.status for tally in after.values())
        column = pair.column
        excerpt = new is not None and is_excerpt(new.runs)
        return ColumnDiff(
            column.name,
            column.key,
            column.backend,
            table,
            excerpt,
            changes,
            statuses["full"],
            statuses["partial"],
        )

    def _change(self, op: str, old_side: Side, new_side: Side) -> Change | None:
        index = self.indexes[op]
        old, new = index.of(old_side.label), index.of(new_side.label)
        learned = self.results.alignment.get(op)
        fewer_rows = _with_fewer_rows(op, old_side, new_side) if old.yes & new.conflict else 0
        fates = find_fates(index, old, new, fewer_rows, learned.unsettled if learned else set())
        if not any(vars(fates).values()):
            return None
        return Change(
            op,
            old.tally().status,
            new.tally().status,
            gained=fates.gained.bit_count(),
            lost=(fates.lost | fates.lost_with_suite).bit_count(),
            split=fates.split.bit_count(),
            added=fates.added.bit_count(),
            removed=fates.removed.bit_count(),
            failing=fates.failing.bit_count(),
            fixed=fates.fixed.bit_count(),
            gained_when=reasons.gained(index, fates, old, new),
            lost_when=reasons.lost(index, fates, old, new),
            failing_when=reasons.which(index, fates.failing, new.passed, new.failed),
            fixed_when=reasons.which(index, fates.fixed, new.failed, new.passed),
            retired=new == Verdicts() and self._is_retired(op),
        )

    def _is_retired(self, op: str) -> bool:
        """An op has left the suite if the catalog says so, or if several backends all drop it."""
        had_it = {
            old.column.backend for old, new in self.pairs if old and new and op in old.runs[0].ops
        }
        return bool(ops.get(op).deprecated) or (len(had_it) > 1 and op not in self._remaining)


def _severity(diff: ColumnDiff) -> tuple[bool, int, int]:
    return diff.loses_table, sum(change.is_loss for change in diff.changes), len(diff.changes)


def _tallies(side: Side) -> dict[str, Tally]:
    counts = side.verdicts.group_by("op").agg(
        *(
            (pl.col("verdict") == verdict).sum().alias(verdict)
            for verdict in ("yes", "no", "conflict")
        ),
        pl.col("failed").sum(),
    )
    return {row.pop("op"): Tally(**row) for row in counts.sort("op").iter_rows(named=True)}


def _with_fewer_rows(op: str, old: Side, new: Side) -> int:
    both = old.verdicts.filter(op=op).join(new.verdicts, on="case", suffix="_now")
    fewer = both.filter(pl.col("accepted_rows_now") < pl.col("accepted_rows"))
    return bitsets.of_positions(fewer["position"])


def _was_cut(old: Side, new: Side) -> bool:
    """Whether a whole run gave way to one that lacks its end."""
    if is_excerpt(old.runs) or not ops.opens_suite({op for run in old.runs for op in run.ops}):
        return False
    if is_cut_off(new.runs) or any(new.device in run.table.excerpts for run in new.runs):
        return True
    # A cut within the suite's last few ops shows only against the old table.
    is_kept = old.verdicts["case"].is_in(new.verdicts["case"].implode())
    tail = old.verdicts.slice(new.verdicts.height)
    is_shortened = is_kept.head(new.verdicts.height).all() and not tail.is_empty()
    return is_shortened and not all(ops.get(op).deprecated for op in tail["op"].unique())
