"""For each op: which cases have each parameter value, and which each backend accepts."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple

import polars as pl

from opsatlas import limits
from opsatlas.analysis.cases import bitsets
from opsatlas.analysis.cases.align import ITEM
from opsatlas.analysis.cases.memo import remember_last
from opsatlas.analysis.cases.tally import Tally
from opsatlas.catalog import params, types
from opsatlas.errors import InputError

Value = str | None
"""None stands for a case that lacks the key."""

_INTEGER_LIST = re.compile(r"\[-?\d+(?:,-?\d+){0,7}\]")
_NUMBER = re.compile(r"-?\d{1,18}(?:\.\d{1,18})?")


class Verdicts(NamedTuple):
    yes: int = 0
    no: int = 0
    conflict: int = 0

    @property
    def probed(self) -> int:
        return self.yes | self.no | self.conflict

    def tally(self, cases: int) -> Tally:
        yes, no, conflict = self
        return Tally(
            (yes & cases).bit_count(), (no & cases).bit_count(), (conflict & cases).bit_count()
        )


class CaseError(InputError):
    """A fault that shows only once a case is parsed; the caller knows its file and line."""

    def __init__(self, op: str, position: int, cause: str) -> None:
        super().__init__(cause)
        self.op, self.position = op, position


@dataclass(frozen=True)
class OpIndex:
    """Two indexes are equal if they hold the same cases, whatever the verdicts."""

    op: str
    size: int
    values: dict[str, dict[Value, int]] = field(hash=False)
    """By key, in the order that cases spell them; values are in natural order."""
    verdicts: dict[str, Verdicts] = field(default_factory=dict, compare=False)

    @property
    def everything(self) -> int:
        return (1 << self.size) - 1

    @cached_property
    def elements(self) -> dict[str, dict[Value, int]]:
        """Like `values`, for each element of the keys that hold lists: `ne[0]`, `ne[1]`."""
        found: dict[str, dict[Value, int]] = {}
        for key, values in self.values.items():
            for value, cases in values.items():
                if value and _INTEGER_LIST.fullmatch(value):
                    for axis, element in enumerate(value[1:-1].split(",")):
                        sets = found.setdefault(f"{key}[{axis}]", {})
                        sets[element] = sets.get(element, 0) | cases
        return {key: _complete(sets, self.everything) for key, sets in found.items()}

    @cached_property
    def meanings(self) -> dict[str, params.Param]:
        keys = self.values | self.elements
        return {key: params.get(self.op, key, values) for key, values in keys.items()}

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
        cases = self.everything
        for key, value in conditions.items():
            cases &= (self.values.get(key) or self.elements.get(key, {})).get(value, 0)
        return cases

    def of(self, backend: str) -> Verdicts:
        return self.verdicts.get(backend) or Verdicts()


def index_ops(cases: pl.DataFrame, verdicts: pl.DataFrame) -> dict[str, OpIndex]:
    """`cases` has op, position and case; `verdicts` has op, position, backend and verdict."""
    indexes = {op: replace(index, verdicts={}) for op, index in _index_values(cases).items()}
    sets: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for op, backend, verdict, *words in bitsets.chunks(verdicts, "op", "backend", "verdict").rows():
        sets[op, backend][verdict] = bitsets.assemble(*words)
    for (op, backend), found in sets.items():
        yes, no, conflict = Verdicts(**found)
        # Two spellings of one case in one backend may disagree.
        conflict |= yes & no
        indexes[op].verdicts[backend] = Verdicts(yes & ~conflict, no & ~conflict, conflict)
    return indexes


@remember_last
def _index_values(spellings: pl.DataFrame) -> dict[str, OpIndex]:
    cases = spellings.unique(["op", "position"])
    sizes: dict[str, int] = dict(cases.group_by("op").len().rows())
    items = cases.select("op", "position", "case", item=pl.col("case").str.extract_all(ITEM))
    spelled = dict(_longest_spellings(items))
    words = bitsets.chunks(items.drop("case").explode("item").drop_nulls(), "op", "item")
    for op, count in sorted(words.group_by("op").len().rows()):
        _enforce(op, count * sizes[op], limits.INDEX_BITS, "cases times distinct parameter values")
    found: dict[str, dict[str, dict[Value, int]]] = {op: {} for op in sorted(sizes)}
    for op, item, *sets in words.sort("op", "item").rows():
        key, _, value = item.partition("=")
        values = found[op].setdefault(key, {})
        values[value or "1"] = values.get(value or "1", 0) | bitsets.assemble(*sets)
    indexes = {}
    for op, keys in found.items():
        _enforce(op, len(keys), limits.PARAMETERS, "parameters")
        order = [item.partition("=")[0] for item in spelled[op]]
        everything = (1 << sizes[op]) - 1
        for key, values in keys.items():
            _refuse_two_values(op, key, values)
        ordered = sorted(keys, key=lambda key: order.index(key) if key in order else len(order))
        indexes[op] = OpIndex(op, sizes[op], {k: _complete(keys[k], everything) for k in ordered})
    return indexes


def _longest_spellings(items: pl.DataFrame) -> list[tuple[str, list[str]]]:
    """For each op, the items of its first case among those with the most keys."""
    rank = pl.col("item").list.len().cast(pl.Int64) * 2**32 - pl.col("position")
    longest = items.select("op", "item", rank=rank).filter(
        pl.col("rank") == pl.col("rank").max().over("op")
    )
    return list(zip(longest["op"], longest["item"].to_list(), strict=True))


def _enforce(op: str, count: int, limit: int, what: str) -> None:
    try:
        limits.enforce(op, count, limit, what)
    except InputError as error:
        raise CaseError(op, 0, str(error)) from None


def _refuse_two_values(op: str, key: str, values: dict[Value, int]) -> None:
    seen = 0
    for cases in values.values():
        if seen & cases:
            cause = f"op_params gives {key} twice. Restore the row, or run the probe again."
            raise CaseError(op, bitsets.lowest(seen & cases), cause)
        seen |= cases


def _complete(values: dict[Value, int], everything: int) -> dict[Value, int]:
    if lacking := everything & ~bitsets.union(values.values()):
        values[None] = lacking
    return {value: values[value] for value in sorted(values, key=natural_order)}


def as_number(value: Value) -> float | None:
    if value is None or not _NUMBER.fullmatch(value):
        return None
    return float(value) if "." in value else int(value)


@cache
def natural_order(value: Value) -> tuple[float, tuple[float, ...], str]:
    if value is None:
        return -math.inf, (), ""
    if (number := as_number(value)) is not None:
        return -2, (number,), value
    if _INTEGER_LIST.fullmatch(value):
        return -1, tuple(map(int, value[1:-1].split(","))), value
    known = list(types.families())
    return known.index(value) if value in known else math.inf, (), value
