"""A cell that depends on two types, as a grid of one by the other.

"Refused when the source is not f32 and the destination is quantized; or …" is hard to follow, where
a grid is not. Types that get the same answers share a row or a column, which keeps it small.
"""

from collections import defaultdict
from typing import NamedTuple

from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.cases.index import OpIndex, Value, Verdicts
from opsatlas.analysis.rules.explain import Explanation, explain_cell

_FEWEST_CLAUSES = 2
_MOST_CLASSES = 10


class TypeGrid(NamedTuple):
    """The types of two keys, in classes that behave alike."""

    row_key: str
    column_key: str
    rows: list[list[Value]]
    columns: list[list[Value]]
    same_type: int
    """The cases in which both keys have the same type. They get a column of their own."""
    rest: Explanation | None
    """What else decides, in the grid's cells that are themselves partial."""


def type_grid(index: OpIndex, verdicts: Verdicts, explanation: Explanation) -> TypeGrid | None:
    """The grid for a partial cell, if its rules are mostly about the same two types."""
    by_rule = [
        {
            feature.key
            for condition in rule
            for feature in (condition.feature, condition.other)
            if feature and feature.meaning.kind == "type"
        }
        for rule in explanation.rules
    ]
    keys = [key for key in index.values if any(key in used for used in by_rule)]
    if len(keys) != 2 or sum(len(used) == 2 for used in by_rule) < _FEWEST_CLAUSES:
        return None
    first, second = (_probed(index.values[key], verdicts) for key in keys)
    rows, columns = _classes(first, second, verdicts), _classes(second, first, verdicts)
    if max(len(rows), len(columns)) > _MOST_CLASSES:
        return None
    pairs = (a & b for a in first.values() for b in second.values())
    mixed = bitsets.union(pair for pair in pairs if pair & verdicts.yes and pair & verdicts.no)
    same_type = bitsets.union(cases & second.get(name, 0) for name, cases in first.items())
    rest = explain_cell(index, verdicts.within(mixed)) if mixed else None
    return TypeGrid(keys[0], keys[1], rows, columns, same_type, rest)


def _probed(values: dict[Value, int], verdicts: Verdicts) -> dict[Value, int]:
    return {name: kept for name, cases in values.items() if (kept := cases & verdicts.probed)}


def _classes(
    ours: dict[Value, int], theirs: dict[Value, int], verdicts: Verdicts
) -> list[list[Value]]:
    """Our types, grouped where they get the same answer with theirs and with themselves."""
    classes = defaultdict(list)
    for name, cases in ours.items():
        answers = tuple(
            (None if other == name else other, verdicts.tally(cases & having).status)
            for other, having in theirs.items()
            if cases & having
        )
        classes[frozenset(answers)].append(name)
    return list(classes.values())
