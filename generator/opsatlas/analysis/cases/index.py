"""For each op: which cases have each parameter value, and which each backend accepts."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from opsatlas.analysis.cases import bitsets, syntax
from opsatlas.analysis.cases.tally import Tally
from opsatlas.catalog import params, types

Value = str | None
"""None stands for a case that lacks the key."""

_INTEGER_LIST = re.compile(r"\[-?\d+(?:,-?\d+){0,7}\]")
_NUMBER = re.compile(r"-?\d{1,18}(?:\.\d{1,18})?")


class Verdicts(NamedTuple):
    """What one column answers to an op's cases, as sets of cases."""

    yes: int = 0
    no: int = 0
    conflict: int = 0
    passed: int = 0
    """Accepted cases that were computed, with the right result."""
    failed: int = 0
    """Accepted cases that computed a wrong result."""

    @property
    def probed(self) -> int:
        """The cases that have any verdict."""
        return self.yes | self.no | self.conflict

    def within(self, cases: int) -> Verdicts:
        """The verdicts on these cases alone."""
        return Verdicts(*[each & cases for each in self])

    def tally(self, cases: int = -1) -> Tally:
        """The counts among these cases, or among all."""
        return Tally._make([each and (each & cases).bit_count() for each in self])


_UNPROBED = Verdicts()


@dataclass(frozen=True)
class OpIndex:
    """One op's cases. A set of them is an integer, with a bit for each case's position.

    Two indexes are equal if they hold the same cases, whatever the verdicts.
    """

    op: str
    size: int
    values: dict[str, dict[Value, int]] = field(hash=False)
    """By key, in the order that cases spell them; values are in natural order."""
    verdicts: dict[str, Verdicts] = field(default_factory=dict, compare=False)

    @cached_property
    def everything(self) -> int:
        """The set of all the cases."""
        return (1 << self.size) - 1

    @cached_property
    def elements(self) -> dict[str, dict[Value, int]]:
        """Like `values`, for each element of the keys that hold lists: `ne[0]`, `ne[1]`."""
        found: dict[str, dict[Value, int]] = {}
        for key, values in self.values.items():
            for value, cases in values.items():
                if value and _INTEGER_LIST.fullmatch(value):
                    for axis, element in enumerate(syntax.elements(value)):
                        sets = found.setdefault(f"{key}[{axis}]", {})
                        sets[element] = sets.get(element, 0) | cases
        return {key: completed(sets, self.everything) for key, sets in found.items()}

    @cached_property
    def features(self) -> dict[str, dict[Value, int]]:
        """`values` and `elements` together."""
        return self.values | self.elements

    @cached_property
    def meanings(self) -> dict[str, params.Param]:
        """What each of `features` means."""
        return {key: params.get(self.op, key, values) for key, values in self.features.items()}

    @cached_property
    def numbers(self) -> dict[str, dict[float, int]]:
        """Like `features`, for the values that are numbers, smallest first."""
        found: dict[str, dict[float, int]] = {key: {} for key in self.features}
        for key, values in self.features.items():
            for value, cases in values.items():
                if (number := as_number(value)) is not None:
                    found[key][number] = found[key].get(number, 0) | cases
        return found

    @cached_property
    def by_type(self) -> dict[str, int]:
        """The cases that have each type, under any key."""
        found: dict[str, int] = defaultdict(int)
        for key, values in self.values.items():
            if self.meanings[key].kind == "type":
                for value, cases in values.items():
                    if value:
                        found[value] |= cases
        return dict(found)

    def where(self, conditions: Mapping[str, Value]) -> int:
        """The cases that have all these values."""
        cases = self.everything
        for key, value in conditions.items():
            cases &= self.features.get(key, {}).get(value, 0)
        return cases

    def of(self, column: str) -> Verdicts:
        """A column's verdicts, which are empty if it did not probe the op."""
        return self.verdicts.get(column, _UNPROBED)


def completed(values: dict[Value, int], everything: int) -> dict[Value, int]:
    """A key's values in natural order, with None for any cases that have none of them."""
    if lacking := everything & ~bitsets.union(values.values()):
        values[None] = lacking
    return {value: values[value] for value in sorted(values, key=natural_order)}


def as_number(value: Value) -> float | None:
    """The value as a number, or None if it is anything else."""
    if value is None or not _NUMBER.fullmatch(value):
        return None
    return float(value) if "." in value else int(value)


def natural_order(value: Value) -> tuple[float, tuple[float, ...], str]:
    """A sort key: no value first, then numbers, lists, types as the catalog has them, and words."""
    if value is None:
        return -math.inf, (), ""
    if (number := as_number(value)) is not None:
        return -2, (number,), value
    if _INTEGER_LIST.fullmatch(value):
        return -1, tuple(map(int, syntax.elements(value))), value
    known = list(types.families())
    return known.index(value) if value in known else math.inf, (), value
