"""For each op: which cases have each parameter value, and which each backend accepts."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import polars as pl

from opsatlas import limits
from opsatlas.analysis.cases import bitsets, syntax
from opsatlas.analysis.cases.results import Results
from opsatlas.analysis.cases.tally import Tally
from opsatlas.catalog import params, types
from opsatlas.errors import InputError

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
        return Tally(*[(each & cases).bit_count() for each in self])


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

    @property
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
        return {key: _complete(sets, self.everything) for key, sets in found.items()}

    @cached_property
    def features(self) -> dict[str, dict[Value, int]]:
        """`values` and `elements` together."""
        return self.values | self.elements

    @cached_property
    def meanings(self) -> dict[str, params.Param]:
        """What each of `features` means."""
        return {key: params.get(self.op, key, values) for key, values in self.features.items()}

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


def index_results(results: Results, verdicts: pl.DataFrame, names: list[str]) -> dict[str, OpIndex]:
    """Index the ops in a frame from `Results.merge`, whose groups have these names."""
    indexes = _index_cases(results, verdicts["op"].unique())
    # A case that is also refused is a conflict, whatever its result was.
    computed = verdicts.filter("tested", verdict="yes").with_columns(
        verdict=pl.when("failed").then(pl.lit("failed")).otherwise(pl.lit("passed"))
    )
    sets: dict[tuple[str, int], dict[str, int]] = defaultdict(dict)
    for frame in (verdicts, computed):
        for op, group, verdict, *words in bitsets.chunks(frame, "op", "group", "verdict").rows():
            sets[op, group][verdict] = bitsets.assemble(*words)
    for (op, group), found in sorted(sets.items()):
        indexes[op].verdicts[names[group]] = Verdicts(**found)
    return indexes


def _index_cases(results: Results, ops: pl.Series) -> dict[str, OpIndex]:
    cases = results.cases.filter(pl.col("op").is_in(ops.implode()))
    sizes: dict[str, int] = dict(cases.group_by("op").len().rows())
    items = cases.select("op", "position", item=syntax.items(pl.col("text")))
    longest = items.filter(pl.col("item").list.len() == pl.col("item").list.len().max().over("op"))
    spelled: dict[str, list[str]] = dict(longest.unique("op", keep="first").drop("position").rows())
    words = bitsets.chunks(items.explode("item").filter(pl.col("item") != ""), "op", "item")
    bits = {op: count * sizes[op] for op, count in words.group_by("op").len().rows()}
    if sum(bits.values()) > limits.INDEX_BITS:
        op = max(sorted(bits), key=bits.__getitem__)
        what = "cases times distinct parameter values"
        limits.enforce(f"{results.place(op)}: {op}", sum(bits.values()), limits.INDEX_BITS, what)
    found: dict[str, dict[str, dict[Value, int]]] = {op: {} for op in sorted(sizes)}
    for op, item, *sets in words.sort("op", "item").rows():
        key, value = syntax.parse_item(item)
        values = found[op].setdefault(key, {})
        values[value] = values.get(value, 0) | bitsets.assemble(*sets)
    indexes = {}
    for op, keys in found.items():
        if len(keys) > limits.PARAMETERS:
            limits.enforce(f"{results.place(op)}: {op}", len(keys), limits.PARAMETERS, "parameters")
        for key, values in keys.items():
            if repeating := _with_two_values(values):
                raise InputError(
                    f"{results.place(op, bitsets.lowest(repeating))}: op_params gives {key} twice. "
                    "Restore the row, or run the probe again."
                )
        # Keys go in the order of the op's longest case, and those that it lacks go last.
        usual_order = (syntax.parse_item(item)[0] for item in spelled[op] if item)
        everything = (1 << sizes[op]) - 1
        ordered = {
            key: _complete(keys[key], everything) for key in dict.fromkeys([*usual_order, *keys])
        }
        indexes[op] = OpIndex(op, sizes[op], ordered)
    return indexes


def _with_two_values(values: dict[Value, int]) -> int:
    seen = repeating = 0
    for cases in values.values():
        repeating |= seen & cases
        seen |= cases
    return repeating


def _complete(values: dict[Value, int], everything: int) -> dict[Value, int]:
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
