"""What a change to the tables means."""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import polars as pl

from opsatlas.analysis.cases.index import index_ops
from opsatlas.analysis.cases.results import VERDICT, merge_verdicts, number_cases
from opsatlas.analysis.cases.tally import Status, Tally
from opsatlas.analysis.changes.pairing import CELL, pair_cases
from opsatlas.analysis.rules.explain import describe_cases
from opsatlas.catalog import ops

_NOTHING = pl.DataFrame(schema=dict.fromkeys([*CELL, "case"], pl.String) | {"verdict": VERDICT})


@dataclass(frozen=True)
class Change:
    """One cell whose cases changed."""

    backend: str
    op: str
    before: Status
    after: Status
    gained: int = 0
    lost: int = 0
    split: int = 0
    added: int = 0
    removed: int = 0
    gained_when: str = ""
    lost_when: str = ""

    @property
    def vanished(self) -> bool:
        return self.after == "unprobed"

    @property
    def changes_verdicts(self) -> bool:
        return bool(self.gained or self.lost or self.split)


@dataclass(frozen=True)
class Diff:
    changes: list[Change] = field(default_factory=list)
    new_backends: list[str] = field(default_factory=list)
    vanished_backends: list[str] = field(default_factory=list)
    support: dict[str, list[int]] = field(default_factory=dict)
    """For each backend compared: its full and its partial ops afterwards."""

    @property
    def vanished_ops(self) -> list[Change]:
        return [
            change
            for change in self.changes
            if change.vanished and change.backend not in self.vanished_backends
        ]

    @property
    def is_loss(self) -> bool:
        missed = (c.before != "none" and not ops.get(c.op).deprecated for c in self.vanished_ops)
        return bool(self.vanished_backends) or any(missed) or any(c.lost for c in self.changes)

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"changes": [vars(change) for change in self.changes]}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        changes = [Change(**change) for change in data.pop("changes")]
        return cls(changes, **data)


def compare(old_tables: Sequence[pl.DataFrame], new_tables: Sequence[pl.DataFrame]) -> Diff:
    """Each side is the `aligned_verdicts` of all the tables of the backends to compare."""
    old, new = _merged(old_tables), _merged(new_tables)
    before, after = _statuses(old), _statuses(new)
    paired = pair_cases(old, new)
    counts: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
    for backend, op, outcome, count in paired.group_by(*CELL, "outcome").len().drop_nulls().rows():
        counts[backend, op][outcome] = count
    reasons = _reasons(paired)
    changes = [
        dataclasses.replace(
            Change(
                *cell, before.get(cell, "unprobed"), after.get(cell, "unprobed"), **counts[cell]
            ),
            gained_when=reasons.get((*cell, "gained"), ""),
            lost_when=reasons.get((*cell, "lost"), ""),
        )
        for cell in sorted(counts, key=lambda cell: (cell[0].lower(), cell))
    ]
    old_names, new_names = ({backend for backend, _ in side} for side in (before, after))
    support = {backend: [0, 0] for backend in sorted(old_names | new_names)}
    for (backend, _), status in after.items():
        if status != "none":
            support[backend][status == "partial"] += 1
    return Diff(changes, sorted(new_names - old_names), sorted(old_names - new_names), support)


def _merged(tables: Sequence[pl.DataFrame]) -> pl.DataFrame:
    return tables[0] if len(tables) == 1 else merge_verdicts(pl.concat([_NOTHING, *tables]))


def _statuses(side: pl.DataFrame) -> dict[tuple[str, str], Status]:
    counts = side.group_by(CELL).agg((pl.col("verdict") == v).sum().alias(v) for v in Tally._fields)
    return {(backend, op): Tally(*tally).status for backend, op, *tally in counts.rows()}


def _reasons(paired: pl.DataFrame) -> dict[tuple[str, str, str], str]:
    """By backend, op and "gained" or "lost": which cases those are."""
    compared = paired.drop_nulls(["old", "new"])
    contrasts = pl.concat(_contrast(compared, outcome) for outcome in ("gained", "lost"))
    if contrasts.is_empty():
        return {}
    numbered = number_cases(contrasts.sort("op", "case"))
    reasons = {}
    for op, index in index_ops(numbered, numbered).items():
        for name, (changed, others, _) in index.verdicts.items():
            outcome, backend = name.split(" ", 1)
            reasons[backend, op, outcome] = describe_cases(index, changed, others)
    return reasons


def _contrast(compared: pl.DataFrame, outcome: str) -> pl.DataFrame:
    """The cases with this outcome as "yes", and those to tell them from as "no"."""
    changed = pl.col("outcome").eq_missing(outcome)
    # A case that was refused already neither supports nor contradicts "lost: every case with
    # bf16", so it is left out, unless nothing else is there to compare with.
    could_change = (pl.col("old") == "yes") == (outcome == "lost")
    all_did = (changed | ~could_change).all().over(CELL)
    return (
        compared.filter(changed.any().over(CELL))
        .filter(could_change | all_did)
        .select(
            "op",
            "case",
            backend=f"{outcome} " + pl.col("backend"),
            verdict=pl.when(changed).then(pl.lit("yes")).otherwise(pl.lit("no")),
        )
    )
